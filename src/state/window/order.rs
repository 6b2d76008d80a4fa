//! A window's W slots in sorted order on each side, where one can be moved in O(sqrt W).
//!
//! An order is cut into equal blocks of a few sqrt W positions, and each block is a small ring.
//! A slot that moves shifts the others by one place in its first block and its last. Each block
//! between just turns by one place, and hands one slot over its boundary.
//!
//! Those crossings are tallied by boundary, and by the slot's block on the other side. One row of
//! tallies from each side then adds up to the slots that lie before a boundary on both.

use core::ops::Deref;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::ring::{at, set};
use crate::arch::scan;
use crate::measure::counts::Side::{self, Prediction, Truth};

/// How the orders are cut, and where each side's parts start among the cells.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct BlockLayout {
    pub length: u32,
    /// The base-two logarithm of a block's length.
    shift: u16,
    blocks: u16,
    /// The slots, block by block.
    slots: [u32; 2],
    /// In bytes, of which each slot has one: the block that it is in.
    homes: [u32; 2],
    /// How far each block has turned, and then a row of tallies for each. All of these wrap.
    grids: [u32; 2],
}

impl BlockLayout {
    /// The shortest blocks whose numbers fit in a byte, and whose grids fit in all the `cells`.
    pub fn new(length: u32, cells: u32) -> Self {
        let (mut shift, mut blocks) = (4, length.div_ceil(16));
        let grid = 2 * length + length.div_ceil(2);
        while blocks > 256 || (blocks > 1 && grid + 2 * blocks * (blocks + 1) > cells) {
            (shift, blocks) = (shift + 1, blocks.div_ceil(2));
        }
        let (homes, grids) = ([8 * length, 9 * length], [grid, grid + blocks * (blocks + 1)]);
        Self { length, shift, blocks: blocks as u16, slots: [0, length], homes, grids }
    }

    #[inline(always)]
    fn block(&self, position: usize) -> usize {
        position >> self.shift
    }

    /// A block's length less one.
    #[inline(always)]
    pub fn mask(&self) -> usize {
        (1 << self.shift) - 1
    }

    /// The block that starts nearest to a position, and whether it starts after it.
    #[inline(always)]
    pub fn nearest_start(&self, position: usize) -> (usize, bool) {
        let block = self.block(position + self.mask() / 2).min(usize::from(self.blocks) - 1);
        (block, block << self.shift > position)
    }

    /// The cell that says how far a position's block has turned.
    #[inline(always)]
    fn turn(&self, side: Side, position: usize) -> usize {
        self.grids[side as usize] as usize + self.block(position)
    }

    /// The first cell of the tallies at the boundary before a block.
    #[inline(always)]
    fn row(&self, side: Side, block: usize) -> usize {
        self.grids[side as usize] as usize + (block + 1) * usize::from(self.blocks)
    }
}

pub(super) struct Orders<'a, Cells> {
    pub cut: &'a BlockLayout,
    pub cells: Cells,
}

impl<Cells: Deref<Target = [u32]>> Orders<'_, Cells> {
    /// The first cell of a position's block, and how far from there it lies.
    #[inline(always)]
    fn place(&self, side: Side, position: usize) -> (usize, usize) {
        let (turn, mask) = (at(&self.cells, self.cut.turn(side, position)), self.cut.mask());
        let first = self.cut.slots[side as usize] as usize + (position & !mask);
        (first, position.wrapping_add(turn as usize) & mask)
    }

    #[inline(always)]
    pub fn slot(&self, side: Side, position: usize) -> usize {
        let (first, place) = self.place(side, position);
        at(&self.cells, first + place) as usize
    }

    #[inline(always)]
    pub fn block_of(&self, side: Side, slot: usize) -> usize {
        at(self.cells.as_bytes(), self.cut.homes[side as usize] as usize + slot).into()
    }

    /// Where a slot stands, by a scan of its block.
    #[inline(never)]
    pub fn position_of(&self, side: Side, slot: usize) -> usize {
        let (start, mask) = (self.block_of(side, slot) << self.cut.shift, self.cut.mask());
        let (first, turn) = self.place(side, start);
        let length = (self.cut.length as usize - start).min(mask + 1);
        let block = self.cells.get(first..first + length).unwrap_or_default();
        start | scan::index_of(block, slot as u32).wrapping_sub(turn) & mask
    }

    /// How many slots pass a test, from the start of `block` up to a position. If that is in the
    /// block before, it gives minus those from the position up to that start.
    #[inline(always)]
    pub fn count_from(
        &self,
        side: Side,
        (block, position): (usize, usize),
        passes: impl Fn(usize) -> bool,
    ) -> u32 {
        let start = block << self.cut.shift;
        let (first, mut place) = self.place(side, position.min(start));
        let (mut count, mut left) = (0, position.abs_diff(start));
        // The block is a ring, so this takes one stretch or two.
        while left != 0 {
            let length = left.min(self.cut.mask() + 1 - place);
            for &slot in self.cells.get(first + place..first + place + length).unwrap_or_default() {
                count += u32::from(passes(slot as usize));
            }
            (place, left) = (0, left - length);
        }
        if position < start { count.wrapping_neg() } else { count }
    }

    /// One side's share of the slots that lie before `block` there, and before `other_block` on
    /// the other side.
    pub fn tallied(&self, side: Side, block: usize, other_block: usize) -> u32 {
        let row = self.cells.get(self.cut.row(side, block)..self.cut.row(side, block + 1));
        scan::sum_of_first(row.unwrap_or_default(), other_block)
    }
}

