//! Pushes to an `Evaluator`: single ones, batches and windows, against the plain ways to keep CCC,
//! MAE and tau-a. Those do less: they check no input, and keep nothing for ties, Spearman or each
//! level's errors.

use ordeval::{Config, Evaluator, Scale};
use ordeval_benches::{Data, Job, Row};

const SAMPLES: usize = 100_000;
const LEVELS: [i32; 8] = [2, 5, 11, 28, 64, 101, 256, 1024];

/// The job that `c/pushes.c` describes.
fn ours(evaluator: &mut Evaluator, data: &Data<f32>, batch: usize) -> f64 {
    evaluator.reset();
    let (mut taus, mut reads) = (0.0, 1);
    if batch == 0 {
        for (&x, &y) in data.truth.iter().zip(&data.prediction) {
            evaluator.push(x, y).unwrap();
        }
        taus = evaluator.kendall_tau_a().unwrap_or(0.0);
    } else {
        for (x, y) in data.truth.chunks(batch).zip(data.prediction.chunks(batch)) {
            evaluator.push_many(x, y).unwrap();
            taus += evaluator.kendall_tau_a().unwrap_or(0.0);
        }
        reads = data.truth.len() / batch;
    }
    evaluator.ccc().unwrap_or(f64::NAN) + evaluator.mae().unwrap() + taus / reads as f64
}

/// The plain methods that do the job, but for any that would be hundreds of times slower.
fn baselines(config: &Config, batch: usize) -> Vec<(&'static str, &'static str)> {
    let (cells, window) = (config.scale().levels().pow(2) as usize, config.window() as usize);
    let is_exact = config.has_ranks() && !config.has_table();
    let methods = [
        (!config.has_ranks(), ("plain sums", "plain_sums")),
        (config.has_table() && batch < 100 * cells, ("textbook tree", "plain_tree")),
        (config.has_table() && cells < 500 * batch, ("rescanned table", "plain_table")),
        (is_exact && (batch <= 100 || window <= 1000), ("every pair", "plain_pairs")),
        (is_exact && window <= 100 * batch, ("Knight's sort", "plain_sort")),
    ];
    methods.into_iter().filter_map(|(suits, method)| suits.then_some(method)).collect()
}

/// Times every kind of data, or for the costly cases only the first `kinds`.
fn cases(row: &mut Row, name: &str, config: Config, batch: usize, kinds: usize) {
    let samples = SAMPLES.max(batch).max(2 * config.window() as usize);
    for kind in Data::KINDS.into_iter().take(kinds) {
        let name = format!("{name}, {kind}");
        if !Row::wants(&name) {
            continue;
        }
        let data = Data::of_kind(kind, config.scale(), samples);
        let (job, mut memory) =
            (Job { parameter: batch as u32, ..Job::new(config, &data) }, vec![]);
        let evaluator = job.evaluator(&mut memory);
        let expected = ours(evaluator, &data, batch);
        let plain = baselines(&config, batch).into_iter();
        // A few values lie so near a bin's edge that the two sides round them differently.
        let plain = plain.map(|(name, function)| job.c(name, function).within(1e-4));
        let ours = job.ours("pushes", || ours(evaluator, &data, batch));
        row.case(&name, expected, ours.into_iter().chain(plain));
    }
}

fn ordinal(levels: i32) -> Config {
    Config::new(Scale::ordinal(0, levels - 1))
}

fn single_pushes() {
    let affect = Config::new(Scale::AFFECT);
    let mut row = Row::new("F1 push, ranks off", 1.0);
    cases(&mut row, "single, ordinal", ordinal(25).without_ranks(), 0, 2);
    cases(&mut row, "single, continuous", affect.without_ranks(), 0, 2);
    row.finish();

    let mut row = Row::new("F1 push with tau", 1.0);
    for levels in LEVELS {
        cases(&mut row, &format!("single, {levels} levels"), ordinal(levels), 0, 4);
    }
    cases(&mut row, "single, 64 bins", affect, 0, 4);
    cases(&mut row, "single, 64 bins and intervals", affect.with_intervals(), 0, 1);
    row.finish();
}

fn batches() {
    let affect = Config::new(Scale::AFFECT);
    for (title, lengths) in [("1 to 10", &[1, 10][..]), ("100 to 10^7", &[100, 10_000, 10_000_000])]
    {
        let mut row = Row::new(&format!("F2 batches of {title}, ranks off"), 1.0);
        for &batch in lengths {
            cases(&mut row, &format!("batch of {batch}"), affect.without_ranks(), batch, 1);
        }
        row.finish();

        let mut row = Row::new(&format!("F2 batches of {title}, then tau"), 1.0);
        for &batch in lengths {
            let kinds = if batch > SAMPLES { 2 } else { 4 };
            for levels in [2, 11, 101, 1024] {
                let name = format!("batch of {batch}, {levels} levels");
                cases(&mut row, &name, ordinal(levels), batch, kinds);
            }
            cases(&mut row, &format!("batch of {batch}, 64 bins"), affect, batch, kinds);
        }
        row.finish();
    }
}

fn windows() {
    let affect = Config::new(Scale::AFFECT);
    for (title, config) in [
        ("ranks off", affect.without_ranks()),
        ("ranked in the table", affect.with_window_table()),
        ("ranked exactly", affect),
    ] {
        for (how, batches) in [("push", &[0][..]), ("batch", &[100, 10_000])] {
            let mut row = Row::new(&format!("F3 window {title}: {how}"), 1.0);
            for (&batch, window) in batches.iter().flat_map(|batch| WINDOWS.map(|w| (batch, w))) {
                let is_costly =
                    window > 5_000 && config.has_ranks() && !config.with_window(1).has_table();
                let name = format!("{title}, {how} {batch}, window of {window}");
                if !(is_costly && batch == 100) {
                    cases(
                        &mut row,
                        &name,
                        config.with_window(window),
                        batch,
                        if is_costly { 1 } else { 2 },
                    );
                }
            }
            row.finish();
        }
    }
}

const WINDOWS: [u32; 4] = [16, 250, 4_000, 100_000];

fn main() {
    single_pushes();
    batches();
    windows();
}
