//! Joins two evaluators.

use super::Evaluator;
use crate::{Result, Status};

impl Evaluator {
    /// Adds another evaluator's samples and counters, as if they had been pushed here.
    ///
    /// The scales must be [alike](crate::Scale::is_like), and `other` must keep ranks if this
    /// evaluator does.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if !self.config().scale().is_like(other.config().scale()) {
            return Err(Status::UnlikeScales);
        }
        if self.config().has_ranks() && !other.config().has_ranks() {
            return Err(Status::NotKept);
        }
        if other.header.sums.count > self.room() {
            return Err(Status::Full);
        }
        self.header.sums.merge(&other.header.sums);
        self.header.counters.merge(&other.header.counters);
        let count = self.header.sums.count;
        if let (Some(table), Some(other)) = (self.table_mut(), other.table()) {
            table.merge(&other, count);
        }
        Ok(())
    }
}
