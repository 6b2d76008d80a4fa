//! Converts a row of the [Fenwick tree](crate::accumulate::fenwick), or of its histogram, to prefix
//! sums and back, eight cells at a time.
//!
//! A row is whole blocks of eight, and then perhaps its last column alone. The first seven nodes of
//! a block have their parents in it or just before it. The eighth nodes are a tree of their own.

use fearless_simd::{prelude::*, u32x8};

use crate::accumulate::fenwick::Folder;

const LANES: usize = 8;
/// Stands for a lane before the block.
const NONE: usize = LANES;
/// The lane of each node's parent, and of that one's parent.
const PARENTS: [usize; LANES] = [NONE, NONE, 1, NONE, 3, 3, 5, NONE];
const GRANDPARENTS: [usize; LANES] = [NONE, NONE, NONE, NONE, NONE, NONE, 3, NONE];

/// Rearranges lanes by a constant pattern, which compiles to a shuffle.
#[inline(always)]
fn pick<S: Simd>(simd: S, block: u32x8<S>, lanes: [usize; LANES]) -> u32x8<S> {
    let cells = block.to_array();
    let [a, b, c, d, e, f, g, h] = lanes;
    let cell = |lane: usize| cells.get(lane).copied().unwrap_or(0);
    u32x8::load_array(
        simd,
        [cell(a), cell(b), cell(c), cell(d), cell(e), cell(f), cell(g), cell(h)],
    )
}

/// A row's prefix sums at the ends of those blocks that a later block can have as its parent.
struct Ends([u32; u16::BITS as usize + 1]);

impl Ends {
    #[inline(always)]
    fn new() -> Self {
        Self([0; _])
    }

    /// The sum of the first `blocks` blocks. It is kept until a later one has the same lowest bit.
    #[inline(always)]
    fn after(&mut self, blocks: usize) -> &mut u32 {
        &mut self.0[(blocks as u16).trailing_zeros() as usize]
    }
}

/// The numbers, counted from 1, of the columns in a block.
#[inline(always)]
fn numbers<S: Simd>(simd: S, block: usize) -> u32x8<S> {
    u32x8::load_array(simd, [1, 2, 3, 4, 5, 6, 7, 8]) + (block * LANES) as u32
}

/// What a block's nodes have before them: seven start with the block, and the eighth earlier.
#[inline(always)]
fn starts<S: Simd>(simd: S, block_start: u32, parent_end: u32) -> u32x8<S> {
    let eighth = numbers(simd, 0).simd_eq(LANES as u32);
    eighth.select(u32x8::splat(simd, parent_end), u32x8::splat(simd, block_start))
}

#[inline(always)]
fn cell(row: &[u32], index: usize) -> u32 {
    row.get(index).copied().unwrap_or(0)
}

impl<S: Simd> Folder for S {
    #[inline(always)]
    fn sum<const TREE: bool>(self, row: &mut [u32], base: &[u32], columns: usize) {
        let last = cell(row, columns.wrapping_sub(1));
        let ((blocks, alone), (base, base_alone)) = (row.as_chunks_mut(), base.as_chunks());
        let (mut ends, mut start, mut carry) = (Ends::new(), 0, u32x8::splat(self, 0));
        for (index, cells) in blocks.iter_mut().enumerate() {
            let mut sums = u32x8::load_array_ref(self, cells);
            if TREE {
                let parent_end = *ends.after(index & (index + 1));
                sums += pick(self, sums, PARENTS);
                sums += pick(self, sums, GRANDPARENTS) + starts(self, start, parent_end);
                start = parent_end.wrapping_add(cells[LANES - 1]);
                *ends.after(index + 1) = start;
                let inner = numbers(self, index).simd_lt(columns as u32);
                sums = inner.select(sums, u32x8::splat(self, last));
            } else {
                sums += pick(self, sums, [NONE, 0, NONE, 2, NONE, 4, NONE, 6]);
                sums += pick(self, sums, [NONE, NONE, 1, 1, NONE, NONE, 5, 5]);
                sums += pick(self, sums, [NONE, NONE, NONE, NONE, 3, 3, 3, 3]);
                (sums, carry) = (sums + carry, carry + pick(self, sums, [LANES - 1; LANES]));
            }
            if let Some(base) = base.get(index) {
                sums += u32x8::load_array_ref(self, base);
            }
            sums.store_array(cells);
        }
        if let Some(alone) = alone.first_mut() {
            *alone = last.wrapping_add(carry.to_array()[0]).wrapping_add(cell(base_alone, 0));
        }
    }

    #[inline(always)]
    fn difference<const TREE: bool>(self, row: &mut [u32], base: &[u32], columns: usize) {
        let ((blocks, alone), (base, base_alone)) = (row.as_chunks_mut(), base.as_chunks());
        let (mut ends, mut start) = (Ends::new(), 0);
        for (index, cells) in blocks.iter_mut().enumerate() {
            let (mut sums, mut end) = (u32x8::load_array_ref(self, cells), cells[LANES - 1]);
            if let Some(base) = base.get(index) {
                sums -= u32x8::load_array_ref(self, base);
                end = end.wrapping_sub(base[LANES - 1]);
            }
            let differences = if TREE {
                let own = sums - starts(self, start, *ends.after(index & (index + 1)));
                *ends.after(index + 1) = end;
                let (numbers, zero) = (numbers(self, index), u32x8::splat(self, 0));
                let whole = numbers.simd_eq(columns as u32).select(sums, zero);
                numbers.simd_lt(columns as u32).select(own - pick(self, own, PARENTS), whole)
            } else {
                let own = sums - start;
                own - pick(self, own, [NONE, 0, 1, 2, 3, 4, 5, 6])
            };
            differences.store_array(cells);
            start = end;
        }
        if let Some(alone) = alone.first_mut() {
            *alone =
                alone.wrapping_sub(cell(base_alone, 0)).wrapping_sub(if TREE { 0 } else { start });
        }
    }
}
