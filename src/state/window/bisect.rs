//! Quicksort that needs no spare memory and, unlike `core`'s sort, has no way to panic.

/// Splits `part` at pivots until each piece has at most `leaf` items, which go to `finish`, or has
/// one key. `split` moves the items whose keys are at most a pivot to the front, and counts them.
pub(super) struct Bisection<Key, Split, Finish> {
    pub key: Key,
    pub split: Split,
    pub leaf: usize,
    pub finish: Finish,
}

impl<Key, Split, Finish> Bisection<Key, Split, Finish> {
    pub fn run<T: Copy>(&mut self, items: &mut [T])
    where
        Key: Fn(T) -> u64,
        Split: FnMut(&mut [T], u64) -> usize,
        Finish: FnMut(&mut [T]),
    {
        self.divide(items, [0, u64::MAX], 2 * (items.len() | 1).ilog2());
    }

    /// Every key is within `low..=high`. After `guesses` medians of three, pivots halve that range
    /// instead, so no order of keys can take quadratic time.
    fn divide<T: Copy>(&mut self, part: &mut [T], [low, high]: [u64; 2], guesses: u32)
    where
        Key: Fn(T) -> u64,
        Split: FnMut(&mut [T], u64) -> usize,
        Finish: FnMut(&mut [T]),
    {
        if low >= high {
            return;
        }
        if part.len() <= self.leaf {
            return (self.finish)(part);
        }
        let key =
            |quarter| part.get(part.len() / 4 * quarter).map_or(low, |&item| (self.key)(item));
        let (a, b, c) = (key(1), key(2), key(3));
        let median = a.min(b).max(a.max(b).min(c));
        let pivot = if guesses > 0 { median.min(high - 1) } else { low.midpoint(high) };
        let front = (self.split)(part, pivot);
        if let Some((front, back)) = part.split_at_mut_checked(front) {
            self.divide(front, [low, pivot], guesses.saturating_sub(1));
            self.divide(back, [pivot + 1, high], guesses.saturating_sub(1));
        }
    }
}

pub(super) fn sort_by_key<T: Copy>(items: &mut [T], key: impl Fn(T) -> u64 + Copy) {
    // Every item is swapped, which spares a branch that no CPU could predict.
    let split = |part: &mut [T], pivot| {
        let mut front = 0;
        for index in 0..part.len() {
            let is_low = key(part[index]) <= pivot;
            part.swap(index, index.min(front));
            front += usize::from(is_low);
        }
        front
    };
    // Likewise, each item is placed by counting those that go before it.
    let finish = |part: &mut [T]| {
        const LEAF: usize = 16;
        let Some(&first) = part.first() else { return };
        let (mut items, mut keys) = ([first; LEAF], [u64::MAX; LEAF]);
        for ((item, its_key), &from) in items.iter_mut().zip(&mut keys).zip(&*part) {
            (*item, *its_key) = (from, key(from));
        }
        crate::arch::widest(
            #[inline(always)]
            || {
                let mut places = [0u64; LEAF];
                for (other, &its_key) in keys.iter().enumerate().take(part.len()) {
                    for (index, place) in places.iter_mut().enumerate() {
                        *place += u64::from(
                            (its_key < keys[index]) | ((its_key == keys[index]) & (other < index)),
                        );
                    }
                }
                for (item, place) in items.into_iter().zip(places).take(part.len()) {
                    if let Some(slot) = part.get_mut(place as usize) {
                        *slot = item;
                    }
                }
            },
        );
    };
    Bisection { key, split, leaf: 16, finish }.run(items);
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::*;

    #[test]
    fn sorts_any_order_in_few_steps() {
        let orders: [fn(u64) -> u64; 6] = [
            |index| index,
            |index| u64::MAX - index,
            |index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15),
            |index| index.min(3000 - index),
            |index| index * index % 7,
            |index| 1 << (index % 64),
        ];
        for (order, length) in orders.into_iter().flat_map(|o| [0, 1, 16, 17, 3000].map(|n| (o, n)))
        {
            let mut items: Vec<u64> = (0..length).map(order).collect();
            let (mut expected, looks) = (items.clone(), Cell::new(0));
            expected.sort_unstable();
            sort_by_key(&mut items, |item| {
                looks.set(looks.get() + 1);
                item
            });
            assert_eq!(items, expected);
            assert!(looks.get() <= 30 * length, "{} looks at {length} items", looks.get());
        }
    }
}
