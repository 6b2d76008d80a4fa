//! The ends of intervals for independent samples, against the formulas as their authors give them.

use crate::common::oracle::{mean, widened};
use crate::common::{Owned, Samples, assert_near};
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
fn the_mse_and_its_root_leave_room_for_samples_that_the_model_knows_nothing_of() {
    let sample = |at| ((at % 20) as f32, (at % 20) as f32 + 1.5 + 6.0 * (noise(at) - 0.5));
    let samples: Samples = (0..40).map(sample).collect();
    let squared = |truth: f32, prediction: f32| (f64::from(prediction) - f64::from(truth)).powi(2);
    let mse_of = |samples: &[(f32, f32)]| mean(samples.iter().map(|&(x, y)| squared(x, y)));
    let without = |at: usize| mse_of(&[&samples[..4 * at], &samples[4 * at + 4..]].concat()).ln();
    let centre = mean((0..10).map(without));
    let margin =
        student_95(9) * (9.0 * mean((0..10).map(|at| (without(at) - centre).powi(2)))).sqrt();
    let [low, high] = [-margin, margin].map(|side| mse_of(&samples) * side.exp());

    let crossed = |&(x, _): &(f32, f32)| mean(samples.iter().map(|&(_, y)| squared(x, y)));
    let (unrelated, seen) = (mean(samples.iter().map(crossed)), 0.025f64.powf(1.0 / 40.0));
    let ends = [low, seen * high + (1.0 - seen) * unrelated];
    for (measure, ends) in [(Mse, ends), (Rmse, ends.map(f64::sqrt))] {
        let blocks = samples.chunks(4).map(block_of);
        let estimate = from_blocks(measure, Dependence::Independent, &block_of(&samples), blocks);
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

/// A long stream's sampling error is small, so that the room for what the bins hide must cover.
#[test]
fn binned_rank_intervals_hold_the_raw_values_and_are_narrower_than_the_bounds() {
    let (smooth, levels) = (Scale::continuous(0.0, 24.0, 21), Scale::ordinal(0, 24));
    // The scale; the prediction's slope, at first and after a tenth of the stream.
    for (scale, slopes) in
        [(smooth, [0.7; 2]), (smooth, [-0.01; 2]), (levels, [0.01; 2]), (levels, [0.9, 0.02])]
    {
        let sample = |at: usize| {
            let truth = 24.0 * noise(2 * at);
            let truth = if scale.is_ordinal() { truth.round() } else { truth };
            let slope = slopes[usize::from(at > 500)];
            (truth, 7.0 + slope * (truth - 7.0 + 4.0 * noise(2 * at + 1)))
        };
        let samples: Samples = (0..5000).map(sample).collect();
        let raw = Owned::fed(Config::new(scale).with_window(5000), &samples);
        let mut evaluator = Owned::fed(independent(scale), &samples);
        for _ in 0..16 {
            let copy = evaluator.clone();
            evaluator.merge(&copy).unwrap();
        }
        let hard = evaluator.kendall_bounds().unwrap();
        for measure in [KendallTauB, Gamma, SomersDPrediction, SomersDTruth, Spearman] {
            let (Bounds { low, high }, value) =
                (evaluator.interval(measure, 0.95).unwrap(), raw.measure(measure).unwrap());
            assert!(
                low <= value && value <= high,
                "{measure}: {value} in {low}..{high}, {slopes:?}"
            );
            assert!(
                high - low < 0.5 * (hard.high - hard.low),
                "{measure}: {low}..{high}, {hard:?}"
            );
            assert!(high - low > 20.0 * evaluator.standard_error(measure).unwrap());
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
