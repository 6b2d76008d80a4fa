//! Turns the tree into a plain histogram and back, in place, in time linear in its cells.
//!
//! A node is its own level plus its children, so folding an axis adds each node to its parent, and
//! unfolding takes it out again. Every pair of rows meets exactly once in that folding, one inside
//! a child and the other inside the rest of its parent, so Kendall's score is summed on the way.

use super::Fenwick;

/// The tree's cells while they hold plain counts.
pub(crate) struct Histogram<'a>(Fenwick<&'a mut [u32]>);

/// The node that a node is added to, on an axis whose whole-axis node is `last`.
#[inline]
fn parent(index: usize, last: usize) -> usize {
    (index | (index + 1)).min(last)
}

/// The children of a node, nearest first.
fn children(index: usize, last: usize) -> impl Iterator<Item = usize> {
    let start = if index == last { 0 } else { index & (index + 1) };
    let ends = core::iter::successors(Some(index), |end| Some(end & end.wrapping_sub(1)));
    ends.take_while(move |&end| end > start).map(|end| end - 1)
}

/// Concordant less discordant pairs between two rows of plain counts.
fn score_between(lower: &[u32], higher: &[u32]) -> i64 {
    let (mut score, mut lower_left, mut higher_left) = (0, 0, 0);
    for (&lower, &higher) in lower.iter().zip(higher) {
        let (lower, higher) = (i64::from(lower), i64::from(higher));
        score += higher * lower_left - lower * higher_left;
        (lower_left, higher_left) = (lower_left + lower, higher_left + higher);
    }
    score
}

impl<'a> Fenwick<&'a mut [u32]> {
    pub fn into_histogram(mut self) -> Histogram<'a> {
        let last = self.columns.saturating_sub(1);
        for column in (0..last).rev() {
            self.combine_columns(column, parent(column, last), u32::wrapping_sub);
        }
        let last = self.rows.saturating_sub(1);
        for row in (0..last).rev() {
            let (child, parent) = self.two_rows(row, parent(row, last));
            parent.iter_mut().zip(child).for_each(|(sum, part)| *sum = sum.wrapping_sub(*part));
        }
        Histogram(self)
    }

    #[inline]
    fn combine_columns(&mut self, child: usize, parent: usize, by: impl Fn(u32, u32) -> u32) {
        if child < self.stride && parent < self.stride {
            for row in self.cells.chunks_exact_mut(self.stride) {
                row[parent] = by(row[parent], row[child]);
            }
        }
    }

    #[inline]
    fn two_rows(&mut self, lower: usize, higher: usize) -> (&[u32], &mut [u32]) {
        let (before, rest) =
            self.cells.split_at_mut_checked(higher * self.stride).unwrap_or_default();
        (
            before.get(lower * self.stride..).unwrap_or_default(),
            rest.get_mut(..self.columns).unwrap_or_default(),
        )
    }
}

impl Histogram<'_> {
    #[inline]
    pub fn count_mut(&mut self, row: usize, column: usize) -> Option<&mut u32> {
        self.0.cells.get_mut(row * self.0.stride + column)
    }

    /// Makes the cells a tree again. Returns concordant less discordant pairs.
    pub fn into_tree(self) -> i64 {
        let (Self(mut tree), mut score) = (self, 0);
        let last = tree.rows.saturating_sub(1);
        for row in 0..tree.rows {
            for child in children(row, last) {
                let (child, rest) = tree.two_rows(child, row);
                score += score_between(child, rest);
                rest.iter_mut().zip(child).for_each(|(sum, part)| *sum = sum.wrapping_add(*part));
            }
        }
        let last = tree.columns.saturating_sub(1);
        for column in 0..last {
            tree.combine_columns(column, parent(column, last), u32::wrapping_add);
        }
        score
    }
}
