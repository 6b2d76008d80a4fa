//! Lists the cells of a row that hold samples, and passes over its empty stretches.

use super::Fenwick;
use super::read::{add_nodes, for_each_node, sum_over, take_out_children};

/// The columns whose counts are found together: few on firmware, to save stack.
const WIDTH: usize = if cfg!(simd) { 32 } else { 8 };

impl Fenwick<&[u32]> {
    /// What one row has in the nodes of a column.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn row_node(&self, row: usize, column: usize) -> u32 {
        sum_over(row..row + 1, self.rows, |row| self.node(row, column))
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
        let strips = self.columns.div_ceil(WIDTH);
        let last_of = |strip: usize| (strip * WIDTH + WIDTH).min(self.columns) - 1;
        for strip in from / WIDTH..strips {
            // The strips' last nodes are an axis of their own.
            let mut left =
                sum_over(strip..strip + 1, strips, |strip| self.row_node(row, last_of(strip)));
            if left == 0 {
                continue;
            }
            let (first, mut counts) = (strip * WIDTH, [0; WIDTH]);
            let last = last_of(strip) - first;
            if cfg!(simd) && left == 1 {
                let column = first + self.find_alone(row, first, last);
                if column >= from {
                    visit(column, 1)?;
                }
                continue;
            }
            let mut used = self.count_strip(row, first, &mut counts) | 1 << last;
            while left != 0 {
                let at = used.trailing_zeros() as usize;
                let count = if at < last { counts[at % WIDTH] } else { left };
                if first + at >= from {
                    visit(first + at, count)?;
                }
                (left, used) = (left.wrapping_sub(count), used & used.wrapping_sub(1));
            }
        }
        Some(())
    }

    /// The place of a row's only sample in the strip from column `first`: past each empty node.
    #[inline(always)]
    fn find_alone(&self, row: usize, first: usize, last: usize) -> usize {
        let mut at = 0;
        for step in (0..WIDTH.ilog2()).rev().map(|power| 1 << power) {
            let is_empty = at + step <= last && self.row_node(row, first + at + step - 1) == 0;
            at += step * usize::from(is_empty);
        }
        at
    }

    /// Finds a row's counts in the strip from column `first`, and gives a bit for each that is not
    /// zero. Those from the strip's last column on mean nothing.
    #[inline(never)]
    fn count_strip(&self, row: usize, first: usize, counts: &mut [u32; WIDTH]) -> u32 {
        for_each_node(
            row..row + 1,
            self.rows,
            #[inline(always)]
            |row, adds| add_nodes(counts, self.nodes_from(row, first), adds),
        );
        take_out_children(counts);
        counts.iter().enumerate().fold(0, |used, (at, &count)| used | u32::from(count != 0) << at)
    }
}
