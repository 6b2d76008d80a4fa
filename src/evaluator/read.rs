//! Counts, and the measures that come from the sums. Each takes constant time.

use super::Evaluator;
use crate::measure::summary::{Errors, Spread};
use crate::measure::{agreement, error};
use crate::{CccVariant, Counters, Result};

impl Evaluator {
    /// The number of samples being scored.
    #[inline]
    pub fn count(&self) -> u64 {
        u64::from(self.header.sums.count)
    }

    /// The refused samples and wild predictions since the last reset.
    #[inline]
    pub fn counters(&self) -> Counters {
        self.header.counters
    }

    pub(crate) fn counters_mut(&mut self) -> &mut Counters {
        &mut self.header.counters
    }

    /// The resolution of the sums. See [`Scale::step`](crate::Scale::step).
    #[inline]
    pub fn step(&self) -> f64 {
        self.header.intake.ruler.step()
    }

    /// The levels, counted from the lowest, at which a sample's truth and prediction would count.
    #[inline(never)]
    pub fn levels_of(&self, truth: f32, prediction: f32) -> Result<[u32; 2]> {
        let (sample, _) = self.header.intake.admit(truth, prediction)?;
        Ok([sample.truth, sample.prediction].map(|steps| self.header.finder.level(steps)))
    }

    /// The summary behind the error measures.
    #[inline]
    pub fn errors(&self) -> Errors {
        self.header.sums.errors(self.step())
    }

    /// The summary behind the agreement measures.
    #[inline]
    pub fn spread(&self) -> Spread {
        self.header.sums.spread(self.step())
    }

    /// Mean squared error.
    #[inline]
    pub fn mse(&self) -> Result<f64> {
        error::mse(&self.errors())
    }

    /// Root mean squared error.
    #[inline]
    pub fn rmse(&self) -> Result<f64> {
        error::rmse(&self.errors())
    }

    /// Mean absolute error.
    #[inline]
    pub fn mae(&self) -> Result<f64> {
        error::mae(&self.errors())
    }

    /// The mean of `prediction - truth`.
    #[inline]
    pub fn bias(&self) -> Result<f64> {
        error::bias(&self.errors())
    }

    /// Pearson's correlation coefficient.
    #[inline]
    pub fn pearson(&self) -> Result<f64> {
        agreement::pearson(&self.spread())
    }

    /// Lin's concordance correlation coefficient.
    #[inline]
    pub fn ccc(&self) -> Result<f64> {
        agreement::ccc(&self.spread())
    }

    /// The concordance correlation coefficient as a challenge's scoring script defines it.
    #[inline]
    pub fn ccc_as(&self, variant: CccVariant) -> Result<f64> {
        agreement::ccc_as(&self.spread(), variant)
    }
}
