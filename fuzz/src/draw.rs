//! The fuzzer's bytes as choices.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Gives zeros once its bytes run out, so the first choice of any list should be the plainest.
pub struct Draw<'a> {
    bytes: &'a [u8],
    endless: Option<SplitMix64>,
}

impl<'a> Draw<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, endless: None }
    }

    /// An endless run of choices, for the price of one byte.
    pub fn endless(&mut self) -> Draw<'static> {
        Draw { bytes: &[], endless: Some(SplitMix64::seed_from_u64(self.byte().into())) }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        match &mut self.endless {
            Some(random) => random.next_u64() as u8,
            None => self.bytes.split_off_first().copied().unwrap_or(0),
        }
    }

    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.byte())
    }

    pub fn slice(&mut self, most: usize) -> &'a [u8] {
        self.bytes.split_off(..most.min(self.bytes.len())).unwrap()
    }

    /// A number below `limit` and below 2^16, or zero.
    pub fn below(&mut self, limit: usize) -> usize {
        let number =
            if limit <= 256 { self.byte().into() } else { u16::from_le_bytes(self.array()) };
        usize::from(number) % limit.max(1)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn float(&mut self) -> f32 {
        f32::from_le_bytes(self.array())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in 0..items.len() {
            items.swap(place, place + self.below(items.len() - place));
        }
    }

    /// Inserts, removes or overwrites a few runs of bytes.
    pub fn edit(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..=self.below(4) {
            let start = self.below(bytes.len() + 1);
            let end = bytes.len().min(start + self.below(24));
            let length = self.below(24);
            bytes.splice(start..end, self.slice(length).iter().copied());
        }
    }
}
