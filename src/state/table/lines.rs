//! The tree's cells as lines along one axis, and what can be done to whole lines in place.
//!
//! A node is its own bin plus its children, so folding an axis adds each line to its parent, and
//! unfolding takes it out again. Every pair of lines meets exactly once in a folding, one inside a
//! child and the other inside the rest of its parent, so Kendall's score can be summed on the way.

use core::ops::Range;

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
    /// Some of the lines, cut the other way.
    pub fn across(&mut self, lines: Range<usize>) -> Lines<'_, C> {
        let cells = self.cells.get_mut(lines.start * self.step..).unwrap_or_default();
        Lines { cells, count: self.length, step: self.pitch, length: lines.len(), pitch: self.step }
    }

    /// Visits the cells of two lines side by side. `lower` comes before `higher`.
    #[inline(always)]
    pub fn zip(&mut self, lower: usize, higher: usize, mut visit: impl FnMut(&mut C, &mut C)) {
        let (first, gap) = (lower * self.step, higher.wrapping_sub(lower).wrapping_mul(self.step));
        let cells = self.cells.get_mut(first..).unwrap_or_default();
        if self.pitch == 1 {
            let (lower, higher) = cells.split_at_mut_checked(gap).unwrap_or_default();
            let lower = lower.get_mut(..self.length).unwrap_or_default();
            lower.iter_mut().zip(higher).for_each(|(lower, higher)| visit(lower, higher));
        } else {
            for stretch in cells.chunks_mut(self.pitch.max(1)).take(self.length) {
                if let Some([lower, .., higher]) = stretch.get_mut(..gap.wrapping_add(1)) {
                    visit(lower, higher);
                }
            }
        }
    }

    #[inline(never)]
    pub fn add(&mut self, lower: usize, higher: usize) {
        self.zip(lower, higher, |lower, higher| *higher = higher.plus(*lower));
    }

    #[inline(never)]
    pub fn subtract(&mut self, lower: usize, higher: usize) {
        self.zip(lower, higher, |lower, higher| *higher = higher.minus(*lower));
    }

    /// Each line and its parent, for all links in the tree that touch some `lines`.
    fn links(
        &self,
        lines: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (usize, usize)> + use<C> {
        let last = self.count.saturating_sub(1);
        let links = (0..last).map(move |line| (line, (line | (line + 1)).min(last)));
        links.filter(move |&(line, parent)| parent >= lines.start && line & (line + 1) < lines.end)
    }

    /// Makes some lines hold their own bins alone, and no other line hold any part of them.
    #[inline(never)]
    pub fn unfold(&mut self, lines: Range<usize>) {
        self.links(lines).rev().for_each(|(line, parent)| self.subtract(line, parent));
    }

    /// The inverse of [`Lines::unfold`].
    #[inline(never)]
    pub fn fold(&mut self, lines: Range<usize>) {
        self.links(lines).for_each(|(line, parent)| self.add(line, parent));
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
                self.add(end - 1, line);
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

    /// Moves an empty line from one place to another. Those between move up to make way.
    #[inline(never)]
    pub fn move_empty(&mut self, from: usize, to: usize) {
        if from < to {
            (from..to).for_each(|line| self.zip(line, line + 1, |lower, higher| *lower = *higher));
            self.zip(to - 1, to, |_, higher| *higher = C::default());
        } else if to < from {
            (to..from)
                .rev()
                .for_each(|line| self.zip(line, line + 1, |lower, higher| *higher = *lower));
            self.zip(to, to + 1, |lower, _| *lower = C::default());
        }
    }
}
