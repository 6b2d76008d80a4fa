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

/// Replaces the second of each pair that [`zip`] would visit by a function of it and the first.
#[inline(always)]
pub(crate) fn combine<C: Copy>(
    cells: &mut [C],
    [first, gap]: [usize; 2],
    [length, pitch]: [usize; 2],
    with: impl Fn(C, C) -> C,
) {
    if pitch != 1 {
        return zip(cells, [first, gap], [length, pitch], |part, sum| *sum = with(*sum, *part));
    }
    let lines = cells.get_mut(first..).and_then(|cells| cells.split_at_mut_checked(gap));
    let Some((mut parts, mut sums)) =
        lines.and_then(|(parts, sums)| Some((parts.get(..length)?, sums.get_mut(..length)?)))
    else {
        return;
    };
    // A build for size unrolls nothing by itself.
    if !cfg!(vectors) {
        let (fours, rest) = (parts.as_chunks::<4>(), sums.as_chunks_mut::<4>());
        for (&[a, b, c, d], sums) in fours.0.iter().zip(rest.0) {
            *sums = [with(sums[0], a), with(sums[1], b), with(sums[2], c), with(sums[3], d)];
        }
        (parts, sums) = (fours.1, rest.1);
    }
    sums.iter_mut().zip(parts).for_each(|(sum, &part)| *sum = with(*sum, part));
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
    let (mut left, is_forward) = (length, to < from);
    while left != 0 {
        let taken = if left >= 4 { 4 } else { 1 };
        let at = if is_forward { length - left } else { left - taken };
        // SAFETY: likewise, since `at + taken` is at most `length`.
        unsafe {
            let (from, to) = (items.add(from + at), items.add(to + at));
            match taken {
                4 => to.cast::<[T; 4]>().write([
                    from.read(),
                    from.add(1).read(),
                    from.add(2).read(),
                    from.add(3).read(),
                ]),
                _ => to.write_volatile(from.read()),
            }
        }
        left -= taken;
    }
}
