//! The stream cut into 15 blocks of similar length, for intervals that allow for serial
//! dependence. Each block is kept as the running totals at its end, so most pushes cost nothing.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::sums::Sums;
use crate::base::layout::BLOCKS_WORDS;

const MOST_BLOCKS: usize = 16;

/// The totals from the start of the stream to some point.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Checkpoint {
    pub sums: Sums,
    /// The count times tau-b. Its increase over a block is the sum of that block's pseudo-values.
    pub tau_total: f64,
}

impl Checkpoint {
    /// Copies field by field. The whole is just long enough that firmware would link `memcpy`.
    #[inline]
    fn set(&mut self, other: &Self) {
        (self.sums, self.tau_total) = (other.sums, other.tau_total);
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Blocks {
    length: u64,
    ends: [Checkpoint; MOST_BLOCKS],
}

impl Blocks {
    #[inline]
    pub fn new(words: &[u64]) -> Option<&Self> {
        words.first_chunk::<BLOCKS_WORDS>().map(|words| transmute_ref!(words))
    }

    #[inline]
    pub fn new_mut(words: &mut [u64]) -> Option<&mut Self> {
        words.first_chunk_mut::<BLOCKS_WORDS>().map(|words| transmute_mut!(words))
    }

    /// The ends of the finished blocks.
    pub fn ends(&self) -> &[Checkpoint] {
        self.ends.get(..self.length as usize).unwrap_or_default()
    }

    /// The count at which the current block is as long as the mean of the others.
    pub fn next_end(&self) -> u32 {
        let last = self.ends().last().map_or(0, |end| end.sums.count);
        last + last.checked_div(self.length as u32).unwrap_or(1)
    }

    /// Ends the current block. When all are in use, the shortest pair of neighbours joins, which
    /// also evens out what merges leave.
    pub fn end_block(&mut self, now: Checkpoint) {
        let Some(end) = self.ends.get_mut(self.length as usize) else { return };
        end.set(&now);
        if (self.length as usize) < MOST_BLOCKS - 1 {
            self.length += 1;
            return;
        }
        let (mut start, mut shortest, mut dropped) = (0, u32::MAX, 0);
        for middle in 0..MOST_BLOCKS - 1 {
            let length = self.ends[middle + 1].sums.count - start;
            if length < shortest {
                (shortest, dropped) = (length, middle);
            }
            start = self.ends[middle].sums.count;
        }
        for block in dropped..MOST_BLOCKS - 1 {
            let next = self.ends[block + 1];
            self.ends[block].set(&next);
        }
        self.ends[MOST_BLOCKS - 1] = Checkpoint::default();
    }

    /// Carries on with another stream's blocks, as if it had followed the totals in `before`.
    /// Each of its samples adds `tau_shift` more to the total than it did there.
    pub fn append(
        &mut self,
        before: &Checkpoint,
        ends: impl Iterator<Item = Checkpoint>,
        tau_shift: f64,
    ) {
        for mut end in ends {
            end.tau_total += before.tau_total + tau_shift * f64::from(end.sums.count);
            end.sums.merge(&before.sums);
            self.end_block(end);
        }
    }
}
