//! An `Evaluator` that is asked for tau-b after every push, against a count table rescanned at each
//! read. The peer does less: it checks no input, and keeps no sums for RMSE or CCC.

use ordeval::{Config, Evaluator, Scale};

use crate::contestant::{C, Contestant, RUST};
use crate::data::{Data, Shape};
use crate::rescan::running_tau;
use crate::suite::Suite;

/// Every reading goes into the answer, which is their mean. An undefined one counts as 0.
fn ours(evaluator: &mut Evaluator, truth: &[f32], prediction: &[f32]) -> f64 {
    evaluator.reset();
    let mut sum = 0.0;
    for (&x, &y) in truth.iter().zip(prediction) {
        evaluator.push(x, y).unwrap();
        sum += evaluator.kendall_tau_b().unwrap_or(0.0);
    }
    sum / truth.len() as f64
}

pub fn run(suite: &mut Suite) {
    for levels in [7, 25, 64] {
        let config = Config::new(Scale::ordinal(0, levels as i32 - 1));
        let mut memory = vec![0; config.words()];
        let evaluator = Evaluator::init(&mut memory, &config).unwrap();
        for length in [1_000, 100_000] {
            for shape in Shape::ALL {
                let data = Data::ordinal(shape, length, levels).map(|level| level as f32);
                let table =
                    |x: &[f32], y: &[f32]| running_tau(levels as usize, levels as usize, x, y).mean;
                let contestants = [
                    Contestant::rust(RUST, &data, |x, y| ours(evaluator, x, y)),
                    Contestant::c(C, &data, "running_tau", levels),
                    Contestant::rust("rescanned table in Rust", &data, table),
                    Contestant::c("rescanned table in C", &data, "rescanned_table", levels),
                ];
                let (group, name) =
                    (format!("h3_running_tau_{levels}"), format!("{shape} {length}"));
                suite.case(&group, &name, || data.mean_of(table), contestants);
            }
        }
    }
}
