//! The public formulas, on summaries that a caller makes.

use std::ops::Range;

use crate::common::oracle::{self, assert_matches};
use crate::common::{Owned, assert_near, count_pairs};
use crate::intervals::{noise, subjects};
use ordeval::measure::counts::{Side, Table};
use ordeval::measure::precision::{Cut, precision_at_k};
use ordeval::measure::statistics::Statistics;
use ordeval::measure::{agreement, table};
use ordeval::summary::{Binning, Errors, LevelSums, PairKinds, Pairs, Spread};
use ordeval::{Better, Config, Counters, Measure, Result, Scale, Status, Summaries, Totals};

/// Levels, counted afresh for each question.
struct Listed<'a>(&'a [(f32, f32)]);

impl Table for Listed<'_> {
    fn rows(&self) -> usize {
        25
    }

    fn columns(&self) -> usize {
        25
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        self.0.iter().filter(|at| (at.0 as usize) < row && (at.1 as usize) < column).count() as u64
    }
}

/// Implements only what [`Statistics`] requires: an evaluator's sums, and a table of its own.
struct Minimal<'a>(Owned, Listed<'a>);

/// The summaries that need no table, from the evaluator in the first field.
macro_rules! sums_of_the_evaluator {
    () => {
        fn scale(&self) -> &Scale {
            &Scale::PHQ8
        }

        fn counters(&self) -> Counters {
            self.0.counters()
        }

        fn errors(&self) -> Errors {
            self.0.errors()
        }

        fn spread(&self) -> Spread {
            self.0.spread()
        }

        fn truth_mean(&self) -> f64 {
            Statistics::truth_mean(&*self.0)
        }

        fn binning(&self) -> Result<Binning> {
            Ok(Binning::Exact)
        }

        fn level_sums(&self, level: u32) -> LevelSums {
            self.0.level_sums(level)
        }
    };
}

impl Statistics for Minimal<'_> {
    sums_of_the_evaluator!();

    fn rank_table(&self) -> Option<impl Table> {
        Some(Listed(self.1.0))
    }

    fn pairs(&self) -> Result<Pairs> {
        self.0.pairs()
    }

    fn pair_kinds(&self) -> Result<PairKinds> {
        Ok(table::pair_kinds(&self.1, self.0.pairs()?.score as i128))
    }
}

/// Keeps no table, but a list in which each sample stands for three.
struct Tripled<'a>(Owned, &'a [(f32, f32)]);

impl Statistics for Tripled<'_> {
    sums_of_the_evaluator!();

    fn rank_table(&self) -> Option<impl Table> {
        None::<Listed<'_>>
    }

    fn confusion(&self, truth: Range<u32>, predicted: Range<u32>) -> u64 {
        let inside =
            |at: &&(f32, f32)| truth.contains(&(at.0 as u32)) && predicted.contains(&(at.1 as u32));
        3 * self.1.iter().filter(inside).count() as u64
    }

    fn margin(&self, side: Side, levels: Range<u32>) -> u64 {
        if side == Side::Truth {
            self.confusion(levels, 0..25)
        } else {
            self.confusion(0..25, levels)
        }
    }

    fn for_each_level_pair(&self, mut visit: impl FnMut(u32, u32, u64)) {
        self.1.iter().for_each(|at| visit(at.0 as u32, at.1 as u32, 3));
    }
}

#[test]
fn class_measures_need_no_table() {
    let samples = subjects(40);
    let tripled = Tripled(Owned::fed(Config::new(Scale::PHQ8), &samples.repeat(3)), &samples);
    for measure in Measure::ALL.into_iter().filter(|measure| measure.is_class()) {
        let expected = oracle::measure(measure, &Scale::PHQ8, &samples);
        assert_matches(measure, tripled.measure(measure), expected);
    }
    assert_eq!(tripled.by_level().unwrap().measure(Measure::Mae), Err(Status::InvalidArgument));
}

#[test]
fn the_last_cells_of_every_shape_of_table_are_read() {
    for levels in (2..=20).chain(63..=83) {
        let top = |at: usize| ((levels - 1) as f32 - (9.0 * noise(at)).floor()).max(0.0);
        let samples: Vec<_> = (0..60).map(|at| (top(2 * at), top(2 * at + 1))).collect();
        let scale = Scale::ordinal(0, levels - 1);
        let evaluator = Owned::fed(Config::new(scale), &samples);
        assert_eq!(evaluator.pair_kinds(), Ok(count_pairs(&samples)), "{levels}");
    }
}

