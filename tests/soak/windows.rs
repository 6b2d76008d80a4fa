//! After 10^9 pushes, with drift and reboots, a window still reads as a fresh one does.

use ordeval::{Config, Counters, Measure, Scale};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{DAY, DAYS, Stopwatch, bits, new, reboot, season, snapshot, spans, tenths};

/// A snapshot's counters, which cover the whole run. Its CRC covers them too.
const COUNTERS: std::ops::Range<usize> = 88..112;

/// A PHQ-8 score and a prediction, which may be tied, between levels, off the scale, wild or bad.
/// With the season, the model turns from bold to timid.
fn sample(draw: u64, season: f32, counters: &mut Counters) -> (f32, f32) {
    let truth = (((draw & 0xffff) * 25) >> 16) as f32;
    let error = f32::from((draw >> 16) as i16) / 4096.0;
    let (counter, sample) = match draw >> 54 {
        0 => (&mut counters.bad_truth, (25.0, truth)),
        1 => (&mut counters.bad_predictions, (truth, f32::NAN)),
        2..8 => (&mut counters.wild_predictions, (truth, f32::MAX.copysign(error))),
        _ => {
            let bold = truth + if draw >> 32 & 1 == 0 { error } else { error as i32 as f32 };
            return (truth, bold + 0.95 * season.max(0.0) * (7.0 - bold));
        }
    };
    *counter += 1;
    sample
}

fn soak(name: &str, config: Config) {
    let (mut memory, mut fresh_memory) = (Vec::new(), Vec::new());
    let (window, length) = (new(&mut memory, config), config.window() as usize);
    let (mut random, mut counters) = (Xoshiro256PlusPlus::seed_from_u64(8), Counters::default());
    let (mut stopwatch, mut moved, mut worst) = (Stopwatch::default(), Vec::new(), 0f64);
    for day in 0..DAYS {
        let samples: Vec<_> =
            (0..DAY).map(|_| sample(random.next_u64(), season(day), &mut counters)).collect();
        // What was loaded is still in the window at the check.
        let (early, late) = samples.split_at(DAY - length / 2);
        stopwatch.push_each(early, |truth, prediction| _ = window.push_status(truth, prediction));
        reboot(window);
        let before = config.has_moving_bins().then(|| spans(window));
        late.iter().for_each(|&(truth, prediction)| _ = window.push_status(truth, prediction));

        let mut latest = samples[DAY - 2 * length..].to_vec();
        latest.retain(|&(truth, prediction)| truth <= 24.0 && !prediction.is_nan());
        latest.drain(..latest.len() - length);

        let report = window.report();
        assert!(window.kendall_bounds().is_ok() && report.get(Measure::Kappa).is_ok());
        assert_eq!(window.counters(), counters);
        if let Some(before) = before {
            moved.push(spans(window).iter().filter(|span| !before.contains(span)).count());
            // Where the bins lie depends on the past, so the ranks are only close.
            let exact = new(&mut fresh_memory, Config::new(Scale::PHQ8).with_window(length as u32));
            latest.iter().for_each(|&(truth, prediction)| _ = exact.push(truth, prediction));
            for ((measure, binned), (_, raw)) in report.iter().zip(exact.report().iter()) {
                let error = (binned.unwrap() - raw.unwrap()).abs();
                let slack = if measure.is_rank() { 0.02 } else { 0.0 };
                assert!(error <= slack, "{measure} is off by {error} on day {day}");
                worst = worst.max(error);
            }
            continue;
        }
        let fresh = new(&mut fresh_memory, config);
        latest.iter().for_each(|&(truth, prediction)| _ = fresh.push(truth, prediction).unwrap());
        assert_eq!(bits(&report), bits(&fresh.report()), "on day {day}");
        assert_eq!(window.kendall_bounds(), fresh.kendall_bounds(), "on day {day}");
        let [old, young] = [&*window, fresh].map(|evaluator| {
            let mut bytes = snapshot(evaluator);
            bytes.truncate(bytes.len() - size_of::<u32>());
            bytes.drain(COUNTERS);
            bytes
        });
        assert_eq!(old, young, "on day {day}");
    }
    stopwatch.print(name);
    if config.has_moving_bins() {
        let moved = tenths(&moved);
        println!("{name}: worst error {worst:.4}; bins moved, by tenths: {moved:?}");
        assert!(moved[0] > 0 && moved.iter().all(|&count| count <= 2 * moved[0]));
    }
}

#[test]
fn with_exact_ranks() {
    soak("exact window", Config::new(Scale::PHQ8).with_window(31));
}

const TABLE: Config = Config::new(Scale::PHQ8).with_window(10_007).with_window_table();

#[test]
fn with_fixed_bins() {
    soak("window with fixed bins", TABLE.with_fixed_bins());
}

#[test]
fn with_moving_bins() {
    soak("window with moving bins", TABLE);
}
