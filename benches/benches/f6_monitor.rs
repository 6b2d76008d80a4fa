//! A monitor's pushes, time buckets and late labels, against a ring with running sums and the same
//! rules. `c/monitor.h` describes the jobs. The baseline does less: it keeps no histogram of
//! predictions, no recent errors, no ties and no errors for each level.

use std::iter;

use ordeval::monitor::{Monitor, MonitorOptions, Rule, Trigger};
use ordeval::{Config, Measure, Scale};
use ordeval_benches::{Data, Job, Row};

type Feed = fn(&mut Monitor<Vec<u64>>, &Job<'_>);

fn push_all(monitor: &mut Monitor<Vec<u64>>, job: &Job<'_>) {
    for (time, (&x, &y)) in (0..).zip(job.data.truth.iter().zip(&job.data.prediction)) {
        monitor.push(time, x, y).unwrap();
    }
}

fn label_late(monitor: &mut Monitor<Vec<u64>>, job: &Job<'_>) {
    let time_of = |sample: usize| (40 * sample + sample * sample % 23) as u64;
    let (delay, within_run) = (job.parameter as usize / 2, job.data.length - 1);
    for (index, &prediction) in job.data.prediction.iter().enumerate() {
        monitor.predict(time_of(index), prediction).unwrap();
        if let Some(label) = index.checked_sub(delay) {
            let sample = label & !within_run | (label * 40503) & within_run;
            monitor.label(time_of(sample), job.data.truth[sample]).unwrap();
        }
    }
}

fn case(row: &mut Row, name: &str, job: Job<'_>, options: MonitorOptions) {
    if !Row::wants(name) {
        return;
    }
    let mut monitor = Monitor::new(vec![0; options.cells(&job.config)]);
    monitor.init(&job.config, &options).unwrap();
    if job.config.has_ranks() {
        let rule = Rule { min_samples: 2, ..Rule::new(Measure::KendallTauA, Trigger::Below, 0.1) };
        monitor.add_rule(&rule).unwrap();
    }
    let (function, feed): (_, Feed) =
        if options.pending == 0 { ("monitor", push_all) } else { ("late", label_late) };
    let mut pass = || {
        monitor.reset().unwrap();
        feed(&mut monitor, &job);
        let events = iter::from_fn(|| monitor.poll()).count() as u64;
        let scores = monitor.evaluator().unwrap();
        let measures = [scores.ccc(), scores.mae(), scores.kendall_tau_a()];
        measures.iter().flatten().sum::<f64>() + (events + monitor.counters().dropped_events) as f64
    };
    let expected = pass();
    let plain = job.c("plain C++", &format!("{function}_plain")).within(1e-5);
    row.case(name, expected, job.ours(function, pass).into_iter().chain([plain]));
}

/// So many samples, in pieces of `length`.
fn data(kind: &str, config: &Config, samples: usize, length: usize) -> Data<f32> {
    let mut data = Data::of_kind(kind, config.scale(), samples);
    data.truth.truncate(samples);
    data.prediction.truncate(samples);
    Data { length, ..data }
}

fn levels(levels: i32) -> Config {
    Config::new(Scale::ordinal(0, levels - 1))
}

fn windows() {
    let mut row = Row::new("F6 monitor push", 1.0);
    let bins = Config::new(Scale::AFFECT);
    for (name, config, window, samples, kinds_timed) in [
        ("ranks off", bins.without_ranks(), 16, 50_000, 2),
        ("ranks off", bins.without_ranks(), 1000, 50_000, 4),
        ("ranks off", bins.without_ranks(), 100_000, 200_000, 1),
        ("exact", bins, 16, 50_000, 2),
        ("exact", bins, 1000, 20_000, 4),
        ("exact", bins, 10_000, 20_000, 1),
        ("2 levels", levels(2), 1000, 20_000, 1),
        ("25 levels", levels(25), 1000, 20_000, 1),
        ("table of 2 levels", levels(2).with_window_table(), 1000, 50_000, 1),
        ("table of 25 levels", levels(25).with_window_table(), 1000, 50_000, 4),
        ("table of 64 bins", bins.with_window_table(), 100_000, 200_000, 1),
        ("table of 256 levels", levels(256).with_window_table(), 1000, 20_000, 1),
        ("table of 1024 levels", levels(1024).with_window_table(), 1000, 5000, 1),
    ] {
        for kind in Data::KINDS.iter().take(kinds_timed) {
            let data = data(kind, &config, samples, 1);
            let job = Job::new(config.with_window(window), &data);
            case(&mut row, &format!("{name}, window of {window}, {kind}"), job, Default::default());
        }
    }
    row.finish();
}

fn buckets() {
    let mut row = Row::new("F6 time buckets", 1.0);
    for (name, config, shapes) in [
        ("ranks off", levels(25).without_ranks(), &[(2, 1000), (60, 10), (4096, 5)][..]),
        ("2 levels", levels(2), &[(10, 100)]),
        ("25 levels", levels(25), &[(2, 1000), (60, 10), (60, 500), (1024, 10)]),
        ("64 bins", Config::new(Scale::AFFECT), &[(10, 1000), (60, 25)]),
        ("256 levels", levels(256), &[(10, 1000), (60, 100)]),
    ] {
        for &(buckets, length) in shapes {
            let data = data("shuffled", &config, 40_000, length);
            let job = Job { parameter: buckets, ..Job::new(config, &data) };
            let options = MonitorOptions::DEFAULT.with_buckets(buckets, length as u64);
            case(&mut row, &format!("{name}, {buckets} buckets of {length}"), job, options);
        }
    }
    row.finish();
}

fn late_labels() {
    let mut row = Row::new("F6 late labels", 1.0);
    let config = Config::new(Scale::AFFECT).without_ranks().with_window(1000);
    for pending in [16, 1024, 131_072] {
        for (order, length) in [("in order", 1), ("out of order", pending as usize / 4)] {
            let data = data("shuffled", &config, 50_000.max(2 * pending as usize), length);
            let job = Job { parameter: pending, ..Job::new(config, &data) };
            let options = MonitorOptions::DEFAULT.with_late_labels(pending);
            case(&mut row, &format!("{pending} pending, {order}"), job, options);
        }
    }
    row.finish();
}

fn main() {
    windows();
    buckets();
    late_labels();
}
