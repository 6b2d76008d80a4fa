//! A wait-free way in, from an interrupt or an audio thread.
//!
//! The [`Sender`] puts in *frames*: a time, and for each output a prediction and perhaps its truth.
//! The [`Receiver`] drains them into one evaluator or monitor for each output. Neither side ever
//! waits for the other, and neither needs a lock, masked interrupts or compare-and-swap.
//!
//! ```
//! use ordeval::{Config, Memory, Scale, inbox};
//!
//! const CONFIG: Config = Config::new(Scale::AFFECT).without_ranks();
//! let [mut arousal, mut valence] = [const { Memory::<{ CONFIG.size() }>::new() }; 2];
//! let mut evaluators = [arousal.init(&CONFIG)?, valence.init(&CONFIG)?];
//! let mut memory = [0; inbox::words(2, 64)];
//! let (mut sender, mut receiver) = inbox::init(&mut memory, 2, 64)?;
//!
//! std::thread::scope(|scope| {
//!     scope.spawn(|| sender.put(0, Some(&[0.5, -0.5]), &[0.25, 0.0]));
//! });
//! assert_eq!(receiver.drain(&mut evaluators, 16)?.frames, 1);
//! assert_eq!((evaluators[0].mae()?, evaluators[1].mae()?), (0.25, 0.5));
//! # Ok::<(), ordeval::Status>(())
//! ```

mod sides;
mod sink;

#[doc(hidden)]
pub use crate::arch::ring_memory::RingSides;
pub use sides::{Drained, Receiver, Sender, init, split, words};
pub use sink::{Delivery, Sink};
