//! Takes one evaluator's samples out of another's, for a monitor's time buckets.

use super::Evaluator;

/// The two evaluators have one config, with neither a window nor intervals. These
/// leave the counters alone.
impl Evaluator {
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
