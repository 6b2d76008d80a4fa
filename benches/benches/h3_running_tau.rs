//! An `Evaluator` that is asked for tau-b after every push, against a count table rescanned at each
//! read. The peer does less: it checks no input, and keeps no sums for RMSE or CCC.

use ordeval::{Config, Evaluator, Scale};
use ordeval_benches::{Contestant, Data, Row, Shape};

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

/// The same, by comparing each sample with every cell of earlier ones.
fn oracle(levels: usize, truth: &[f32], prediction: &[f32]) -> f64 {
    let mut table = vec![vec![0; levels]; levels];
    let (mut score, mut truth_differs, mut prediction_differs, mut sum) = (0, 0, 0, 0.0);
    for (&x, &y) in truth.iter().zip(prediction) {
        for (i, row) in table.iter().enumerate() {
            for (j, count) in row.iter().enumerate() {
                let (dx, dy) = ((x as usize).cmp(&i) as i64, (y as usize).cmp(&j) as i64);
                score += count * dx * dy;
                truth_differs += count * dx.abs();
                prediction_differs += count * dy.abs();
            }
        }
        table[x as usize][y as usize] += 1;
        let pairs = truth_differs as f64 * prediction_differs as f64;
        sum += if pairs > 0.0 { score as f64 / pairs.sqrt() } else { 0.0 };
    }
    sum / truth.len() as f64
}

fn main() {
    for (levels, target) in [(7, 3.0), (25, 20.0), (64, 80.0)] {
        let mut row = Row::new(&format!("H3 push and read tau, {levels} levels"), target);
        let config = Config::new(Scale::ordinal(0, levels as i32 - 1));
        let mut memory = vec![0; config.words()];
        let evaluator = Evaluator::init(&mut memory, &config).unwrap();
        for length in [1_000, 100_000] {
            for shape in Shape::ALL {
                let data = Data::ordinal(shape, length, levels).map(|level| level as f32);
                let expected = data.mean_of(|x, y| oracle(levels as usize, x, y));
                let contestants = [
                    Contestant::ours_in_rust(&data, |x, y| ours(evaluator, x, y)),
                    Contestant::ours_in_c(&data, "running_tau", levels),
                    Contestant::c("rescanned table", &data, "rescanned_table", levels),
                ];
                row.case(&format!("{shape} {length}"), expected, contestants);
            }
        }
        row.finish();
    }
}
