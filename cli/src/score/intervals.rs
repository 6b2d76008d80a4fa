//! Cuts the rows into blocks for the library's jackknife.

use std::ops::Range;

use ordeval::measure::interval::{Block, Dependence, from_blocks};
use ordeval::{Bounds, Measure, Result};

use super::readings::{Readings, Scorer, is_from_moments};
use crate::input::Series;
use crate::progress::Progress;

pub(super) const LEVEL: f64 = 0.95;
/// With fewer groups than this, an interval over them says next to nothing.
const FEWEST_GROUPS: usize = 4;
const STRETCHES: usize = 15;
/// Each block costs a ranking of all the other rows. Past [`STRETCHES`] blocks, this bounds the
/// rows ranked in all.
const RANKING_BUDGET: usize = 4_000_000;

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

fn is_rank_correlation(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, Spearman | KendallTauA | KendallTauB | SomersDPrediction | SomersDTruth)
}

/// The intervals of the measures from moments and of the rank correlations.
pub(super) fn intervals(
    kind: Intervals,
    series: &Series,
    prediction: &[f64],
    (measures, pooled): (&[Measure], &Readings),
    scorer: &mut Scorer,
) -> Result<Vec<(Measure, Result<Bounds>)>> {
    let rows = series.truth.len();
    let most = (RANKING_BUDGET / rows).max(STRETCHES);
    let columns = [&series.truth[..], prediction];
    let (dependence, blocks, mut rest) = match kind {
        Intervals::Off | Intervals::Auto => return Ok(Vec::new()),
        Intervals::Serial => (Dependence::Serial, even(rows, STRETCHES), columns.map(Vec::from)),
        Intervals::Groups => {
            let joined = |run: Range<usize>| {
                series.groups[run.start].rows.start..series.groups[run.end - 1].rows.end
            };
            let blocks = even(series.groups.len(), most).into_iter().map(joined).collect();
            (Dependence::WithinBlocks, blocks, columns.map(Vec::from))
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
    let ranked: Vec<_> =
        measures.iter().copied().filter(|&measure| is_rank_correlation(measure)).collect();
    let progress = Progress::new("Intervals", Some(blocks.len() as u64));
    let mut parts = Vec::new();
    for block in blocks {
        // With the block at the front, the others are in one piece.
        let length = block.len();
        for column in &mut rest {
            column[..block.end].rotate_right(length);
        }
        let [(truth, other_truth), (own, others)] =
            rest.each_ref().map(|column| column.split_at(length));
        parts.push((
            scorer.read(&[], truth, own)?.moments.block(),
            scorer.read(&ranked, other_truth, others)?,
        ));
        progress.advance(1);
    }

    let interval = |measure: Measure| {
        let (value, all) = (pooled.get(measure)?, pooled.moments.block()?);
        let estimate = if is_from_moments(measure) {
            let blocks = parts.iter().map(|(block, _)| *block).collect::<Result<Vec<_>>>()?;
            from_blocks(measure, dependence, &all, blocks)
        } else {
            // The jackknife for tau-b needs only pseudo-values, so it serves any rank correlation.
            let all = Block { tau_total: all.errors.count * value, ..all };
            let with_total = |(block, others): &(Result<Block>, Readings)| {
                let without =
                    others.get(measure).map_err(|_| ordeval::Status::TooFewEffectiveSamples)?;
                Ok(Block {
                    tau_total: all.tau_total - others.moments.count() as f64 * without,
                    ..(*block)?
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
    let served = measures
        .iter()
        .filter(|&&measure| is_from_moments(measure) || is_rank_correlation(measure));
    Ok(served.map(|&measure| (measure, interval(measure))).collect())
}

/// `0..length` in at most `most` runs, the longer ones first.
fn even(length: usize, most: usize) -> Vec<Range<usize>> {
    let runs = most.min(length);
    let start = |run: usize| run * (length / runs) + run.min(length % runs);
    (0..runs).map(|run| start(run)..start(run + 1)).collect()
}
