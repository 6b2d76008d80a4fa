//! After 10^9 pushes, a window is still the same as a fresh one with only its samples.

use std::collections::VecDeque;

use ordeval::{Config, Counters, Measure, Scale};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{bits, new, snapshot, timed};

const PUSHES: u64 = 1_000_000_000;
const CHECKS: u64 = 1000;
/// A snapshot's counters, which cover the whole run. Its CRC covers them too.
const COUNTERS: std::ops::Range<usize> = 88..112;

/// A PHQ-8 score and a prediction, which may be tied, between levels, off the scale, wild or bad.
fn sample(draw: u64, counters: &mut Counters) -> (f32, f32) {
    let truth = (((draw & 0xffff) * 25) >> 16) as f32;
    let error = f32::from((draw >> 16) as i16) / 4096.0;
    let (counter, sample) = match draw >> 54 {
        0 => (&mut counters.bad_truth, (25.0, truth)),
        1 => (&mut counters.bad_predictions, (truth, f32::NAN)),
        2..8 => (&mut counters.wild_predictions, (truth, f32::MAX.copysign(error))),
        _ => return (truth, truth + if draw >> 32 & 1 == 0 { error } else { error as i32 as f32 }),
    };
    *counter += 1;
    sample
}

fn soak(config: Config) {
    let (mut memory, mut fresh_memory) = (Vec::new(), Vec::new());
    let (window, length) = (new(&mut memory, config), config.window() as usize);
    let (mut random, mut counters) = (Xoshiro256PlusPlus::seed_from_u64(8), Counters::default());
    let mut latest = VecDeque::new();
    for check in 1..=CHECKS {
        for left in (0..PUSHES / CHECKS).rev() {
            let (truth, prediction) = sample(random.next_u64(), &mut counters);
            window.push_status(truth, prediction);
            if left < 2 * length as u64 && truth <= 24.0 && !prediction.is_nan() {
                latest.push_back((truth, prediction));
            }
        }
        latest.drain(..latest.len() - length);
        let fresh = new(&mut fresh_memory, config);
        latest.iter().for_each(|&(truth, prediction)| _ = fresh.push(truth, prediction).unwrap());

        let report = window.report();
        assert!(report.get(Measure::KendallTauB).is_ok() && report.get(Measure::Kappa).is_ok());
        assert_eq!(window.counters(), counters);
        if config.has_moving_bins() {
            // Where the bins lie depends on the past, so the ranks are only close.
            for ((measure, old), (_, young)) in report.iter().zip(fresh.report().iter()) {
                let slack = if measure.is_rank() { 0.02 } else { 0.0 };
                assert!(
                    (old.unwrap() - young.unwrap()).abs() <= slack,
                    "{measure} at check {check}"
                );
            }
            continue;
        }
        assert_eq!(bits(&report), bits(&fresh.report()), "at check {check}");
        assert_eq!(window.kendall_bounds(), fresh.kendall_bounds(), "at check {check}");
        let [old, young] = [&*window, fresh].map(|evaluator| {
            let mut bytes = snapshot(evaluator);
            bytes.truncate(bytes.len() - size_of::<u32>());
            bytes.drain(COUNTERS);
            bytes
        });
        assert_eq!(old, young, "at check {check}");
    }
}

#[test]
fn with_exact_ranks() {
    timed("exact window", || soak(Config::new(Scale::PHQ8).with_window(31)));
}

#[test]
fn with_a_table() {
    timed("table window", || {
        soak(Config::new(Scale::PHQ8).with_window(10_007).with_window_table().with_fixed_bins())
    });
}

#[test]
fn with_moving_bins() {
    timed("moving bins", || soak(Config::new(Scale::PHQ8).with_window(10_007).with_window_table()));
}
