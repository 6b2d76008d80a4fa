//! A wait-free ring of slots, from one producer to one consumer.
//!
//! The slots from the head up to the tail are the consumer's, and the rest are the producer's. One
//! always stays empty, so that a full ring differs from an empty one. Each side hands a slot over by
//! moving its own end with a release, and reads the other's end with an acquire. Every counter has
//! one writer, so plain loads and stores suffice: a Cortex-M0 has no compare-and-swap.
//!
//! `tests/ordering` runs this file under loom, so it imports nothing from the crate.

use core::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

/// The words that both sides can reach. The head and tail start at one place, and the rest at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// Where the producer writes next.
    Tail,
    /// Where the consumer reads next.
    Head,
    /// How often the producer has found no room, modulo 2^32.
    Lost,
    /// The two halves of the count of losses that the consumer has taken.
    TakenLow,
    TakenHigh,
}

/// Where a ring lives.
pub trait Shared: Copy {
    fn load(self, counter: Counter, order: Ordering) -> u32;
    fn store(self, counter: Counter, value: u32, order: Ordering);
    /// The place of the slot that follows.
    ///
    /// # Safety
    ///
    /// `place` is a slot's.
    unsafe fn after(self, place: u32) -> u32;
    /// # Safety
    ///
    /// `place` is a slot's, and nothing else uses that slot during the call.
    unsafe fn with_slot(self, place: u32, work: impl FnOnce(&mut [u32]));
}

/// The side that fills slots.
pub struct Producer<S>(S);

/// The side that empties them.
pub struct Consumer<S>(S);

/// # Safety
///
/// A ring has at most one producer and one consumer in use at a time.
#[inline(always)]
pub unsafe fn sides<S: Shared>(ring: S) -> (Producer<S>, Consumer<S>) {
    (Producer(ring), Consumer(ring))
}

impl<S: Shared> Producer<S> {
    /// Has `fill` write the next slot, or counts a loss. Says whether there was room.
    #[inline(always)]
    pub fn put(&mut self, fill: impl FnOnce(&mut [u32])) -> bool {
        let ring = self.0;
        let tail = ring.load(Counter::Tail, Relaxed);
        // SAFETY: the tail is always a slot's place.
        let next = unsafe { ring.after(tail) };
        if next == ring.load(Counter::Head, Acquire) {
            let lost = ring.load(Counter::Lost, Relaxed).wrapping_add(1);
            // One more would look like none at all.
            if lost != ring.load(Counter::TakenLow, Relaxed) {
                ring.store(Counter::Lost, lost, Relaxed);
            }
            return false;
        }
        // SAFETY: the consumer has released this slot, and stays out until the tail has passed it.
        unsafe { ring.with_slot(tail, fill) };
        ring.store(Counter::Tail, next, Release);
        true
    }
}

impl<S: Shared> Consumer<S> {
    /// Shows `read` at most `most` slots, oldest first, and gives how many. Those that are filled
    /// meanwhile wait for the next call, so that no producer can keep this one from ending.
    #[inline]
    pub fn take(&mut self, most: usize, mut read: impl FnMut(&[u32])) -> usize {
        let ring = self.0;
        let (mut head, mut taken) = (ring.load(Counter::Head, Relaxed), 0);
        let tail = ring.load(Counter::Tail, Acquire);
        while head != tail && taken < most {
            // SAFETY: the producer has released this slot, and stays out until the head has passed.
            head = unsafe {
                ring.with_slot(head, |slot| read(slot));
                ring.after(head)
            };
            taken += 1;
            ring.store(Counter::Head, head, Release);
        }
        taken
    }

    /// The losses since the last call.
    #[inline]
    pub fn take_losses(&mut self) -> u32 {
        let (before, lost) = (self.0.load(Counter::TakenLow, Relaxed), self.lost());
        self.0.store(Counter::TakenLow, lost as u32, Relaxed);
        self.0.store(Counter::TakenHigh, (lost >> 32) as u32, Relaxed);
        (lost as u32).wrapping_sub(before)
    }

    /// All the losses so far.
    #[inline]
    pub fn lost(&self) -> u64 {
        let load = |counter| self.0.load(counter, Relaxed);
        let (low, high) = (load(Counter::TakenLow), load(Counter::TakenHigh));
        let fresh = load(Counter::Lost).wrapping_sub(low);
        (u64::from(high) << 32 | u64::from(low)).saturating_add(fresh.into())
    }
}
