//! Adds one rank table to another, or takes it out again.

use super::open::OpenTable;
use super::view::{TableMut, TableRef};

impl TableMut<'_> {
    /// Adds a table of the same shape, or takes it out again if `SIGN` is -1. This one then has
    /// `count` samples.
    pub fn merge<const SIGN: i32>(self, other: &TableRef<'_>, count: u32) {
        for (level, other) in self.levels.iter_mut().zip(other.levels) {
            if SIGN > 0 { level.merge(other) } else { *level = level.since(other) }
        }
        self.signs.iter_mut().zip(other.signs).for_each(|(sum, other)| *sum += SIGN * other);
        self.head.rounded = self.head.rounded.wrapping_add_signed(SIGN * other.head.rounded as i32);
        for (cell, &other) in self.tree.cells.iter_mut().zip(other.tree.cells) {
            *cell = cell.wrapping_add_signed(SIGN * other as i32);
        }
        OpenTable::new(self).close(count);
    }
}
