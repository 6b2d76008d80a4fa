//! Accumulators as plain values, whatever their layout: what snapshots and totals are made of.

use core::ops::Range;

use super::fenwick::Fenwick;
use super::level_errors::LevelErrors;
use super::sums::Sums;
use super::wide::Wide;
use super::window::WindowRef;

impl Sums {
    /// Sets one of the sums that [`Sums::squares`] gives. It fits 95 bits.
    pub fn set_square(&mut self, index: usize, sum: i128) {
        if let (Some(low), Some(high)) =
            (self.squares_low.get_mut(index), self.squares_high.get_mut(index))
        {
            (*low, *high) = Wide::split(sum);
        }
    }
}

impl LevelErrors {
    /// `squared` fits 95 bits.
    pub fn from_parts(absolute: u64, squared: i128, tally: i32) -> Self {
        let (squared_low, squared_high) = Wide::split(squared);
        Self { absolute, squared_low, squared_high, tally }
    }

    /// What has been added since the errors were `earlier`.
    pub fn since(&self, earlier: &Self) -> Self {
        let (absolute, squared) =
            (self.absolute - earlier.absolute, self.squared() - earlier.squared());
        Self::from_parts(absolute, squared, self.tally - earlier.tally)
    }
}

/// The columns whose counts are found together: few on firmware, to save stack.
const STRIP: usize = if cfg!(simd) { 32 } else { 8 };

/// Visits the nodes that hold, between them, all that a level's node does but the level itself.
#[inline(always)]
fn each_child(level: usize, length: usize, mut visit: impl FnMut(usize)) {
    let first_held = if level + 1 < length { level & (level + 1) } else { 0 };
    let mut next = level;
    while next > first_held {
        visit(next - 1);
        next &= next - 1;
    }
}

/// One level's own count along an axis of the tree.
#[inline(always)]
fn own_count(level: usize, length: usize, node: impl Fn(usize) -> u32) -> u32 {
    let mut count = node(level);
    each_child(level, length, |child| count = count.wrapping_sub(node(child)));
    count
}

impl Fenwick<&[u32]> {
    /// What one row has in the nodes of a column.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn row_node(&self, row: usize, column: usize) -> u32 {
        let node = |row| self.cells.get(row * self.stride + column).copied().unwrap_or(0);
        own_count(row, self.rows, node)
    }

    /// The samples in one row.
    #[inline(always)]
    pub fn count_in_row(&self, row: usize) -> u32 {
        self.row_node(row, self.columns.saturating_sub(1))
    }

    /// Visits the column and the count of each cell of a row that holds samples, from column `from`
    /// on, until `visit` gives `None`.
    #[inline(always)]
    pub fn each_in_row(
        &self,
        row: usize,
        from: usize,
        mut visit: impl FnMut(usize, u32) -> Option<()>,
    ) -> Option<()> {
        let strips = self.columns.div_ceil(STRIP);
        let last_of = |strip: usize| (strip * STRIP + STRIP).min(self.columns) - 1;
        for strip in from / STRIP..strips {
            // The strips' last nodes are an axis of their own.
            let mut left = own_count(strip, strips, |strip| self.row_node(row, last_of(strip)));
            if left == 0 {
                continue;
            }
            let (first, mut counts) = (strip * STRIP, [0; STRIP]);
            let last = last_of(strip) - first;
            let mut used = self.count_strip(row, first, &mut counts) | 1 << last;
            while left != 0 {
                let at = used.trailing_zeros() as usize;
                let count = if at < last { counts[at % STRIP] } else { left };
                if first + at >= from {
                    visit(first + at, count)?;
                }
                (left, used) = (left.wrapping_sub(count), used & used.wrapping_sub(1));
            }
        }
        Some(())
    }

    /// Finds a row's counts in the strip from column `first`, and gives a bit for each that is not
    /// zero. Those from the strip's last column on mean nothing.
    #[inline(never)]
    fn count_strip(&self, row: usize, first: usize, counts: &mut [u32; STRIP]) -> u32 {
        let mut combine = |row: usize, change: fn(u32, u32) -> u32| {
            let nodes = self.cells.get(row * self.stride + first..).unwrap_or_default();
            let mut add = |nodes: &[u32]| {
                counts
                    .iter_mut()
                    .zip(nodes)
                    .for_each(|(count, &node)| *count = change(*count, node));
            };
            // A fixed length suits vectors.
            match nodes.first_chunk::<STRIP>() {
                Some(nodes) if cfg!(simd) => add(nodes),
                _ => add(nodes),
            }
        };
        combine(row, |_, node| node);
        each_child(row, self.rows, |child| combine(child, u32::wrapping_sub));
        for child in (0..STRIP - 1).rev() {
            let parent = (child | (child + 1)) % STRIP;
            counts[parent] = counts[parent].wrapping_sub(counts[child]);
        }
        counts.iter().enumerate().fold(0, |used, (at, &count)| used | u32::from(count != 0) << at)
    }
}

impl WindowRef<'_> {
    /// The slot that the next sample takes.
    pub fn position(&self) -> u32 {
        self.head.next
    }

    /// The slots of the latest `count` samples, oldest first: up to the ring's end, and then on from
    /// its start.
    #[inline(always)]
    pub fn slots_in_order(&self, count: u32) -> [Range<usize>; 2] {
        let [next, length, count] = [self.head.next, self.head.length, count].map(|n| n as usize);
        [
            length.saturating_sub(count.saturating_sub(next))..length,
            next.saturating_sub(count)..next,
        ]
    }
}
