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

/// A window's indices are all in range. The compiler cannot see that, and must have no way to panic.
#[inline(always)]
pub(super) fn at<T: Copy + Default>(items: &[T], index: usize) -> T {
    debug_assert!(index < items.len());
    items.get(index).copied().unwrap_or_default()
}

#[inline(always)]
pub(super) fn set<T>(items: &mut [T], index: usize, value: T) {
    debug_assert!(index < items.len());
    if let Some(item) = items.get_mut(index) {
        *item = value;
    }
}

/// An integer that sorts by one key, and then by another.
#[inline(always)]
pub(super) fn joined(first: i32, second: i32) -> i64 {
    i64::from(first) << 32 | i64::from((second ^ i32::MIN) as u32)
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct WindowHead {
    pub(super) length: u32,
    /// The slot that the next sample takes.
    pub next: u32,
}

/// A view of the ring in an evaluator's cells. Slots past its length pad it to whole vectors.
pub(crate) struct Window<Head, Slots> {
    pub head: Head,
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

    /// The slot of the sample at a `place` among all `count`, where the oldest is at 0.
    #[inline]
    pub fn slot(&self, count: u32, place: u32) -> usize {
        // Until the window is full, the next slot is the count.
        let slot = self.head.next + place;
        (if slot >= count { slot - count } else { slot }) as usize
    }

    /// The truths and predictions of up to `most` samples in successive slots, from a `place` on.
    #[inline]
    pub fn run(&self, count: u32, place: u32, most: usize) -> Option<(&'a [i32], &'a [i32])> {
        let first = self.slot(count, place);
        let slots = first..(first + most).min(count as usize);
        Some((self.truth.get(slots.clone())?, self.prediction.get(slots)?))
    }

    #[inline]
    pub fn sample(&self, slot: usize) -> Keys {
        Keys { truth: at(self.truth, slot), prediction: at(self.prediction, slot) }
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
}

impl<'a> WindowMut<'a> {
    /// Sets up zeroed words as an empty window.
    pub fn init(&mut self, length: u32) {
        debug_assert_eq!(self.truth.len(), window_slots(length) as usize);
        self.head.length = length;
        self.truth.fill(VACANT);
        self.prediction.fill(VACANT);
    }

    #[inline]
    pub fn new(words: &'a mut [u64]) -> Option<Self> {
        let (head, words) = words.split_first_chunk_mut::<WINDOW_HEAD_WORDS>()?;
        let slots = words.len();
        let keys: &mut [i32] = transmute_mut!(words);
        let (truth, prediction) = keys.split_at_mut_checked(slots)?;
        Some(Self { head: transmute_mut!(head), truth, prediction })
    }

    #[inline(always)]
    pub fn shared(&self) -> WindowRef<'_> {
        Window { head: self.head, truth: self.truth, prediction: self.prediction }
    }

    /// What the slot that the next sample takes holds now.
    #[inline]
    pub fn oldest(&self) -> Keys {
        self.shared().sample(self.head.next as usize)
    }

    /// Puts good samples in place of the oldest, and gives those that left, in the same memory.
    pub fn exchange_run<'b>(
        &mut self,
        truth: &'b mut [f32],
        prediction: &'b mut [f32],
    ) -> (&'b [f32], &'b [f32]) {
        let (mut done, mut unused) = (0, 0);
        loop {
            let slot = self.head.next as usize;
            let length = (truth.len() - done).min((self.head.length as usize).saturating_sub(slot));
            if length == 0 {
                break;
            }
            // The unused slots are all those from the next to the end of the ring.
            unused += if self.oldest().truth == VACANT { length } else { 0 };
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
        set(self.truth, slot, keys.truth);
        set(self.prediction, slot, keys.prediction);
        self.advance(1);
    }
}
