//! Adds a tree's prefix sums to a wider table, and leaves the tree as it is.

use super::Fenwick;
#[cfg(simd)]
use super::Folder;
#[cfg(not(simd))]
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

#[cfg(not(simd))]
impl Fenwick<&[u32]> {
    /// Firmware has no room for a row, and goes by strips.
    pub fn add_prefixes_to(&self, table: &mut [u64]) {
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
