//! Each read of a filled `Evaluator`, against sums in doubles and a scan of a plain table of counts,
//! or of a window's raw samples. Times are for one read.
//!
//! Every read on every subject would take many minutes, so a row's reads take its subjects in turn.

use std::hint::black_box;
use std::sync::LazyLock;

use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::questionnaire::{Answer, Form, Questionnaire};
use ordeval::{Bands, Config, Evaluator, Groups, Measure, Scale};
use ordeval_benches::{Data, Job, Row};

/// The kinds of read, as in `c/reads.h`.
const CHANCE: u32 = 64;
const INTERVAL: u32 = 128;
const BOUNDS: u32 = 192;
const PRECISION: u32 = 193;
const REPORT: u32 = 194;
const GROUPS: u32 = 195;

const DENSE: usize = 100_000;
const SPARSE: usize = 500;

struct Subject {
    name: String,
    config: Config,
    data: LazyLock<Data<f32>, Box<dyn FnOnce() -> Data<f32>>>,
}

impl Subject {
    /// It has up to four bands, as in `c/reads.h`.
    fn new(name: String, scale: Scale, samples: usize, kind: &'static str) -> Self {
        let (mut bands, count) = (Bands::NONE, scale.levels().min(4));
        for band in 1..count {
            bands.cuts[band as usize - 1] = (band * scale.levels() / count) as u16;
        }
        let data = move || {
            let kinds = Data::every_kind(&scale, DENSE);
            let (_, mut data) = kinds.into_iter().find(|(name, _)| *name == kind).unwrap();
            data.truth.truncate(samples);
            data.prediction.truncate(samples);
            data
        };
        let (name, config) = (format!("{name}, {kind}"), Config::new(scale.banded(bands)));
        Self { name, config, data: LazyLock::new(Box::new(data)) }
    }

    fn levels(levels: i32, samples: usize, kind: &'static str) -> Self {
        let name = format!("{levels} levels, n = {samples}");
        Self::new(name, Scale::ordinal(0, levels - 1), samples, kind)
    }

    fn bins(bins: u32, samples: usize, kind: &'static str) -> Self {
        let name = format!("{bins} bins, n = {samples}");
        Self::new(name, Scale::continuous(-1.0, 1.0, bins), samples, kind)
    }

    fn window(length: u32, scale: Scale, kind: &'static str) -> Self {
        let name = format!("window of {length} on {} levels", scale.levels());
        let subject = Self::new(name, scale, DENSE.min(length as usize * 3 / 2), kind);
        Self { config: subject.config.with_window(length), ..subject }
    }
}

/// A row, whose reads each take one in every `stride` of the subjects.
struct Family<'a> {
    row: Row,
    subjects: Vec<&'a Subject>,
    stride: usize,
    reads: usize,
    adapt: fn(Config) -> Config,
}

