//! The stream cut into 8 to 16 blocks that double in length, for intervals that allow for serial
//! dependence. Each block is kept as the running totals at its end, so most pushes cost nothing.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::sums::Sums;
use crate::layout::BLOCKS_WORDS;

const MOST_BLOCKS: usize = 16;

/// The totals from the start of the stream to some point.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Checkpoint {
    pub sums: Sums,
    /// The count times tau-b. Its increase over a block is the sum of that block's pseudo-values.
    pub tau_total: f64,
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

    /// The count at which the current block ends.
    pub fn next_end(&self) -> u32 {
        let last = self.ends().last().map_or(0, |end| end.sums.count);
        last + last.checked_div(self.length as u32).unwrap_or(1)
    }

    /// Ends the current block. When all are in use, neighbours join.
    pub fn end_block(&mut self, now: Checkpoint) {
        if let Some(end) = self.ends.get_mut(self.length as usize) {
            *end = now;
            self.length += 1;
        }
        if self.length as usize == MOST_BLOCKS {
            for block in 0..MOST_BLOCKS / 2 {
                self.ends[block] = self.ends[2 * block + 1];
            }
            self.length /= 2;
        }
    }

    /// Carries on with another stream's blocks, as if it had followed the totals in `before`.
    pub fn append(&mut self, before: &Checkpoint, ends: impl Iterator<Item = Checkpoint>) {
        for mut end in ends {
            end.sums.merge(&before.sums);
            end.tau_total += before.tau_total;
            if end.sums.count >= self.next_end() {
                self.end_block(end);
            }
        }
    }
}
