//! Takes one evaluator's samples out of another's, for a monitor's time buckets.

use super::Evaluator;

/// The two evaluators have one config, with neither a window nor intervals. These
/// leave the counters alone.
impl Evaluator {
    pub(crate) fn copy_samples(&mut self, other: &Self) {
        self.header.sums = other.header.sums;
        self.cells.iter_mut().zip(&other.cells).for_each(|(cell, other)| *cell = *other);
    }

    /// Becomes what `later` has gained since it was copied here: fit only to be taken out of it.
    #[inline(never)]
    pub(crate) fn become_added_since(&mut self, later: &Self) {
        self.header.sums = later.header.sums.since(&self.header.sums);
        if let (Some(table), Some(later)) = (self.table_mut(), later.table()) {
            table.become_added_since(&later);
        }
    }

    /// Takes out the samples of `part`, which is left with a count of zero and stale cells.
    #[inline(never)]
    pub(crate) fn take_out(&mut self, part: &mut Self) {
        self.header.sums = self.header.sums.since(&part.header.sums);
        part.header.sums.count = 0;
        let count = self.header.sums.count;
        if let (Some(table), Some(part)) = (self.table_mut(), part.table()) {
            table.merge::<-1>(&part, count);
        }
    }
}
