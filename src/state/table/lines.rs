//! The tree's cells as lines along one axis, and what can be done to whole lines in place.
//!
//! A node is its own bin plus its children, so folding an axis adds each line to its parent, and
//! unfolding takes it out again. Every pair of lines meets exactly once in a folding, one inside a
//! child and the other inside the rest of its parent, so Kendall's score can be summed on the way.

use core::ops::Range;

use crate::arch::{stride, widest};
use crate::bins::count::Count;

/// `count` lines that start `step` cells apart, each of `length` cells that lie `pitch` apart.
pub(super) struct Lines<'a, C> {
    pub cells: &'a mut [C],
    pub count: usize,
    pub step: usize,
    pub length: usize,
    pub pitch: usize,
}

impl<C: Count> Lines<'_, C> {
    /// Visits the cells of two lines side by side. `lower` comes before `higher`.
    #[inline(always)]
    pub fn zip(&mut self, lower: usize, higher: usize, visit: impl FnMut(&mut C, &mut C)) {
        let gap = higher.wrapping_sub(lower).wrapping_mul(self.step);
        stride::zip(self.cells, [lower * self.step, gap], [self.length, self.pitch], visit);
    }

    /// Adds a line to a later one, or takes it out again if `sign` is -1.
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn add(&mut self, lower: usize, higher: usize, sign: i32) {
        let gap = higher.wrapping_sub(lower).wrapping_mul(self.step);
        let (cells, shape) = ([lower * self.step, gap], [self.length, self.pitch]);
        match sign > 0 {
            true => stride::combine(self.cells, cells, shape, C::plus),
            false => stride::combine(self.cells, cells, shape, C::minus),
        }
    }

    /// Folds some lines, and perhaps a few around them, into the tree. A `sign` of -1 unfolds them:
    /// they then hold their own bins alone, and no other line holds any part of them.
    #[inline(never)]
    pub fn fold(&mut self, lines: Range<usize>, sign: i32) {
        // Lines that lie across the memory are slow to add, so seven links in eight are made in blocks.
        let (blocks, has_blocks) = (
            lines.start / 8..lines.end.min(self.count).div_ceil(8),
            self.step == 1 && cfg!(vectors),
        );
        let lines = if has_blocks { 8 * blocks.start..8 * blocks.end } else { lines };
        let in_blocks = if has_blocks { self.count / 8 } else { 0 };
        let blocks = blocks.start..blocks.end.min(in_blocks);
        if sign > 0 {
            self.fold_blocks(blocks.clone(), 1);
        }
        widest(
            #[inline(always)]
            || {
                for_each_link(
                    self.count,
                    sign,
                    #[inline(always)]
                    |line, parent| {
                        let is_made = line / 8 < in_blocks && line % 8 != 7;
                        if !is_made && parent >= lines.start && line & (line + 1) < lines.end {
                            self.add(line, parent, sign);
                        }
                    },
                )
            },
        );
        if sign < 0 {
            self.fold_blocks(blocks, -1);
        }
    }

    /// Makes or undoes the links within some blocks of eight lines, whose cells are neighbours.
    #[inline(always)]
    fn fold_blocks(&mut self, blocks: Range<usize>, sign: i32) {
        if blocks.is_empty() {
            return;
        }
        for across in self.cells.chunks_mut(self.pitch.max(1)).take(self.length) {
            for block in across.as_chunks_mut::<8>().0.get_mut(blocks.clone()).unwrap_or_default() {
                for_each_link(8, sign, |cell, parent| {
                    block[parent] = block[parent].plus(block[cell].signed_by(C::of(sign as u64)));
                });
            }
        }
    }

    /// Folds or unfolds the cells within one line.
    #[inline(never)]
    pub fn fold_within(&mut self, line: usize, sign: i32) {
        let (cells, pitch) =
            (self.cells.get_mut(line * self.step..).unwrap_or_default(), self.pitch);
        for_each_link(self.length, sign, |cell, parent| {
            if let Some(&part) = cells.get(cell * pitch)
                && let Some(sum) = cells.get_mut(parent * pitch)
            {
                *sum = sum.plus(part.signed_by(C::of(sign as u64)));
            }
        });
    }

    /// Moves an empty line from one place to another. Those between move up to make way.
    #[inline(never)]
    pub fn move_empty(&mut self, from: usize, to: usize) {
        let (first, lines) = (from.min(to) * self.step, from.abs_diff(to));
        // Whichever way the cells lie, the lines that move make blocks of neighbouring cells.
        let (blocks, by) = if self.pitch == 1 { (1, self.step) } else { (self.length, 1) };
        for start in (0..blocks).map(|block| first + block * self.pitch) {
            let cells = self.cells.get_mut(start..start + (lines + 1) * by).unwrap_or_default();
            shift(cells, by, from < to);
        }
    }

    /// Folds all the lines of a plain histogram, and gives its concordant less discordant pairs.
    #[inline(never)]
    pub fn fold_with_score(&mut self) -> C::Product {
        let mut score = C::Product::default();
        for line in 0..self.count {
            let start = if line + 1 == self.count { 0 } else { line & (line + 1) };
            // The nearest child goes first, so that the parent holds only later lines.
            let mut end = line;
            while end > start {
                score += self.score_between(end - 1, line);
                self.add(end - 1, line, 1);
                end &= end - 1;
            }
        }
        score
    }

    /// Concordant less discordant pairs between two lines of plain counts.
    #[inline(never)]
    pub fn score_between(&mut self, lower: usize, higher: usize) -> C::Product {
        let (mut score, [mut lower_before, mut higher_before]) =
            (C::Product::default(), [C::default(); 2]);
        self.zip(lower, higher, |lower, higher| {
            score += higher.times(lower_before);
            score -= lower.times(higher_before);
            (lower_before, higher_before) = (lower.plus(lower_before), higher.plus(higher_before));
        });
        score
    }
}

/// Visits each node of an axis with its parent: upwards to fold, and downwards if `sign` is -1.
#[inline(always)]
fn for_each_link(nodes: usize, sign: i32, mut visit: impl FnMut(usize, usize)) {
    let last = nodes.saturating_sub(1);
    let mut node = if sign > 0 { 0 } else { last.wrapping_sub(1) };
    while node < last {
        visit(node, (node | (node + 1)).min(last));
        node = node.wrapping_add_signed(sign as isize);
    }
}

/// Drops `by` items from the front, or from the back, and puts as many zeros at the other end.
#[inline(never)]
pub(super) fn shift<C: Count>(items: &mut [C], by: usize, drops_front: bool) {
    let Some(kept) = items.len().checked_sub(by) else { return };
    let (from, to, vacated) = if drops_front { (by, 0, kept..items.len()) } else { (0, by, 0..by) };
    stride::copy_within(items, from, to, kept);
    items.get_mut(vacated).unwrap_or_default().iter_mut().for_each(|item| *item = C::default());
}
