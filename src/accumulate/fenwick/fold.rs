//! Turns the tree into a plain histogram and back, in place, in time linear in its cells.

use super::Fenwick;

/// The tree's cells while they hold plain counts.
pub(crate) struct Histogram<'a>(Fenwick<&'a mut [u32]>);

/// The earlier prefix sum that a node adds to, as indices. The whole-axis node has none.
fn tree_parent(index: usize, length: usize) -> Option<usize> {
    (index & (index + 1)).checked_sub(1).filter(|_| index + 1 < length)
}

/// The earlier prefix sum that a plain count adds to.
fn count_parent(index: usize, _length: usize) -> Option<usize> {
    index.checked_sub(1)
}

impl<'a> Fenwick<&'a mut [u32]> {
    /// Adds each cell's parent to it along both axes, which makes prefix sums; or undoes that.
    #[inline(always)]
    fn sweep<const UNDO: bool>(&mut self, parent: impl Fn(usize, usize) -> Option<usize>) {
        let (rows, columns, stride) = (self.rows, self.columns, self.stride.max(1));
        let combine = |cell: &mut u32, parent: u32| {
            *cell = if UNDO { cell.wrapping_sub(parent) } else { cell.wrapping_add(parent) };
        };
        let in_order = |length: usize| {
            (0..length).map(move |step| if UNDO { length - 1 - step } else { step })
        };
        for row in in_order(rows) {
            let Some((earlier, cells)) = self.cells.split_at_mut_checked(row * stride) else {
                continue;
            };
            let parents = parent(row, rows).and_then(|parent| earlier.get(parent * stride..));
            for (cell, parent) in cells.iter_mut().zip(parents.unwrap_or_default()).take(columns) {
                combine(cell, *parent);
            }
        }
        for cells in self.cells.chunks_exact_mut(stride).filter_map(|row| row.get_mut(..columns)) {
            for column in in_order(cells.len()) {
                let parent = parent(column, columns).and_then(|parent| cells.get(parent).copied());
                if let (Some(parent), Some(cell)) = (parent, cells.get_mut(column)) {
                    combine(cell, parent);
                }
            }
        }
    }

    pub fn into_histogram(mut self) -> Histogram<'a> {
        self.sweep::<false>(tree_parent);
        self.sweep::<true>(count_parent);
        Histogram(self)
    }

    /// Counts concordant less discordant pairs afresh.
    pub fn recount(mut self) -> i64 {
        self.sweep::<false>(tree_parent);
        self.finish_from_prefixes()
    }

    fn finish_from_prefixes(mut self) -> i64 {
        let rows = || {
            self.cells.chunks_exact(self.stride.max(1)).filter_map(|row| row.get(..self.columns))
        };
        let mut score = 0i64;
        for (above, through) in rows().zip(rows().skip(1)) {
            let all_above = above.last().copied().unwrap_or(0);
            let (mut above_left, mut row_left) = (0u32, 0u32);
            for (&above, &through) in above.iter().zip(through) {
                let row = through.wrapping_sub(above);
                let balance = above_left.wrapping_add(above).wrapping_sub(all_above) as i32;
                score += i64::from(row.wrapping_sub(row_left) as i32) * i64::from(balance);
                (above_left, row_left) = (above, row);
            }
        }
        self.sweep::<true>(tree_parent);
        score
    }
}

impl Histogram<'_> {
    #[inline(always)]
    pub fn count_mut(&mut self, row: usize, column: usize) -> Option<&mut u32> {
        self.0.cells.get_mut(row * self.0.stride + column)
    }

    /// Makes the cells a tree again. Returns concordant less discordant pairs.
    pub fn into_tree(mut self) -> i64 {
        self.0.sweep::<false>(count_parent);
        self.0.finish_from_prefixes()
    }
}
