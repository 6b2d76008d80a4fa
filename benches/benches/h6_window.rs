//! A window of 1,000 continuous samples that is asked for exact tau-b after every push, against
//! `kendalls` on the same samples. The peer keeps no sums, and is not charged for filling.

use ordeval::{Config, Evaluator, Scale};
use ordeval_benches::{Contestant, Data, Row, Shape};

const WINDOW: usize = 1_000;
const LENGTH: usize = 100_000;

/// The mean of the readings from when the window is full.
fn ours(evaluator: &mut Evaluator, truth: &[f32], prediction: &[f32]) -> f64 {
    evaluator.reset();
    let mut sum = 0.0;
    for (count, (&x, &y)) in (1..).zip(truth.iter().zip(prediction)) {
        evaluator.push(x, y).unwrap();
        if count >= WINDOW {
            sum += evaluator.kendall_tau_b().unwrap();
        }
    }
    sum / (truth.len() + 1 - WINDOW) as f64
}

fn kendalls(truth: &[f32], prediction: &[f32]) -> f64 {
    let tau =
        |(x, y)| kendalls::tau_b_with_comparator(x, y, |a: &f32, b| a.partial_cmp(b).unwrap());
    let windows = truth.windows(WINDOW).zip(prediction.windows(WINDOW));
    windows.map(|window| tau(window).unwrap().0).sum::<f64>() / (truth.len() + 1 - WINDOW) as f64
}

fn main() {
    let mut row = Row::new("H6 window of 1,000: push and exact tau", 100.0);
    let config = Config::new(Scale::AFFECT).with_window(WINDOW as u32);
    let mut memory = vec![0; config.words()];
    let evaluator = Evaluator::init(&mut memory, &config).unwrap();
    for shape in Shape::ALL {
        let data = Data::continuous(shape, LENGTH).map(|value| value as f32);
        let contestants = [
            Contestant::ours_in_rust(&data, |x, y| ours(evaluator, x, y)),
            Contestant::ours_in_c(&data, "window_tau", WINDOW as u32),
            Contestant::rust("kendalls", &data, kendalls),
        ];
        row.case(&format!("{shape} {LENGTH}"), data.mean_of(kendalls), contestants);
    }
    row.finish();
}
