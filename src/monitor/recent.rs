//! The error in the last few samples, which shows a sudden fault long before a window does.

use crate::measure::error;
use crate::measure::summary::Errors;

/// Exponentially weighted means, in fixed-point steps.
#[derive(Clone)]
pub(super) struct Recent {
    error: i32,
    /// The newest sample has a weight of 2 to the minus this.
    shift: u32,
    square: i64,
}

impl Recent {
    /// Remembers about `samples`, a power of two.
    pub const fn new(samples: u32) -> Self {
        Self { error: 0, shift: samples.trailing_zeros(), square: 0 }
    }

    #[inline]
    pub fn add(&mut self, error: i32) {
        self.error += (error - self.error) >> self.shift;
        self.square += (i64::from(error) * i64::from(error) - self.square) >> self.shift;
    }

    pub fn bias(&self, step: f64) -> f64 {
        f64::from(self.error) * step
    }

    pub fn rmse(&self, step: f64) -> crate::Result<f64> {
        let squared = self.square as f64 * (step * step);
        error::rmse(&Errors { count: 1.0, squared, ..Errors::default() })
    }
}
