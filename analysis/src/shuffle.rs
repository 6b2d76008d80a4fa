//! Seeded shuffling that gives the same order on every platform.

use rand_xoshiro::rand_core::Rng;

/// Moves `count` of the items, drawn at random, to the front, in random order.
pub(crate) fn shuffle_front<T>(items: &mut [T], count: usize, random: &mut impl Rng) {
    for place in 0..count {
        let left = (items.len() - place) as u128;
        items.swap(place, place + ((u128::from(random.next_u64()) * left) >> 64) as usize);
    }
}
