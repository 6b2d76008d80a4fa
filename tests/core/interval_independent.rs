//! The ends of intervals for independent samples, against the formulas as their authors give them.

use crate::common::oracle::{bin, mean, widened};
use crate::common::{Owned, Samples, assert_near, count_pairs};
use crate::intervals::{KAPPAS, RANKS, block_of, independent, noise, normal_theory, subjects};
use ordeval::Measure::*;
use ordeval::measure::interval::{Dependence, Estimate, from_blocks, student_quantile};
use ordeval::{Bounds, Config, Measure, Result, Scale};
use statrs::distribution::{ContinuousCDF, StudentsT};

pub fn student_95(degrees: usize) -> f64 {
    StudentsT::new(0.0, 1.0, degrees as f64).unwrap().inverse_cdf(0.975)
}

#[track_caller]
pub fn assert_ends(found: Result<Bounds>, [low, high]: [f64; 2], tolerance: f64) {
    assert_near(found.map(|bounds| bounds.low), low, tolerance);
    assert_near(found.map(|bounds| bounds.high), high, tolerance);
}

/// Student's interval on Fisher's z, stretched to hold what `count` samples may have missed.
fn with_room_for_the_unseen(estimate: &Estimate, degrees: usize, count: usize) -> [f64; 2] {
    let value = estimate.value();
    let margin = student_95(degrees) * estimate.standard_error() / (1.0 - value * value);
    let unseen = 1.0 - 0.025f64.powf(1.0 / count as f64);
    let mut held = [
        (value.atanh() - margin).tanh(),
        (value.atanh() + margin).tanh(),
        value * (1.0 - unseen).powi(2),
        value - unseen * (1.0 - value.abs()),
        value + unseen * (1.0 - value.abs()),
    ];
    held.sort_by(f64::total_cmp);
    [held[0], held[4]]
}

#[test]
fn quantiles_past_the_exact_sum_match_scipy() {
    assert_near(student_quantile(0.5, 201), 0.6757122888309558, 1e-10);
    assert_near(student_quantile(0.95, 201), 1.971836506779859, 2e-9);
}

/// Lin (1989), with the correction of 2000, on Fisher's z.
#[test]
fn the_floor_under_the_cccs_variance_is_lins() {
    let close = subjects(17).iter().map(|&(x, y)| (x, x + (y / 8.0).round())).collect();
    let shifted = subjects(30).iter().map(|&(x, y)| (x, y + 5.0)).collect();
    for samples in [subjects(60), close, shifted] {
        let (pairs, n) = (widened(&samples), samples.len() as f64);
        let (x, y) = (mean(pairs.iter().map(|at| at.0)), mean(pairs.iter().map(|at| at.1)));
        let sx = mean(pairs.iter().map(|at| (at.0 - x).powi(2))).sqrt();
        let sy = mean(pairs.iter().map(|at| (at.1 - y).powi(2))).sqrt();
        let r = mean(pairs.iter().map(|at| (at.0 - x) * (at.1 - y))) / (sx * sy);
        let u = (x - y) / (sx * sy).sqrt();
        let c = r * 2.0 / (sx / sy + sy / sx + u * u);
        let variance = (1.0 - r * r) * c * c / ((1.0 - c * c) * r * r)
            + 2.0 * c.powi(3) * (1.0 - c) * u * u / (r * (1.0 - c * c).powi(2))
            - c.powi(4) * u.powi(4) / (2.0 * r * r * (1.0 - c * c).powi(2));
        assert_near(Ok(normal_theory(Ccc, &samples).1), (variance / (n - 2.0)).sqrt(), 1e-10);
    }
}

#[test]
fn ccc_and_pearson_take_the_wider_of_normal_theory_and_the_jackknife() {
    let mut wider = Vec::new();
    for miss in [0.0, 20.0] {
        let mut samples = subjects(45);
        samples[7].1 += miss;
        let window = Owned::fed(independent(Scale::PHQ8).with_window(45), &samples);
        for measure in [Ccc, Pearson] {
            let without = |at: usize| {
                let rest = [&samples[..3 * at], &samples[3 * at + 3..]].concat();
                Owned::fed(Config::new(Scale::PHQ8), &rest).measure(measure).unwrap().atanh()
            };
            let centre = mean((0..15).map(without));
            let jackknife = (14.0 * mean((0..15).map(|at| (without(at) - centre).powi(2)))).sqrt();
            let (value, floor) = normal_theory(measure, &samples);
            wider.push(jackknife > floor);

            let estimate = window.estimate(measure).unwrap();
            let error = jackknife.max(floor) * (1.0 - value * value);
            assert_near(Ok(estimate.standard_error()), error, 1e-9);
            let ends = with_room_for_the_unseen(&estimate, 14, 45);
            assert_ends(estimate.interval(0.95), ends, 1e-7);
        }
    }
    assert!(wider.contains(&true) && wider.contains(&false), "{wider:?}");
}

