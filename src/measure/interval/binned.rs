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

use super::{larger, smaller};
use crate::measure::summaries::kept;
use crate::measure::{rank, table};
use crate::summary::{Binning, PairKinds, Pairs, Table};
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
    let table = kept(source.rank_table())?;
    let row_width = if binning == Binning::Both { 2 } else { 1 };
    let coarse = pair_kinds(&Coarse { table: &table, row_width });
    in_units_of(measure, source, &table, [&pair_kinds(&table), &coarse])
}

#[inline(never)]
fn in_units_of(
    measure: Measure,
    source: &(impl Summaries + ?Sized),
    table: &impl Table,
    kinds: [&PairKinds; 2],
) -> Result<[f64; 2]> {
    let (binning, pairs) = (source.binning()?, source.pairs()?);
    let crowded_columns = crowded(table.columns(), &|end| table.below(usize::MAX, end));
    let crowded_rows = match binning {
        Binning::Both => crowded(table.rows(), &|end| table.below(end, usize::MAX)),
        _ => 0.0,
    };
    let hidden = allowance(&pairs, kinds, binning, crowded_rows + crowded_columns);
    let per_pair = per_pair(measure, &pairs)?;
    Ok([hidden[0] * per_pair, hidden[1] * per_pair])
}

/// Each of these measures is proportional to the score.
#[inline(never)]
fn per_pair(measure: Measure, pairs: &Pairs) -> Result<f64> {
    let unit = Pairs { score: 1.0, ..*pairs };
    match measure {
        Measure::KendallTauB => rank::kendall_tau_b(&unit),
        Measure::SomersDPrediction => rank::somers_d_prediction(&unit),
        Measure::SomersDTruth => rank::somers_d_truth(&unit),
        _ => rank::kendall_tau_a(&unit),
    }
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
fn crowded(bins: usize, below: &dyn Fn(usize) -> u64) -> f64 {
    let count = |bin: usize| (below(bin + 1) - below(bin)) as i64 as f64;
    let (mut pairs, mut before, mut here) = (0.0, 0.0, count(0));
    for bin in 0..bins {
        let after = count(bin + 1);
        let usual = 2.0 * larger(before, after);
        pairs += 0.5 * larger(here * (here - 1.0) - usual * usual, 0.0);
        (before, here) = (here, after);
    }
    pairs
}

#[inline(never)]
fn pair_kinds(table: &impl Table) -> PairKinds {
    table::pair_kinds(table)
}

/// A table with its columns joined in twos, and its rows too if their width is 2.
struct Coarse<'a, T> {
    table: &'a T,
    row_width: usize,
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
}
