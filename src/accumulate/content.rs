//! Accumulators as plain values, whatever their layout: what snapshots and totals are made of.

use super::fenwick::Fenwick;
use super::level_errors::LevelErrors;
use super::sums::Sums;
use super::wide::Wide;
use super::window::{Keys, WindowRef};

impl Sums {
    /// Sets one of the sums that [`Sums::squares`] gives. It fits 95 bits.
    pub fn set_square(&mut self, index: usize, sum: i128) {
        if let (Some(low), Some(high)) =
            (self.squares_low.get_mut(index), self.squares_high.get_mut(index))
        {
            (*low, *high) = Wide::split(sum);
        }
    }
}

impl LevelErrors {
    /// `squared` fits 95 bits.
    pub fn from_parts(absolute: u64, squared: i128, tally: i32) -> Self {
        let (squared_low, squared_high) = Wide::split(squared);
        Self { absolute, squared_low, squared_high, tally }
    }
}

/// One level's own count along an axis of the tree: its node, less that node's children.
#[inline(always)]
fn own_count(level: usize, length: usize, node: impl Fn(usize) -> u32) -> u32 {
    let first_held = if level + 1 < length { level & (level + 1) } else { 0 };
    let (mut count, mut next) = (node(level), level);
    while next > first_held {
        count = count.wrapping_sub(node(next - 1));
        next &= next - 1;
    }
    count
}

impl Fenwick<&[u32]> {
    #[inline(always)]
    fn node_at(&self, row: usize, column: usize) -> u32 {
        self.cells.get(row * self.stride + column).copied().unwrap_or(0)
    }

    /// The samples in one cell, from four nodes on average.
    pub fn count_at(&self, row: usize, column: usize) -> u32 {
        own_count(row, self.rows, |row| {
            own_count(column, self.columns, |column| self.node_at(row, column))
        })
    }

    /// The samples in one row.
    pub fn count_in_row(&self, row: usize) -> u32 {
        own_count(row, self.rows, |row| self.node_at(row, self.columns.saturating_sub(1)))
    }
}

impl WindowRef<'_> {
    /// The slot that the next sample takes.
    pub fn position(&self) -> u32 {
        self.head.next
    }

    /// The sample that came `age` pushes before the latest, in constant time.
    pub fn sample_aged(&self, age: u32) -> Option<Keys> {
        let (next, length) = (self.head.next, self.head.length);
        let slot =
            if age < next { next } else { next + length }.checked_sub(age)?.checked_sub(1)?;
        let key = |keys: &[i32]| keys.get(slot as usize).copied();
        Some(Keys { truth: key(self.truth)?, prediction: key(self.prediction)? })
    }
}
