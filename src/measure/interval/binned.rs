//! Room in an interval for what a table's bins hide. No number of samples shrinks that.

use super::smaller;
use crate::measure::counts::Table;
use crate::measure::rank;
use crate::measure::statistics::{Statistics, kept};
use crate::measure::summary::{Binning, Pairs};
use crate::{Measure, Result};

/// How far a rank correlation of the raw values may lie from its estimate, within the hard bounds.
///
/// It is as far as the estimate lies from the bins' own, a third of the guessed pairs, and a share
/// of the hidden ones that grows with their number, since crowded bins hide more order. The factors
/// are about the least that covered the error of every simulated model.
#[inline(never)]
pub(crate) fn hidden_by_bins(source: &(impl Statistics + ?Sized), measure: Measure) -> Result<f64> {
    let binning = source.binning()?;
    if binning == Binning::Exact {
        return Ok(0.0);
    }
    let (kinds, guessed) = (source.pair_kinds()?, kept(source.rank_table())?.guessed_pairs());
    let raw = source.pairs()?;
    let binned = kinds.pairs(raw.count);
    let hidden = (raw.truth_differs - binned.truth_differs)
        + (raw.prediction_differs - binned.prediction_differs);
    let share = 0.04 + hidden.abs() / (raw.count * (raw.count - 1.0));
    let room = (raw.score - binned.score).abs() + share * hidden.abs() + 0.33 * guessed;
    let room = Pairs { score: smaller(room, kinds.unresolved(binning) + 2.0 * guessed), ..raw };
    // The other measures move about as tau-b does.
    rank::of_pairs(measure, &room).or_else(|_| rank::kendall_tau_b(&room))
}