#[test]
fn the_required_summaries_give_every_measure() {
    let samples = subjects(40);
    let minimal = Minimal(Owned::fed(Config::new(Scale::PHQ8), &samples), Listed(&samples));
    for measure in Measure::ALL {
        let expected = oracle::measure(measure, &Scale::PHQ8, &samples);
        assert_matches(measure, minimal.measure(measure), expected);
    }
    assert_eq!(minimal.pair_kinds(), Ok(count_pairs(&samples)));
    let inside = samples.iter().filter(|at| at.0 < 10.0 && at.1 >= 5.0).count() as u64;
    assert_eq!([minimal.confusion(0..10, 5..25), minimal.1.count_in(0..10, 5..25)], [inside; 2]);
    let (start, end) = (20, 3);
    assert_eq!(minimal.1.count_in(start..end, 0..25), 0);
    assert_eq!(minimal.1.count_in(0..25, start..end), 0);
}

#[test]
fn without_raw_values_the_median_is_that_of_the_bins() {
    let scale = Scale::continuous(0.0, 8.0, 4);
    let device = Owned::of(scale, &[0.5, 2.5, 7.5], &[2.0; 3]);
    let mut memory = vec![0; Config::new(scale).totals_size().div_ceil(8)];
    let totals = Totals::init(&mut memory, &Config::new(scale)).unwrap();
    totals.merge(&device).unwrap();
    let chance = Summaries::chance(totals, Measure::Mae).unwrap();
    assert_eq!((chance.constant, chance.score, chance.binned), (3.0, 2.0, true));
}

#[test]
fn pearson_holds_where_the_product_of_the_variances_leaves_a_double() {
    for unit in [1e-200, 1.0, 1e200] {
        let spread = Spread {
            count: 5.0,
            truth_variance: 4.0 * unit,
            prediction_variance: 9.0 * unit,
            covariance: -4.5 * unit,
            bias: 0.0,
        };
        assert_near(agreement::pearson(&spread), -0.75, 1e-15);
    }
    let lopsided = Spread {
        count: 5.0,
        truth_variance: 4e-200,
        prediction_variance: 9e200,
        covariance: 3.0,
        bias: 0.0,
    };
    assert_near(agreement::pearson(&lopsided), 0.5, 1e-15);
}

#[test]
fn equal_variances_alone_do_not_make_a_line() {
    let scale = Scale::continuous(0.0, 4.0, 4);
    let evaluator = Owned::of(scale, &[0.5, 1.5, 2.5, 3.5], &[1.5, 0.5, 2.5, 3.5]);
    assert_near(evaluator.measure(Measure::Spearman), 0.8, 1e-15);
    assert_near(evaluator.measure(Measure::Gamma), 4.0 / 6.0, 1e-15);
}

#[test]
fn a_cut_needs_a_place_and_a_sample_to_fill_it() {
    let cut = Cut { places: 2.0, beyond: 1.0, hits_beyond: 1.0, tied: 4.0, hits_tied: 2.0 };
    assert_eq!(precision_at_k(&cut), Ok(0.75));
    for bad in [Cut { places: 0.0, ..cut }, Cut { tied: 0.0, ..cut }] {
        assert_eq!(precision_at_k(&bad), Err(Status::InvalidK));
    }
}

#[test]
fn a_measures_key_tells_its_kind() {
    for measure in Measure::ALL {
        let has = |parts: &[&str]| parts.iter().any(|part| measure.key().contains(part));
        assert_eq!(format!("{measure:>30}"), format!("{:>30}", measure.key()));
        assert_eq!(
            measure.is_rank(),
            has(&["kendall", "gamma", "somers", "spearman", "precision", "auc"])
        );
        assert_eq!(measure.is_class(), has(&["accuracy", "awa", "uar", "kappa"]));
        assert_eq!(measure.is_screening(), has(&["sensitivity", "specificity", "pv", "f1", "auc"]));
        assert_eq!(measure.is_banded(), has(&["band_"]));
        assert_eq!(measure.better() == Better::Lower, has(&["mse", "mae"]));
        assert_eq!(measure.better() == Better::NearerZero, has(&["bias"]));
    }
}
