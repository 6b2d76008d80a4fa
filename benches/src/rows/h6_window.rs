//! A window of 1,000 continuous samples that is asked for exact tau-b after every push, against
//! `kendalls` on the same samples. The peer keeps no sums.

use std::hint::black_box;

use ordeval::{Config, Evaluator, Scale};

use crate::contestant::{C, Contestant, RUST};
use crate::data::{Data, Shape};
use crate::oracle::kendalls;
use crate::suite::Suite;

const WINDOW: usize = 1_000;
const LENGTH: usize = 100_000;
/// The peer is too slow for every window, so it takes one in so many, and those make the answer.
const STRIDE: usize = 100;
const CHECKED: usize = (LENGTH - WINDOW) / STRIDE + 1;

fn ours(evaluator: &mut Evaluator, truth: &[f32], prediction: &[f32]) -> f64 {
    evaluator.reset();
    let mut sum = 0.0;
    for (count, (&x, &y)) in (1..).zip(truth.iter().zip(prediction)) {
        evaluator.push(x, y).unwrap();
        let tau = black_box(evaluator.kendall_tau_b().unwrap_or(0.0));
        if count >= WINDOW && count % STRIDE == 0 {
            sum += tau;
        }
    }
    sum / CHECKED as f64
}

fn peer(truth: &[f32], prediction: &[f32]) -> f64 {
    let windows = truth.windows(WINDOW).zip(prediction.windows(WINDOW)).step_by(STRIDE);
    windows.map(|(x, y)| kendalls(x, y)).sum::<f64>() / CHECKED as f64
}

pub fn run(suite: &mut Suite) {
    let config = Config::new(Scale::AFFECT).with_window(WINDOW as u32);
    let mut memory = vec![0; config.words()];
    let evaluator = Evaluator::init(&mut memory, &config).unwrap();
    for shape in Shape::ALL {
        let data = Data::continuous(shape, LENGTH).map(|value| value as f32);
        let contestants = [
            Contestant::rust(RUST, &data, |x, y| ours(evaluator, x, y)),
            Contestant::c(C, &data, "window_tau", STRIDE as u32),
            Contestant { units: CHECKED, ..Contestant::rust("kendalls", &data, peer) },
        ];
        suite.case(
            "h6_exact_window",
            &format!("{shape} {LENGTH}"),
            || data.mean_of(peer),
            contestants,
        );
    }
}
