//! Every measure against its definition: from tables, finer predictions and windows.

use crate::common::oracle::{self, assert_matches};
use crate::common::*;
use ordeval::measure::counts::Table;
use ordeval::measure::precision::{End, K, PrecisionAt, Threshold};
use ordeval::measure::statistics::Statistics;
use ordeval::summary::{Binning, Errors, LevelSums, PairKinds, Pairs, Spread};
use ordeval::{Bands, Config, Counters, Evaluator, Measure, Result, Scale, Status, Summaries};
use proptest::prelude::*;

/// The whole stream, an exact window and a window in the table, each with the samples it holds.
fn evaluators(scale: Scale, samples: &[(f32, f32)], length: u32) -> [(Owned, Samples); 3] {
    let (whole, window) = (Config::new(scale), Config::new(scale).with_window(length));
    let latest = &samples[samples.len().saturating_sub(length as usize)..];
    [(whole, samples), (window, latest), (window.with_window_table(), latest)]
        .map(|(config, held)| (Owned::fed(config, samples), held.to_vec()))
}

/// Asserts that a rank measure is the raw values': exactly, unless the evaluator was given more
/// different values than it has bins. `pushed` includes those that have left a window.
#[track_caller]
fn assert_ranked(
    what: impl std::fmt::Debug,
    (evaluator, pushed): (&Evaluator, &[(f32, f32)]),
    found: Result<f64>,
    expected: f64,
) {
    match found {
        _ if evaluator.binning() == Ok(Binning::Exact) || has_few_values(pushed) => {
            assert_matches(what, found, expected)
        }
        Ok(found) => {
            assert!((found - expected).abs() <= 0.05, "{what:?} is {found}, not {expected}")
        }
        Err(Status::BinsTooCoarse) => {}
        Err(_) => assert_matches(what, found, expected),
    }
}

fn costs(classes: u32) -> (impl Fn(u32, u32) -> f64, Vec<f64>) {
    let cost = |a: u32, b: u32| f64::from(a.abs_diff(b)).sqrt() * if a > b { 0.7 } else { 0.1 };
    (cost, (0..classes * classes).map(|at| cost(at / classes, at % classes)).collect())
}

fn all_bits(evaluator: &Evaluator) -> Vec<Result<u64>> {
    let chances = Measure::ALL.map(|measure| evaluator.chance(measure).map(|chance| chance.score));
    let weights = costs(evaluator.scale().levels()).1;
    let weighted = evaluator.by_level().and_then(|levels| levels.kappa_weighted(&weights));
    let report = evaluator.report();
    let values = report.iter().map(|(_, value)| value).chain(chances).chain([weighted]);
    values.map(|value| value.map(f64::to_bits)).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn measures_match_their_definitions((scale, samples) in exact_streams(70), length in 1..50u32) {
        use Measure::*;
        for (evaluator, held) in evaluators(scale, &samples, length) {
            let report = evaluator.report();
            for (measure, found) in report.iter() {
                prop_assert_eq!(found, evaluator.measure(measure));
                let expected = oracle::measure(measure, &scale, &held);
                if measure.is_rank() {
                    assert_ranked(measure, (&evaluator, &samples), found, expected);
                } else {
                    assert_matches(measure, found, expected);
                }
            }
            if let Ok(tau) = report.get(KendallTauB) {
                // Tau-b is the geometric mean of the two, unless an estimate was held to 1.
                let (one, other) = (report.get(SomersDPrediction)?, report.get(SomersDTruth)?);
                let is_held = one.abs().max(other.abs()) == 1.0;
                prop_assert!(one * tau >= 0.0 && (is_held || (one * other - tau * tau).abs() < 1e-12));
            }
        }
    }

    #[test]
    fn classes_match_counting((scale, samples) in exact_streams(70), length in 1..50u32) {
        for (evaluator, held) in evaluators(scale, &samples, length) {
            for bands in [None, Some(scale.bands())] {
                let classes = bands.map_or(evaluator.by_level(), |at| evaluator.by_bands(at))?;
                let (labels, size) = (oracle::labels(&scale, bands, &held), classes.classes());
                let swapped: Vec<_> = labels.iter().map(|&(a, b)| (b, a)).collect();
                let mut matrix = vec![7; (size * size) as usize];
                classes.matrix(&mut matrix)?;
                for (cell, found) in (0..).map(|at| (at / size, at % size)).zip(matrix) {
                    let count = labels.iter().filter(|&&label| label == cell).count() as u64;
                    prop_assert_eq!((found, classes.cell(cell.0, cell.1)), (count, Ok(count)));
                }
                for class in 0..size {
                    assert_matches("recall", classes.recall(class), oracle::recall(&labels, class));
                    let precision = oracle::recall(&swapped, class);
                    assert_matches("precision", classes.precision(class), precision);
                }
                let (cost, weights) = costs(size);
                assert_matches("kappa", classes.kappa_weighted(&weights), oracle::kappa(&labels, cost));
            }
        }
    }

    #[test]
    fn precision_matches_sorting(
        (scale, samples) in exact_streams(70),
        length in 1..50u32,
        share in 0.001..=1.0,
        halves in prop::option::of(-20..60),
    ) {
        prop_assume!(!samples.is_empty());
        let threshold = halves.map_or(Threshold::Median, |at| Threshold::Value(f64::from(at) / 2.0));
        for (evaluator, held) in evaluators(scale, &samples, length) {
            for end in [End::Highest, End::Lowest] {
                let at = PrecisionAt { end, k: K::Share(share), threshold };
                let expected = oracle::precision_at_k(&held, &at);
                assert_ranked(at, (&evaluator, &samples), evaluator.precision_at_k(&at), expected);
            }
        }
    }

    #[test]
    fn a_window_reads_as_a_fresh_one((scale, samples) in streams(90), length in 1..40u32) {
        for (evaluator, held) in evaluators(scale, &samples, length) {
            prop_assert_eq!(all_bits(&evaluator), all_bits(&Owned::fed(*evaluator.config(), &held)));
        }
    }

    #[test]
    fn exact_windows_and_tables_give_the_same_bits((scale, mut samples) in exact_streams(70)) {
        let scale = Scale::ordinal(scale.min() as i32, scale.max() as i32).banded(*scale.bands());
        let level = |value: f32| value.round().clamp(scale.min(), scale.max());
        samples.iter_mut().for_each(|sample| *sample = (level(sample.0), level(sample.1)));
        let whole = Owned::fed(Config::new(scale), &samples);
        samples.reverse();
        let window = Owned::fed(Config::new(scale).with_window(70), &samples);
        prop_assert_eq!(all_bits(&whole), all_bits(&window));
    }
}

