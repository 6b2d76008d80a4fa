//! Cuts the rows into blocks for the library's jackknife.

use std::borrow::Cow;
use std::ops::Range;

use ordeval::measure::interval::{Block, Dependence, from_blocks};
use ordeval::{Bounds, CccVariant, Measure, Result};

use super::left_out::{LeftOut, leave_out};
use super::readings::{Readings, is_from_moments, is_rank_correlation};
use crate::input::Series;
use crate::progress::Progress;

pub(super) const LEVEL: f64 = 0.95;
/// With fewer groups than this, an interval over them says next to nothing.
const FEWEST_GROUPS: usize = 4;
const STRETCHES: usize = 15;
/// Each block costs a pass over the rows. Past [`STRETCHES`] blocks, this bounds the rows passed.
const ROW_BUDGET: usize = 4_000_000;

/// What an interval takes to be independent.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Intervals {
    /// Groups if there are four or more, rows if each is a person's, otherwise serial
    #[default]
    Auto,
    /// Long stretches of rows, as in a trace
    Serial,
    /// Recordings or people, each with several rows
    Groups,
    /// Rows, as with one score for each subject
    Independent,
    /// No intervals, which is fastest
    Off,
}

impl Intervals {
    /// Settles `Auto`.
    pub fn for_series(self, series: &Series) -> Self {
        match self {
            Self::Auto if series.groups.len() >= FEWEST_GROUPS => Self::Groups,
            Self::Auto if series.is_one_row_a_person => Self::Independent,
            Self::Auto => Self::Serial,
            chosen => chosen,
        }
    }
}

/// The intervals of the measures from moments and of the rank correlations.
pub(super) fn intervals(
    kind: Intervals,
    series: &Series,
    prediction: &[f64],
    (measures, pooled): (&[Measure], &Readings),
) -> Result<Vec<(Measure, Result<Bounds>)>> {
    let rows = series.truth.len();
    let most = (ROW_BUDGET / rows).max(STRETCHES);
    let columns = [&series.truth[..], prediction];
    let (dependence, blocks, columns) = match kind {
        Intervals::Off | Intervals::Auto => return Ok(Vec::new()),
        Intervals::Serial => (Dependence::Serial, even(rows, STRETCHES), columns.map(Cow::from)),
        Intervals::Groups => {
            let joined = |run: Range<usize>| {
                series.groups[run.start].rows.start..series.groups[run.end - 1].rows.end
            };
            let blocks = even(series.groups.len(), most).into_iter().map(joined).collect();
            (Dependence::WithinBlocks, blocks, columns.map(Cow::from))
        }
        // Dealt out like cards, since the file may be sorted by score.
        Intervals::Independent => {
            let hands = most.min(rows);
            let deal = |column: &[f64]| {
                (0..hands).flat_map(|hand| column[hand..].iter().step_by(hands)).copied().collect()
            };
            (Dependence::Independent, even(rows, hands), columns.map(deal))
        }
    };
    let is_served = |&measure: &Measure| is_from_moments(measure) || is_rank_correlation(measure);
    let served: Vec<_> = measures.iter().copied().filter(is_served).collect();
    let progress = Progress::new("Intervals", Some(blocks.len() as u64));
    let columns = columns.each_ref().map(|column| &column[..]);
    let parts = leave_out((None, CccVariant::Lin), &served, columns, &blocks, &progress)?;

    let interval = |measure: Measure| {
        let (value, all) = (pooled.get(measure)?, pooled.moments.block()?);
        let estimate = if is_from_moments(measure) {
            let blocks = parts.iter().map(|part| part.own.block()).collect::<Result<Vec<_>>>()?;
            from_blocks(measure, dependence, &all, blocks)
        } else {
            // The jackknife for tau-b needs only pseudo-values, so it serves any rank correlation.
            let all = Block { tau_total: all.errors.count * value, ..all };
            let with_total = |LeftOut { own, others }: &LeftOut| {
                let without =
                    others.get(measure).map_err(|_| ordeval::Status::TooFewEffectiveSamples)?;
                Ok(Block {
                    tau_total: all.tau_total - others.moments.count() as f64 * without,
                    ..own.block()?
                })
            };
            from_blocks(
                Measure::KendallTauB,
                dependence,
                &all,
                parts.iter().map(with_total).collect::<Result<Vec<_>>>()?,
            )
        }?;
        // The interval is that of Lin's CCC. A challenge's differs by a part in n.
        let (Bounds { low, high }, shift) = (estimate.interval(LEVEL)?, value - estimate.value());
        let floor = if measure == Measure::Ccc { -1.0 } else { f64::MIN };
        Ok(Bounds { low: (low + shift).max(floor).min(value), high: (high + shift).max(value) })
    };
    Ok(served.iter().map(|&measure| (measure, interval(measure))).collect())
}

/// `0..length` in at most `most` runs, the longer ones first.
fn even(length: usize, most: usize) -> Vec<Range<usize>> {
    let runs = most.min(length);
    let start = |run: usize| run * (length / runs) + run.min(length % runs);
    (0..runs).map(|run| start(run)..start(run + 1)).collect()
}
