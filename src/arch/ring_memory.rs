//! A ring in the caller's words: a header, and then each slot behind the place of the next one,
//! which is quicker to load than to work out. It holds no pointers.

use core::marker::PhantomData;
use core::ptr::NonNull;
use core::sync::atomic::{AtomicU32, Ordering};

use super::ring::{self, Consumer, Counter, Producer, Shared};
use crate::{Result, Status};

/// Marks an initialised ring.
const MAGIC: u32 = 0x4949_4949;
/// A slot has these words, and two for each output.
const FIXED_WORDS: usize = 3;

/// A place is a count of bytes from its start.
#[repr(C)]
struct Header {
    magic: u32,
    outputs: u32,
    counters: [AtomicU32; 5],
}

/// The memory of a ring, borrowed for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct RingMemory<'a> {
    header: NonNull<Header>,
    outputs: usize,
    borrow: PhantomData<&'a mut [u64]>,
}

// SAFETY: both sides reach only constants and atomics, and the slots that the ring gives them.
unsafe impl Send for RingMemory<'_> {}

/// Both sides of a ring, and its number of outputs.
pub struct RingSides<'a> {
    pub(crate) producer: Producer<RingMemory<'a>>,
    pub(crate) consumer: Consumer<RingMemory<'a>>,
    pub(crate) outputs: usize,
}

const fn stride(outputs: usize) -> usize {
    4 * (1 + FIXED_WORDS + 2 * outputs)
}

/// The bytes of a ring that holds `capacity` frames, if neither is zero and they are under 2 GiB.
pub(crate) const fn size(outputs: usize, capacity: usize) -> Option<usize> {
    if outputs == 0 || capacity == 0 || (outputs | capacity) >> 27 != 0 {
        return None;
    }
    let slots = (capacity as u64 + 1) * stride(outputs) as u64;
    let bytes = (size_of::<Header>() as u64 + slots).next_multiple_of(8);
    if bytes < 1 << 31 { Some(bytes as usize) } else { None }
}

impl<'a> RingSides<'a> {
    /// Sets up an empty ring.
    pub(crate) fn init(memory: &'a mut [u64], outputs: usize, capacity: usize) -> Result<Self> {
        let words = size(outputs, capacity).ok_or(Status::InvalidArgument)? / 8;
        let memory = NonNull::from(memory.get_mut(..words).ok_or(Status::ShortBuffer)?).cast();
        let place = |slot| (size_of::<Header>() + slot * stride(outputs)) as u32;
        let counters = [place(0), place(0), 0, 0, 0].map(AtomicU32::new);
        let header = Header { magic: MAGIC, outputs: outputs as u32, counters };
        // SAFETY: the memory has room for the header and the slots, and is borrowed exclusively.
        unsafe {
            memory.write(header);
            for slot in 0..=capacity {
                let next = if slot == capacity { 0 } else { slot + 1 };
                memory.byte_add(place(slot) as usize).cast().write(place(next));
            }
            Self::attach(memory.cast())
        }
    }

    /// The ring at an address, for bindings.
    ///
    /// # Safety
    ///
    /// The address is that of a ring, or of a readable word that does not mark one. For `'a`,
    /// only the ring's sides write to it, and at most one of each is in use at a time.
    #[inline(always)]
    pub unsafe fn attach(address: NonNull<u32>) -> Result<Self> {
        // SAFETY: the caller's promise.
        if unsafe { address.read() } != MAGIC {
            return Err(Status::NotInitialised);
        }
        let header = address.cast::<Header>();
        // SAFETY: the caller's promise, and `size` refused any other number of outputs. Knowing
        // that keeps checks out of a put.
        unsafe {
            let outputs = header.as_ref().outputs as usize;
            core::hint::assert_unchecked(outputs != 0 && outputs >> 27 == 0);
            let (producer, consumer) =
                ring::sides(RingMemory { header, outputs, borrow: PhantomData });
            Ok(Self { producer, consumer, outputs })
        }
    }
}

impl RingMemory<'_> {
    #[inline(always)]
    fn counter(&self, counter: Counter) -> &AtomicU32 {
        // SAFETY: `attach` saw the mark, and only the header's atomics ever change.
        unsafe { &self.header.as_ref().counters[counter as usize] }
    }
}

impl Shared for RingMemory<'_> {
    #[inline(always)]
    fn load(self, counter: Counter, order: Ordering) -> u32 {
        self.counter(counter).load(order)
    }

    #[inline(always)]
    fn store(self, counter: Counter, value: u32, order: Ordering) {
        self.counter(counter).store(value, order)
    }

    #[inline(always)]
    unsafe fn after(self, place: u32) -> u32 {
        // SAFETY: `init` wrote this word, and nothing changes it.
        unsafe { self.header.byte_add(place as usize).cast().read() }
    }

    #[inline(always)]
    unsafe fn with_slot(self, place: u32, work: impl FnOnce(&mut [u32])) {
        // SAFETY: every slot lies inside the memory, and the caller has this one to itself.
        work(unsafe {
            let first = self.header.byte_add(place as usize + 4).cast();
            NonNull::slice_from_raw_parts(first, FIXED_WORDS + 2 * self.outputs).as_mut()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_of_losses_never_wraps() {
        let words = &mut [0; 16];
        RingSides::init(words, 1, 1).unwrap();
        let ring =
            RingMemory { header: NonNull::from(words).cast(), outputs: 1, borrow: PhantomData };
        // SAFETY: these are the ring's only sides.
        let (mut producer, mut consumer) = unsafe { ring::sides(ring) };
        assert!(producer.put(|_| ()));
        ring.store(Counter::Lost, u32::MAX - 1, Ordering::Relaxed);
        // With no drain, the count stops at its limit. After one, it goes on past 32 bits.
        (0..3).for_each(|_| assert!(!producer.put(|_| ())));
        assert_eq!(consumer.take_losses(), u32::MAX);
        (0..3).for_each(|_| assert!(!producer.put(|_| ())));
        assert_eq!((consumer.take_losses(), consumer.lost()), (3, (1 << 32) + 2));
    }
}
