//! A monitor with its default rules. The plain code does far less: it keeps recent sums, and checks
//! a limit on their RMSE and CCC now and then. The answer is the MAE at the end.

use std::collections::VecDeque;
use std::hint::black_box;

use hashbrown::HashMap;
use ordeval::monitor::{Monitor, MonitorOptions};
use ordeval::{Config, Scale};

use crate::contestant::{Contestant, RUST};
use crate::data::{Data, Shape};
use crate::plain::{Sums, Table};
use crate::suite::Suite;

const SAMPLES: usize = 200_000;
const LEVELS: usize = 25;

fn check(time: u64, sums: &Sums) {
    if time.is_multiple_of(32) {
        black_box(sums.rmse() > 6.0 || sums.ccc() < 0.1);
    }
}

struct Ring {
    samples: VecDeque<(f32, f32)>,
    length: usize,
    sums: Sums,
}

impl Ring {
    fn new(length: usize) -> Self {
        Self { samples: VecDeque::with_capacity(length), length, sums: Sums::default() }
    }

    #[inline]
    fn push(&mut self, time: u64, x: f32, y: f32) {
        if self.samples.len() == self.length {
            self.samples.pop_front().inspect(|&(x, y)| self.sums.add(x, y, -1));
        }
        self.samples.push_back((x, y));
        self.sums.add(x, y, 1);
        check(time, &self.sums);
    }
}

/// A sample's number is its time.
fn timed<'a>(truth: &'a [f32], prediction: &'a [f32]) -> impl Iterator<Item = (u64, f32, f32)> {
    (0..).zip(truth.iter().zip(prediction)).map(|(time, (&x, &y))| (time, x, y))
}

/// Labels come `delay` samples after their predictions, if there is a delay.
fn case(
    suite: &mut Suite,
    [group, name]: [&str; 2],
    (config, options): (Config, MonitorOptions),
    delay: Option<u64>,
    plain: impl Fn(&[f32], &[f32]) -> f64,
) {
    let data = Data::on(config.scale(), Shape::Shuffled, SAMPLES);
    let mut monitor = Monitor::new(vec![0; options.cells(&config)]);
    let ours = |truth: &[f32], prediction: &[f32]| {
        monitor.init(&config, &options).unwrap();
        for (time, x, y) in timed(truth, prediction) {
            let Some(delay) = delay else {
                monitor.push(time, x, y).unwrap();
                continue;
            };
            monitor.predict(time, y).unwrap();
            if let Some(stamp) = time.checked_sub(delay) {
                monitor.label(stamp, truth[stamp as usize]).unwrap();
            }
        }
        monitor.evaluator().unwrap().mae().unwrap()
    };
    let contestants =
        [Contestant::rust(RUST, &data, ours), Contestant::rust("plain", &data, &plain)];
    suite.case(group, name, || data.mean_of(&plain), contestants);
}

pub fn run(suite: &mut Suite) {
    let (ranked, usual) = (Config::new(Scale::PHQ8), MonitorOptions::DEFAULT);
    for window in [16, 100_000] {
        let setup = (ranked.without_ranks().with_window(window), usual);
        case(suite, ["f6_monitor", &format!("window of {window}")], setup, None, |x, y| {
            let mut ring = Ring::new(window as usize);
            timed(x, y).for_each(|(time, x, y)| ring.push(time, x, y));
            ring.sums.mae()
        });
    }
    for (buckets, ticks) in [(2, 1000), (1000, 100)] {
        let (name, setup) =
            (format!("{buckets} buckets of {ticks}"), (ranked, usual.with_buckets(buckets, ticks)));
        case(suite, ["f6_time_buckets", &name], setup, None, |x, y| {
            let mut all = Table::of(LEVELS, &[], &[]);
            let mut tables = vec![all.clone(); buckets as usize];
            let pieces = x.chunks(ticks as usize).zip(y.chunks(ticks as usize));
            for (place, (x, y)) in (0..tables.len()).cycle().zip(pieces) {
                all.merge(&tables[place], -1);
                tables[place].clear();
                for (time, x, y) in timed(x, y) {
                    [&mut all, &mut tables[place]].into_iter().for_each(|table| table.add(x, y));
                    check(time, &all.sums);
                }
            }
            all.sums.mae()
        });
    }
    for pending in [16, 65_536] {
        let setup = (ranked.without_ranks().with_window(1000), usual.with_late_labels(pending));
        let delay = u64::from(pending / 2);
        case(
            suite,
            ["f6_late_labels", &format!("{pending} waiting")],
            setup,
            Some(delay),
            |x, y| {
                let (mut ring, mut waiting) = (Ring::new(1000), HashMap::new());
                for (time, _, prediction) in timed(x, y) {
                    waiting.insert(time, prediction);
                    if let Some((stamp, prediction)) =
                        waiting.remove_entry(&time.wrapping_sub(delay))
                    {
                        ring.push(time, x[stamp as usize], prediction);
                    }
                }
                ring.sums.mae()
            },
        );
    }
}
