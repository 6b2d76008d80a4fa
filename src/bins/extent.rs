//! The values, in steps, that a scale admits and that each bin of its table holds.

use super::fixed::REACH;
use super::intake::Intake;
use super::levels::{LevelFinder, RATE_BITS};
use crate::Scale;

/// A range of steps, ends included.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub low: i32,
    pub high: i32,
}

impl Extent {
    pub fn point(steps: i32) -> Self {
        Self { low: steps, high: steps }
    }

    /// The range of `self - other`.
    pub fn less(self, other: Self) -> Self {
        Self { low: self.low - other.high, high: self.high - other.low }
    }

    /// The range of the absolute value.
    pub fn magnitude(self) -> Self {
        Self { low: self.low.max(-self.high).max(0), high: self.high.max(-self.low) }
    }
}

/// The inverse of [`Intake`] and [`LevelFinder`]: what a sample can have been.
pub(crate) struct Extents {
    pub intake: Intake,
    levels: LevelFinder,
    pub rows: u32,
    pub columns: u32,
}

impl Extents {
    pub fn new(scale: &Scale) -> Self {
        let intake = Intake::new(scale);
        let levels = LevelFinder::new(scale, &intake);
        Self { intake, levels, rows: scale.levels(), columns: scale.prediction_levels() }
    }

    pub fn is_ordinal(&self) -> bool {
        self.levels.is_ordinal()
    }

    pub fn truth(&self) -> Extent {
        Extent { low: 0, high: self.intake.grid.span }
    }

    pub fn prediction(&self) -> Extent {
        let span = self.intake.grid.span;
        Extent { low: -REACH * span, high: (REACH + 1) * span }
    }

    pub fn row(&self, row: u32) -> Extent {
        if self.is_ordinal() {
            Extent::point(self.level_steps(row))
        } else {
            self.bin(row, self.rows, self.levels.row_rate, self.truth())
        }
    }

    pub fn column(&self, column: u32) -> Extent {
        self.bin(column, self.columns, self.levels.column_rate, self.prediction())
    }

    /// The ordinal level that lies in a column, if one does.
    pub fn level_in(&self, column: u32) -> Option<Extent> {
        if !self.is_ordinal() || self.rows == self.columns {
            return self.is_ordinal().then(|| self.row(column));
        }
        let steps = self.level_steps((column * self.rows).checked_div(self.columns)?);
        let Extent { low, high } = self.column(column);
        (low <= steps && steps <= high).then_some(Extent::point(steps))
    }

    fn level_steps(&self, level: u32) -> i32 {
        level as i32 * 2 * self.levels.lift
    }

    /// The first and last bins reach to the ends of `whole`.
    fn bin(&self, index: u32, bins: u32, rate: u32, whole: Extent) -> Extent {
        let start = |index: u32| {
            let position = (u64::from(index) << RATE_BITS).div_ceil(u64::from(rate).max(1));
            position as i32 - self.levels.lift
        };
        Extent {
            low: if index == 0 { whole.low } else { start(index) },
            high: if index + 1 == bins { whole.high } else { start(index + 1) - 1 },
        }
    }
}