#[test]
fn a_long_window_counts_its_distinct_values() {
    let sample = |index: u32| ((index * 7 % 3001) as f32, (index * index % 4507) as f32);
    let samples: Samples = (0..5000).map(sample).collect();
    let config = Config::new(Scale::continuous(0.0, 5000.0, 8)).with_window(5000);
    assert_eq!(Owned::fed(config, &samples).distinct(), Ok([3001, 2254]));
}

/// A holder of summaries as any other crate would write one: an evaluator's samples, many times.
struct Repeated<'a>(&'a Evaluator, u64);

impl Table for Repeated<'_> {
    fn rows(&self) -> usize {
        self.0.scale().levels() as usize
    }

    fn columns(&self) -> usize {
        self.0.scale().prediction_levels() as usize
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        self.0.rank_table().unwrap().below(row, column) * self.1
    }
}

impl Statistics for Repeated<'_> {
    fn scale(&self) -> &Scale {
        self.0.scale()
    }

    fn counters(&self) -> Counters {
        self.0.counters()
    }

    fn errors(&self) -> Errors {
        let Errors { count, signed, absolute, squared } = self.0.errors();
        let [count, signed, absolute, squared] =
            [count, signed, absolute, squared].map(|sum| sum * self.1 as f64);
        Errors { count, signed, absolute, squared }
    }

    fn spread(&self) -> Spread {
        Spread { count: self.errors().count, ..self.0.spread() }
    }

    fn truth_mean(&self) -> f64 {
        self.0.truth_mean()
    }

    fn binning(&self) -> Result<Binning> {
        self.0.binning()
    }

    fn rank_table(&self) -> Option<impl Table> {
        Some(Repeated(self.0, self.1))
    }

    fn pairs(&self) -> Result<Pairs> {
        Ok(self.pair_kinds()?.pairs(self.errors().count))
    }

    fn pair_kinds(&self) -> Result<PairKinds> {
        let score = self.0.pairs()?.score as i128 * i128::from(self.1).pow(2);
        Ok(ordeval::measure::table::pair_kinds(self, score))
    }

    fn level_sums(&self, level: u32) -> LevelSums {
        let (sums, times) = (self.0.level_sums(level), self.1 as f64);
        LevelSums { absolute: sums.absolute * times, squared: sums.squared * times }
    }
}

#[test]
fn a_trillion_samples_overflow_nothing() {
    let sample = |index: u32| ((index * 7 % 64) as f32, ((index * 7 + index % 9) % 64) as f32);
    let config = Config::new(Scale::BDI.with_cutoff(19.0).unwrap());
    let evaluator = Owned::fed(config, &(0..100).map(sample).collect::<Samples>());
    let many = Repeated(&evaluator, 10_000_000_000);
    let report = many.report();
    assert_eq!(report.count, 1_000_000_000_000);
    for (measure, few) in evaluator.report().iter() {
        // Only tau-a counts the pairs of a sample with its own copies.
        let factor = if measure == Measure::KendallTauA { 0.99 } else { 1.0 };
        assert_matches(measure, report.get(measure), few.unwrap() * factor);
        if let Ok(chance) = evaluator.chance(measure) {
            assert_matches(measure, many.chance(measure).map(|many| many.score), chance.score);
        }
    }
    let weights = costs(64).1;
    let few = evaluator.by_level().unwrap().kappa_weighted(&weights).unwrap();
    assert_matches("kappa", many.by_level().unwrap().kappa_weighted(&weights), few);
}

