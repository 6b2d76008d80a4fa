//! The latest samples, as they came, so that each can be taken out again exactly.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use crate::base::layout::{WINDOW_HEAD_WORDS, window_slots};
use crate::bins::{key_value, order_key};

/// The key of an unused slot. It is a NaN's, so no sample has it, and it orders last.
pub(super) const VACANT: i32 = i32::MAX;

/// A sample's truth and prediction as [order keys](order_key).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys {
    pub truth: i32,
    pub prediction: i32,
}

impl Keys {
    #[inline]
    pub fn new(truth: f32, prediction: f32) -> Self {
        Self { truth: order_key(truth), prediction: order_key(prediction) }
    }

    /// The truth and the prediction. Both are NaN for an unused slot.
    #[inline]
    pub fn values(self) -> (f32, f32) {
        (key_value(self.truth), key_value(self.prediction))
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct WindowHead {
    pub(super) length: u32,
    /// The slot that the next sample takes.
    pub(super) next: u32,
}

/// A view of the ring in an evaluator's cells. Slots past its length pad it to whole vectors.
pub(crate) struct Window<Head, Slots> {
    pub(super) head: Head,
    pub truth: Slots,
    pub prediction: Slots,
}

pub(crate) type WindowRef<'a> = Window<&'a WindowHead, &'a [i32]>;
pub(crate) type WindowMut<'a> = Window<&'a mut WindowHead, &'a mut [i32]>;

impl<'a> WindowRef<'a> {
    #[inline]
    pub fn new(words: &'a [u64]) -> Option<Self> {
        let (head, words) = words.split_first_chunk::<WINDOW_HEAD_WORDS>()?;
        let keys: &[i32] = transmute_ref!(words);
        let (truth, prediction) = keys.split_at_checked(words.len())?;
        Some(Self { head: transmute_ref!(head), truth, prediction })
    }

    /// The truths and predictions of up to `most` samples in successive slots, from the one at a
    /// `place` among all `count`, where the oldest is at 0.
    #[inline]
    pub fn run(&self, count: u32, place: u32, most: usize) -> Option<(&'a [i32], &'a [i32])> {
        // Until the window is full, the next slot is the count.
        let (slot, count) = ((self.head.next + place) as usize, count as usize);
        let first = if slot >= count { slot - count } else { slot };
        let slots = first..count.min(first + most);
        Some((self.truth.get(slots.clone())?, self.prediction.get(slots)?))
    }

    /// The slot that the next sample takes.
    pub fn position(&self) -> u32 {
        self.head.next
    }

    /// The slots of the latest `count` samples, oldest first: up to the ring's end, and then on from
    /// its start.
    pub fn slots_in_order(&self, count: u32) -> [Range<usize>; 2] {
        let [next, length, count] = [self.head.next, self.head.length, count].map(|n| n as usize);
        [
            length.saturating_sub(count.saturating_sub(next))..length,
            next.saturating_sub(count)..next,
        ]
    }

    /// The samples, oldest first.
    pub fn samples(&self) -> impl Iterator<Item = Keys> + Clone + use<'a> {
        let (truth, prediction) = (self.truth, self.prediction);
        let (next, length) = (self.head.next as usize, self.head.length as usize);
        let keys = move |slot: usize| {
            Some(Keys { truth: *truth.get(slot)?, prediction: *prediction.get(slot)? })
        };
        (next..length).chain(0..next).filter_map(keys).filter(|keys| keys.truth != VACANT)
    }
}

impl<'a> WindowMut<'a> {
    /// Sets up zeroed words as an empty window.
    pub fn init(words: &'a mut [u64], length: u32) {
        if let Some(window) = Self::new(words) {
            debug_assert_eq!(window.truth.len(), window_slots(length) as usize);
            window.head.length = length;
            window.truth.fill(VACANT);
            window.prediction.fill(VACANT);
        }
    }

    #[inline]
    pub fn new(words: &'a mut [u64]) -> Option<Self> {
        let (head, words) = words.split_first_chunk_mut::<WINDOW_HEAD_WORDS>()?;
        let slots = words.len();
        let keys: &mut [i32] = transmute_mut!(words);
        let (truth, prediction) = keys.split_at_mut_checked(slots)?;
        Some(Self { head: transmute_mut!(head), truth, prediction })
    }

    /// The slot that the next sample takes, and what it holds now.
    #[inline]
    pub fn oldest(&self) -> Option<(usize, Keys)> {
        let slot = self.head.next as usize;
        Some((
            slot,
            Keys { truth: *self.truth.get(slot)?, prediction: *self.prediction.get(slot)? },
        ))
    }

    /// Puts good samples in place of the oldest, and gives those that left, in the same memory.
    pub fn exchange_run<'b>(
        &mut self,
        truth: &'b mut [f32],
        prediction: &'b mut [f32],
    ) -> (&'b [f32], &'b [f32]) {
        let (mut done, mut unused) = (0, 0);
        while let Some((slot, oldest)) = self.oldest() {
            let length = (truth.len() - done).min((self.head.length as usize).saturating_sub(slot));
            if length == 0 {
                break;
            }
            // The unused slots are all those from the next to the end of the ring.
            unused += if oldest.truth == VACANT { length } else { 0 };
            for (keys, values) in [(&mut *self.truth, &mut *truth), (self.prediction, prediction)] {
                let (keys, values) = (keys.get_mut(slot..), values.get_mut(done..done + length));
                let pairs = keys.unwrap_or_default().iter_mut().zip(values.unwrap_or_default());
                crate::arch::widest(
                    #[inline(always)]
                    || {
                        for (key, value) in pairs {
                            (*key, *value) = (order_key(*value), key_value(*key));
                        }
                    },
                );
            }
            done += length;
            self.advance(length as u32);
        }
        (truth.get(unused..).unwrap_or_default(), prediction.get(unused..).unwrap_or_default())
    }

    #[inline]
    fn advance(&mut self, slots: u32) {
        let next = self.head.next + slots;
        self.head.next = if next < self.head.length { next } else { 0 };
    }

    #[inline]
    pub fn replace_oldest(&mut self, keys: Keys) {
        let slot = self.head.next as usize;
        if let (Some(truth), Some(prediction)) =
            (self.truth.get_mut(slot), self.prediction.get_mut(slot))
        {
            (*truth, *prediction) = (keys.truth, keys.prediction);
        }
        self.advance(1);
    }
}
