//! Short scans and searches. Firmware takes the fewest instructions. A host takes more, to be
//! spared mispredicted branches and waits for memory.

use core::hint::select_unpredictable;

/// For each query, how many of the indices below `length` are early for it. Those all come first.
#[inline(always)]
pub(crate) fn search<Q: Copy, const N: usize>(
    length: usize,
    queries: [Q; N],
    is_early: &impl Fn(Q, usize) -> bool,
) -> [usize; N] {
    // Each count is among the `left` numbers from its `least` on.
    let (mut least, mut left) = ([0; N], length + 1);
    while left > 1 {
        let half = left / 2;
        for (least, &query) in least.iter_mut().zip(&queries) {
            let middle = *least + half;
            *least = select_unpredictable(is_early(query, middle - 1), middle, *least);
        }
        left -= half;
    }
    least
}

/// [`search`] for two queries. A host overlaps them.
#[inline(always)]
pub(crate) fn search_twice<Q: Copy>(
    length: usize,
    [first, second]: [Q; 2],
    is_early: &impl Fn(Q, usize) -> bool,
) -> [usize; 2] {
    #[inline(never)]
    fn search_once<Q: Copy>(
        length: usize,
        query: Q,
        is_early: &impl Fn(Q, usize) -> bool,
    ) -> usize {
        search(length, [query], is_early)[0]
    }
    if cfg!(vectors) {
        return search(length, [first, second], is_early);
    }
    [search_once(length, first, is_early), search_once(length, second, is_early)]
}

/// The index of a word that occurs once.
#[inline(always)]
pub(crate) fn index_of(words: &[u32], wanted: u32) -> usize {
    if !cfg!(vectors) {
        return words.iter().take_while(|&&word| word != wanted).count();
    }
    let indices = words.iter().zip(0u32..).map(|(&word, at)| if word == wanted { at } else { 0 });
    indices.fold(0, |found, at| found | at) as usize
}

/// The wrapping sum of the first `count` words.
#[inline(always)]
pub(crate) fn sum_of_first(words: &[u32], count: usize) -> u32 {
    if !cfg!(vectors) {
        return words.get(..count).unwrap_or(words).iter().copied().fold(0, u32::wrapping_add);
    }
    let terms = words.iter().zip(0..).map(|(&word, at)| if at < count as i32 { word } else { 0 });
    terms.fold(0, u32::wrapping_add)
}
