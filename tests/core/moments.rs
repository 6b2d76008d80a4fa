//! `Moments` against exact rational sums, and against the mistakes of other libraries.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use ordeval::{CccVariant, Counters, Moments, Result, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zerocopy::FromZeros;

const TOLERANCE: f64 = 1e-12;

fn one_by_one(truth: &[f64], prediction: &[f64]) -> Moments {
    let mut moments = Moments::new();
    for (&x, &y) in truth.iter().zip(prediction) {
        moments.push_f64(x, y).unwrap();
    }
    moments
}

fn batched(truth: &[f64], prediction: &[f64]) -> Moments {
    let mut moments = Moments::new();
    assert_eq!(moments.push_many_f64(truth, prediction), Ok(Counters::default()));
    moments
}

/// The same samples pushed singly, whole, in batches of `part`, and merged from such parts.
fn every_way(truth: &[f64], prediction: &[f64], part: usize) -> [Moments; 4] {
    let (mut in_parts, mut merged) = (Moments::new(), Moments::new());
    for (x, y) in truth.chunks(part).zip(prediction.chunks(part)) {
        in_parts.push_many_f64(x, y).unwrap();
        merged.merge(&Moments::new()).unwrap();
        merged.merge(&batched(x, y)).unwrap();
    }
    [one_by_one(truth, prediction), batched(truth, prediction), in_parts, merged]
}

fn readings(m: &Moments) -> [Result<f64>; 10] {
    let (means, variances) =
        ([m.truth_mean(), m.prediction_mean()], [m.truth_variance(), m.prediction_variance()]);
    let ([a, b], [c, d]) = (means, variances);
    [m.mse(), m.rmse(), m.mae(), m.bias(), m.pearson(), m.ccc(), a, b, c, d]
}

#[track_caller]
fn assert_near(found: Result<f64>, expected: f64, size: f64) {
    let found = found.unwrap();
    assert!((found - expected).abs() <= TOLERANCE * size, "{found:e}, not {expected:e}");
}

/// Every finite double is a whole number of 2^-1074.
fn exact(value: f64) -> BigInt {
    let (mantissa, exponent, sign) = num_traits::Float::integer_decode(value);
    (BigInt::from(mantissa) * sign) << (exponent + 1075) as usize >> 1
}

fn ratio(numerator: &BigInt, denominator: &BigInt) -> f64 {
    BigRational::new_raw(numerator.clone(), denominator.clone()).to_f64().unwrap()
}

