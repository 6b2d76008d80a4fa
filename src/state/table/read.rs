//! Reads the tree as a table of counts, from as few nodes as will do.

use core::ops::Range;

use super::grid::Grid;
use crate::arch::float::to_f64;
use crate::bins::Extent;
use crate::bins::count::Count;
use crate::measure::counts::{STRIP, Side, Table};
use crate::measure::summary::Binning;

/// The bin at which a node, counted from 1, starts.
#[inline]
fn start_of(node: usize, length: usize) -> usize {
    if node == length { 0 } else { node & node.wrapping_sub(1) }
}

/// Visits the index of each node that counts towards some bins of an axis, and says whether it
/// is added or taken away. The nodes that the prefixes at both ends share cancel, and are skipped.
#[inline]
fn for_each_node(bins: Range<usize>, length: usize, mut visit: impl FnMut(usize, bool)) {
    let (mut low, end) = (bins.start, bins.end.min(length));
    if low >= end {
        return;
    }
    visit(end - 1, true);
    let mut high = start_of(end, length);
    while high > low {
        visit(high - 1, true);
        high &= high - 1;
    }
    while low > high {
        visit(low - 1, false);
        low &= low - 1;
    }
}

#[inline]
fn signed_add<C: Count>(sum: C, term: C, adds: bool) -> C {
    if adds { sum.plus(term) } else { sum.minus(term) }
}

#[inline]
fn sum_over<C: Count>(bins: Range<usize>, length: usize, node: impl Fn(usize) -> C) -> C {
    let mut sum = C::default();
    for_each_node(bins, length, |index, adds| sum = signed_add(sum, node(index), adds));
    sum
}

impl<C: Count> Grid<'_, C> {
    #[inline]
    fn node(&self, row: usize, column: usize) -> C {
        self.cells.get(column * usize::from(self.head.stride) + row).copied().unwrap_or_default()
    }

    /// The samples of some rows that lie in the nodes of one column.
    #[inline]
    fn down(&self, rows: Range<usize>, column: usize) -> C {
        sum_over(rows, self.rows(), |row| self.node(row, column))
    }

    /// The values that a bin holds. If no prediction is rounded, each is exactly its level.
    pub fn bin_extent(&self, side: Side, index: usize) -> Extent {
        match self.axis(side).spans.get(index) {
            _ if self.head.rounded == 0 => self.extents.point(self.level_of(side, index)),
            Some(span) => span.extent(),
            None => {
                self.extents.equal_bin(side, index as u32, self.head.bins[side as usize].into())
            }
        }
    }

    /// The equal bins in a level.
    fn per_level(&self, side: Side) -> usize {
        (u32::from(self.head.bins[side as usize]) / self.extents.levels.max(1)).max(1) as usize
    }

    pub fn binning(&self) -> Binning {
        Binning::of_table(self.head.rounded != 0, self.extents.finder.is_ordinal())
    }
}

impl<C: Count> Table for Grid<'_, C> {
    fn rows(&self) -> usize {
        self.head.bins[0].into()
    }

    fn columns(&self) -> usize {
        self.head.lines.into()
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        self.count_in(0..row, 0..column)
    }

    #[inline(never)]
    fn count_in(&self, rows: Range<usize>, columns: Range<usize>) -> u64 {
        sum_over(columns, self.columns(), |column| self.down(rows.clone(), column)).into()
    }

    #[inline]
    fn in_rows(&self, rows: Range<usize>) -> u64 {
        if rows.len() == 1 {
            self.axes[0].count(rows.start)
        } else {
            self.count_in(rows, 0..usize::MAX)
        }
    }

    #[inline]
    fn in_columns(&self, columns: Range<usize>) -> u64 {
        if columns.len() == 1 {
            self.axes[1].count(columns.start)
        } else {
            self.count_in(0..usize::MAX, columns)
        }
    }

    #[inline(never)]
    fn strip(&self, rows: Range<usize>, index: usize) -> [u64; STRIP] {
        let (first, columns) = (STRIP * index, self.columns());
        let Some(last) = columns.checked_sub(first + 1).map(|last| last.min(STRIP - 1)) else {
            return [0; STRIP];
        };
        // Only the strip's last node reaches outside it.
        let outside = start_of(first + last + 1, columns)..first;
        let (mut nodes, mut rest) = ([C::default(); STRIP], C::default());
        for_each_node(rows, self.rows(), |row, adds| {
            for (column, sum) in (first..).zip(&mut nodes[..STRIP - 1]) {
                *sum = signed_add(*sum, self.node(row, column), adds);
            }
            let earlier = sum_over(outside.clone(), columns, |column| self.node(row, column));
            rest = signed_add(rest, self.node(row, first + last).minus(earlier), adds);
        });
        for child in (0..STRIP - 2).rev() {
            let parent = (child | (child + 1)) % STRIP;
            nodes[parent] = nodes[parent].minus(nodes[child]);
        }
        core::array::from_fn(|at| {
            let own = if at < last { nodes[at] } else { rest };
            rest = rest.minus(own);
            own.into()
        })
    }

    #[inline]
    fn level_of(&self, side: Side, bin: usize) -> u32 {
        match self.axis(side).spans.get(bin) {
            _ if self.head.has_level_lines() => bin as u32,
            Some(span) => self.extents.finder.level(span.low()),
            None => (bin / self.per_level(side)) as u32,
        }
    }

    #[inline(never)]
    fn first_bin(&self, side: Side, level: u32) -> usize {
        match self.axis(side).spans {
            _ if self.head.has_level_lines() => level as usize,
            [] => level.min(self.extents.levels) as usize * self.per_level(side),
            spans => spans.partition_point(|span| self.extents.finder.level(span.low()) < level),
        }
    }

    fn values(&self, side: Side, bin: usize) -> [f64; 2] {
        let Extent { low, high } = self.bin_extent(side, bin);
        [low, high].map(|steps| f64::from(steps) * self.extents.intake.ruler.step())
    }

    fn has_unlike_values(&self, side: Side, bin: usize) -> bool {
        let tally = self.axis(side).tallies.get(bin);
        tally.is_some_and(|tally| tally.signs.signed().unsigned_abs() != tally.count.into())
    }

    fn strays(&self, side: Side, bin: usize) -> u64 {
        self.axis(side).strays(bin).iter().sum()
    }

    fn distinct(&self) -> [u64; 2] {
        [self.axes[0].distinct(), self.axes[1].distinct()]
    }

    fn guessed_pairs(&self) -> f64 {
        to_f64(self.axes[0].guessed_pairs() + self.axes[1].guessed_pairs())
    }
}
