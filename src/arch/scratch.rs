//! Stack memory that spares a read repeated work. Hosts lend enough for a whole row of a table, and
//! microcontrollers next to none. How much was lent never changes a result.

/// The most bytes that a host lends at once.
const MOST_BYTES: usize = 32 * 1024;

/// Runs `work` on `wanted` zeroed words, or on as many as can be had: `FEW` on a microcontroller.
#[inline(always)]
pub(crate) fn with_words<const FEW: usize, R>(
    wanted: usize,
    work: impl FnOnce(&mut [u64]) -> R,
) -> R {
    // Three sizes, so that a small table neither clears nor reserves a large one's memory.
    #[inline(never)]
    fn lend<const WORDS: usize, R>(wanted: usize, work: impl FnOnce(&mut [u64]) -> R) -> R {
        work(&mut [0; WORDS][..wanted.min(WORDS)])
    }
    match wanted {
        _ if !cfg!(large_stack) => work(&mut [0; FEW]),
        ..=32 => lend::<32, R>(wanted, work),
        33..=512 => lend::<512, R>(wanted, work),
        _ => lend::<{ MOST_BYTES / 8 }, R>(wanted, work),
    }
}

/// Remembers a costly function of an index: as many values as it has room for, and the latest.
pub(crate) struct Memo<'a, const N: usize> {
    /// A value that starts with NaN is not yet known.
    known: &'a mut [[f64; N]],
    latest: (usize, [f64; N]),
}

impl<'a, const N: usize> Memo<'a, N> {
    /// Takes room for up to `length` values from the start of `words`.
    pub fn new(words: &mut &'a mut [u64], length: usize) -> Self {
        let own = words.split_off_mut(..(length * N).min(words.len())).unwrap_or_default();
        let own: &mut [f64] = zerocopy::transmute_mut!(own);
        own.fill(f64::NAN);
        Self { known: own.as_chunks_mut().0, latest: (usize::MAX, [0.0; N]) }
    }

    #[inline]
    pub fn get(&mut self, index: usize, find: impl FnOnce() -> [f64; N]) -> &[f64; N] {
        let (value, is_known) = match self.known.get_mut(index) {
            Some(known) => {
                let is_known = !known[0].is_nan();
                (known, is_known)
            }
            None => (&mut self.latest.1, core::mem::replace(&mut self.latest.0, index) == index),
        };
        if !is_known {
            *value = find();
        }
        value
    }
}

#[cfg(all(test, large_stack))]
mod tests {
    use super::*;

    #[test]
    fn a_host_lends_what_is_wanted_up_to_its_limit() {
        for wanted in [0, 1, 32, 33, 512, 513, 4096, 4097] {
            let lent = with_words::<0, _>(wanted, |words| words.to_vec());
            assert_eq!(lent, vec![0; wanted.min(4096)]);
        }
    }

    #[test]
    fn a_memo_finds_again_only_what_it_has_no_room_for() {
        let mut words = &mut [0; 5][..];
        let (mut memo, mut found) = (Memo::<2>::new(&mut words, 2), Vec::new());
        assert_eq!(words.len(), 1);
        for index in [0, 1, 0, 2, 2, 1, 3, 2] {
            let value = memo.get(index, || {
                found.push(index);
                [index as f64, -1.5]
            });
            assert_eq!(*value, [index as f64, -1.5]);
        }
        assert_eq!(found, [0, 1, 2, 3, 2]);
    }
}
