//! The paired test of two systems, and Holm's correction.

use crate::common::assert_near;
use crate::common::oracle::mean;
use crate::interval_independent::{assert_ends, student_95};
use crate::interval_serial::weighted_jackknife;
use ordeval::Status;
use ordeval::measure::interval::{Difference, LeftOut, holm};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The difference of two means over equal blocks with these means.
fn of_means(blocks: &[[f64; 2]]) -> Difference {
    let count = blocks.len() as f64;
    let sums = [0, 1].map(|system| blocks.iter().map(|block| block[system]).sum::<f64>());
    let without = |block: &[f64; 2]| LeftOut {
        samples: 10,
        scores: [0, 1].map(|system| (sums[system] - block[system]) / (count - 1.0)),
    };
    let left_out: Vec<LeftOut> = blocks.iter().map(without).collect();
    Difference::new(sums.map(|sum| sum / count), &left_out).unwrap()
}

#[test]
fn for_a_mean_it_is_students_paired_test_in_any_unit() {
    let scores = [[3.1, 2.4], [4.0, 4.3], [2.2, 1.1], [5.6, 4.9], [3.3, 3.2], [4.8, 3.0]];
    for unit in [1e-15, -1.0, 1e15] {
        let blocks = scores.map(|block| block.map(|score| score * unit));
        let gaps = blocks.map(|[first, second]| first - second);
        let gap = mean(gaps);
        let error = (mean(gaps.map(|own| (own - gap).powi(2))) / 5.0).sqrt();
        let (difference, tolerance) = (of_means(&blocks), 1e-7 * unit.abs());
        assert_near(Ok(difference.value()), gap, tolerance);
        let ends = [-1.0, 1.0].map(|side| gap + side * student_95(5) * error);
        assert_ends(difference.interval(0.95), ends, tolerance);
        let tail = StudentsT::new(0.0, 1.0, 5.0).unwrap().cdf(-gap.abs() / error);
        assert_near(Ok(difference.p_value()), 2.0 * tail, 1e-10);
    }
}

#[test]
fn unequal_blocks_count_for_fewer() {
    let blocks = [(10, 0.26), (20, 0.31), (30, 0.22), (40, 0.36)];
    let left_out = blocks.map(|(samples, gap)| LeftOut { samples, scores: [1.0 + gap, 1.0] });
    let variance = weighted_jackknife(0.3, &blocks.map(|(size, gap)| (size as f64 / 100.0, gap)));
    // They are worth 1 / (0.1² + 0.2² + 0.3² + 0.4²) equal ones, which is nearest to three.
    let ends = [-1.0, 1.0].map(|side| 0.3 + side * student_95(2) * variance.sqrt());
    assert_ends(Difference::new([1.3, 1.0], &left_out).unwrap().interval(0.95), ends, 1e-7);

    let empty = LeftOut { samples: 0, ..left_out[0] };
    for too_few in [&left_out[..1], &[left_out[0], left_out[1], empty]] {
        assert_eq!(Difference::new([1.3, 1.0], too_few), Err(Status::TooFewEffectiveSamples));
    }
}

#[test]
fn blocks_that_agree_exactly_get_the_sign_test() {
    for unit in [1e-15, 1.0, 1e15] {
        let blocks = [0.1, 0.7, 1.3, 2.9, 0.6].map(|score| [(score + 0.3) * unit, score * unit]);
        assert_eq!(of_means(&blocks).p_value(), 2.0 * 0.5f64.powi(5));
    }
    assert_eq!(of_means(&[[2.0, 1.0]; 100]).p_value(), 1e-12);
}

#[test]
fn rounding_alone_is_no_difference() {
    for unit in [1e-20, 1.0, 1e20] {
        assert_eq!(Difference::between([unit, unit * (1.0 + 1e-14)]), 0.0);
        assert_near(Ok(Difference::between([unit, unit * (1.0 + 1e-10)]) / unit), -1e-10, 1e-15);
    }
    assert_eq!(of_means(&[[0.1 + 0.2, 0.3], [0.7, 0.7], [0.4, 0.4]]).p_value(), 1.0);
}

#[test]
fn holm_multiplies_by_the_tests_left_and_keeps_the_order() {
    let mut p_values = [0.01, 0.011, 0.1, 0.6, 0.7];
    holm(&mut p_values).unwrap();
    for (found, expected) in p_values.into_iter().zip([0.05, 0.05, 0.3, 1.0, 1.0]) {
        assert_near(Ok(found), expected, 1e-15);
    }
    for bad in [[0.2, 0.1], [-0.1, 0.1], [0.1, 1.1]] {
        let mut p_values = bad;
        assert_eq!((holm(&mut p_values), p_values), (Err(Status::InvalidArgument), bad));
    }
}
