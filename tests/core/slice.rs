//! The slice functions against naive oracles and known answers.

use std::cmp::Ordering;

use ordeval::measure::precision::{End, K, PrecisionAt, Threshold};
use ordeval::slice::{self, Correlations, Value};
use ordeval::summary::Pairs;
use ordeval::{Result, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

/// Exactly the stated size, and full of rubbish.
fn scratch(length: usize) -> Vec<u64> {
    vec![0xdead_beef_0bad_f00d; slice::scratch_words(length)]
}

fn correlations<T: Value>(truth: &[T], prediction: &[T]) -> Result<Correlations> {
    slice::correlations(truth, prediction, &mut scratch(truth.len()))
}

fn precision<T: Value>(truth: &[T], prediction: &[T], at: PrecisionAt) -> Result<f64> {
    slice::precision_at_k(truth, prediction, at, &mut scratch(truth.len()))
}

fn compare(a: &f64, b: &f64) -> Ordering {
    a.partial_cmp(b).unwrap()
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(compare);
    sorted
}

const SHAPES: usize = 16;

/// Between them, the shapes reach every way of ranking. The last is a constant.
fn generate(shape: usize, length: usize, seed: u64) -> Vec<f64> {
    const EDGES: [f64; 9] =
        [0.0, -0.0, 5e-324, -5e-324, 1.0, f64::MAX, f64::MIN, f64::INFINITY, f64::NEG_INFINITY];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let draw = |index: usize| {
        let bits = random.next_u64();
        let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
        match shape {
            0 => unit - 0.5,
            1 => (unit * 6.0 - 3.0).round(),
            2 => (unit * 25.0).floor(),
            3 => (unit * length as f64 / 3.0).floor(),
            4 => Some(f64::from_bits(bits)).filter(|value| !value.is_nan()).unwrap_or(0.0),
            5 => EDGES[bits as usize % EDGES.len()],
            // Clusters within clusters, down to neighbouring floats.
            6 => f64::from_bits(1f64.to_bits() + (bits >> 4 >> (bits % 60))),
            7 => index as f64,
            8 => -(index as f64),
            9 => (index / 3) as f64,
            10 => -((index / 40) as f64),
            11 => unit.max(0.7),
            12 => f64::from_bits(bits % 500),
            13 => (unit * 700.0).round() / 1000.0,
            14 => (unit * 1e5 - 5e4).round() / 1e6,
            _ => 0.1,
        }
    };
    (0..length).map(draw).collect()
}

fn pairs_by_definition(truth: &[f64], prediction: &[f64]) -> Pairs {
    let mut pairs = Pairs { count: truth.len() as f64, ..Pairs::default() };
    for later in 0..truth.len() {
        for earlier in 0..later {
            let sign = |values: &[f64]| compare(&values[later], &values[earlier]) as i8 as f64;
            pairs.score += sign(truth) * sign(prediction);
            pairs.truth_differs += sign(truth).abs();
            pairs.prediction_differs += sign(prediction).abs();
        }
    }
    pairs
}

/// For each value, how many are below it and how many are above it.
fn standings(values: &[f64]) -> Vec<(usize, usize)> {
    let all = sorted(values);
    let below = |value: &f64| all.partition_point(|other| other < value);
    let above = |value: &f64| all.len() - all.partition_point(|other| other <= value);
    values.iter().map(|value| (below(value), above(value))).collect()
}

/// For arrays too long to visit every pair: samples enter a Fenwick tree in order of truth.
fn pairs_by_tree(truth: &[f64], prediction: &[f64]) -> Pairs {
    let (truth, prediction) = (standings(truth), standings(prediction));
    let differ = |standings: &[(usize, usize)]| standings.iter().map(|s| s.0 as f64).sum();
    let mut samples: Vec<_> = truth.iter().zip(&prediction).map(|(t, p)| (t.0, p.0)).collect();
    samples.sort_unstable();
    let (mut tree, mut score) = (vec![0i64; samples.len() + 1], 0);
    for run in samples.chunk_by(|a, b| a.0 == b.0) {
        let below = |rank| -> i64 {
            let parent = |&node: &usize| (node > 0).then(|| node & (node - 1));
            std::iter::successors(Some(rank), parent).map(|node| tree[node]).sum()
        };
        score += run.iter().map(|&(t, p)| below(p) + below(p + 1) - t as i64).sum::<i64>();
        for &(_, rank) in run {
            let mut node = rank + 1;
            while node < tree.len() {
                tree[node] += 1;
                node += node & node.wrapping_neg();
            }
        }
    }
    Pairs {
        count: samples.len() as f64,
        score: score as f64,
        truth_differs: differ(&truth),
        prediction_differs: differ(&prediction),
    }
}

fn spearman_by_definition(truth: &[f64], prediction: &[f64]) -> Option<f64> {
    let centred = |values| -> Vec<i128> {
        standings(values).iter().map(|&(below, above)| below as i128 - above as i128).collect()
    };
    let dot = |a: &[i128], b: &[i128]| a.iter().zip(b).map(|(a, b)| a * b).sum::<i128>() as f64;
    let (x, y) = (centred(truth), centred(prediction));
    Some(dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt()).filter(|rho| rho.is_finite())
}

fn widen<T: Value>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

fn narrow(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn check<T: Value>(truth: &[T], prediction: &[T], oracle: fn(&[f64], &[f64]) -> Pairs) {
    let both = correlations(truth, prediction).unwrap();
    assert_eq!(slice::spearman(truth, prediction, &mut scratch(truth.len())), both.spearman());
    let (truth, prediction) = (widen(truth), widen(prediction));
    assert_eq!(*both.pairs(), oracle(&truth, &prediction));
    match (both.spearman(), spearman_by_definition(&truth, &prediction)) {
        (Ok(found), Some(expected)) => assert!((found - expected).abs() < 1e-14),
        (found, expected) => assert_eq!(found.ok(), expected),
    }
}

/// Gives each sample the share of a place that falls to it.
fn precision_by_definition(truth: &[f64], prediction: &[f64], k: usize, mark: Option<f64>) -> f64 {
    let (all, count) = (sorted(truth), truth.len());
    let mark = mark.unwrap_or((all[(count - 1) / 2] + all[count / 2]) / 2.0);
    let share = |(below, above): (usize, usize)| {
        (k.saturating_sub(above) as f64 / (count - below - above) as f64).min(1.0)
    };
    let samples = truth.iter().zip(standings(prediction));
    samples.filter(|(truth, _)| **truth > mark).map(|(_, s)| share(s)).sum::<f64>() / k as f64
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn correlations_match_their_definitions(
        shapes in (0..SHAPES, 0..SHAPES),
        length in prop_oneof![0..40usize, 0..700usize],
        seed: u64,
    ) {
        let truth = generate(shapes.0, length, seed);
        let prediction = generate(shapes.1, length, !seed);
        check(&truth, &prediction, pairs_by_definition);
        check(&narrow(&truth), &narrow(&prediction), pairs_by_definition);
    }

    #[test]
    fn precision_matches_its_definition(
        shapes in (0..4usize, 0..SHAPES),
        (length, k) in (1..400usize).prop_flat_map(|length| (Just(length), 1..=length)),
        mark in proptest::option::of((-2..12).prop_map(f64::from)),
        seed: u64,
    ) {
        let truth = generate(shapes.0, length, seed);
        let prediction = generate(shapes.1, length, !seed);
        let expected = precision_by_definition(&truth, &prediction, k, mark);
        for (end, sign) in [(End::Highest, 1.0), (End::Lowest, -1.0)] {
            let mirror = |values: &[f64]| values.iter().map(|v| v * sign).collect::<Vec<_>>();
            let threshold = mark.map_or(Threshold::Median, |mark| Threshold::Value(mark * sign));
            let at = PrecisionAt { end, k: K::Count(k as u64), threshold };
            let found = precision(&mirror(&truth), &mirror(&prediction), at).unwrap();
            prop_assert!((found - expected).abs() < 1e-12);
        }
    }
}

#[test]
fn arrays_longer_than_the_cache_match_a_tree() {
    for shape in 0..SHAPES {
        let truth = generate(shape, 70_001, 1);
        let prediction = generate((shape * 5 + 3) % SHAPES, 70_001, 2);
        check(&truth, &prediction, pairs_by_tree);
        check(&narrow(&prediction), &narrow(&truth), pairs_by_tree);
    }
}

#[test]
fn one_value_just_off_a_grid_is_not_tied_to_it() {
    let prediction = generate(0, 70_001, 2);
    for shape in [2, 3, 13, 14] {
        for position in [0, 35_000, 70_000] {
            let mut truth = generate(shape, 70_001, 1);
            truth[position] = truth[7].next_up();
            check(&truth, &prediction, pairs_by_tree);
        }
    }
}

#[test]
fn one_odd_value_anywhere_in_a_plateau_is_counted() {
    let plateaus: Vec<_> = (0..299).map(|i| f64::from(i / 40)).collect();
    for place in (48..64).chain(294..299) {
        let mut odd = plateaus.clone();
        odd[place] = 3.5;
        check(&plateaus, &odd, pairs_by_definition);
        check(&narrow(&odd), &narrow(&plateaus), pairs_by_definition);
    }
}

#[test]
fn tables_fill_up_and_overflow() {
    for levels in [256, 257, 512, 513] {
        let column = |step| (0..70_000).map(|i| (i / step % levels) as f32).collect::<Vec<_>>();
        check(&column(1), &column(7), pairs_by_tree);
    }
}

#[test]
fn ties_take_mid_ranks() {
    let (truth, prediction) = ([0., -0., 1., 1., 2., 2.], [-0., 1., 0., 2., 2., 2.]);
    let scratch = &mut scratch(6);
    let near = |found: Result<f64>, expected: f64| (found.unwrap() - expected).abs() < 1e-15;
    assert!(near(slice::spearman(&truth, &prediction, scratch), 0.7100469468046933));
    assert!(near(slice::kendall_tau_b(&truth, &prediction, scratch), 0.6092717958449425));
    assert_eq!(slice::kendall_tau_a(&truth, &prediction, scratch), Ok(7.0 / 15.0));
}

#[test]
fn sums_do_not_overflow() {
    let column = |level: fn(i32) -> i32| (0..300_000).map(|i| level(i) as f32).collect::<Vec<_>>();
    let (truth, prediction) = (column(|i| i % 5), column(|i| 4.min(i % 5 + i / 5 % 3 / 2 * 2)));
    let both = correlations(&truth, &prediction).unwrap();
    assert!((both.kendall_tau_b().unwrap() - 0.7571709123765716).abs() < 1e-14);
    assert!((both.spearman().unwrap() - 0.8411582311380662).abs() < 1e-14);

    // Rotating by half gives rank sums past 64 bits, and answers in closed form.
    let count = 4_000_000;
    let truth: Vec<_> = (0..count).map(|i| i as f32).collect();
    let prediction: Vec<_> = (0..count).map(|i| ((i + count / 2) % count) as f32).collect();
    let (both, count) = (correlations(&truth, &prediction).unwrap(), f64::from(count));
    assert_eq!(both.pairs().score, -count / 2.0);
    let rho = 1.0 - 1.5 * count * count / (count * count - 1.0);
    assert!((both.spearman().unwrap() - rho).abs() < 1e-14);
}

#[test]
fn perfect_orders_score_exactly_one() {
    for shape in 0..SHAPES - 1 {
        let truth = generate(shape, 3001, 5);
        for sign in [1.0, -1.0] {
            let prediction: Vec<_> = truth.iter().map(|value| value * sign).collect();
            let both = correlations(&truth, &prediction).unwrap();
            assert_eq!((both.kendall_tau_b(), both.spearman()), (Ok(sign), Ok(sign)));
        }
    }
}

#[test]
fn undefined_is_a_status() {
    let cases: [(&[f64], &[f64], Status); 4] = [
        (&[], &[], Status::NoSamples),
        (&[1.0], &[2.0], Status::TooFewSamples),
        (&[0.0, -0.0], &[1.0, 2.0], Status::ConstantTruth),
        (&[1.0, 2.0], &[0.1, 0.1], Status::ConstantPrediction),
    ];
    for (truth, prediction, status) in cases {
        let both = correlations(truth, prediction).unwrap();
        assert_eq!((both.kendall_tau_b(), both.spearman()), (Err(status), Err(status)));
    }
}

#[test]
fn bad_input_is_refused() {
    let good = generate(0, 300, 1);
    let at = PrecisionAt::highest(K::Count(1));
    for (position, nan) in [(0, f64::NAN), (150, -f64::NAN), (299, f64::from_bits(u64::MAX))] {
        let mut bad = good.clone();
        bad[position] = nan;
        assert_eq!(correlations(&bad, &good), Err(Status::TruthNan));
        assert_eq!(correlations(&narrow(&good), &narrow(&bad)), Err(Status::PredictionNan));
        assert_eq!(precision(&good, &bad, at), Err(Status::PredictionNan));
    }
    assert_eq!(correlations(&good, &good[1..]), Err(Status::UnequalLengths));
    assert_eq!(slice::spearman(&good, &good, &mut scratch(300)[1..]), Err(Status::ShortBuffer));
    assert_eq!(slice::scratch_words(slice::MAX_LENGTH + 1), 0);

    for k in [K::Count(0), K::Count(301), K::Share(0.0), K::Share(1.01), K::Share(f64::NAN)] {
        assert_eq!(precision(&good, &good, PrecisionAt::lowest(k)), Err(Status::InvalidK));
    }
    assert_eq!(precision(&good, &good, at.with_threshold(f64::NAN)), Err(Status::InvalidArgument));
    assert_eq!(precision::<f32>(&[], &[], at), Err(Status::NoSamples));
}

#[test]
fn a_share_is_the_nearest_count_and_at_least_one() {
    let places = |share| K::Share(share).places(30);
    assert_eq!([0.001, 0.1, 0.25, 1.0].map(places), [Ok(1), Ok(3), Ok(8), Ok(30)]);
}
