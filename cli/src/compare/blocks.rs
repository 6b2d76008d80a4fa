//! Scores every system without each block of the rows in turn.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

use ordeval::{Config, Result};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use rayon::prelude::*;

use super::board::Rules;
use crate::input::Series;
use crate::parallel::in_order;
use crate::progress::Progress;
use crate::score::{self, Intervals, LeftOut};
use crate::shuffle::shuffle_front;

/// Few and long, so that neighbouring stretches of a trace hardly depend on each other.
const STRETCHES: usize = 8;
/// Each block costs up to a pass over the rows. This bounds the rows passed for a system,
/// within the two limits below.
const ROW_BUDGET: usize = 20_000_000;
const FEWEST_DEALT: usize = 20;
const MOST_DEALT: usize = 200;

/// Each block, for each of the columns of predictions in `systems`. Intervals off leave none.
pub(super) fn leave_out(
    series: &Series,
    systems: &[&[f64]],
    rules: &Rules,
) -> Result<Vec<Vec<LeftOut>>> {
    let block_of_row = cut(series, rules);
    let Some(&last) = block_of_row.iter().max() else {
        return Ok(systems.iter().map(|_| Vec::new()).collect());
    };
    let mut blocks = vec![0..0; usize::from(last) + 1];
    block_of_row.iter().for_each(|&block| blocks[usize::from(block)].end += 1);
    for place in 1..blocks.len() {
        let start = blocks[place - 1].end;
        blocks[place] = start..start + blocks[place].end;
    }
    let progress = Progress::new("Comparing", Some((blocks.len() * systems.len()) as u64));
    let truth = by_block(&series.truth, &block_of_row, &blocks);
    in_order(systems.par_iter().map(|system| {
        let columns = [&truth[..], &by_block(system, &block_of_row, &blocks)];
        let scoring = (series.scale.map(Config::new), rules.ccc);
        score::leave_out(scoring, &rules.tested, columns, &blocks, &progress)
    }))
}

/// A column with each block's rows together.
fn by_block<'a>(column: &'a [f64], block_of_row: &[u8], blocks: &[Range<usize>]) -> Cow<'a, [f64]> {
    if block_of_row.is_sorted() {
        return column.into();
    }
    let (mut sorted, mut free) = (vec![0.0; column.len()], blocks.to_vec());
    for (&value, &block) in column.iter().zip(block_of_row) {
        let free = &mut free[usize::from(block)];
        sorted[free.start] = value;
        free.start += 1;
    }
    sorted.into()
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
