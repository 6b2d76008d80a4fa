//! Runs that take minutes: `cargo test --profile soak --test soak -- --nocapture`.

mod bins;
mod capacity;
mod monitor;
#[expect(dead_code, reason = "only the recordings are used here")]
#[path = "../core/monitor/streams.rs"]
mod streams;
mod windows;

mod common {
    pub type Samples = Vec<(f32, f32)>;
}

use std::time::Instant;

use ordeval::{Config, Evaluator, Report, Snapshot, SnapshotForm};

/// A run of 10^9 samples is told as so many days, each with a reboot.
const DAYS: usize = 1000;
const DAY: usize = 1_000_000;
const TENTH: usize = DAYS / 10;

fn new(memory: &mut Vec<u64>, config: Config) -> &mut Evaluator {
    *memory = vec![0; config.words()];
    Evaluator::init(memory, &config).unwrap()
}

fn snapshot(evaluator: &Evaluator) -> Vec<u8> {
    let mut bytes = vec![0; evaluator.snapshot_size(SnapshotForm::Full)];
    evaluator.save(&mut bytes).unwrap();
    bytes
}

fn reboot(evaluator: &mut Evaluator) {
    let bytes = snapshot(evaluator);
    evaluator.reset();
    evaluator.load(&Snapshot::open(&bytes).unwrap()).unwrap();
}

/// A slow swing between -1 and 1, which is alike in each tenth of a run.
fn season(day: usize) -> f32 {
    libm::sinf(std::f32::consts::TAU * (day % 50) as f32 / 50.0)
}

/// Each moving bin's ends and doubts, as `docs/snapshot-format.md` lays them out.
fn spans(evaluator: &Evaluator) -> Vec<[u8; 16]> {
    let (config, bytes) = (evaluator.config(), snapshot(evaluator));
    let head = 176 + 8 * evaluator.window_samples().count();
    let axes = if config.scale().is_ordinal() { 1 } else { 2 };
    let bins = (config.scale().levels() as usize + 16).max(41);
    bytes[head + 9..].as_chunks().0[..usize::from(bytes[head]) * axes * bins].to_vec()
}

/// The sum over each tenth of a run.
fn tenths(counts: &[usize]) -> Vec<usize> {
    counts.chunks(counts.len() / 10).map(|tenth| tenth.iter().sum()).collect()
}

/// Times short stretches of pushes, so that a busy machine hardly changes their median.
#[derive(Default)]
struct Stopwatch(Vec<f64>);

impl Stopwatch {
    fn push_each(&mut self, samples: &[(f32, f32)], mut push: impl FnMut(f32, f32)) {
        for stretch in samples.chunks(2000) {
            let start = Instant::now();
            stretch.iter().for_each(|&(truth, prediction)| push(truth, prediction));
            self.0.push(1e9 * start.elapsed().as_secs_f64() / stretch.len() as f64);
        }
    }

    fn print(mut self, name: &str) {
        let length = self.0.len() / 10;
        let median =
            |tenth: &mut [f64]| *tenth.select_nth_unstable_by(length / 2, f64::total_cmp).1;
        let medians: Vec<_> = self.0.chunks_exact_mut(length).map(median).collect();
        println!("{name}: ns a push, by tenths: {medians:.1?}");
    }
}

fn bits(report: &Report) -> Vec<ordeval::Result<u64>> {
    report.iter().map(|(_, value)| value.map(f64::to_bits)).collect()
}

fn timed(name: &str, run: impl FnOnce()) {
    let start = Instant::now();
    run();
    println!("{name}: {:.0} s", start.elapsed().as_secs_f64());
}
