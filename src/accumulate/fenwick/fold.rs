//! Turns the tree into a plain histogram and back, in place, in time linear in its cells.
//!
//! Both ways lead through prefix sums, where each cell holds the samples up to and including its
//! row and column. Kendall's score is read from those.

use super::Fenwick;

/// The tree's cells while they hold plain counts.
pub(crate) struct Histogram<'a>(Fenwick<&'a mut [u32]>);

/// A kernel that converts one row: cell by cell, or with the vectors of one instruction set.
///
/// A cell of the tree (with `TREE`) or of the histogram is its prefix sum less that of its
/// [`parent`], along both axes. `base` is the parent row's prefix sums, or empty. Past the last
/// column, prefix sums are all zero or all repeat the last.
pub(crate) trait Folder: Copy {
    fn sum<const TREE: bool>(self, row: &mut [u32], base: &[u32], columns: usize);
    fn difference<const TREE: bool>(self, row: &mut [u32], base: &[u32], columns: usize);
}

/// The index of the prefix sum that a node or a count adds to. The whole-axis node has none.
#[inline(always)]
fn parent<const TREE: bool>(index: usize, length: usize) -> Option<usize> {
    if TREE {
        (index & (index + 1)).checked_sub(1).filter(|_| index + 1 < length)
    } else {
        index.checked_sub(1)
    }
}

/// The kernel that suits any CPU.
#[cfg(any(test, not(simd)))]
#[derive(Clone, Copy)]
struct Cellwise;

#[cfg(any(test, not(simd)))]
impl Folder for Cellwise {
    #[inline(always)]
    fn sum<const TREE: bool>(self, row: &mut [u32], base: &[u32], columns: usize) {
        let row = row.get_mut(..columns).unwrap_or_default();
        for column in 0..row.len() {
            let earlier = parent::<TREE>(column, columns).and_then(|parent| row.get(parent));
            row[column] = row[column].wrapping_add(earlier.copied().unwrap_or(0));
        }
        row.iter_mut().zip(base).for_each(|(cell, base)| *cell = cell.wrapping_add(*base));
    }

    #[inline(always)]
    fn difference<const TREE: bool>(self, row: &mut [u32], base: &[u32], columns: usize) {
        let row = row.get_mut(..columns).unwrap_or_default();
        row.iter_mut().zip(base).for_each(|(cell, base)| *cell = cell.wrapping_sub(*base));
        let mut rest = row;
        while let Some((cell, before)) = rest.split_last_mut() {
            let earlier = parent::<TREE>(before.len(), columns).and_then(|at| before.get(at));
            *cell = cell.wrapping_sub(earlier.copied().unwrap_or(0));
            rest = before;
        }
    }
}

/// Evaluates `$body` with `$folder` bound to the quickest kernel.
macro_rules! with_folder {
    ($folder:ident => $body:expr) => {{
        #[cfg(simd)]
        let result = crate::simd::dispatch!($folder => $body);
        #[cfg(not(simd))]
        let result = {
            let $folder = Cellwise;
            $body
        };
        result
    }};
}

impl<'a> Fenwick<&'a mut [u32]> {
    pub fn into_histogram(mut self) -> Histogram<'a> {
        // An empty tree is an empty histogram.
        if self.cells.get((self.rows * self.stride + self.columns).wrapping_sub(self.stride + 1))
            != Some(&0)
        {
            with_folder!(folder => self.unfold(folder));
        }
        Histogram(self)
    }

    /// Counts concordant less discordant pairs afresh.
    pub fn recount(mut self) -> i64 {
        with_folder!(folder => self.fold::<true>(folder))
    }

    #[inline(always)]
    fn unfold(&mut self, folder: impl Folder) {
        self.sum_rows::<true>(folder);
        self.difference_rows::<false>(folder);
    }

    /// Makes a tree of a histogram, or of a tree, and gives its score.
    #[inline(always)]
    fn fold<const TREE: bool>(&mut self, folder: impl Folder) -> i64 {
        self.sum_rows::<TREE>(folder);
        let score = score_of_prefixes(self.cells, self.stride);
        self.difference_rows::<true>(folder);
        score
    }

    #[cfg_attr(simd, inline(always))]
    fn sum_rows<const TREE: bool>(&mut self, folder: impl Folder) {
        let columns = self.columns;
        for index in 0..self.rows {
            if let Some((row, base)) = self.row_and_base::<TREE>(index) {
                folder.sum::<TREE>(row, base, columns);
            }
        }
    }

    #[cfg_attr(simd, inline(always))]
    fn difference_rows<const TREE: bool>(&mut self, folder: impl Folder) {
        let columns = self.columns;
        for index in (0..self.rows).rev() {
            if let Some((row, base)) = self.row_and_base::<TREE>(index) {
                folder.difference::<TREE>(row, base, columns);
            }
        }
    }

    #[inline(always)]
    fn row_and_base<const TREE: bool>(&mut self, index: usize) -> Option<(&mut [u32], &[u32])> {
        let stride = self.stride;
        let (earlier, rest) = self.cells.split_at_mut_checked(index * stride)?;
        let base = match parent::<TREE>(index, self.rows) {
            Some(parent) => earlier.get(parent * stride..)?.get(..stride)?,
            None => &[],
        };
        Some((rest.get_mut(..stride)?, base))
    }
}

