//! How much of the raw values' score a binned table may hide.
//!
//! Pairs in one bin add nothing to the table's score, and no number of samples mends that. The
//! hard bounds let all of them go either way, which is far too wide where bins are fine. So the
//! allowance has three parts, and never passes those bounds:
//!
//! - Pairs in neighbouring bins show the direction and the most order to expect within a bin.
//! - Pairs in a bin far fuller than its neighbours may go either way. Predictions beyond the end
//!   of the scale make such a bin.
//! - So may all pairs, as the share that is hidden nears a half.

use core::ops::Range;

use super::{larger, smaller};
use crate::measure::counts::Table;
use crate::measure::statistics::kept;
use crate::measure::summary::{Binning, PairKinds, Pairs};
use crate::measure::{rank, table};
use crate::{Measure, Result, Summaries};

/// How far below and above the table's tau-a, tau-b or Somers' D that of the raw values may lie.
#[inline(never)]
pub(crate) fn hidden_by_bins(
    source: &(impl Summaries + ?Sized),
    measure: Measure,
) -> Result<[f64; 2]> {
    let binning = source.binning()?;
    if binning == Binning::Exact {
        return Ok([0.0; 2]);
    }
    beside_fine_kinds(measure, source, &coarse_kinds(source, binning))
}

/// Each step is out of line, so that a microcontroller's stack holds one at a time.
#[inline(never)]
fn beside_fine_kinds(
    measure: Measure,
    source: &(impl Summaries + ?Sized),
    coarse: &Result<PairKinds>,
) -> Result<[f64; 2]> {
    match (&source.pair_kinds(), coarse) {
        (Ok(fine), Ok(coarse)) => in_units_of(measure, source, [fine, coarse]),
        (Err(status), _) | (_, Err(status)) => Err(*status),
    }
}

#[inline(never)]
fn coarse_kinds(source: &(impl Summaries + ?Sized), binning: Binning) -> Result<PairKinds> {
    let row_width = if binning == Binning::Both { 2 } else { 1 };
    Ok(table::pair_kinds(&Coarse { table: &kept(source.rank_table())?, row_width }))
}

#[inline(never)]
fn in_units_of(
    measure: Measure,
    source: &(impl Summaries + ?Sized),
    kinds: [&PairKinds; 2],
) -> Result<[f64; 2]> {
    let pairs = source.pairs();
    let pairs = pairs.as_ref().map_err(|&status| status)?;
    let (binning, table) = (source.binning()?, kept(source.rank_table())?);
    let crowded_columns = crowded(table.columns(), &|at| table.in_columns(at..at + 1));
    let crowded_rows = match binning {
        Binning::Both => crowded(table.rows(), &|at| table.in_rows(at..at + 1)),
        _ => 0.0,
    };
    let hidden = allowance(pairs, kinds, binning, crowded_rows + crowded_columns);
    let per_pair = per_pair(measure, pairs)?;
    Ok([hidden[0] * per_pair, hidden[1] * per_pair])
}

/// Each of these measures is proportional to the score.
#[inline(never)]
fn per_pair(measure: Measure, pairs: &Pairs) -> Result<f64> {
    rank::of_pairs(measure, &Pairs { score: 1.0, ..*pairs })
}

/// How far below and above the table's score the raw values' may lie, in pairs.
fn allowance(pairs: &Pairs, kinds: [&PairKinds; 2], binning: Binning, crowded: f64) -> [f64; 2] {
    let all = 0.5 * pairs.count * (pairs.count - 1.0);
    let unresolved_in = |kinds| {
        let bounds = rank::kendall_tau_a_bounds(kinds, binning);
        0.5 * (bounds.high - bounds.low) * all
    };
    let (unresolved, unresolved_if_coarse) = (unresolved_in(kinds[0]), unresolved_in(kinds[1]));
    let (fine, coarse) = (kinds[0].pairs(pairs.count), kinds[1].pairs(pairs.count));
    // Real ties hide nothing.
    let tied_by_bins = (pairs.truth_differs - fine.truth_differs)
        + (pairs.prediction_differs - fine.prediction_differs);
    let hidden = smaller(unresolved, larger(tied_by_bins, 0.0));

    let neighbours = larger(unresolved_if_coarse - unresolved, 1.0);
    let order = (fine.score - coarse.score) / neighbours;
    // Pairs within a bin are a third as far apart, so less well ordered, unless all pairs are.
    let expected = hidden * order * (0.4 + 0.6 * order * order);
    let coarseness = 2.0 * larger(tied_by_bins, 0.0) / all;
    let unknown = crowded + hidden * coarseness * coarseness * coarseness;
    [-expected, expected].map(|expected| smaller(larger(expected, 0.0) + unknown, hidden))
}

/// The pairs that bins owe to holding over twice as many samples as either neighbour.
#[inline(never)]
fn crowded(bins: usize, count: &dyn Fn(usize) -> u64) -> f64 {
    let count = |bin: usize| count(bin) as i64 as f64;
    let (mut pairs, mut before, mut here) = (0.0, 0.0, count(0));
    for bin in 0..bins {
        let after = count(bin + 1);
        let usual = 2.0 * larger(before, after);
        pairs += 0.5 * larger(here * (here - 1.0) - usual * usual, 0.0);
        (before, here) = (here, after);
    }
    pairs
}

/// A table with its columns joined in twos, and its rows too if their width is 2.
struct Coarse<'a, T> {
    table: &'a T,
    row_width: usize,
}

impl<T> Coarse<'_, T> {
    #[inline]
    fn fine_rows(&self, rows: Range<usize>) -> Range<usize> {
        rows.start.saturating_mul(self.row_width)..rows.end.saturating_mul(self.row_width)
    }
}

impl<T: Table> Table for Coarse<'_, T> {
    fn rows(&self) -> usize {
        self.table.rows().div_ceil(self.row_width.max(1))
    }

    fn columns(&self) -> usize {
        self.table.columns().div_ceil(2)
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        self.table.below(row.saturating_mul(self.row_width), column.saturating_mul(2))
    }

    fn in_rows(&self, rows: Range<usize>) -> u64 {
        self.table.in_rows(self.fine_rows(rows))
    }
}
