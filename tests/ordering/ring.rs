//! Runs the inbox's ring under loom, which tries every order that the memory model allows.

#[path = "../../src/arch/ring.rs"]
mod ring;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use loom::cell::UnsafeCell;
use loom::sync::atomic::AtomicU32;
use ring::Counter::{self, Head, Lost, Tail, TakenHigh, TakenLow};
use ring::Shared;

/// Room for two frames. Four reach the first slot again.
const SLOTS: usize = 3;
const FRAMES: u32 = 4;

#[derive(Default)]
struct Model {
    counters: [AtomicU32; 5],
    /// What each counter's one writer reads back. Loom remembers only the last access to an atomic,
    /// so such a read would hide the other side's from it, and most orders would go untried.
    written: [Cell<u32>; 5],
    slots: [UnsafeCell<[u32; 1]>; SLOTS],
    /// An access to make relaxed, to show that the test would notice.
    weakened: Option<(Counter, Ordering)>,
}

impl Model {
    fn order(&self, counter: Counter, order: Ordering) -> Ordering {
        if self.weakened == Some((counter, order)) { Relaxed } else { order }
    }
}

/// The model as one side sees it, with the counters that this side writes.
#[derive(Clone, Copy)]
struct Side<'a>(&'a Model, &'a [Counter]);

impl Shared for Side<'_> {
    unsafe fn after(self, place: u32) -> u32 {
        (place + 1) % SLOTS as u32
    }

    fn load(self, counter: Counter, order: Ordering) -> u32 {
        let Self(model, own) = self;
        if own.contains(&counter) {
            return model.written[counter as usize].get();
        }
        model.counters[counter as usize].load(model.order(counter, order))
    }

    fn store(self, counter: Counter, value: u32, order: Ordering) {
        let Self(model, own) = self;
        assert!(own.contains(&counter), "{counter:?} has two writers");
        model.written[counter as usize].set(value);
        model.counters[counter as usize].store(value, model.order(counter, order))
    }

    unsafe fn with_slot(self, place: u32, work: impl FnOnce(&mut [u32])) {
        // SAFETY: loom panics before the call if the other thread may be in the slot.
        self.0.slots[place as usize].with_mut(|slot| work(unsafe { &mut *slot }))
    }
}

fn check(weakened: Option<(Counter, Ordering)>) {
    loom::model(move || {
        let model = Rc::new(Model { weakened, ..Model::default() });
        let theirs = model.clone();
        let interrupt = loom::thread::spawn(move || {
            // SAFETY: this is the only producer in use.
            let mut producer = unsafe { ring::sides(Side(&theirs, &[Tail, Lost])) }.0;
            (1..=FRAMES).filter(|&frame| producer.put(|slot| slot[0] = frame)).collect::<Vec<_>>()
        });

        // SAFETY: this is the only consumer in use.
        let mut consumer = unsafe { ring::sides(Side(&model, &[Head, TakenLow, TakenHigh])) }.1;
        let mut taken = Vec::new();
        consumer.take(1, |slot| taken.push(slot[0]));
        consumer.take(2, |slot| taken.push(slot[0]));
        let lost_meanwhile = consumer.take_losses();
        let put = interrupt.join().unwrap();
        consumer.take(usize::MAX, |slot| taken.push(slot[0]));

        assert_eq!(taken, put);
        assert_eq!(lost_meanwhile + consumer.take_losses(), FRAMES - put.len() as u32);
        assert_eq!(consumer.lost() + put.len() as u64, FRAMES.into());
    });
}

#[test]
fn every_frame_arrives_in_order_or_is_counted() {
    check(None);
}

#[test]
fn each_of_the_four_orderings_is_needed() {
    for counter in [Tail, Head] {
        for order in [Acquire, Release] {
            let panic = std::panic::catch_unwind(|| check(Some((counter, order))));
            let message = panic.expect_err("a weakened ring passed").downcast::<String>().unwrap();
            assert!(message.contains("Causality violation"), "{counter:?} {order:?}: {message}");
        }
    }
}
