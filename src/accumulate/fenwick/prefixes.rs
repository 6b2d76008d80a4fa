//! Adds a tree's prefix sums to a wider table, and leaves the tree as it is.

use super::Fenwick;
#[cfg(simd)]
use super::Folder;
#[cfg(any(test, not(simd)))]
use crate::summary::{STRIP, Table};

#[cfg(simd)]
impl Fenwick<&[u32]> {
    /// `table` has the same shape, but no padding after its rows.
    pub fn add_prefixes_to(&self, table: &mut [u64]) {
        crate::scratch::with_words::<0, _>(self.stride, |words| {
            let halves: &mut [u32] = zerocopy::transmute_mut!(words);
            let rows = halves.split_at_mut_checked(self.stride).unwrap_or_default();
            crate::simd::dispatch!(simd => self.add_prefix_rows(simd, rows, table));
        });
    }

    #[inline(always)]
    fn add_prefix_rows<'a>(
        &self,
        folder: impl Folder,
        (mut prefixes, mut spare): (&'a mut [u32], &'a mut [u32]),
        table: &mut [u64],
    ) {
        for (row, cells) in table.chunks_mut(self.columns.max(1)).take(self.rows).enumerate() {
            if self.count_in_row(row) != 0 {
                self.find_row_nodes(row, spare);
                folder.sum::<true>(spare, prefixes, self.columns);
                core::mem::swap(&mut prefixes, &mut spare);
            }
            cells.iter_mut().zip(&*prefixes).for_each(|(cell, &below)| *cell += u64::from(below));
        }
    }
}

#[cfg(any(test, not(simd)))]
impl Fenwick<&[u32]> {
    /// Firmware has no room for a row.
    #[cfg(not(simd))]
    #[inline(always)]
    pub fn add_prefixes_to(&self, table: &mut [u64]) {
        self.add_prefixes_by_strips(table);
    }

    fn add_prefixes_by_strips(&self, table: &mut [u64]) {
        for (row, cells) in table.chunks_mut(self.columns.max(1)).take(self.rows).enumerate() {
            let mut below = 0;
            for (index, cells) in cells.chunks_mut(STRIP).enumerate() {
                for (cell, count) in cells.iter_mut().zip(&self.strip(0..row + 1, index)) {
                    below += count;
                    *cell += below;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Fenwick;
    use crate::simd::tree_walk::Walk;

    #[test]
    fn firmware_adds_the_samples_up_to_each_cell() {
        let (rows, columns, stride) = (3, 40, crate::layout::row_stride(40) as usize);
        let (samples, mut cells) = ([(0, 5), (1, 0), (1, 33), (2, 39)], vec![0; rows * stride]);
        for (row, column) in samples {
            Fenwick { cells: &mut cells[..], rows, columns, stride }.change(Walk, row, column, 3);
        }
        let mut table = vec![7; rows * columns];
        Fenwick { cells: &cells[..], rows, columns, stride }.add_prefixes_by_strips(&mut table);
        for (at, sum) in table.into_iter().enumerate() {
            let below = samples.iter().filter(|of| of.0 <= at / columns && of.1 <= at % columns);
            assert_eq!(sum, 7 + 3 * below.count() as u64, "{at}");
        }
    }
}
