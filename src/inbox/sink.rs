//! What an inbox drains into.

use crate::monitor::{Monitor, Storage};
use crate::{Evaluator, Result, Status};

/// What a drain gives the sink of one output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    /// Its part of a frame.
    Sample {
        /// The frame's time.
        time: u64,
        /// The label, if the frame has any.
        truth: Option<f32>,
        /// The model's output.
        prediction: f32,
    },
    /// So many frames were lost. Each drain begins with zero, to ask whether the sink is ready.
    Lost(u32),
}

/// Takes one output's samples: an [`Evaluator`] or a [`Monitor`].
pub trait Sink {
    /// Takes a delivery, or says why not.
    fn deliver(&mut self, delivery: Delivery) -> Result<()>;
}

impl Sink for Evaluator {
    #[inline]
    fn deliver(&mut self, delivery: Delivery) -> Result<()> {
        match delivery {
            Delivery::Sample { truth, prediction, .. } => {
                self.push(truth.ok_or(Status::NotKept)?, prediction).map(drop)
            }
            Delivery::Lost(_) => Ok(()),
        }
    }
}

impl<Cells: Storage + ?Sized> Sink for Monitor<Cells> {
    #[inline]
    fn deliver(&mut self, delivery: Delivery) -> Result<()> {
        match delivery {
            Delivery::Sample { time, truth: Some(truth), prediction } => {
                self.push(time, truth, prediction).map(drop)
            }
            Delivery::Sample { time, prediction, .. } => self.predict(time, prediction).map(drop),
            Delivery::Lost(frames) => self.lose(frames),
        }
    }
}

impl<S: Sink + ?Sized> Sink for &mut S {
    #[inline]
    fn deliver(&mut self, delivery: Delivery) -> Result<()> {
        S::deliver(self, delivery)
    }
}
