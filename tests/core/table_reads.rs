//! Each way to read a table, against counting the samples.

use std::ops::Range;

use ordeval::measure::counts::{STRIP, Table};
use ordeval::measure::statistics::Statistics;
use ordeval::measure::table::{for_each_cell, for_each_count, pair_kinds, rank_sums};
use ordeval::summary::RankSums;
use ordeval::{Config, Evaluator, Measure, Scale};

use crate::common::{Owned, Samples, assert_near, oracle};

/// A table that has only the three methods that it must.
struct Counted<'a>(&'a [(usize, usize)], usize, usize);

impl Table for Counted<'_> {
    fn rows(&self) -> usize {
        self.1
    }

    fn columns(&self) -> usize {
        self.2
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        count(self.0, 0..row, 0..column)
    }
}

fn count(cells: &[(usize, usize)], rows: Range<usize>, columns: Range<usize>) -> u64 {
    cells.iter().filter(|(row, column)| rows.contains(row) && columns.contains(column)).count()
        as u64
}

/// Scattered cells, with repeats, and the corners.
fn cells(rows: usize, columns: usize) -> Vec<(usize, usize)> {
    let scattered =
        (0..90).map(|at: usize| (at * at / 3 % rows, (at / 2 * 7919 + at / 5) % columns));
    let corners = [(0, columns - 1), (rows - 1, 0), (rows - 1, columns - 1)];
    let ends = (15..columns).step_by(16).map(|column| (column % rows, column));
    scattered.chain(corners).chain(corners).chain(ends).collect()
}

fn check_counts(table: &impl Table, cells: &[(usize, usize)]) {
    let (rows, columns) = (table.rows(), table.columns());
    let ends = |length: usize| [0, 1, length / 3, length / 2, length - 1, length, length + 5];
    for at in 0..rows.max(columns) + 1 {
        assert_eq!(table.in_rows(at..at + 1), count(cells, at..at + 1, 0..columns));
        assert_eq!(table.in_columns(at..at + 1), count(cells, 0..rows, at..at + 1));
    }
    let (mut listed, mut sorted) = (Vec::new(), cells.to_vec());
    for_each_count(table, |row, column, count| listed.extend((0..count).map(|_| (row, column))));
    sorted.sort_unstable();
    assert_eq!(listed, sorted);
    for (top, left) in ends(rows).into_iter().zip(ends(columns)) {
        for (bottom, right) in ends(rows).into_iter().zip(ends(columns)) {
            let (some_rows, some_columns) = (|| top..bottom, || left..right);
            let expected = count(cells, some_rows(), some_columns());
            assert_eq!(table.count_in(some_rows(), some_columns()), expected);
            assert_eq!(table.in_rows(some_rows()), count(cells, some_rows(), 0..columns));
            assert_eq!(table.in_columns(some_columns()), count(cells, 0..rows, some_columns()));
            for index in [0, right / STRIP, (columns - 1) / STRIP] {
                let of_column = |at| count(cells, some_rows(), at..at + 1);
                let expected = core::array::from_fn(|at| of_column(STRIP * index + at));
                assert_eq!(table.strip(some_rows(), index), expected);
            }
        }
    }
}

fn check_summaries(table: &impl Table, cells: &[(usize, usize)]) {
    let (rows, columns) = (table.rows(), table.columns());
    let samples: Samples = cells.iter().map(|&(row, column)| (row as f32, column as f32)).collect();
    let kinds = oracle::count_pairs(&samples);
    assert_eq!(pair_kinds(table, (kinds.concordant - kinds.discordant) as i128), kinds);

    let mut sums = RankSums::default();
    for (row, column) in cells {
        let truth = cells.iter().map(|other| row.cmp(&other.0) as i64).sum();
        sums.add(truth, cells.iter().map(|other| column.cmp(&other.1) as i64).sum(), 1);
    }
    assert_eq!(rank_sums(table), sums);
    let in_use = [
        (0..rows).filter(|&row| cells.iter().any(|cell| cell.0 == row)).count() as u64,
        (0..columns).filter(|&column| cells.iter().any(|cell| cell.1 == column)).count() as u64,
    ];
    assert_eq!(table.distinct(), in_use);

    let (mut visited, mut sorted) = (Vec::new(), cells.to_vec());
    for_each_cell(table, |cell| {
        let (row, column) = (cell.row, cell.column);
        let below = |row, column| count(cells, 0..row, 0..column);
        assert_eq!(cell.rows_below, [below(row, columns), below(row + 1, columns)]);
        assert_eq!(cell.columns_below, [below(rows, column), below(rows, column + 1)]);
        let corners = [row, row + 1].map(|row| [below(row, column), below(row, column + 1)]);
        assert_eq!(cell.corners, corners);
        assert_ne!(cell.count, 0);
        visited.extend((0..cell.count).map(|_| (row, column)));
    });
    sorted.sort_unstable();
    assert_eq!(visited, sorted);
}

