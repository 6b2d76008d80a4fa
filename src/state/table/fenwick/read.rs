//! Reads the tree as a table of counts, from as few nodes as will do.

use core::ops::Range;

use super::Fenwick;
use crate::measure::counts::{STRIP, Table};

/// The level at which a node, counted from 1, starts.
#[inline]
fn start_of(node: usize, length: usize) -> usize {
    if node == length { 0 } else { node & node.wrapping_sub(1) }
}

/// Visits the index of each node that counts towards some levels of an axis, and says whether it
/// is added or taken away. The nodes that the prefixes at both ends share cancel, and are skipped.
#[inline]
fn for_each_node(levels: Range<usize>, length: usize, mut visit: impl FnMut(usize, bool)) {
    let (mut low, end) = (levels.start, levels.end.min(length));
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
fn signed_add(sum: u32, term: u32, adds: bool) -> u32 {
    if adds { sum.wrapping_add(term) } else { sum.wrapping_sub(term) }
}

#[inline]
fn sum_over(levels: Range<usize>, length: usize, node: impl Fn(usize) -> u32) -> u32 {
    let mut sum = 0;
    for_each_node(levels, length, |index, adds| sum = signed_add(sum, node(index), adds));
    sum
}

/// Turns the nodes of a strip into its levels' own counts, but for the last.
#[inline]
fn take_out_children<const WIDTH: usize>(nodes: &mut [u32; WIDTH]) {
    // The furthest children go first, while they still hold their own.
    for back in (0..WIDTH.ilog2() - 1).rev().map(|power| 1 << power) {
        let mut at = 2 * back - 1;
        while at < WIDTH - 1 {
            nodes[at] = nodes[at].wrapping_sub(nodes[(at - back) % WIDTH]);
            at += 2 * back;
        }
    }
}

/// Adds the first of some `nodes` to a strip's, or takes them away.
#[inline]
fn add_nodes(sums: &mut [u32; STRIP], nodes: &[u32], adds: bool) {
    let add = |(sum, &node): (&mut u32, &u32)| *sum = signed_add(*sum, node, adds);
    // A fixed length suits vectors.
    match nodes.first_chunk::<STRIP>() {
        Some(whole) => sums.iter_mut().zip(whole).for_each(add),
        None => sums.iter_mut().zip(nodes).for_each(add),
    }
}

impl Fenwick<&[u32]> {
    #[inline]
    fn node(&self, row: usize, column: usize) -> u32 {
        self.cells.get(row * self.stride + column).copied().unwrap_or(0)
    }

    #[inline]
    fn nodes_from(&self, row: usize, column: usize) -> &[u32] {
        self.cells.get(row * self.stride + column..).unwrap_or_default()
    }

    /// The samples of one row of nodes that lie in some columns.
    #[inline]
    fn along(&self, row: usize, columns: Range<usize>) -> u32 {
        sum_over(columns, self.columns, |column| self.node(row, column))
    }
}

impl Table for Fenwick<&[u32]> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    fn below(&self, row: usize, column: usize) -> u64 {
        self.count_in(0..row, 0..column)
    }

    #[inline(never)]
    fn count_in(&self, rows: Range<usize>, columns: Range<usize>) -> u64 {
        sum_over(rows, self.rows, |row| self.along(row, columns.clone())).into()
    }

    #[inline(never)]
    fn in_rows(&self, rows: Range<usize>) -> u64 {
        sum_over(rows, self.rows, |row| self.node(row, self.columns.saturating_sub(1))).into()
    }

    #[inline]
    fn in_columns(&self, columns: Range<usize>) -> u64 {
        self.along(self.rows.saturating_sub(1), columns).into()
    }

    #[inline(never)]
    fn strip(&self, rows: Range<usize>, index: usize) -> [u64; STRIP] {
        let first = STRIP * index;
        let Some(last) = self.columns.checked_sub(first + 1).map(|last| last.min(STRIP - 1)) else {
            return [0; STRIP];
        };
        // Only the strip's last node reaches outside it.
        let outside = start_of(first + last + 1, self.columns);
        let (mut nodes, mut rest) = ([0u32; STRIP], 0);
        for_each_node(rows, self.rows, |row, adds| {
            let from_first = self.nodes_from(row, first);
            add_nodes(&mut nodes, from_first, adds);
            rest = signed_add(rest, from_first.get(last).copied().unwrap_or(0), adds);
            if outside != first {
                rest = signed_add(rest, self.along(row, outside..first), !adds);
            }
        });
        take_out_children(&mut nodes);
        let mut counts = [0; STRIP];
        for (at, count) in counts.iter_mut().enumerate() {
            let own = if at < last { nodes[at] } else { rest };
            (*count, rest) = (own.into(), rest.wrapping_sub(own));
        }
        counts
    }
}
