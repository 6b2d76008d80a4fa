//! Blocks, their jackknife and effective samples, against plain models of each.

use crate::common::oracle::{mean, moment_measure, widened};
use crate::common::{Owned, Samples, assert_near, naive_tau};
use crate::intervals::{block_of, noise, subjects};
use crate::saved::save;
use crate::snapshot_damage::BODY;
use ordeval::Measure::*;
use ordeval::measure::interval::{Dependence, from_blocks};
use ordeval::{Config, Scale, Status};

/// The variance from each block's share of the samples and the score without it.
pub fn weighted_jackknife(value: f64, left_out: &[(f64, f64)]) -> f64 {
    let pseudo = |share: f64, without: f64| (value - (1.0 - share) * without) / share;
    let centre: f64 = left_out.iter().map(|&(share, score)| share * pseudo(share, score)).sum();
    let term = |&(share, score): &(f64, f64)| {
        (share * (pseudo(share, score) - centre)).powi(2) / (1.0 - share)
    };
    left_out.iter().map(term).sum()
}

#[test]
fn unequal_blocks_are_weighted_alike_in_any_unit() {
    let stretches = [0..4, 4..30, 30..41, 41..90];
    let [atanh, ln]: [fn(f64) -> f64; 2] = [f64::atanh, f64::ln];
    for unit in [1e-9, 1.0, 1e4] {
        let samples: Samples = subjects(90).iter().map(|at| (at.0 * unit, at.1 * unit)).collect();
        for (measure, transform) in [(Ccc, atanh), (Mse, ln), (Mae, ln), (Bias, |x| x)] {
            let read = |samples: &[(f32, f32)]| moment_measure(measure, &widened(samples));
            let left_out = stretches.clone().map(|at| {
                let rest = [&samples[..at.start], &samples[at.end..]].concat();
                (at.len() as f64 / 90.0, transform(read(&rest)))
            });
            let value = read(&samples);
            let slope = match measure {
                Ccc => 1.0 - value * value,
                Bias => 1.0,
                _ => value,
            };
            let expected = slope * weighted_jackknife(transform(value), &left_out).sqrt();
            let blocks = stretches.clone().map(|at| block_of(&samples[at]));
            let found = from_blocks(measure, Dependence::WithinBlocks, &block_of(&samples), blocks);
            assert_near(found.map(|found| found.standard_error() / expected), 1.0, 1e-9);
        }
    }
}

/// A series' variance over that of its mean, as the means of 15 blocks show it.
fn effective_samples(series: &[f64]) -> f64 {
    let centre = mean(series.iter().copied());
    let block_means = series.chunks(series.len() / 15).map(|block| mean(block.iter().copied()));
    let of_mean = mean(block_means.map(|own| (own - centre).powi(2))) / 14.0;
    mean(series.iter().map(|value| (value - centre).powi(2))) / of_mean
}

#[test]
fn a_drift_in_a_series_that_feeds_a_measure_widens_its_interval_and_then_refuses_it() {
    let (mut widened_count, mut refused) = (0, 0);
    for (kind, strength) in
        (0..5).flat_map(|kind| [0.2, 0.35, 0.4, 0.45, 0.5, 0.55, 0.7, 3.0].map(|at| (kind, at)))
    {
        let sample = |at: usize| {
            let drift = strength * at as f32 / 300.0;
            let (truth, error) = (noise(2 * at), noise(2 * at + 1) - 0.5);
            let (truth, error) = match kind {
                0 => (truth + drift, error),
                1 => (truth, error + drift),
                2 => (
                    truth,
                    (error.abs() + drift / 2.0) * if at.is_multiple_of(2) { 1.0 } else { -1.0 },
                ),
                3 => (truth + drift / 2.0, error + drift / 2.0),
                _ => (truth + drift, 0.25),
            };
            let truth = (truth * 1024.0).round() / 1024.0;
            (truth, truth + error)
        };
        let samples: Samples = (0..300).map(sample).collect();
        let of = |series: fn((f64, f64)) -> f64| {
            effective_samples(&widened(&samples).into_iter().map(series).collect::<Vec<_>>())
        };
        let (error, magnitude) = (of(|(x, y)| y - x), of(|(x, y)| (y - x).abs()));
        // `min` passes over the NaN of a constant series.
        let all_three = of(|(x, _)| x).min(of(|(_, y)| y)).min(error);
        for (measure, effective) in [(Bias, error), (Mae, error.min(magnitude)), (Ccc, all_three)] {
            let effective = if error.is_nan() { all_three } else { effective }.min(300.0);
            let (all, blocks) = (block_of(&samples), samples.chunks(20).map(block_of));
            let [serial, plain] =
                [Dependence::Serial, Dependence::WithinBlocks].map(|dependence| {
                    from_blocks(measure, dependence, &all, blocks.clone())
                        .map(|it| it.standard_error())
                });
            if effective < 48.0 {
                assert_eq!(serial, Err(Status::TooFewEffectiveSamples), "{measure} {kind}");
                refused += 1;
            } else {
                let trust = 1.0 - 0.6 * (48.0 / effective).powi(4);
                assert_near(serial, plain.unwrap() / trust.sqrt(), 1e-10);
                widened_count += usize::from(trust < 0.95);
            }
        }
    }
    assert!(widened_count >= 5 && refused >= 5, "{widened_count} widened, {refused} refused");
}

/// The count and the tau total at the end of each block, as the snapshot format lays them out.
fn checkpoints(evaluator: &Owned) -> Vec<(usize, f64)> {
    let bytes = save(evaluator);
    let read = |saved: &[u8]| {
        let count = u32::from_le_bytes(*saved.first_chunk().unwrap());
        (count as usize, f64::from_le_bytes(*saved.last_chunk().unwrap()))
    };
    bytes[BODY + 9..].chunks(72).take(bytes[BODY + 8].into()).map(read).collect()
}

#[test]
fn a_block_ends_at_the_mean_length_and_the_shortest_neighbours_join() {
    let mut evaluator = Owned::new(Config::new(Scale::PHQ8).with_intervals().without_ranks());
    let mut ends = vec![0];
    for (count, (truth, prediction)) in (1..).zip(subjects(400)) {
        evaluator.push(truth, prediction).unwrap();
        let last = ends[ends.len() - 1];
        if count - last >= last / (ends.len() - 1).max(1) {
            ends.push(count);
        }
        if ends.len() > 16 {
            ends.remove((1..16).min_by_key(|&at| ends[at + 1] - ends[at - 1]).unwrap());
        }
        let found: Vec<usize> = checkpoints(&evaluator).iter().map(|end| end.0).collect();
        assert_eq!(found, ends[1..]);
    }
}

#[test]
fn merged_samples_share_the_change_in_tau_equally() {
    let (samples, config) = (subjects(14), Config::new(Scale::PHQ8).with_intervals());
    let total = |part: &[(f32, f32)]| naive_tau(part)[1].unwrap_or(0.0) * part.len() as f64;
    let (first, second) = samples.split_at(8);
    let mut merged = Owned::fed(config, first);
    merged.merge(&Owned::fed(config, second)).unwrap();

    let each = (total(&samples) - total(first) - total(second)) / 6.0;
    let found = checkpoints(&merged);
    assert_eq!(found.len(), 14);
    for (taken, &(count, tau_total)) in (1..).zip(&found[8..]) {
        assert_eq!(count, 8 + taken);
        let expected = total(first) + total(&second[..taken]) + each * taken as f64;
        assert_near(Ok(tau_total), expected, 1e-12);
    }
}