fn check_against_exact_sums(truth: &[f64], prediction: &[f64], candidates: &[Moments]) {
    let mut sums: [BigInt; 6] = Default::default();
    for (x, y) in truth.iter().zip(prediction).map(|(&x, &y)| (exact(x), exact(y))) {
        let terms = [&x * &x, &y * &y, &x * &y, (&y - &x).abs(), x, y];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let [xx, yy, xy, absolute, x, y] = &sums;
    let n = &BigInt::from(truth.len());
    let (n_ones, signed, squared) = (&(n * exact(1.0)), y - x, xx + yy - xy * 2);
    // Each of these is n^2 times its moment.
    let (vx, vy, cov) = (n * xx - x * x, n * yy - y * y, n * xy - x * y);
    let scatter = &vx + &vy + &signed * &signed;
    let mae = ratio(absolute, n_ones);

    let check_size = |found: Result<f64>, numerator: &BigInt, denominator: &BigInt| {
        let expected = ratio(numerator, denominator);
        if expected.is_infinite() || (expected == 0.0 && !numerator.is_zero()) {
            assert_eq!(found, Err(Status::Unrepresentable));
        } else {
            assert_near(found, expected, expected + f64::MIN_POSITIVE);
        }
    };
    for moments in candidates {
        assert_eq!(moments.count(), truth.len() as u64);
        check_size(moments.mse(), &squared, &(n_ones * exact(1.0)));
        check_size(moments.rmse(), &(n * &squared).sqrt(), n_ones);
        check_size(moments.mae(), absolute, n_ones);
        check_size(moments.truth_variance(), &vx, &(n_ones * n_ones));
        check_size(moments.prediction_variance(), &vy, &(n_ones * n_ones));
        assert_near(moments.bias(), ratio(&signed, n_ones), mae);
        for (found, sum, variance) in
            [(moments.truth_mean(), x, &vx), (moments.prediction_mean(), y, &vy)]
        {
            assert_near(found, ratio(sum, n_ones), ratio(&(sum.abs() + variance.sqrt()), n_ones));
        }
        if vx.is_zero() || vy.is_zero() {
            assert!(moments.pearson().is_err());
        } else {
            assert_near(moments.pearson(), ratio(&cov, &(&vx * &vy).sqrt()), 1.0);
        }
        if truth.len() < 2 || scatter.is_zero() {
            assert!(moments.ccc().is_err());
        } else {
            assert_near(moments.ccc(), ratio(&(&cov * 2), &scatter), 1.0);
        }
    }
}

fn samples<T: Strategy + Clone>(value: T) -> impl Strategy<Value = (Vec<T::Value>, Vec<T::Value>)> {
    let pairs = |most| prop::collection::vec((value.clone(), value.clone()), 1..most);
    prop_oneof![pairs(5), pairs(200)].prop_map(|pairs| pairs.into_iter().unzip())
}

fn wave(length: usize, step: f64) -> Vec<f64> {
    (0..length).map(|i| (i as f64 * step).sin()).collect()
}

fn scaled(values: &[f64], scale: f64, offset: f64) -> Vec<f64> {
    values.iter().map(|value| (value + offset) * scale).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_offset_and_scale(
        (x, y) in samples(-1.0..1.0f64),
        offset in prop::sample::select(vec![0.0, 1e6, -1e15]),
        scales in prop::array::uniform2(prop::sample::select(
            vec![1.0, 1e-6, 1e77, 1e-77, 1e120, 1e-120, 1e200, 1e-200, 1e290, 1e-290],
        )),
        alike: bool,
        part in 1..80usize,
    ) {
        let x = scaled(&x, scales[0], offset);
        let y = scaled(&y, scales[usize::from(!alike)], offset);
        check_against_exact_sums(&x, &y, &every_way(&x, &y, part));
    }

    #[test]
    fn magnitudes_mixed_in_one_stream(
        (x, y) in samples((-9..9i32, -290..290i32).prop_map(|(m, e)| f64::from(m) * 10f64.powi(e))),
        part in 1..80usize,
    ) {
        check_against_exact_sums(&x, &y, &every_way(&x, &y, part));
    }

    #[test]
    fn any_floats((x, y) in samples(any::<f32>())) {
        let (mut singly, mut batch) = (Moments::new(), Moments::new());
        x.iter().zip(&y).for_each(|(&x, &y)| singly.push(x, y).unwrap());
        batch.push_many(&x, &y).unwrap();
        let widen = |values: &[f32]| values.iter().map(|&v| v.into()).collect::<Vec<f64>>();
        check_against_exact_sums(&widen(&x), &widen(&y), &[singly, batch]);
    }
}

#[test]
fn long_streams_with_an_outlier_anywhere() {
    for (place, outlier) in [(0, 1e9), (64, -1e9), (4160, 1e9), (5000, 1e200), (5000, 1e-200)] {
        let (mut x, y) = (scaled(&wave(10_000, 0.01), 1e-3, 1e6), wave(10_000, 0.0101));
        x[place] = outlier;
        check_against_exact_sums(&x, &y, &every_way(&x, &y, 4097));
    }
}

#[test]
fn pushes_and_batches_in_turn_about_any_mean() {
    for offset in [0.0, 0.3, 30.0] {
        let (x, y) = (scaled(&wave(80_000, 0.3), 0.1, offset), wave(80_000, 0.301));
        let mut moments = Moments::new();
        for (x, y) in x.chunks(89).zip(y.chunks(89)) {
            let singles = moments.count() as usize % 67;
            (0..singles).for_each(|i| moments.push_f64(x[i], y[i]).unwrap());
            moments.push_many_f64(&x[singles..], &y[singles..]).unwrap();
        }
        check_against_exact_sums(&x, &y, &[moments, one_by_one(&x, &y), batched(&x, &y)]);
    }
}

#[test]
fn the_ends_of_the_double_range() {
    let (max, least) = (f64::MAX, f64::from_bits(1));
    for moments in every_way(&[max, -max, max], &[-max, max, -max], 2) {
        assert_eq!(moments.pearson(), Ok(-1.0));
        assert_eq!(moments.rmse(), Err(Status::Unrepresentable));
        assert_near(moments.truth_mean(), max / 3.0, max);
    }
    for moments in every_way(&[0.0, least, 2.0 * least], &[least, 2.0 * least, 3.0 * least], 2) {
        assert_eq!(moments.rmse(), Ok(least));
        assert_eq!(moments.mse(), Err(Status::Unrepresentable));
        assert_near(moments.ccc(), 4.0 / 7.0, 1.0);
    }
}

#[test]
fn no_epsilon_and_no_cancellation() {
    for (scale, offset) in [(1.0, 0.0), (1e-6, 0.0), (1.0, 1e6), (1.0, 1e15)] {
        let x = scaled(&[1.0, 2.0, 3.0, 4.0], scale, offset);
        for moments in every_way(&x, &scaled(&[1.0, 3.0, 2.0, 5.0], scale, offset), 3) {
            assert_near(moments.ccc(), 11.0 / 14.0, 1e-3);
            assert_near(moments.pearson(), 0.8315218406202999, 1e-3);
        }
    }
}

#[test]
fn each_ccc_as_divides_as_defined() {
    let moments = batched(&[1.0, 2.0, 3.0], &[2.0, 3.0, 4.0]);
    assert_near(moments.ccc_as(CccVariant::Lin), 4.0 / 7.0, 1e-3);
    assert_near(moments.ccc_as(CccVariant::Avec), 4.0 / 9.0, 1e-3);
    assert_near(moments.ccc_as(CccVariant::Muse), 2.0 / 3.0, 1e-3);
}

#[test]
fn a_constant_has_no_variance() {
    for constant in [0.1, 1e200, 1e-200] {
        let (flat, varying) = (vec![constant; 9000], wave(9000, 0.3));
        for moments in every_way(&flat, &varying, 77) {
            assert_eq!((moments.truth_mean(), moments.truth_variance()), (Ok(constant), Ok(0.0)));
            assert_eq!(moments.pearson(), Err(Status::ConstantTruth));
        }
        for moments in every_way(&varying, &flat, 77) {
            assert_eq!(moments.pearson(), Err(Status::ConstantPrediction));
            assert_eq!(moments.ccc(), Ok(0.0));
        }
    }
}

#[test]
fn perfect_correlations_are_exact() {
    for length in (2..150).chain([9000]) {
        let x = scaled(&wave(length, 0.7), 0.1, 3.0);
        for moments in every_way(&x, &x, 13) {
            assert_eq!([moments.pearson(), moments.ccc()], [Ok(1.0); 2]);
            assert_eq!(moments.rmse(), Ok(0.0));
        }
        for moments in every_way(&x, &scaled(&x, -1.0, 0.0), 13) {
            assert_eq!(moments.pearson(), Ok(-1.0));
        }
    }
}

#[test]
fn reading_and_bad_samples_change_no_measure() {
    let (x, y) = (wave(300, 0.1), wave(300, 0.11));
    let mut moments = Moments::new();
    for (i, (&truth, &prediction)) in x.iter().zip(&y).enumerate() {
        assert_eq!(moments.push(f32::NAN, f32::NAN), Err(Status::TruthNan));
        assert_eq!(moments.push(f32::INFINITY, f32::INFINITY), Err(Status::TruthInfinite));
        assert_eq!(moments.push_f64(0.0, f64::NAN), Err(Status::PredictionNan));
        assert_eq!(moments.push_f64(0.0, f64::NEG_INFINITY), Err(Status::PredictionInfinite));
        moments.push_f64(truth, prediction).unwrap();
        assert_eq!(readings(&moments), readings(&one_by_one(&x[..=i], &y[..=i])));
    }
    let counters = Counters { bad_truth: 600, bad_predictions: 600, wild_predictions: 0 };
    assert_eq!((moments.count(), moments.counters()), (300, counters));
}

#[test]
fn a_batch_takes_the_good_and_counts_the_bad() {
    let (mut x, mut y) = (wave(9000, 0.1), wave(9000, 0.11));
    (x[0], x[65], y[65], y[4500], y[8999]) =
        (f64::NAN, f64::INFINITY, f64::NAN, f64::INFINITY, f64::NAN);
    let mut moments = Moments::new();
    let refused = Counters { bad_truth: 2, bad_predictions: 2, wild_predictions: 0 };
    assert_eq!(moments.push_many_f64(&x, &y), Ok(refused));
    assert_eq!(moments.push_many(&[], &[]), Ok(Counters::default()));
    assert_eq!(moments.push_many(&[1.0], &[]), Err(Status::UnequalLengths));
    let mut merged = Moments::new();
    merged.merge(&moments).unwrap();
    assert_eq!([moments.counters(), merged.counters()], [refused; 2]);
    let (x, y): (Vec<_>, Vec<_>) =
        x.into_iter().zip(y).filter(|(x, y)| (x + y).is_finite()).unzip();
    check_against_exact_sums(&x, &y, &[moments, merged]);
}

#[test]
fn new_reset_and_zeroed_are_empty() {
    let mut used = batched(&[1.0], &[2.0]);
    assert_eq!(used.pearson(), Err(Status::TooFewSamples));
    used.push(f32::NAN, 0.0).unwrap_err();
    used.reset();
    for moments in [used, Moments::new_zeroed()] {
        assert_eq!(format!("{moments:?}"), format!("{:?}", Moments::new()));
        assert_eq!(readings(&moments), [Err(Status::NoSamples); 10]);
    }
}

#[test]
fn the_count_never_wraps() {
    let (mut power, mut total) = (batched(&[0.0, 2.0], &[1.0, 3.0]), Moments::new());
    for _ in 1..63 {
        total.merge(&power).unwrap();
        power.merge(&power.clone()).unwrap();
    }
    total.merge(&power).unwrap();
    assert_eq!(total.count(), u64::MAX - 1);
    assert_eq!(total.push_many(&[0.0; 2], &[9.0; 2]), Err(Status::Full));
    assert_eq!(total.push(1.0, 2.0), Ok(()));
    assert_eq!(total.push(1.0, 2.0), Err(Status::Full));
    assert_eq!(total.merge(&power), Err(Status::Full));
    assert_eq!((total.count(), total.rmse(), total.pearson()), (u64::MAX, Ok(1.0), Ok(1.0)));
}
