//! Merging, saving, loading, `Totals` and Prometheus text, against a plain table of counts. Times
//! are for one call. The baselines do less: they keep neither ties nor each level's errors, and on
//! loading check only the CRC and the bounds.

use ordeval::prometheus::{self, Instance};
use ordeval::{Config, Evaluator, Measure, Scale, Snapshot, Totals};
use ordeval_benches::{Data, Job, Row, Shape};

/// `TEXT_PER_INSTANCE` in `c/fleet.h`.
const TEXT_PER_INSTANCE: usize = 16384;

/// An evaluator's config and samples. The device holds the first `held` of them.
struct Case {
    name: String,
    config: Config,
    data: Data<f32>,
    held: usize,
}

impl Case {
    fn new(name: String, config: Config, held: usize) -> Self {
        let (scale, length) = (config.scale(), held.max(2000));
        let data = match scale.is_ordinal() {
            true => Data::ordinal(Shape::Shuffled, length, scale.levels()),
            false => Data::continuous(Shape::Shuffled, length),
        };
        let mut data = data.map(|value| value as f32);
        data.truth.truncate(length);
        data.prediction.truncate(length);
        Self { name, config, data, held }
    }

    fn job(&self) -> Job<'_> {
        Job { parameter: self.held as u32, units: 1, ..Job::new(self.config, &self.data) }
    }

    /// The memory of an evaluator that holds the first `length` samples.
    fn filled(&self, config: Config, length: usize) -> Vec<u64> {
        let mut memory = vec![0; config.words()];
        let (truth, prediction) = (&self.data.truth[..length], &self.data.prediction[..length]);
        Evaluator::init(&mut memory, &config).unwrap().push_many(truth, prediction).unwrap();
        memory
    }

    fn device(&self) -> Vec<u64> {
        self.filled(self.config, self.held)
    }

    fn snapshot(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.config.snapshot_max_size()];
        let length = Evaluator::attach(&self.device()).unwrap().save(&mut bytes).unwrap();
        bytes.truncate(length);
        bytes
    }

    fn time(&self, row: &mut Row, name: &str, expected: f64, pass: impl FnMut() -> f64) {
        let (job, function) = (self.job(), format!("{name}_plain"));
        // ordeval's sums are of values rounded to 2^-24 of the span.
        let plain = job.c("plain C++", &function).within(1e-6);
        row.case(&self.name, expected, job.ours(name, pass).into_iter().chain([plain]));
    }
}

fn answer_of(evaluator: &Evaluator) -> f64 {
    evaluator.mae().unwrap_or(0.0) + evaluator.kendall_tau_a().unwrap_or(0.0)
}

/// Nearly empty, partly filled and full tables.
fn tables() -> Vec<Case> {
    let mut cases = Vec::new();
    for (levels, fills) in [
        (2, &[1000][..]),
        (25, &[10, 10_000]),
        (64, &[10, 100, 50_000]),
        (256, &[10, 2000, 200_000]),
        (1024, &[10, 20_000, 500_000]),
    ] {
        let config = Config::new(Scale::ordinal(0, levels - 1));
        let case = |&held| Case::new(format!("{levels} levels, {held} samples"), config, held);
        cases.extend(fills.iter().map(case));
    }
    cases.push(Case::new("64 bins, 50000 samples".into(), Config::new(Scale::AFFECT), 50_000));
    cases
}

fn windows() -> Vec<Case> {
    let of = |length: u32| {
        let exact = Config::new(Scale::AFFECT).with_window(length);
        [("exact", exact), ("table", exact.with_window_table())].map(|(kind, config)| {
            Case::new(format!("{kind} window of {length}"), config, length as usize)
        })
    };
    [16, 1000, 100_000].into_iter().flat_map(of).collect()
}

/// Times `merge`, which adds the device to a whole stream that starts with all the samples.
fn merges(row: &mut Row, case: &Case, name: &str, merge: impl Fn(&mut Evaluator) -> bool) {
    let mut memory = case.filled(Config::new(*case.config.scale()), case.data.truth.len());
    let mut pushed = memory.clone();
    let pushed = Evaluator::attach_mut(&mut pushed).unwrap();
    pushed.push_many(&case.data.truth[..case.held], &case.data.prediction[..case.held]).unwrap();
    let (into, mut first) = (Evaluator::attach_mut(&mut memory).unwrap(), None);
    case.time(row, name, answer_of(pushed), || {
        if !merge(into) {
            into.reset();
        }
        *first.get_or_insert_with(|| answer_of(into))
    });
}

fn merge(row: &mut Row, case: &Case) {
    let device = case.device();
    let device = Evaluator::attach(&device).unwrap();
    merges(row, case, "merge", |into| into.merge(device).is_ok());
}

