//! The delta method: a measure varies as the mean of its samples' influences does.

use core::ops::Range;

use super::{Estimate, Shape, larger, need_four, smaller};
use crate::Result;
use crate::summary::NARROW_TILE;

/// The running mean and scatter of influences.
#[derive(Default)]
pub(super) struct Influences {
    count: f64,
    mean: f64,
    scatter: f64,
}

impl Influences {
    /// Adds `count` samples with the same influence.
    #[inline(never)]
    pub fn add(&mut self, influence: f64, count: u64) {
        let (count, gap) = (count as i64 as f64, influence - self.mean);
        self.count += count;
        self.mean += gap * count / self.count;
        self.scatter += gap * (influence - self.mean) * count;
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
        let witnesses = larger(self.count * smaller(2.0 * differ, 1.0), 1.0) as f32;
        let divisor = divisor * self.count;
        let variance = self.scatter / (divisor * divisor);
        let estimate = Estimate::new(value, variance, shape, (self.count - 2.0) as u32)?;
        Ok(Estimate { witnesses, ..estimate })
    }
}

/// Visits each cell that holds samples with its row, its column, its count, and a term
/// for the row and one for the column. Those are costly, and there is no memory for them all, so
/// it goes a few columns at a time. `count` gives the samples in a stretch of one row.
#[inline(always)]
pub(super) fn for_each_with_terms(
    (rows, columns): (usize, usize),
    count: impl Fn(usize, Range<usize>) -> u64,
    (of_row, of_column): (impl Fn(usize) -> f64, impl Fn(usize) -> f64),
    mut visit: impl FnMut(usize, usize, u64, [f64; 2]),
) {
    for first in (0..columns.div_ceil(NARROW_TILE)).map(|tile| tile * NARROW_TILE) {
        let (tile, mut terms) = (first..columns.min(first + NARROW_TILE), [f64::NAN; NARROW_TILE]);
        for row in (0..rows).filter(|&row| count(row, tile.clone()) != 0) {
            let row_term = of_row(row);
            for (column, term) in tile.clone().zip(&mut terms) {
                let samples = count(row, column..column + 1);
                if samples != 0 {
                    if term.is_nan() {
                        *term = of_column(column);
                    }
                    visit(row, column, samples, [row_term, *term]);
                }
            }
        }
    }
}
