//! Cuts the rows into blocks. A unit is never split: it is a block of its own, or shares one with
//! other units when there are too many to leave out singly.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::dataset::Dataset;
use crate::shuffle::shuffle_front;
use crate::unit::Unit;

/// The stretches for an interval, as many as an `Evaluator` keeps.
const INTERVAL_STRETCHES: usize = 15;
/// Those for a test: few and long, so that neighbours hardly depend on each other.
const TEST_STRETCHES: usize = 8;

/// What the blocks are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Interval,
    Test { seed: u64 },
}

impl Purpose {
    /// Each block costs up to a pass over the rows, so more rows get fewer blocks.
    pub fn most_blocks(self, rows: usize) -> usize {
        match self {
            Self::Interval => (4_000_000 / rows).max(INTERVAL_STRETCHES),
            Self::Test { .. } => (20_000_000 / rows).clamp(20, 200),
        }
    }

    /// A block for each unit. They are dealt out like cards, since files are often sorted by score.
    pub fn deal(self, units: usize, most: usize) -> Vec<u16> {
        let mut dealt: Vec<_> = (0..units).map(|unit| (unit % most) as u16).collect();
        if let Self::Test { seed } = self
            && units > most
        {
            shuffle_front(&mut dealt, units, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        dealt
    }
}

/// Which rows are left out together.
pub(crate) struct Plan {
    /// Each block's rows in a column from [`Plan::arrange`].
    pub blocks: Vec<Range<usize>>,
    /// Each row's block, unless the rows are in the blocks' order already.
    block_of_row: Option<Vec<u16>>,
}

impl Plan {
    pub fn new(data: &Dataset, unit: Unit, purpose: Purpose) -> Self {
        let (rows, groups) = (data.truth.len(), data.groups);
        let most = purpose.most_blocks(rows);
        match (unit, purpose) {
            (Unit::Stretch, Purpose::Interval) => {
                Self::from_ends(even_ends(rows, INTERVAL_STRETCHES))
            }
            (Unit::Stretch, Purpose::Test { .. }) => {
                let count = TEST_STRETCHES.min(rows);
                Self::from_ends((1..=count).map(|stretch| (stretch * rows).div_ceil(count)))
            }
            // Neighbours share a block, which spares a copy of long recordings.
            (Unit::Group, Purpose::Interval) => {
                Self::from_ends(even_ends(groups.len(), most).map(|end| groups[end - 1].rows.end))
            }
            (Unit::Group, Purpose::Test { .. }) => {
                let dealt = groups.iter().zip(purpose.deal(groups.len(), most));
                let of_row =
                    dealt.flat_map(|(group, block)| iter::repeat_n(block, group.rows.len()));
                Self::from_rows(of_row.collect())
            }
            (Unit::Person | Unit::Row, _) => match data.people.filter(|_| unit == Unit::Person) {
                Some(people) => {
                    let dealt = purpose.deal(people.count(), most);
                    Self::from_rows(people.of_each_row().map(|person| dealt[person]).collect())
                }
                None => Self::from_rows(purpose.deal(rows, most)),
            },
        }
    }

    fn from_ends(ends: impl Iterator<Item = usize>) -> Self {
        let blocks = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
        Self { blocks: blocks.collect(), block_of_row: None }
    }

    /// From each row's block.
    pub fn from_rows(block_of_row: Vec<u16>) -> Self {
        let mut sizes = vec![0; block_of_row.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        block_of_row.iter().for_each(|&block| sizes[usize::from(block)] += 1);
        let ends = sizes.into_iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        let block_of_row = Some(block_of_row).filter(|blocks| !blocks.is_sorted());
        Self { block_of_row, ..Self::from_ends(ends) }
    }

    /// A column with each block's rows together.
    pub fn arrange<'a>(&self, column: &'a [f64]) -> Cow<'a, [f64]> {
        let Some(block_of_row) = &self.block_of_row else { return column.into() };
        let (mut arranged, mut free) = (vec![0.0; column.len()], self.blocks.clone());
        for (&value, &block) in column.iter().zip(block_of_row) {
            let free = &mut free[usize::from(block)];
            arranged[free.start] = value;
            free.start += 1;
        }
        arranged.into()
    }
}

/// The ends of at most `most` runs that cover `0..length`, the longer ones first.
fn even_ends(length: usize, most: usize) -> impl Iterator<Item = usize> {
    let runs = most.min(length);
    (1..=runs).map(move |run| run * (length / runs) + run.min(length % runs))
}
