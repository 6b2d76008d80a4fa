//! A two-dimensional Fenwick tree of counts.
//!
//! Along an axis of K levels, node m (counted from 1) holds the levels from `m & (m - 1)` up to m,
//! as usual. Node K differs: it holds the whole axis. No other prefix needs its usual content, and
//! so the last row and column are the trees of the two margins, at no cost in memory.
//!
//! Cells wrap on overflow, since only final results, which fit, are used.

mod fold;
mod read;

pub(crate) use fold::Histogram;

use crate::arch::tree_walk::{Shape, Updater};

/// A view of the cells, row by row.
#[derive(Clone, Copy)]
pub(crate) struct Fenwick<Cells> {
    pub cells: Cells,
    pub rows: usize,
    pub columns: usize,
    /// The cells from one row to the next. Those past the last column stay zero.
    pub stride: usize,
}

impl Fenwick<&mut [u32]> {
    /// Adds `change` to a count, and gives the change in Kendall's score.
    #[inline(always)]
    pub fn change(&mut self, updater: impl Updater, row: usize, column: usize, change: i32) -> i64 {
        let shape = Shape { rows: self.rows, columns: self.columns, stride: self.stride };
        i64::from(updater.update(self.cells, row, column, shape, change)) * i64::from(change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::dispatched;
    use crate::arch::tree_walk::Walk;
    use crate::measure::counts::Table;

    dispatched! {
        fn add(kernel, tree: &mut Fenwick<&mut [u32]>, row: usize, column: usize) -> i64 {
            tree.change(kernel, row, column, 1)
        }
    }

    #[test]
    fn updates_reads_and_folds_agree_with_counting_on_every_shape() {
        for (rows, columns) in (2..=70).flat_map(|rows| [(rows, rows), (rows, 2 * rows)]) {
            let stride = crate::base::layout::row_stride(columns as u32) as usize;
            let [mut walked, mut chosen, mut counts] = [(); 3].map(|()| vec![0; rows * stride]);
            let view = |cells| Fenwick { cells, rows, columns, stride };
            let (mut walking, mut choosing) = (view(&mut walked[..]), view(&mut chosen[..]));
            let (mut seen, mut score) = (Vec::<(usize, usize)>::new(), 0);
            for index in 0..150 {
                let (row, column) =
                    (index * index / 3 % rows, (index * 7919 + index / 5) % columns);
                let sign = |&(r, c): &(usize, usize)| row.cmp(&r) as i64 * column.cmp(&c) as i64;
                let expected: i64 = seen.iter().map(sign).sum();
                assert_eq!(walking.change(Walk, row, column, 1), expected);
                assert_eq!(add(&mut choosing, row, column), expected);
                seen.push((row, column));
                (score, counts[row * stride + column]) =
                    (score + expected, counts[row * stride + column] + 1);
            }
            assert_eq!(walking.cells, choosing.cells);
            let mut histogram = choosing.into_histogram();
            for (at, count) in counts.iter_mut().enumerate() {
                assert_eq!(histogram.count_mut(at / stride, at % stride), Some(count));
            }
            assert_eq!(histogram.into_tree(), score);
            assert_eq!(walked, chosen);

            let tree = Fenwick { cells: &walked[..], rows, columns, stride };
            for (row, column) in (0..=rows).zip((0..=columns).rev().cycle()) {
                let counted = seen.iter().filter(|&&(r, c)| r < row && c < column).count();
                assert_eq!(tree.below(row, column), counted as u64);
            }
        }
    }
}
