//! The delta method: a measure varies as the mean of its samples' influences does.

use super::{Estimate, Shape, larger, need_four, smaller};
use crate::Result;

/// Sums of influences about that of the fullest cell so far, which lies too near their mean for
/// much to cancel.
#[derive(Default)]
pub(super) struct Influences {
    count: f64,
    gaps: f64,
    squared_gaps: f64,
    origin: f64,
    at_origin: u64,
}

impl Influences {
    /// Adds `count` samples with the same influence.
    #[inline(never)]
    pub fn add(&mut self, influence: f64, count: u64) {
        let (weight, gap) = (count as i64 as f64, influence - self.origin);
        if count > self.at_origin {
            self.squared_gaps += gap * (gap * self.count - 2.0 * self.gaps);
            self.gaps -= gap * self.count;
            (self.origin, self.at_origin) = (influence, count);
        } else {
            self.gaps += weight * gap;
            self.squared_gaps += weight * gap * gap;
        }
        self.count += weight;
    }

    /// The estimate, if each influence was `divisor` times too large. If under half the pairs of
    /// samples `differ`, it rests on the few samples outside the largest class.
    #[inline(never)]
    pub fn estimate(
        &self,
        value: f64,
        divisor: f64,
        differ: f64,
        shape: Shape,
    ) -> Result<Estimate> {
        need_four(self.count)?;
        let samples_seen = larger(self.count * smaller(2.0 * differ, 1.0), 1.0) as f32;
        let divisor = divisor * self.count;
        let scatter = self.squared_gaps - self.gaps * self.gaps / self.count;
        let variance = scatter / (divisor * divisor);
        let estimate = Estimate::new(value, variance, shape, (self.count - 2.0) as u32)?;
        Ok(Estimate { samples_seen, ..estimate })
    }
}
