//! The two sides of an inbox, and how a frame lies in a slot of its ring: the time's two halves,
//! its number of labels, and then each output's truth and prediction.

use super::sink::{Delivery, Sink};
use crate::arch::ring::{Consumer, Producer};
use crate::arch::ring_memory::{self, RingMemory, RingSides};
use crate::{Result, Status};

/// The side of an inbox for the interrupt or thread that must not wait.
pub struct Sender<'a> {
    ring: Producer<RingMemory<'a>>,
    outputs: usize,
}

/// The side of an inbox for the task that owns the evaluators or monitors.
pub struct Receiver<'a> {
    ring: Consumer<RingMemory<'a>>,
    outputs: usize,
}

/// What one drain of an inbox did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Drained {
    /// The frames that it took out.
    pub frames: usize,
    /// Their samples that were refused: bad ones, and those that reached an evaluator with no label
    /// or no room.
    pub refused: usize,
}

impl From<Drained> for Status {
    #[inline]
    fn from(drained: Drained) -> Self {
        if drained.refused == 0 { Self::Ok } else { Self::SomeRefused }
    }
}

/// The `u64`s of an inbox for `capacity` frames of so many outputs. Zero if either is zero, or if
/// it would take 2 GiB.
pub const fn words(outputs: usize, capacity: usize) -> usize {
    match ring_memory::size(outputs, capacity) {
        Some(bytes) => bytes / 8,
        None => 0,
    }
}

/// Sets up an empty inbox in `memory`, which needs [`words`] of them, and gives its two sides.
pub fn init(
    memory: &mut [u64],
    outputs: usize,
    capacity: usize,
) -> Result<(Sender<'_>, Receiver<'_>)> {
    RingSides::init(memory, outputs, capacity).map(split)
}

/// The sides of a ring that bindings have attached.
#[doc(hidden)]
#[inline(always)]
pub fn split(sides: RingSides<'_>) -> (Sender<'_>, Receiver<'_>) {
    let RingSides { producer, consumer, outputs } = sides;
    (Sender { ring: producer, outputs }, Receiver { ring: consumer, outputs })
}

impl Sender<'_> {
    /// The values that a frame has on each side.
    #[inline(always)]
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Copies in a frame, whose values are checked only when it is drained. If there is no room, the
    /// frame is counted as lost, and this gives [`Status::Full`].
    #[inline(always)]
    pub fn put(&mut self, time: u64, truth: Option<&[f32]>, prediction: &[f32]) -> Result<()> {
        let outputs = self.outputs;
        if prediction.len() != outputs || truth.is_some_and(|truth| truth.len() != outputs) {
            return Err(Status::UnequalLengths);
        }
        let had_room = self.ring.put(|slot| {
            let Some(([low, high, labels], pairs)) = slot.split_first_chunk_mut() else { return };
            (*low, *high) = (time as u32, (time >> 32) as u32);
            let pairs = pairs.as_chunks_mut().0.iter_mut().zip(prediction);
            if let Some(truth) = truth {
                *labels = outputs as u32;
                for ((pair, prediction), truth) in pairs.zip(truth) {
                    *pair = [truth.to_bits(), prediction.to_bits()];
                }
            } else {
                *labels = 0;
                pairs.for_each(|([_, slot], prediction)| *slot = prediction.to_bits());
            }
        });
        if had_room { Ok(()) } else { Err(Status::Full) }
    }
}

impl Receiver<'_> {
    /// Gives at most `most` frames, oldest first, to one sink for each output, and then tells them
    /// of any new losses. If a sink is missing or not initialised, nothing is taken out.
    pub fn drain(&mut self, sinks: &mut [impl Sink], most: usize) -> Result<Drained> {
        self.drain_with(sinks.len(), most, |output, delivery| {
            sinks.get_mut(output).ok_or(Status::UnequalLengths)?.deliver(delivery)
        })
    }

    /// [`Receiver::drain`] for bindings, which borrow each sink only while it is given something.
    #[doc(hidden)]
    #[inline]
    pub fn drain_with(
        &mut self,
        sinks: usize,
        most: usize,
        mut deliver: impl FnMut(usize, Delivery) -> Result<()>,
    ) -> Result<Drained> {
        if sinks != self.outputs {
            return Err(Status::UnequalLengths);
        }
        (0..sinks).try_for_each(|output| deliver(output, Delivery::Lost(0)))?;
        let mut refused = 0;
        let frames = self.ring.take(most, |slot| {
            let Some((&[low, high, labels], pairs)) = slot.split_first_chunk() else { return };
            let time = u64::from(high) << 32 | u64::from(low);
            for (output, pair) in pairs.as_chunks().0.iter().enumerate() {
                let [truth, prediction] = pair.map(f32::from_bits);
                let truth = (labels != 0).then_some(truth);
                let outcome = deliver(output, Delivery::Sample { time, truth, prediction });
                refused += usize::from(outcome.is_err());
            }
        });
        let lost = self.ring.take_losses();
        if lost != 0 {
            (0..sinks).for_each(|output| _ = deliver(output, Delivery::Lost(lost)));
        }
        Ok(Drained { frames, refused })
    }

    /// The frames that have found no room, since the inbox was set up.
    pub fn lost(&self) -> u64 {
        self.ring.lost()
    }
}
