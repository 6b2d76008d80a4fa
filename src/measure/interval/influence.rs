//! The delta method: a measure varies as the mean of its samples' influences does.

use super::{Estimate, Shape, need_four};
use crate::Result;
use crate::summary::TILE;

/// The running mean and scatter of influences.
#[derive(Default)]
pub(super) struct Influences {
    count: f64,
    mean: f64,
    scatter: f64,
}

impl Influences {
    /// Adds `count` samples with the same influence.
    pub fn add(&mut self, influence: f64, count: u64) {
        if count == 0 {
            return;
        }
        let (count, gap) = (count as i64 as f64, influence - self.mean);
        self.count += count;
        self.mean += gap * count / self.count;
        self.scatter += gap * (influence - self.mean) * count;
    }

    /// The estimate, if each influence was `divisor` times too large.
    pub fn estimate(&self, value: f64, divisor: f64, shape: Shape) -> Result<Estimate> {
        need_four(self.count)?;
        let divisor = divisor * self.count;
        let variance = self.scatter / (divisor * divisor);
        let estimate = Estimate::new(value, variance, shape, (self.count - 2.0) as u32)?;
        Ok(Estimate { counted: true, ..estimate })
    }
}

/// A costly term for a cell's row and one for its column. Cells come a tile of columns at a time,
/// row by row, so this remembers the last row and the last tile.
pub(super) struct MarginTerms {
    row: (usize, f64),
    tile: (usize, [f64; TILE]),
}

impl MarginTerms {
    pub const EMPTY: Self = Self { row: (usize::MAX, 0.0), tile: (usize::MAX, [0.0; TILE]) };

    pub fn of_row(&mut self, row: usize, find: impl FnOnce() -> f64) -> f64 {
        if self.row.0 != row {
            self.row = (row, find());
        }
        self.row.1
    }

    pub fn of_column(&mut self, column: usize, find: impl FnOnce() -> f64) -> f64 {
        if self.tile.0 != column / TILE {
            self.tile.0 = column / TILE;
            self.tile.1.fill(f64::NAN);
        }
        let term = &mut self.tile.1[column % TILE];
        if term.is_nan() {
            *term = find();
        }
        *term
    }
}
