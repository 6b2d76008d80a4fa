//! Scores every system without each block of the rows in turn.

use std::iter;

use ordeval::{Config, Result};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use super::board::Rules;
use crate::input::Series;
use crate::progress::Progress;
use crate::score::{Intervals, Readings, Scorer};
use crate::shuffle::shuffle_front;

/// Few and long, so that neighbouring stretches of a trace hardly depend on each other.
const STRETCHES: usize = 8;
/// Each block costs a scoring of all the other rows. This bounds the rows scored for a system,
/// within the two limits below.
const ROW_BUDGET: usize = 20_000_000;
const FEWEST_DEALT: usize = 20;
const MOST_DEALT: usize = 200;

/// One block.
pub(super) struct Without {
    /// The rows in it.
    pub rows: usize,
    /// What each system scores on all the others.
    pub readings: Vec<Readings>,
}

/// `systems` are columns of predictions. With intervals off there are no blocks.
pub(super) fn leave_out(
    series: &Series,
    systems: &[&[f64]],
    rules: &Rules,
) -> Result<Vec<Without>> {
    let block_of_row = cut(series, rules);
    let blocks = block_of_row.iter().max().map_or(0, |last| last + 1);
    let progress = Progress::new("Comparing", Some(blocks.into()));
    let mut scorer = Scorer::new(series.scale.map(Config::new), rules.ccc);
    let (mut truth, mut prediction) = (Vec::new(), Vec::new());
    let without = |block: u8| {
        let keep = |kept: &mut Vec<f64>, column: &[f64]| {
            let others = column.iter().zip(&block_of_row).filter(|&(_, &own)| own != block);
            kept.clear();
            kept.extend(others.map(|(value, _)| value));
        };
        keep(&mut truth, &series.truth);
        let read = |system: &&[f64]| {
            keep(&mut prediction, system);
            scorer.read(&rules.tested, &truth, &prediction)
        };
        let readings = systems.iter().map(read).collect::<Result<_>>()?;
        progress.advance(1);
        Ok(Without { rows: series.truth.len() - truth.len(), readings })
    };
    (0..blocks).map(without).collect()
}

/// Each row's block.
fn cut(series: &Series, rules: &Rules) -> Vec<u8> {
    let rows = series.truth.len();
    let most = (ROW_BUDGET / rows).clamp(FEWEST_DEALT, MOST_DEALT);
    match rules.intervals.for_series(series) {
        Intervals::Off | Intervals::Auto => Vec::new(),
        Intervals::Serial => {
            (0..rows).map(|row| (row * STRETCHES.min(rows) / rows) as u8).collect()
        }
        Intervals::Independent => deal(rows, most, rules.seed),
        Intervals::Groups => {
            let groups = series.groups.iter().zip(deal(series.groups.len(), most, rules.seed));
            groups.flat_map(|(group, block)| iter::repeat_n(block, group.rows.len())).collect()
        }
    }
}

/// A block for each unit: its own if there are enough, or else one at random, as files are often
/// sorted by score.
fn deal(units: usize, blocks: usize, seed: u64) -> Vec<u8> {
    let mut dealt: Vec<_> = (0..units).map(|unit| (unit % blocks) as u8).collect();
    if units > blocks {
        shuffle_front(&mut dealt, units, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
    }
    dealt
}