#[test]
fn the_mse_takes_the_wider_of_normal_theory_and_the_jackknife_and_leans_upward() {
    for (outlier, jackknife_is_wider) in [(0.0, false), (14.0, true)] {
        let error = |at| 1.5 + 6.0 * (noise(at) - 0.5) + if at == 7 { outlier } else { 0.0 };
        let samples: Samples = (0..40).map(|at| (0.0, error(at))).collect();
        let errors: Vec<f64> = samples.iter().map(|sample| sample.1.into()).collect();
        let mse_of = |errors: &[f64]| mean(errors.iter().map(|error| error * error));
        let (mse, bias) = (mse_of(&errors), mean(errors.iter().copied()));
        let spread = mse - bias * bias;
        let normal = (2.0 * spread * spread + 4.0 * spread * bias * bias) / 39.0 / (mse * mse);

        let without = |at: usize| mse_of(&[&errors[..4 * at], &errors[4 * at + 4..]].concat()).ln();
        let centre = mean((0..10).map(without));
        let jackknife = 9.0 * mean((0..10).map(|at| (without(at) - centre).powi(2)));
        assert_eq!(jackknife > normal, jackknife_is_wider);

        let (margin, lean) = (student_95(9) * normal.max(jackknife).sqrt(), 80f64.sqrt().recip());
        let blocks = samples.chunks(4).map(block_of);
        let estimate = from_blocks(Mse, Dependence::Independent, &block_of(&samples), blocks);
        let ends = [lean - 1.0, lean + 1.0].map(|side| mse * (side * margin).exp());
        assert_ends(estimate.unwrap().interval(0.95), ends, 1e-5);
    }
}

#[test]
fn ranks_and_kappas_use_students_t_on_fishers_z() {
    let misses = vec![(1.0, 2.0), (5.0, 4.0), (9.0, 11.0), (14.0, 12.0), (20.0, 23.0)];
    let opposed = subjects(23).iter().map(|&(x, y)| (x, 24.0 - y)).collect();
    let all = [&RANKS[..], &KAPPAS].concat();
    for (samples, measures) in
        [(subjects(17), &all[..]), (subjects(60), &all), (opposed, &RANKS), (misses, &[Kappa])]
    {
        let (evaluator, count) = (Owned::fed(independent(Scale::PHQ8), &samples), samples.len());
        for &measure in measures {
            let degrees = if KAPPAS.contains(&measure) { (count - 2) / 3 + 1 } else { count - 2 };
            let estimate = evaluator.estimate(measure).unwrap();
            let ends = with_room_for_the_unseen(&estimate, degrees, count);
            assert_ends(estimate.interval(0.95), ends, 1e-7);
        }
    }
}

#[test]
fn the_unit_of_a_kappas_weights_changes_nothing() {
    let evaluator = Owned::fed(independent(Scale::PHQ8), &subjects(35));
    let bands = evaluator.by_band().unwrap();
    for unit in [1e-200, 3.0, 1e200] {
        let weights: Vec<f64> = (0..25).map(|at| unit * f64::from(at / 5 - at % 5).abs()).collect();
        let found = bands.kappa_weighted_estimate(&weights).map(|it| it.standard_error());
        assert_near(found, bands.kappa_linear_estimate().unwrap().standard_error(), 1e-12);
    }
}

/// The pairs whose order a table of these cells cannot tell.
fn unresolved(scale: &Scale, cells: &[(f32, f32)]) -> f64 {
    let kinds = count_pairs(cells);
    let within_rows = if scale.is_ordinal() { 0.0 } else { kinds.truth_tied + kinds.both_tied };
    kinds.prediction_tied + within_rows
}

/// The pairs in each bin beyond those of one twice as full as its fuller neighbour.
fn crowded(values: impl Iterator<Item = f32>) -> f64 {
    let mut counts = [0f64; 66];
    values.for_each(|bin| counts[bin as usize + 1] += 1.0);
    let excess = |at: &[f64]| at[1] * (at[1] - 1.0) - (2.0 * at[0].max(at[2])).powi(2);
    counts.windows(3).map(|at| excess(at).max(0.0) / 2.0).sum()
}

