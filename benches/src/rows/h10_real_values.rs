//! Tau of real-valued predictions that are shaped like a model's. An evaluator bins them, so its
//! answer is held near the exact one. The table does less: it is told the range of the values, keeps
//! no sums, and may be further off.

use std::hint::black_box;

use ordeval::{Config, Evaluator, Scale};

use crate::contestant::{C, Contestant, RUST};
use crate::data::{Data, Shape};
use crate::oracle::kendalls;
use crate::rescan::running_tau;
use crate::suite::Suite;

/// The deviation of each model's output, over the truth's.
const SPREADS: &[f64] = &[1.0, 0.1];
const TOLERANCE: f64 = 0.02;
const TABLE_TOLERANCE: f64 = 0.05;

struct Subject {
    name: &'static str,
    scale: Scale,
    data: fn(Shape, usize, f64) -> Data<f32>,
    /// The truth's levels, or 0 if it is real-valued too.
    levels: u32,
    /// The table's bins for real values, which are no more than the evaluator's.
    bins: u32,
}

const SUBJECTS: [Subject; 2] = [
    Subject { name: "phq8", scale: Scale::PHQ8, data: Data::phq8, levels: 25, bins: 41 },
    Subject { name: "affect", scale: Scale::AFFECT, data: Data::affect, levels: 0, bins: 64 },
];

fn cases(subject: &Subject, length: usize) -> impl Iterator<Item = (String, Data<f32>)> {
    let kinds =
        Shape::ALL.into_iter().flat_map(|shape| SPREADS.iter().map(move |&spread| (shape, spread)));
    kinds.map(move |(shape, spread)| {
        let name = format!("{} {shape} spread {spread} n {length}", subject.name);
        (name, (subject.data)(shape, length, spread))
    })
}

/// Each piece's real values as equal bins of their range.
fn binned(data: &Data<f32>, is_truth_real: bool, bins: u32) -> Data<f32> {
    let mut data = data.clone();
    let truth = is_truth_real.then_some(&mut data.truth);
    for values in truth.into_iter().chain([&mut data.prediction]) {
        for piece in values.chunks_mut(data.length) {
            let [low, high] =
                [f32::min, f32::max].map(|pick| piece.iter().copied().fold(piece[0], pick));
            let bin =
                |value: f32| ((value - low) / (high - low) * bins as f32).min(bins as f32 - 1.0);
            piece.iter_mut().for_each(|value| *value = bin(*value).floor());
        }
    }
    data
}

/// H10: tau-b is read after every push.
pub fn running(suite: &mut Suite) {
    for subject in &SUBJECTS {
        let config = Config::new(subject.scale);
        let mut memory = vec![0; config.words()];
        let long = format!("h10_real_tau_{}", subject.name);
        for (group, length) in [(&long[..], 100_000), ("h10_real_tau_short", 1_000)] {
            for (name, data) in cases(subject, length) {
                let ours = |truth: &[f32], prediction: &[f32]| {
                    let evaluator = Evaluator::init(&mut memory, &config).unwrap();
                    for (&x, &y) in truth.iter().zip(prediction) {
                        evaluator.push(x, y).unwrap();
                        black_box(evaluator.kendall_tau_b().unwrap_or(0.0));
                    }
                    evaluator.kendall_tau_b().unwrap()
                };
                let bins = binned(&data, subject.levels == 0, subject.bins);
                let rows = if subject.levels == 0 { subject.bins } else { subject.levels };
                let in_rust = |x: &[f32], y: &[f32]| {
                    running_tau(rows as usize, subject.bins as usize, x, y).last
                };
                let contestants = [
                    Contestant::rust(RUST, &data, ours).within(TOLERANCE),
                    Contestant::c(C, &data, "real_running_tau", subject.levels).within(TOLERANCE),
                    Contestant::rust("rescanned table in Rust", &bins, in_rust)
                        .within(TABLE_TOLERANCE),
                    Contestant::c("rescanned table in C", &bins, "rescanned_bins", rows)
                        .within(TABLE_TOLERANCE),
                ];
                suite.case(group, &name, || data.mean_of(kendalls), contestants);
            }
        }
    }
}

/// H11: one batch, and then tau-b.
pub fn batches(suite: &mut Suite) {
    for subject in &SUBJECTS {
        let config = Config::new(subject.scale);
        let mut memory = vec![0; config.words()];
        for (name, data) in cases(subject, 100_000).chain(cases(subject, 1_000_000).take(1)) {
            let ours = |truth: &[f32], prediction: &[f32]| {
                let evaluator = Evaluator::init(&mut memory, &config).unwrap();
                evaluator.push_many(truth, prediction).unwrap();
                evaluator.kendall_tau_b().unwrap()
            };
            let contestants = [
                Contestant::rust(RUST, &data, ours).within(TOLERANCE),
                Contestant::c(C, &data, "real_batch_tau", subject.levels).within(TOLERANCE),
                Contestant::rust("kendalls", &data, kendalls),
            ];
            suite.case("h11_real_batch", &name, || data.mean_of(kendalls), contestants);
        }
    }
}
