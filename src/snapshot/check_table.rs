//! Refuses a saved table that contradicts itself, or the sums beside it.

use super::check::{errors, require};
use super::table::Item;
use super::view::Snapshot;
use crate::arch::multiply::square;
use crate::arch::sizes::COLUMNS_CHECKED_TOGETHER as STRIP;
use crate::bins::{Extent, Extents};
use crate::state::level_errors::LevelErrors;

/// The sums, which have passed their own checks, bound every count here.
pub(super) fn consistent(snapshot: &Snapshot<'_>, extents: &Extents) -> Option<()> {
    if snapshot.table.is_empty() {
        return Some(());
    }
    let columns = &mut Columns { rounded: rows_alone(snapshot, extents)?, ..Columns::default() };
    for strip in 0..extents.columns.div_ceil(STRIP as u32) {
        strip_alone(snapshot, extents, strip * STRIP as u32, columns)?;
    }
    require(columns.surely_rounded <= columns.rounded)?;
    columns.predictions.admit_axis(snapshot, 1)
}

/// The least and the most that some values, and their squares, can sum to.
#[derive(Clone, Copy, Default)]
struct Limits {
    sum: [i64; 2],
    squares: [u128; 2],
    bins: u32,
}

impl Limits {
    #[inline(never)]
    fn add(&mut self, count: u32, extent: Extent) {
        let Extent { low: nearest, high: furthest } = extent.magnitude();
        self.sum[0] += i64::from(count) * i64::from(extent.low);
        self.sum[1] += i64::from(count) * i64::from(extent.high);
        self.squares[0] += u128::from(count) * u128::from(square(nearest));
        self.squares[1] += u128::from(count) * u128::from(square(furthest));
        self.bins += 1;
    }

    fn admit(&self, sum: i64, squares: i128) -> Option<()> {
        require((self.sum[0]..=self.sum[1]).contains(&sum))?;
        require((self.squares[0]..=self.squares[1]).contains(&(squares as u128)))
    }

    /// Checks the truth's sums (axis 0) or the predictions' (axis 1) against all their bins.
    #[inline(never)]
    fn admit_axis(self, snapshot: &Snapshot<'_>, axis: usize) -> Option<()> {
        let saved = &snapshot.head.sums;
        let sum = [saved.truth, saved.prediction].get(axis)?.get();
        let squares = saved.squares.get(axis)?.get() as i128;
        self.admit(sum, squares)?;
        let varies = i128::from(saved.count.get()) * squares != i128::from(sum) * i128::from(sum);
        require(self.bins <= 1 || varies)
    }
}

/// Where a column's predictions lie. If none was rounded, they are exactly a level.
#[inline(never)]
fn predictions_in(extents: &Extents, column: u32, rounded: u32) -> Option<Extent> {
    if rounded == 0 { extents.level_in(column) } else { Some(extents.column(column)) }
}

/// How many of `count` signs are -1, if they can sum to `signs`.
fn negative_signs(count: u32, signs: i32) -> Option<u32> {
    let twice = count.wrapping_add_signed(signs.wrapping_neg());
    (signs.unsigned_abs() <= count && twice.is_multiple_of(2)).then_some(twice / 2)
}

/// What the rows so far add up to.
#[derive(Default)]
struct Rows {
    rounded: u32,
    count: u32,
    absolute: u64,
    squared: i128,
    truth: Limits,
    count_in_row: u32,
    truth_in_row: Extent,
    errors_in_row: Limits,
}

impl Rows {
    /// `predictions` is [`predictions_in`].
    #[inline]
    fn take(
        &mut self,
        item: &Item,
        snapshot: &Snapshot<'_>,
        extents: &Extents,
        predictions: impl FnOnce(u32, u32) -> Option<Extent>,
    ) -> Option<()> {
        match *item {
            Item::Rounded(rounded) => self.rounded = rounded,
            Item::Column { .. } => {}
            Item::Cell { row, column, count } => {
                self.count = self.count.checked_add(count)?;
                require(u64::from(self.count) <= snapshot.count())?;
                if self.count_in_row == 0 {
                    self.truth_in_row = extents.row(row);
                }
                self.count_in_row += count;
                let error = predictions(column, self.rounded)?.less(self.truth_in_row);
                self.errors_in_row.add(count, error.magnitude());
            }
            Item::Row { ref errors, .. } => self.end_row(errors, extents)?,
        }
        Some(())
    }

    #[inline(never)]
    fn end_row(&mut self, level: &LevelErrors, extents: &Extents) -> Option<()> {
        let count = core::mem::take(&mut self.count_in_row);
        let negative = negative_signs(count, level.tally)?;
        require(count != 0 && (negative == 0 || !extents.is_ordinal()))?;
        errors(count, level.absolute, level.squared(), extents)?;
        self.errors_in_row.admit(level.absolute as i64, level.squared())?;
        self.errors_in_row = Limits::default();
        self.truth.add(count, self.truth_in_row);
        self.absolute += level.absolute;
        self.squared += level.squared();
        Some(())
    }

    #[inline(never)]
    fn match_sums(&self, snapshot: &Snapshot<'_>) -> Option<()> {
        let sums = snapshot.sums();
        require(self.count == sums.count && self.rounded <= sums.count)?;
        require(self.absolute == sums.absolute_error && self.squared == sums.squares()[2])?;
        self.truth.admit_axis(snapshot, 0)
    }
}

/// What the strips of columns so far add up to.
#[derive(Default)]
struct Columns {
    rounded: u32,
    /// How many predictions cannot have been exactly a level.
    surely_rounded: u32,
    predictions: Limits,
}

/// A column's samples and their sum of signs.
type Total = (u32, i32);

#[inline]
fn add_to_strip(totals: &mut [Total], first: u32, item: &Item) {
    let (column, count, signs) = match *item {
        Item::Column { column, signs } => (column, 0, signs),
        Item::Cell { column, count, .. } => (column, count, 0),
        _ => return,
    };
    if let Some(total) = totals.get_mut(column.wrapping_sub(first) as usize) {
        *total = (total.0 + count, total.1 + signs);
    }
}

impl Columns {
    #[inline(never)]
    fn end_strip(&mut self, totals: &[Total], first: u32, extents: &Extents) -> Option<()> {
        for (column, &(count, signs)) in (first..extents.columns).zip(totals) {
            let negative = negative_signs(count, signs)?;
            if count != 0 {
                // A prediction that is exactly a level has a sign of 1.
                self.surely_rounded +=
                    if extents.level_in(column).is_some() { negative } else { count };
                self.predictions.add(count, predictions_in(extents, column, self.rounded)?);
            }
        }
        Some(())
    }
}

/// Gives the number of rounded predictions.
#[inline(never)]
fn rows_alone(snapshot: &Snapshot<'_>, extents: &Extents) -> Option<u32> {
    let mut rows = Rows::default();
    let predictions = |column, rounded| predictions_in(extents, column, rounded);
    snapshot.table().for_each(|item| rows.take(item, snapshot, extents, predictions))?;
    rows.match_sums(snapshot).and(Some(rows.rounded))
}

#[inline(never)]
fn strip_alone(
    snapshot: &Snapshot<'_>,
    extents: &Extents,
    first: u32,
    columns: &mut Columns,
) -> Option<()> {
    let mut totals = [Total::default(); STRIP];
    snapshot.table().for_each(|item| {
        add_to_strip(&mut totals, first, item);
        Some(())
    })?;
    columns.end_strip(&totals, first, extents)
}
