//! Error and agreement measures for data with no known scale.

mod block;
mod group;
mod read;

use zerocopy::FromBytes;

use crate::state::moments::central::Central;
use crate::state::moments::recent::{Recent, Value};
use crate::{Counters, Result, Status};

/// RMSE, MAE, CCC and Pearson's r of any finite `f32` or `f64` samples, with no scale to declare.
///
/// A large offset costs no digits, and values whose squares do not fit in a double, such as 1e200
/// or 1e-200, are scored correctly on a slower path. The sums are floating point, so order,
/// batching, merging and the CPU can change the last digits of a result. All-zero bytes are the
/// empty state.
///
/// ```
/// let mut moments = ordeval::Moments::new();
/// moments.push(1.0, 2.0)?;
/// moments.push_many(&[2.0, 3.0], &[3.0, 4.0])?;
/// assert_eq!(moments.rmse()?, 1.0);
/// assert!((moments.ccc()? - 4.0 / 7.0).abs() < 1e-15);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Debug, FromBytes)]
#[repr(C)]
pub struct Moments {
    block: Recent,
    /// Every sample that is not in the block.
    past: Central,
    counters: Counters,
}

impl Moments {
    /// With no samples.
    pub const fn new() -> Self {
        let counters = Counters { bad_truth: 0, bad_predictions: 0, wild_predictions: 0 };
        Self { block: Recent::CLOSED, past: Central::EMPTY, counters }
    }

    /// Forgets every sample and zeroes the counters.
    pub fn reset(&mut self) {
        *self = Self::new();
    }

    /// The number of samples taken.
    #[inline]
    pub fn count(&self) -> u64 {
        self.past.count + self.block.count()
    }

    /// The numbers of samples refused. With no scale, no prediction is wild.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Takes one sample.
    ///
    /// # Errors
    ///
    /// A NaN or an infinity is refused and counted. After 2^64 - 1 samples, [`Status::Full`].
    #[inline]
    pub fn push(&mut self, truth: f32, prediction: f32) -> Result<()> {
        self.push_value(truth, prediction)
    }

    /// [`push`](Self::push) for doubles.
    #[inline]
    pub fn push_f64(&mut self, truth: f64, prediction: f64) -> Result<()> {
        self.push_value(truth, prediction)
    }

    /// Takes the good samples of two arrays, on SIMD, and gives this batch's counts of bad ones.
    ///
    /// # Errors
    ///
    /// [`Status::UnequalLengths`], or [`Status::Full`] if the whole batch might not fit. Either
    /// way nothing is taken.
    ///
    /// ```
    /// let mut moments = ordeval::Moments::new();
    /// let refused = moments.push_many(&[1.0, 2.0, 3.0], &[1.5, f32::NAN, 2.5])?;
    /// assert_eq!((moments.count(), refused.bad_predictions), (2, 1));
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    pub fn push_many(&mut self, truth: &[f32], prediction: &[f32]) -> Result<Counters> {
        self.push_values(truth, prediction)
    }

    /// [`push_many`](Self::push_many) for doubles.
    pub fn push_many_f64(&mut self, truth: &[f64], prediction: &[f64]) -> Result<Counters> {
        self.push_values(truth, prediction)
    }

    /// Adds the samples and counters of `other`.
    ///
    /// # Errors
    ///
    /// [`Status::Full`] if the two hold more than 2^64 - 1 samples.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.need_room(other.count())?;
        self.block.close(&mut self.past);
        self.past.merge(&other.past);
        other.block.fold_into(&mut self.past);
        self.counters.merge(&other.counters);
        Ok(())
    }

    #[inline(always)]
    fn push_value<T: Value>(&mut self, truth: T, prediction: T) -> Result<()> {
        if self.block.try_push(truth, prediction) {
            return Ok(());
        }
        self.drain_and_push(truth, prediction)
    }

    #[cold]
    #[inline(never)]
    fn drain_and_push<T: Value>(&mut self, truth: T, prediction: T) -> Result<()> {
        if self.block.try_drain_full() && self.block.try_push(truth, prediction) {
            return Ok(());
        }
        self.push_rare(truth.widen(), prediction.widen())
    }

    /// Takes or refuses a sample that the block would not take.
    #[cold]
    #[inline(never)]
    fn push_rare(&mut self, truth: f64, prediction: f64) -> Result<()> {
        need_finite(truth, prediction).inspect_err(|&bad| self.counters.record(Err(bad)))?;
        self.need_room(1)?;
        if f64::both_ordinary(truth, prediction) {
            self.renew_if_full([truth, prediction]);
            self.block.drain();
            self.block.try_push(truth, prediction);
        } else {
            self.block.close(&mut self.past);
            self.past.push(truth, prediction);
        }
        Ok(())
    }

    /// Makes sure that the block has room, starting with this ordinary sample.
    #[inline]
    fn renew_if_full(&mut self, sample: [f64; 2]) {
        let may_lengthen = self.past.count == 0;
        if self.block.room() == 0 && !(may_lengthen && self.block.try_lengthen()) {
            self.block.close(&mut self.past);
            self.block.open(&self.past, sample);
        }
    }

    fn push_values<T: Value>(&mut self, mut truth: &[T], mut prediction: &[T]) -> Result<Counters> {
        if truth.len() != prediction.len() {
            return Err(Status::UnequalLengths);
        }
        self.need_room(truth.len() as u64)?;
        let mut refused = Counters::default();
        while let (Some(&x), Some(&y)) = (truth.first(), prediction.first()) {
            if T::both_ordinary(x, y) {
                self.renew_if_full([x.into(), y.into()]);
            }
            // A sample that cannot open a block goes alone.
            let length = self.block.room().max(1).min(truth.len());
            let (Some(x), Some(y)) = (truth.split_off(..length), prediction.split_off(..length))
            else {
                break;
            };
            if self.block.room() == 0 || !self.block.try_push_many(x, y) {
                self.push_each(x, y, &mut refused);
            }
        }
        Ok(refused)
    }

    fn push_each<T: Value>(&mut self, truth: &[T], prediction: &[T], refused: &mut Counters) {
        for (&truth, &prediction) in truth.iter().zip(prediction) {
            if let Err(bad) = self.push_value(truth, prediction) {
                refused.record(Err(bad));
            }
        }
    }

    fn need_room(&self, samples: u64) -> Result<()> {
        self.count().checked_add(samples).map(drop).ok_or(Status::Full)
    }
}

impl Default for Moments {
    fn default() -> Self {
        Self::new()
    }
}

fn need_finite(truth: f64, prediction: f64) -> Result<()> {
    if truth.is_nan() {
        Err(Status::TruthNan)
    } else if truth.is_infinite() {
        Err(Status::TruthInfinite)
    } else if prediction.is_nan() {
        Err(Status::PredictionNan)
    } else if prediction.is_infinite() {
        Err(Status::PredictionInfinite)
    } else {
        Ok(())
    }
}
