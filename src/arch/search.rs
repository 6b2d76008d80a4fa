//! Finds values among sorted marks, with no branch on the values.

/// The index of the last item whose mark is at most `value`, or else 0.
///
/// A step picks one of two parts, or on a host one of four, since there its three loads do not wait
/// for one another. Parts are equally long, so they may overlap.
#[inline(always)]
pub(crate) fn last_at_most<T>(items: &[T], mark: impl Fn(&T) -> i32, value: i32) -> usize {
    let (mut start, mut length) = (items.as_ptr(), items.len());
    while length > 1 {
        let (part, first) =
            (if cfg!(vectors) { length.div_ceil(4) } else { length - length / 2 }, start);
        let mut try_part = |offset: usize| {
            // SAFETY: `length` items from `first` on are within `items`, and so is each part.
            let item = unsafe { first.add(offset) };
            // SAFETY: see above.
            let is_reached = mark(unsafe { &*item }) <= value;
            start = core::hint::select_unpredictable(is_reached, item, start);
        };
        if cfg!(vectors) {
            try_part(length / 4);
            try_part(length / 2);
        }
        try_part(length - part);
        length = part;
    }
    (start.addr() - items.as_ptr().addr()) / size_of::<T>()
}

/// [`last_at_most`] for each of many values. With vectors, comparing them all with every mark of a
/// short list is quicker than searching.
#[inline(always)]
pub(crate) fn last_at_most_each<T, const N: usize>(
    items: &[T],
    mark: impl Fn(&T) -> i32,
    values: &[i32; N],
    indices: &mut [u32; N],
) {
    if cfg!(vectors) && items.len() <= 128 {
        let parts = indices.as_chunks_mut::<32>().0.iter_mut().zip(values.as_chunks::<32>().0);
        for (indices, values) in parts {
            let mut reached = [0; 32];
            for item in items.iter().skip(1) {
                for (count, &value) in reached.iter_mut().zip(values) {
                    *count += u32::from(mark(item) <= value);
                }
            }
            *indices = reached;
        }
    } else {
        for (index, &value) in indices.iter_mut().zip(values) {
            *index = last_at_most(items, &mark, value) as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_searches_find_the_last_mark_at_most_a_value() {
        let values: [i32; 320] = core::array::from_fn(|at| at as i32 - 5);
        for length in 0..150 {
            let (marks, mut found): (Vec<i32>, _) =
                ((0..length).map(|at| 2 * at).collect(), [9; 320]);
            last_at_most_each(&marks, |&mark| mark, &values, &mut found);
            for (value, found) in values.into_iter().zip(found) {
                let expected = marks.partition_point(|&mark| mark <= value).saturating_sub(1);
                assert_eq!(last_at_most(&marks, |&mark| mark, value), expected);
                assert_eq!(found as usize, expected);
            }
        }
    }
}