impl<'a> Family<'a> {
    fn new(title: &str, subjects: &[&'a [Subject]], stride: usize) -> Self {
        let (row, subjects) = (Row::new(title, 1.0), subjects.iter().copied().flatten().collect());
        Self { row, subjects, stride, reads: 0, adapt: |config| config }
    }

    fn read(&mut self, name: &str, parameter: u32, mut read: impl FnMut(&Evaluator) -> f64) {
        for subject in self.subjects.iter().skip(self.reads % self.stride).step_by(self.stride) {
            let name = format!("{name}: {}", subject.name);
            if !Row::wants(&name) {
                continue;
            }
            let config = (self.adapt)(subject.config);
            let (job, mut memory) =
                (Job { config, data: &subject.data, parameter, units: 1 }, vec![]);
            let evaluator = job.evaluator(&mut memory);
            evaluator.push_many(&job.data.truth, &job.data.prediction).unwrap();
            let (evaluator, expected) = (&*evaluator, read(evaluator));
            let tolerance = match parameter {
                INTERVAL..BOUNDS => {
                    let measure = Measure::from_code(parameter - INTERVAL).unwrap();
                    0.05 * (expected - evaluator.measure(measure).unwrap())
                }
                _ if config.scale().is_ordinal() => 1e-8,
                // A value on the edge of a bin may fall either way.
                _ => 1e-3,
            };
            let plain = job.c("plain", "read_plain").within(tolerance);
            let ours = job.ours("read", || read(black_box(evaluator)));
            self.row.case(&name, expected, ours.into_iter().chain([plain]));
        }
        self.reads += 1;
    }
}

/// Times measures, by their own methods.
macro_rules! measures {
    ($family:ident: $($name:ident)*) => {$(
        $family.read(stringify!($name), code(stringify!($name)), |e| e.$name().unwrap());
    )*};
}

macro_rules! band_measures {
    ($family:ident: $($name:ident)*) => {$(
        let name = concat!("band_", stringify!($name));
        $family.read(name, code(name), |e| e.by_band().unwrap().$name().unwrap());
    )*};
}

macro_rules! intervals {
    ($family:ident: $($name:ident)*) => {$(
        let parameter = INTERVAL + code(stringify!($name).trim_end_matches("_interval"));
        $family.read(stringify!($name), parameter, |e| e.$name(0.95).unwrap().high);
    )*};
}

fn code(key: &str) -> u32 {
    Measure::from_key(key).unwrap() as u32
}

fn questionnaire() {
    const ITEMS: usize = 9;
    let mut row = Row::new("F4 questionnaire, for one subject", 1.0);
    for (kind, mut data) in Data::every_kind(&Scale::ordinal(0, 3), DENSE) {
        let subjects = DENSE / ITEMS;
        data.truth.truncate(subjects * ITEMS);
        data.prediction.truncate(subjects * ITEMS);
        let (answers, mut phq9) =
            (data.map(|at| Answer(at as u8)), Questionnaire::new(&Form::PHQ9));
        let mut score = || {
            phq9.reset();
            for (x, y) in answers.truth.chunks(ITEMS).zip(answers.prediction.chunks(ITEMS)) {
                phq9.push(x, y).unwrap();
            }
            let scores = phq9.scores().unwrap();
            scores.ahr + scores.acr + scores.adodl + scores.dchr
        };
        let job = Job { units: subjects, ..Job::new(Config::new(Scale::PHQ9), &data) };
        let (expected, plain) = (score(), job.c("plain", "questionnaire_plain"));
        let ours = job.ours("questionnaire", score);
        row.case(&format!("PHQ-9, {kind}"), expected, ours.into_iter().chain([plain]));
    }
    row.finish();
}

fn main() {
    let ordinal = &[
        Subject::levels(2, DENSE, "shuffled"),
        Subject::levels(7, SPARSE, "shuffled"),
        Subject::levels(25, DENSE, "shuffled"),
        Subject::levels(64, DENSE, "tied"),
        Subject::levels(256, SPARSE, "shuffled"),
        Subject::levels(1024, DENSE, "shuffled"),
    ];
    let binned = &[
        Subject::bins(7, DENSE, "smooth"),
        Subject::bins(64, DENSE, "smooth"),
        Subject::bins(1024, SPARSE, "smooth"),
    ];
    let windows = &[
        Subject::window(16, Scale::ordinal(0, 6), "shuffled"),
        Subject::window(1000, Scale::ordinal(0, 24), "shuffled"),
        Subject::window(250, Scale::continuous(-1.0, 1.0, 64), "smooth"),
    ];
    // Filling it takes seconds, so few reads have it.
    let long = &[Subject::window(100_000, Scale::continuous(-1.0, 1.0, 64), "shuffled")];

    let mut family = Family::new("F4 from the sums", &[&ordinal[2..3], &windows[2..]], 2);
    measures!(family: mse rmse mae bias nrmse pearson ccc);
    family.row.finish();

    let mut family = Family::new("F4 running tau", &[ordinal, windows], 4);
    measures!(family: kendall_tau_b kendall_tau_a somers_d_prediction somers_d_truth);
    family.row.finish();

    let mut family = Family::new("F4 other rank measures", &[ordinal, binned, windows], 2);
    measures!(family: spearman kendall_tau_c gamma);
    (family.subjects, family.stride) = (binned.iter().collect(), 1);
    family.read("kendall_bounds", BOUNDS, |e| {
        e.kendall_bounds().map(|bounds| bounds.low + 2.0 * bounds.high).unwrap()
    });
    family.row.finish();

    let mut family = Family::new("F4 precision@k", &[ordinal, windows], 3);
    measures!(family: precision_top_tenth precision_bottom_tenth);
    let top = PrecisionAt::highest(K::Count(5));
    family.read("precision_at_k", PRECISION, |e| e.precision_at_k(&top).unwrap());
    family.row.finish();

    let mut family = Family::new("F4 accuracies and macro errors", &[ordinal, windows], 3);
    measures!(family: accuracy accuracy_within_one macro_accuracy macro_mae macro_rmse);
    family.row.finish();

    let mut family = Family::new("F4 kappas, UAR and AWA", &[ordinal, windows], 2);
    measures!(family: kappa_quadratic kappa kappa_linear);
    family.stride = 4;
    measures!(family: uar awa);
    family.row.finish();

    let mut family = Family::new("F4 band measures", &[ordinal, windows], 4);
    band_measures!(family: accuracy accuracy_within_one macro_accuracy awa);
    band_measures!(family: uar kappa kappa_linear kappa_quadratic);
    family.row.finish();

    let mut family = Family::new("F4 chance levels", &[ordinal, &windows[..2]], 3);
    for measure in [Measure::Rmse, Measure::Mae, Measure::Accuracy, Measure::Uar] {
        let skill = |e: &Evaluator| e.chance(measure).unwrap().skill;
        family.read(&format!("chance of {measure}"), CHANCE + measure as u32, skill);
    }
    family.row.finish();

    let mut family = Family::new("F4 block intervals", &[&ordinal[2..3], &windows[1..2]], 1);
    family.adapt = Config::with_intervals;
    intervals!(family: rmse_interval ccc_interval);
    family.subjects = vec![&ordinal[0], &ordinal[2]];
    intervals!(family: kendall_tau_b_interval);
    family.row.finish();

    let mut family = Family::new("F4 independent intervals", &[&ordinal[2..3]], 1);
    family.adapt = Config::with_independent_intervals;
    intervals!(family: mae_interval pearson_interval);
    family.subjects = vec![&ordinal[1], &ordinal[2], &ordinal[4]];
    intervals!(family: spearman_interval);
    family.subjects.push(&windows[1]);
    intervals!(family: kendall_tau_b_interval kappa_quadratic_interval);
    family.row.finish();

    let mut family = Family::new("F4 report and groups", &[ordinal, windows, long], 1);
    family.read("report", REPORT, |e| e.report().values[..Measure::COUNT].iter().sum());
    family.subjects = vec![&ordinal[2]];
    let mut groups = Groups::new();
    family.read("groups", GROUPS, |e| {
        groups.add(e).unwrap();
        groups.mean(Measure::Spearman).unwrap().value + groups.pooled(Measure::Ccc).unwrap()
    });
    family.row.finish();

    questionnaire();
}
