//! Runs that take minutes: `cargo test --profile soak --test soak -- --nocapture`.

mod capacity;
mod windows;

use std::time::Instant;

use ordeval::{Config, Evaluator, Report, SnapshotForm};

fn new(memory: &mut Vec<u64>, config: Config) -> &mut Evaluator {
    *memory = vec![0; config.words()];
    Evaluator::init(memory, &config).unwrap()
}

fn snapshot(evaluator: &Evaluator) -> Vec<u8> {
    let mut bytes = vec![0; evaluator.snapshot_size(SnapshotForm::Full)];
    evaluator.save(&mut bytes).unwrap();
    bytes
}

fn bits(report: &Report) -> Vec<ordeval::Result<u64>> {
    report.iter().map(|(_, value)| value.map(f64::to_bits)).collect()
}

fn timed(name: &str, run: impl FnOnce()) {
    let start = Instant::now();
    run();
    println!("{name}: {:.0} s", start.elapsed().as_secs_f64());
}
