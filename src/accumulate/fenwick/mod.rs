//! A two-dimensional Fenwick tree of counts.
//!
//! Along an axis of K levels, node m (counted from 1) holds the levels from `m & (m - 1)` up to m,
//! as usual. Node K differs: it holds the whole axis. No other prefix needs its usual content, and
//! so the last row and column are the trees of the two margins, at no cost in memory.
//!
//! Cells wrap on overflow, since only final results, which fit, are used.

mod cells;
mod fold;
mod prefixes;
mod read;
#[cfg(simd)]
mod sweep;
#[cfg(simd)]
mod tallied;

#[cfg(simd)]
pub(crate) use fold::Folder;
pub(crate) use fold::Histogram;
#[cfg(simd)]
pub(crate) use tallied::Tallied;

/// A view of the cells, row by row.
#[derive(Clone, Copy)]
pub(crate) struct Fenwick<Cells> {
    pub cells: Cells,
    pub rows: usize,
    pub columns: usize,
    /// The cells from one row to the next. Those past the last column stay zero.
    pub stride: usize,
}

/// A tree's dimensions, for the kernels that update it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub rows: usize,
    pub columns: usize,
    pub stride: usize,
}

/// A kernel that updates a tree: a walk, or the vectors of one instruction set.
pub(crate) trait Updater: Copy {
    /// Adds `change` to the count at a row and column. Returns the samples that are concordant
    /// with that cell, less those that are discordant: along each axis, that is
    /// prefix(level) + prefix(level + 1) - total.
    fn update(self, cells: &mut [u32], row: usize, column: usize, shape: Shape, change: i32)
    -> i32;

    /// Calls `then` with the shape, which it may make a constant for the compiler to use.
    #[inline(always)]
    fn with_shape<R>(self, shape: Shape, then: impl FnOnce(Shape) -> R) -> R {
        then(shape)
    }
}

impl Fenwick<&mut [u32]> {
    /// Adds `change` to a count, and gives the change in Kendall's score.
    #[inline(always)]
    pub fn change(&mut self, updater: impl Updater, row: usize, column: usize, change: i32) -> i64 {
        let shape = Shape { rows: self.rows, columns: self.columns, stride: self.stride };
        let each = updater.with_shape(
            shape,
            #[inline(always)]
            |shape| updater.update(self.cells, row, column, shape, change),
        );
        i64::from(each) * i64::from(change)
    }
}

/// Whether each of `nodes` cells, going back from `index`, is `count` or zero.
#[inline(never)]
fn all_or_none(cells: &[u32], mut index: usize, step: usize, nodes: usize, count: u32) -> bool {
    (0..nodes).all(|_| {
        let node = cells.get(index).copied().unwrap_or(0);
        index = index.wrapping_sub(step);
        node == 0 || node == count
    })
}

impl Fenwick<&[u32]> {
    /// Whether all `count` samples share a row or a column: each node of that margin then holds
    /// all of them or none.
    #[inline]
    pub fn is_one_row_or_column(&self, count: u32) -> bool {
        let corner = (self.rows * self.stride + self.columns).wrapping_sub(self.stride + 1);
        all_or_none(self.cells, corner, self.stride, self.rows, count)
            || all_or_none(self.cells, corner, 1, self.columns, count)
    }
}

#[cfg(all(test, simd))]
mod tests {
    use super::*;
    use crate::simd::dispatch;
    use crate::simd::tree_walk::Walk;
    use crate::summary::Table;

    #[test]
    fn both_updates_agree_with_counting_on_every_shape() {
        for (rows, columns) in (2..=70).flat_map(|rows| [(rows, rows), (rows, 2 * rows)]) {
            let stride = crate::layout::row_stride(columns as u32) as usize;
            let (mut walked, mut chosen) = (vec![0; rows * stride], vec![0; rows * stride]);
            let mut seen: Vec<(usize, usize)> = Vec::new();
            for index in 0..150 {
                let (row, column) =
                    (index * index / 3 % rows, (index * 7919 + index / 5) % columns);
                let sign = |&(r, c): &(usize, usize)| row.cmp(&r) as i32 * column.cmp(&c) as i32;
                let expected: i32 = seen.iter().map(sign).sum();
                let shape = Shape { rows, columns, stride };
                assert_eq!(Walk.update(&mut walked, row, column, shape, 1), expected);
                assert_eq!(
                    dispatch!(simd => simd.update(&mut chosen, row, column, shape, 1)),
                    expected
                );
                seen.push((row, column));
            }
            assert_eq!(walked, chosen);

            let tree = Fenwick { cells: &walked[..], rows, columns, stride };
            for (row, column) in (0..=rows).zip((0..=columns).rev().cycle()) {
                let counted = seen.iter().filter(|&&(r, c)| r < row && c < column).count();
                assert_eq!(tree.below(row, column), counted as u64);
            }
        }
    }
}
