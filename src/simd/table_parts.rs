//! Finds what a sample changes in the [rank table](crate::accumulate::rank_table), with one check
//! of its length. A check for each part would be a tenth of a push.

use crate::accumulate::fenwick::Shape;
use crate::accumulate::wide::rarely;
use crate::layout::LEVEL_WORDS;

/// A row's level, a column's sum of signs, and the tree's cells, from the words after the head.
#[inline(always)]
pub(crate) fn parts(
    words: &mut [u64],
    Shape { rows, columns, stride }: Shape,
    row: usize,
    column: usize,
) -> Option<(&mut [u64; LEVEL_WORDS], &mut i32, &mut [u32])> {
    let signs = rows.checked_mul(2 * LEVEL_WORDS)?;
    let (tree, cells) = (signs.checked_add(columns)?, rows.checked_mul(stride)?);
    if row >= rows || column >= columns || tree.checked_add(cells)? > 2 * words.len() {
        if cfg!(simd) {
            rarely();
        }
        return None;
    }
    let halves = words.as_mut_ptr().cast::<u32>();
    // SAFETY: counted in halves of words, the level lies before `signs`, the sum of signs between
    // that and `tree`, and the cells end within `words`, all as checked above.
    unsafe {
        Some((
            &mut *halves.add(2 * LEVEL_WORDS * row).cast(),
            &mut *halves.add(signs + column).cast(),
            core::slice::from_raw_parts_mut(halves.add(tree), cells),
        ))
    }
}
