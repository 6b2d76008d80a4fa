//! Sums over the whole tree on hosts, a row of nodes at a time, with vectors.

use zerocopy::transmute_mut;

use super::Fenwick;
use super::read::{for_each_node, sum_over};
use crate::scratch::with_words;
use crate::simd::widest;
use crate::summary::{STRIP, Table, product};

const LANES: usize = 16;

/// Writes the levels' weights as their nodes'. A level's count is its node less the node's
/// children, so a node weighs as much as its level less its parent's.
#[inline(always)]
fn weigh_nodes(nodes: &mut [u32], levels: impl Iterator<Item = u64>) {
    nodes.iter_mut().zip(levels).for_each(|(node, weight)| *node = weight as u32);
    let last = nodes.len().saturating_sub(1);
    for index in 0..last {
        let parent = nodes.get((index | (index + 1)).min(last)).copied().unwrap_or(0);
        nodes[index] -= parent;
    }
}

/// A level's own count, from the nodes of its strip, of which it is not the last.
#[inline(always)]
fn inner_count(at: usize, node: impl Fn(usize) -> u32) -> u32 {
    let child = |back: usize| if (at + 1).is_multiple_of(2 * back) { node(at - back) } else { 0 };
    node(at).wrapping_sub(child(1)).wrapping_sub(child(2))
}

/// The own count of the last level in the strip from `first`.
#[inline(always)]
fn last_count(first: usize, length: usize, node: impl Fn(usize) -> u32) -> u32 {
    let others = node(first + 3).wrapping_add(node(first + 5)).wrapping_add(node(first + 6));
    sum_over(first..first + STRIP, length, node).wrapping_sub(others)
}

impl Fenwick<&[u32]> {
    #[inline(always)]
    fn row(&self, index: usize) -> &[u32] {
        let from_row = self.cells.get(index * self.stride..);
        from_row.and_then(|cells| cells.get(..self.columns)).unwrap_or_default()
    }

    /// Writes what one row has in the nodes of each column.
    #[inline(always)]
    pub(super) fn find_row_nodes(&self, row: usize, nodes: &mut [u32]) {
        for_each_node(
            row..row + 1,
            self.rows,
            #[inline(always)]
            |index, adds| {
                for (sum, &node) in nodes.iter_mut().zip(self.nodes_from(index, 0)) {
                    *sum = if adds { node } else { sum.wrapping_sub(node) };
                }
            },
        );
    }

    /// [`Table::weighted_sum`]. It is linear in the counts, and so in the nodes themselves.
    #[inline(always)]
    pub(super) fn weighted_nodes(
        &self,
        row_weights: impl Iterator<Item = u64>,
        column_weights: impl Iterator<Item = u64>,
    ) -> i128 {
        with_words::<0, _>((self.rows + self.columns).div_ceil(2), |words| {
            let weights: &mut [u32] = transmute_mut!(words);
            let (rows, rest) = weights.split_at_mut_checked(self.rows).unwrap_or_default();
            let columns = rest.get_mut(..self.columns).unwrap_or_default();
            weigh_nodes(rows, row_weights);
            weigh_nodes(columns, column_weights);
            self.multiply(rows, columns)
        })
    }

    #[inline(never)]
    fn multiply(&self, rows: &[u32], columns: &[u32]) -> i128 {
        widest(
            #[inline(always)]
            || {
                let mut sum = 0;
                for (index, &weight) in rows.iter().enumerate().filter(|(_, weight)| **weight != 0)
                {
                    // It is under 2^31 samples times a weight under 2^32.
                    let terms = self.row(index).iter().zip(columns);
                    let row = terms.map(|(&node, &weight)| u64::from(node) * u64::from(weight));
                    sum += product(row.sum(), weight.into());
                }
                sum
            },
        )
    }

    /// The diagonal's cells in the strip from `first`, which lies wholly within both axes. Most of
    /// their nodes are in fixed places, and so need no walk.
    #[inline(always)]
    pub(super) fn diagonal_from(&self, first: usize) -> [u32; STRIP] {
        let nodes =
            |at: usize| self.nodes_from(first + at, first).first_chunk().unwrap_or(&[0; STRIP]);
        let mut counts = [0; STRIP];
        for (at, count) in counts[..STRIP - 1].iter_mut().enumerate() {
            *count = inner_count(at, |row| inner_count(at, |column| nodes(row)[column % STRIP]));
        }
        counts[STRIP - 1] = last_count(
            first,
            self.rows,
            #[inline(always)]
            |row| {
                last_count(
                    first,
                    self.columns,
                    #[inline(always)]
                    |column| self.node(row, column),
                )
            },
        );
        counts
    }

    /// [`Table::squared_cells`].
    pub(super) fn squared_cells_by_rows(&self) -> u64 {
        if self.columns <= STRIP {
            let strips = (0..self.rows).flat_map(|row| self.strip(row..row + 1, 0));
            return strips.map(|count| count * count).sum();
        }
        let padded = LANES + self.columns.next_multiple_of(LANES);
        with_words::<0, _>(padded / 2, |words| {
            let nodes: &mut [u32] = transmute_mut!(words);
            widest(
                #[inline(always)]
                || {
                    let mut sum = 0;
                    for row in (0..self.rows).filter(|&row| self.in_rows(row..row + 1) != 0) {
                        sum += self.squared_row(row, nodes).unwrap_or(0);
                    }
                    sum
                },
            )
        })
    }

    /// `padded` has a vector of zeros before the row, and zeros after it up to a whole vector.
    #[inline(always)]
    fn squared_row(&self, row: usize, padded: &mut [u32]) -> Option<u64> {
        let nodes = padded.get_mut(LANES..LANES + self.columns)?;
        self.find_row_nodes(row, nodes);
        // Every 16th node, and the last, has children too far back for the vectors below.
        let mut sum = 0;
        for end in (1..=self.columns.div_ceil(LANES)).map(|at| (at * LANES).min(self.columns)) {
            let node = |at: usize| nodes.get(at).copied().unwrap_or(0);
            sum += u64::from(sum_over(end - 1..end, self.columns, node)).pow(2);
        }
        let mut squares = [0u64; LANES];
        for first in (0..self.columns.div_ceil(LANES)).map(|at| at * LANES) {
            let around: &[u32; 2 * LANES] = padded.get(first..)?.first_chunk()?;
            let done = (self.columns - 1 - first).min(LANES - 1) as u32;
            for (lane, square) in squares.iter_mut().enumerate() {
                let child = |back: usize| {
                    let is_child = (lane + 1) % (2 * back) == 0;
                    around[LANES + lane - back] & u32::from(is_child).wrapping_neg()
                };
                let count = around[LANES + lane].wrapping_sub(child(1)).wrapping_sub(child(2));
                let count = count.wrapping_sub(child(4));
                *square += u64::from(if (lane as u32) < done { count } else { 0 }).pow(2);
            }
        }
        Some(sum + squares.iter().sum::<u64>())
    }
}
