//! Loops over the lines of a table, each with one check of its bounds.

/// Visits `length` pairs of cells that lie `gap` apart, from `first` on and in steps of `pitch`.
/// It does nothing unless they all exist.
#[inline(always)]
pub(crate) fn zip<C>(
    cells: &mut [C],
    [first, gap]: [usize; 2],
    [length, pitch]: [usize; 2],
    mut visit: impl FnMut(&mut C, &mut C),
) {
    // Each fits 28 bits in any real table. Saying so spares the checks for overflow.
    let ([first, gap], [length, pitch]) =
        ([first & 0xFFF_FFFF, gap & 0xFFF_FFFF], [length as u16, pitch as u16]);
    let reach = u32::from(length.wrapping_sub(1)) * u32::from(pitch);
    if length == 0 || gap == 0 || reach >> 28 != 0 || first + gap + reach as usize >= cells.len() {
        return;
    }
    let mut lower = cells.as_mut_ptr().wrapping_add(first);
    for _ in 0..length {
        // SAFETY: the last pair is within `cells`, as checked above, and its two cells differ.
        unsafe { visit(&mut *lower, &mut *lower.add(gap)) };
        lower = lower.wrapping_add(pitch.into());
    }
}

/// Copies `length` items to a place that may overlap theirs, if both places exist.
#[inline(always)]
pub(crate) fn copy_within<T: Copy>(items: &mut [T], from: usize, to: usize, length: usize) {
    if items.len().checked_sub(length).is_none_or(|last| from.max(to) > last) {
        return;
    }
    let items = items.as_mut_ptr();
    // A C library for firmware may move bytes one at a time, so there the loop is written out.
    if cfg!(vectors) {
        // SAFETY: both places are within the items, as checked above.
        return unsafe { items.add(from).copy_to(items.add(to), length) };
    }
    let (mut at, step) = if to < from { (0, 1) } else { (length.wrapping_sub(1), -1) };
    for _ in 0..length {
        // SAFETY: likewise, since `at` stays below `length`.
        unsafe { items.add(to + at).write_volatile(items.add(from + at).read()) };
        at = at.wrapping_add_signed(step);
    }
}