#[test]
fn numbers_and_keys_name_one_measure_each() {
    for (code, measure) in (0..).zip(Measure::ALL) {
        assert_eq!(Measure::from_code(code), Some(measure));
        assert_eq!(Measure::from_key(measure.key()), Some(measure));
    }
    assert_eq!((Measure::from_code(Measure::COUNT as u32), Measure::from_key("tau")), (None, None));
}

#[test]
fn bad_arguments_each_have_a_status() {
    let evaluator = Owned::of(Scale::ordinal(1, 2), &[1., 2., 2.], &[1., 1., 2.]);
    let levels = evaluator.by_level().unwrap();
    assert_eq!([levels.recall(2), levels.precision(u32::MAX)], [Err(Status::LevelOffScale); 2]);
    assert_eq!([levels.cell(0, 2), levels.cell(2, 0)], [Err(Status::LevelOffScale); 2]);
    assert_eq!(levels.matrix(&mut [0; 3]), Err(Status::ShortBuffer));
    assert_eq!(levels.measure(Measure::Rmse), Err(Status::InvalidArgument));
    for weights in [
        &[0., 1., 1.][..],
        &[0., 1., 1., 0., 0.],
        &[0., -1., 1., 0.],
        &[0., f64::NAN, 1., 0.],
        &[0., f64::INFINITY, 1., 0.],
        &[1., 0., 0., 1.],
        &[0.; 4],
    ] {
        assert_eq!(levels.kappa_weighted(weights), Err(Status::InvalidWeights), "{weights:?}");
    }
    for bands in [Bands::NONE, *Scale::PHQ8.bands()] {
        assert_eq!(evaluator.by_bands(&bands).err(), Some(Status::InvalidBands));
    }
    assert_eq!(evaluator.measure(Measure::BandUar), Err(Status::NotKept));
    for k in [K::Count(0), K::Count(4), K::Share(1.5), K::Share(f64::NAN)] {
        assert_eq!(evaluator.precision_at_k(&PrecisionAt::lowest(k)), Err(Status::InvalidK));
    }
}

#[test]
fn undefined_measures_each_say_why() {
    use Measure::*;
    for (measure, found) in Owned::new(Config::new(Scale::PHQ8)).report().iter() {
        assert_eq!(found, Err(Status::NoSamples), "{measure}");
    }
    let sums = Owned::fed(Config::new(Scale::PHQ8).without_ranks(), &[(1., 2.), (3., 5.)]);
    for (measure, found) in sums.report().iter() {
        let is_kept = [Mse, Rmse, Mae, Bias, Nrmse, Pearson, Ccc].contains(&measure);
        assert_eq!(found.err(), (!is_kept).then_some(Status::NotKept), "{measure}");
    }
    let of = |truth: &[f32], prediction: &[f32]| Owned::of(Scale::PHQ8, truth, prediction);
    assert_eq!(of(&[1.], &[2.]).spearman(), Err(Status::TooFewSamples));
    assert_eq!(of(&[1., 1.], &[2., 3.]).somers_d_prediction(), Err(Status::ConstantTruth));
    assert_eq!(of(&[1., 2.], &[3., 3.]).somers_d_truth(), Err(Status::ConstantPrediction));
    assert_eq!(of(&[1., 2.], &[3., 3.]).kendall_tau_c(), Err(Status::ConstantPrediction));
    assert_eq!(of(&[1., 2.], &[3., 3.]).gamma(), Err(Status::NoOrderedPairs));
    assert_eq!(of(&[3., 3.], &[3., 3.]).kappa_linear(), Err(Status::ConstantTruth));
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn textbook_tables_give_their_published_values() {
    use serde_json::{Value, from_str, from_value};
    let tables: serde_json::Map<_, Value> = from_str(&reference("tables/published.json")).unwrap();
    let mut checked = 0;
    for table in tables.values() {
        let evaluator = match from_value::<Vec<Vec<usize>>>(table["counts"].clone()) {
            Ok(counts) => {
                let size = counts.len();
                let cell = |(at, &count)| vec![((at / size) as f32, (at % size) as f32); count];
                let samples: Samples = counts.concat().iter().enumerate().flat_map(cell).collect();
                Owned::fed(Config::new(Scale::ordinal(0, size as i32 - 1)), &samples)
            }
            Err(_) => {
                let column = |name: &str| from_value::<Vec<f32>>(table[name].clone()).unwrap();
                Owned::of(Scale::continuous(0.0, 700.0, 8), &column("truth"), &column("prediction"))
            }
        };
        for (name, expected) in table["expected"].as_object().unwrap() {
            let key = name.replace("tau", "kendall_tau");
            let key = key.replace("col_given_row", "prediction").replace("row_given_col", "truth");
            let found = evaluator.measure(Measure::from_key(&key).unwrap());
            assert_near(found, expected["value"].as_f64().unwrap(), 1e-14);
            checked += 1;
        }
    }
    assert_eq!(checked, 22);
}