/// An evaluator on 0 to 1, with a sample in the middle of each of `cells`.
fn filled(rows: usize, columns: usize, cells: &[(usize, usize)]) -> Owned {
    let scale = Scale::continuous(0.0, 1.0, rows as u32).with_prediction_levels(columns as u32);
    let middle = |at: usize, length: usize| (at as f32 + 0.5) / length as f32;
    let middles = |&(row, column)| (middle(row, rows), middle(column, columns));
    Owned::fed(
        Config::new(scale).with_fixed_bins(),
        &cells.iter().map(middles).collect::<Samples>(),
    )
}

#[test]
fn every_shape_of_table_reads_as_its_samples_count() {
    let square = (2..=35).chain([48, 63, 64, 65, 129]).map(|levels| (levels, levels));
    for (rows, columns) in square.chain([(2, 4096), (3, 99), (5, 1025), (17, 34)]) {
        let cells = cells(rows, columns);
        let evaluator = filled(rows, columns, &cells);
        let (tree, plain) = (evaluator.rank_table().unwrap(), Counted(&cells, rows, columns));
        check_counts(&tree, &cells);
        check_counts(&plain, &cells);
        check_summaries(&tree, &cells);
        if columns < 40 {
            check_summaries(&plain, &cells);
        }
        assert_eq!(
            evaluator.pair_kinds(),
            Ok(oracle::count_pairs(
                &cells.iter().map(|at| (at.0 as f32, at.1 as f32)).collect::<Samples>()
            ))
        );
    }
}

#[test]
fn an_ordinal_table_reads_alike_whether_or_not_predictions_were_rounded() {
    for levels in [2, 7, 8, 9, 16, 25, 64, 70] {
        let diagonal = (0..levels).flat_map(|at| vec![(at, at); 1 + at % 3]);
        let cells: Vec<_> = cells(levels, levels).into_iter().chain(diagonal).collect();
        let hits = cells.iter().filter(|(row, column)| row == column).count();
        for off in [0.0, 0.1, 0.3] {
            let samples = cells.iter().map(|&(row, column)| (row as f32, column as f32 + off));
            let config = Config::new(Scale::ordinal(0, levels as i32 - 1)).with_fixed_bins();
            let evaluator = Owned::fed(config, &samples.collect::<Samples>());
            check_counts(&evaluator.rank_table().unwrap(), &cells);
            check_summaries(&evaluator.rank_table().unwrap(), &cells);
            assert_eq!(evaluator.accuracy(), Ok(hits as f64 / cells.len() as f64));
        }
    }
}

#[test]
fn a_nearly_full_evaluator_reads_as_the_few_samples_that_it_repeats() {
    let cells = &cells(37, 37)[32..][..63];
    let few = filled(37, 37, cells);
    let mut many = few.clone();
    for _ in 0..25 {
        let again = many.clone();
        many.merge(&again).unwrap();
    }
    assert!(many.count() > Evaluator::CAPACITY / 10 * 9);
    for measure in [Measure::Spearman, Measure::Gamma, Measure::KappaQuadratic, Measure::Awa] {
        assert_near(many.measure(measure), few.measure(measure).unwrap(), 1e-14);
    }
}

/// Past 1,024 levels a host, like a microcontroller, has no room to remember every term.
#[test]
fn unused_levels_change_no_standard_error() {
    let sample = |at: u32| ((at * 7 % 23) as f32, ((at * 7 + at % 5) % 23) as f32);
    let errors = |top: i32, shift: f32| {
        let samples: Samples = (0..60).map(sample).map(|(x, y)| (x + shift, y + shift)).collect();
        let config = Config::new(Scale::ordinal(0, top)).with_independent_intervals();
        let evaluator = Owned::fed(config.with_window(60), &samples);
        [Measure::Kappa, Measure::KappaLinear, Measure::KappaQuadratic]
            .map(|measure| evaluator.standard_error(measure))
    };
    for (wide, narrow) in errors(2999, 2900.0).into_iter().zip(errors(22, 0.0)) {
        assert_near(wide, narrow.unwrap(), 1e-12);
    }
}