/// The allowance below and above the score, in pairs, from every pair of samples in turn.
fn allowance(evaluator: &Owned, samples: &[(f32, f32)]) -> [f64; 2] {
    let scale = evaluator.config().scale();
    let level = |value| bin(scale, scale.levels(), value) as f32;
    let cells: Samples = samples.iter().map(|&(x, y)| (level(x), level(y))).collect();
    let half = |level: f32| (level / 2.0).floor();
    let join = |&(x, y): &(f32, f32)| (if scale.is_ordinal() { x } else { half(x) }, half(y));
    let joined: Samples = cells.iter().map(join).collect();

    let (fine, coarse, raw) =
        (count_pairs(&cells), count_pairs(&joined), evaluator.pairs().unwrap());
    let all = (samples.len() * (samples.len() - 1) / 2) as f64;
    let real_ties = 2.0 * all - raw.truth_differs - raw.prediction_differs;
    let false_ties = fine.truth_tied + fine.prediction_tied + 2.0 * fine.both_tied - real_ties;
    let hidden = unresolved(scale, &cells).min(false_ties);

    let score_lost = (fine.concordant - fine.discordant) - (coarse.concordant - coarse.discordant);
    let order = score_lost / (unresolved(scale, &joined) - unresolved(scale, &cells));
    let trend = hidden * (0.4 * order + 0.6 * order.powi(3));
    let crowded_rows = if scale.is_ordinal() { 0.0 } else { crowded(cells.iter().map(|at| at.0)) };
    let either_way = crowded_rows
        + crowded(cells.iter().map(|at| at.1))
        + hidden * (2.0 * false_ties / all).powi(3);
    [(-trend).max(0.0), trend.max(0.0)].map(|trend| (trend + either_way).min(hidden))
}

#[test]
fn binned_ranks_are_widened_by_their_trend_their_crowds_and_their_coarseness() {
    const COUNT: usize = 240;
    let (smooth, levels) = (Scale::continuous(0.0, 24.0, 21), Scale::ordinal(0, 24));
    // The scale; the share of truths in one bin; the prediction's offset and slope.
    for (scale, crowd, offset, slope) in [
        (smooth, 0.0, 2.0, 0.7),
        (smooth, 0.2, 2.0, 0.7),
        (smooth, 0.2, 17.0, -0.9),
        (levels, 0.2, 2.0, 0.7),
        (levels, 0.0, 5.0, 0.9),
    ] {
        let sample = |at: usize| {
            let spread = if noise(3 * at) < crowd { 0.02 } else { 1.0 };
            let truth = 12.0 + 24.0 * spread * (noise(3 * at + 1) - 0.5);
            let truth = if scale.is_ordinal() { truth.round() } else { truth };
            (truth, offset + slope * truth + 4.0 * noise(3 * at + 2))
        };
        let samples: Samples = (0..COUNT).map(sample).collect();
        let evaluator = Owned::fed(independent(scale), &samples);
        let ([below, above], pairs) = (allowance(&evaluator, &samples), evaluator.pairs().unwrap());
        for measure in [KendallTauA, KendallTauB, SomersDPrediction, SomersDTruth] {
            let estimate = evaluator.estimate(measure).unwrap();
            let per_pair = estimate.value() / pairs.score;
            let [low, high] = with_room_for_the_unseen(&estimate, COUNT - 2, COUNT);
            let ends = [(low - below * per_pair).max(-1.0), (high + above * per_pair).min(1.0)];
            assert_ends(estimate.interval(0.95), ends, 1e-8);
        }
    }
}

#[test]
fn periodic_truth_does_not_inflate_a_long_windows_standard_errors() {
    for (length, period) in [(2000, 2), (4096, 4), (5000, 5), (3001, 3)] {
        let sample = |index: u32| {
            let (truth, noise) =
                (index % period, (index.wrapping_mul(index ^ 0x9E37_79B1) >> 9) % 3);
            (truth as f32, (truth + noise).clamp(1, period) as f32 - 1.0)
        };
        let samples: Samples = (0..length).map(sample).collect();
        let stream = Config::new(Scale::ordinal(0, period as i32 - 1)).with_independent_intervals();
        let [exact, window] =
            [stream, stream.with_window(length)].map(|config| Owned::fed(config, &samples));
        for measure in [KendallTauB, Gamma, Spearman] {
            let ratio =
                window.standard_error(measure).unwrap() / exact.standard_error(measure).unwrap();
            assert!((0.9..1.1).contains(&ratio), "{measure} in a window of {length}: {ratio}");
        }
    }
}

#[test]
fn a_windows_intervals_do_not_depend_on_where_its_ring_stands() {
    let sample =
        |index: u32| ((index * index % 25) as f32, (index * index % 25 + index % 7) as f32 * 0.8);
    let samples: Samples = (0..1358).map(sample).collect();
    let stream = Config::new(Scale::PHQ8);
    for stream in [stream.with_intervals(), stream.with_independent_intervals()] {
        for length in [300, 1025] {
            let config = stream.with_window(length as u32);
            let errors = |samples| {
                let window = Owned::fed(config, samples);
                Measure::ALL.map(|measure| window.standard_error(measure))
            };
            let turned = errors(&samples);
            assert!(turned[KendallTauB as usize].is_ok());
            assert_eq!(turned, errors(&samples[samples.len() - length..]));
        }
    }
}