fn merge_snapshot(row: &mut Row, case: &Case) {
    let bytes = case.snapshot();
    let merge =
        |into: &mut Evaluator| into.merge_snapshot(&Snapshot::open(&bytes).unwrap()).is_ok();
    merges(row, case, "merge_snapshot", merge);
}

fn save(row: &mut Row, case: &Case) {
    let (device, mut copy) = (case.device(), case.filled(case.config, 0));
    let (device, copy) = (Evaluator::attach(&device).unwrap(), Evaluator::attach_mut(&mut copy));
    let (copy, mut first) = (copy.unwrap(), None);
    let mut bytes = vec![0; case.config.snapshot_max_size()];
    case.time(row, "save", answer_of(device), || {
        let length = device.save(&mut bytes).unwrap();
        *first.get_or_insert_with(|| {
            copy.load(&Snapshot::open(&bytes[..length]).unwrap()).unwrap();
            answer_of(copy)
        })
    });
}

fn load(row: &mut Row, case: &Case) {
    let (bytes, mut memory, mut first) = (case.snapshot(), case.device(), None);
    let device = Evaluator::attach_mut(&mut memory).unwrap();
    let expected = answer_of(device);
    device.reset();
    case.time(row, "load", expected, || {
        device.load(&Snapshot::open(&bytes).unwrap()).unwrap();
        *first.get_or_insert_with(|| answer_of(device))
    });
}

fn totals_merge(row: &mut Row, case: &Case) {
    let (device, mut words) = (case.device(), vec![0; case.config.totals_words()]);
    let (device, mut first) = (Evaluator::attach(&device).unwrap(), None);
    let totals = Totals::init(&mut words, &case.config).unwrap();
    case.time(row, "totals_merge", answer_of(device), || {
        totals.merge(device).unwrap();
        *first.get_or_insert_with(|| {
            totals.pooled(Measure::Mae).unwrap() + totals.mean(Measure::KendallTauA).unwrap().value
        })
    });
}

fn totals_read(row: &mut Row, case: &Case) {
    let (device, mut words) = (case.device(), vec![0; case.config.totals_words()]);
    let device = Evaluator::attach(&device).unwrap();
    let totals = Totals::init(&mut words, &case.config).unwrap();
    totals.merge(device).unwrap();
    case.time(row, "totals_read", answer_of(device), || {
        totals.pooled(Measure::Mae).unwrap() + totals.pooled(Measure::KendallTauA).unwrap()
    });
}

fn text(row: &mut Row, name: &str, config: Config, count: usize) {
    let case = Case::new(format!("{name}, {count} instances"), config, 20_000);
    let device = case.device();
    let device = Evaluator::attach(&device).unwrap();
    let names: Vec<_> = (0..count).map(|index| index.to_string()).collect();
    let labels: Vec<_> = names.iter().map(|name| [("device", name.as_str())]).collect();
    let instances: Vec<_> = labels.iter().map(|labels| Instance::new(device, labels)).collect();
    let (mut text, mut first) = (vec![0; count * TEXT_PER_INSTANCE], None);
    let job = Job { parameter: count as u32, ..case.job() };
    let ours = job.ours("prometheus", || {
        let length = prometheus::write(&instances, &mut text).unwrap();
        *first.get_or_insert_with(|| {
            let lines = str::from_utf8(&text[..length]).unwrap().lines();
            let line = lines.rev().find(|line| line.starts_with("ordeval_mae{")).unwrap();
            line.split_once(' ').unwrap().1.parse().unwrap()
        })
    });
    let plain = job.c("report and snprintf", "prometheus_plain");
    row.case(&case.name, device.mae().unwrap(), ours.into_iter().chain([plain]));
}

fn time_row(title: &str, cases: &[Case], time: fn(&mut Row, &Case)) {
    let mut row = Row::new(title, 1.0);
    cases.iter().filter(|case| Row::wants(&case.name)).for_each(|case| time(&mut row, case));
    row.finish();
}

fn main() {
    let (tables, windows) = (tables(), windows());
    time_row("F5 merge", &tables, merge);
    time_row("F5 merge a window", &windows, merge);
    time_row("F5 merge a snapshot", &tables, merge_snapshot);
    time_row("F5 save", &tables, save);
    time_row("F5 save a window", &windows, save);
    time_row("F5 load", &tables, load);
    time_row("F5 load a window", &windows, load);
    time_row("F5 Totals merge", &tables, totals_merge);
    time_row("F5 Totals pooled tau", &tables, totals_read);

    let mut row = Row::new("F5 Prometheus text", 1.0);
    for count in [1, 1000] {
        text(&mut row, "ranks off", Config::new(Scale::AFFECT).without_ranks(), count);
        text(&mut row, "25 levels", Config::new(Scale::ordinal(0, 24)), count);
    }
    text(&mut row, "256 levels", Config::new(Scale::ordinal(0, 255)), 1);
    text(&mut row, "exact window of 1000", Config::new(Scale::AFFECT).with_window(1000), 1);
    row.finish();
}