impl Histogram<'_> {
    #[inline(always)]
    pub fn count_mut(&mut self, row: usize, column: usize) -> Option<&mut u32> {
        self.0.cells.get_mut(row * self.0.stride + column)
    }

    /// The counts, row by row.
    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [u32] {
        self.0.cells
    }

    /// Makes the cells a tree again. Returns concordant less discordant pairs.
    pub fn into_tree(mut self) -> i64 {
        with_folder!(folder => self.0.fold::<false>(folder))
    }
}

/// The score is the sum of the determinants of all 2 by 2 squares of prefix sums.
///
/// One long loop suits vectors best, so it takes the rows end to end, and the squares that this
/// adds at their seams are taken out again. Prefix sums are below 2^31.
#[cfg_attr(simd, inline(always))]
fn score_of_prefixes(cells: &[u32], stride: usize) -> i64 {
    let times = |a: u32, b: u32| i64::from(a as i32) * i64::from(b as i32);
    let from = |start: usize| cells.get(start..).unwrap_or_default();
    let at = |index: usize| cells.get(index).copied().unwrap_or(0);
    // A cell of the lower row is in two squares, which share one product.
    let mut score = -times(at(stride), at(1));
    for ((&lower, &left), &right) in from(stride + 1).iter().zip(cells).zip(from(2)) {
        score = score.wrapping_add(times(lower, left.wrapping_sub(right)));
    }
    let mut seam = stride.max(1);
    while seam + stride <= cells.len() {
        let square =
            times(at(seam + stride), at(seam - 1)) - times(at(seam + stride - 1), at(seam));
        score = score.wrapping_sub(square);
        seam += stride.max(1);
    }
    score
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::accumulate::fenwick::{Shape, Updater};
    use crate::simd::tree_walk::Walk;

    /// Folds and unfolds with `folder`, against a tree and a score made one cell at a time.
    fn check(folder: impl Folder, rows: usize, columns: usize, most: u32) {
        let stride = crate::layout::row_stride(columns as u32) as usize;
        let (mut counts, mut tree) = (vec![0; rows * stride], vec![0; rows * stride]);
        let mut seen: Vec<(usize, usize, i64)> = Vec::new();
        let mut score = 0;
        for index in 0..120 {
            let (row, column) = (index * index / 3 % rows, (index * 7919 + index / 5) % columns);
            let count = most - index as u32 % 3;
            for &(r, c, others) in &seen {
                score += row.cmp(&r) as i64 * column.cmp(&c) as i64 * others * i64::from(count);
            }
            seen.push((row, column, count.into()));
            counts[row * stride + column] += count;
            Walk.update(&mut tree, row, column, Shape { rows, columns, stride }, count as i32);
        }
        let mut cells = counts.clone();
        let mut view = Fenwick { cells: &mut cells[..], rows, columns, stride };
        assert_eq!((view.fold::<false>(folder), &*view.cells), (score, &tree[..]));
        assert_eq!((view.fold::<true>(folder), &*view.cells), (score, &tree[..]));
        view.unfold(folder);
        assert_eq!(cells, counts);
    }

    #[test]
    fn every_kernel_agrees_with_counting_on_every_shape() {
        let shapes = (2..=42).flat_map(|rows| [(rows, rows), (rows, 2 * rows), (rows, 7 * rows)]);
        for (rows, columns) in shapes.chain([(2, 4096), (257, 257)]) {
            for most in [3, i32::MAX as u32 / 120] {
                check(Cellwise, rows, columns, most);
                with_folder!(folder => check(folder, rows, columns, most));
                #[cfg(simd)]
                check(crate::simd::baseline(), rows, columns, most);
            }
        }
    }
}