impl Orders<'_, &mut [u32]> {
    /// Moves the slot at one position to another.
    #[inline(never)]
    pub fn relocate(&mut self, side: Side, from: usize, to: usize) {
        let (cut, other) = (self.cut, if side == Truth { Prediction } else { Truth });
        let (slot, step, mut hole) = (self.slot(side, from), if to > from { 1 } else { -1 }, from);
        while cut.block(hole) != cut.block(to) {
            let exit = if step > 0 { hole | cut.mask() } else { hole & !cut.mask() };
            if hole ^ exit == cut.mask() {
                self.add(cut.turn(side, hole), step);
            } else {
                self.move_hole(side, hole, exit);
            }
            hole = exit.wrapping_add_signed(step);
            let (crossing, row) = (self.slot(side, hole), cut.row(side, cut.block(exit.max(hole))));
            self.put(side, exit, crossing);
            self.add(row + self.block_of(other, crossing), step);
            self.add(row + self.block_of(other, slot), -step);
        }
        self.move_hole(side, hole, to);
        self.put(side, to, slot);
    }

    /// Shifts the slots between two positions of one block towards `hole`, which leaves `to` free.
    /// If they are most of a whole block, it turns the block and shifts the others back.
    #[inline(never)]
    fn move_hole(&mut self, side: Side, hole: usize, to: usize) {
        let (mask, (first, end)) = (self.cut.mask(), self.place(side, hole));
        let mut step = if to > hole { 1 } else { -1 };
        if 2 * hole.abs_diff(to) > mask && hole | mask < self.cut.length as usize {
            self.add(self.cut.turn(side, hole), step);
            step = -step;
        }
        let (mut place, mut carried) = (self.place(side, to).1, 0);
        let block = self.cells.get_mut(first..).unwrap_or_default();
        while let Some(slot) = block.get_mut(place) {
            carried = core::mem::replace(slot, carried);
            if place == end {
                break;
            }
            place = place.wrapping_sub(step as usize) & mask;
        }
    }

    #[inline(always)]
    fn put(&mut self, side: Side, position: usize, slot: usize) {
        let (first, place) = self.place(side, position);
        set(self.cells, first + place, slot as u32);
        self.set_block(side, position, slot);
    }

    #[inline(always)]
    fn set_block(&mut self, side: Side, position: usize, slot: usize) {
        let home = self.cut.homes[side as usize] as usize + slot;
        set(self.cells.as_mut_bytes(), home, self.cut.block(position) as u8);
    }

    #[inline(always)]
    fn add(&mut self, cell: usize, change: isize) {
        set(self.cells, cell, at(self.cells, cell).wrapping_add(change as u32));
    }

    /// Starts afresh from slots that lie in plain order. The truth's side gets all the tallies.
    #[inline(never)]
    pub fn index(&mut self) {
        let (cut, length) = (self.cut, self.cut.length as usize);
        self.cells.get_mut(2 * length..).unwrap_or_default().fill(0);
        for position in 0..length {
            self.set_block(Prediction, position, at(self.cells, length + position) as usize);
        }
        for position in 0..length {
            let (slot, next) = (at(self.cells, position) as usize, cut.block(position) + 1);
            self.set_block(Truth, position, slot);
            if next < cut.blocks.into() {
                self.add(cut.row(Truth, next) + self.block_of(Prediction, slot), 1);
            }
        }
        for cell in cut.row(Truth, 1)..cut.row(Truth, cut.blocks.into()) {
            self.add(cell, at(self.cells, cell - usize::from(cut.blocks)) as isize);
        }
    }
}
