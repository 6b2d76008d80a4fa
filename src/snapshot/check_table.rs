//! Refuses a saved table that contradicts itself, or the sums beside it.

use super::Snapshot;
use super::check::{errors, require};
use super::table::Item;
use crate::accumulate::level_errors::LevelErrors;
use crate::accumulate::wide::square;
use crate::scale::{Extent, Extents};

/// Columns totalled in one pass over the cells. With no scratch, their totals lie on the stack.
const STRIP: usize = if cfg!(simd) { 64 } else { 32 };

/// The sums, which have passed their own checks, bound every count here.
#[inline(always)]
pub(super) fn consistent(snapshot: &Snapshot<'_>, extents: &Extents) -> Option<()> {
    let rounded = rows(snapshot, extents)?;
    columns(snapshot, extents, rounded)
}

/// The least and the most that some values, and their squares, can sum to.
#[derive(Default)]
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
    fn admit_axis(&self, snapshot: &Snapshot<'_>, axis: usize) -> Option<()> {
        let saved = &snapshot.head.sums;
        let sum = [saved.truth, saved.prediction].get(axis)?.get();
        let squares = saved.squares.get(axis)?.get() as i128;
        self.admit(sum, squares)?;
        let varies = i128::from(saved.count.get()) * squares != i128::from(sum) * i128::from(sum);
        require(self.bins <= 1 || varies)
    }
}

/// Where a column's predictions lie. If none was rounded, they are exactly a level.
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
    errors_in_row: Limits,
}

impl Rows {
    #[inline(never)]
    fn end_row(&mut self, row: u32, level: &LevelErrors, extents: &Extents) -> Option<()> {
        let count = core::mem::take(&mut self.count_in_row);
        let negative = negative_signs(count, level.tally)?;
        require(count != 0 && (negative == 0 || !extents.is_ordinal()))?;
        errors(count, level.absolute, level.squared(), extents)?;
        self.errors_in_row.admit(level.absolute as i64, level.squared())?;
        self.errors_in_row = Limits::default();
        self.truth.add(count, extents.row(row));
        self.absolute += level.absolute;
        self.squared += level.squared();
        Some(())
    }

    #[inline(never)]
    fn match_sums(&self, snapshot: &Snapshot<'_>) -> Option<()> {
        let sums = snapshot.sums();
        require(self.count == sums.count && self.rounded <= sums.count)?;
        require(self.absolute == sums.absolute_error && self.squared == sums.squares()[2])
    }
}

/// Gives the number of rounded predictions.
#[inline(never)]
fn rows(snapshot: &Snapshot<'_>, extents: &Extents) -> Option<u32> {
    let mut rows = Rows::default();
    snapshot.table().for_each(&mut |item| {
        match *item {
            Item::Rounded(rounded) => rows.rounded = rounded,
            Item::Column { .. } => {}
            Item::Cell { row, column, count } => {
                rows.count = rows.count.checked_add(count)?;
                require(u64::from(rows.count) <= snapshot.count())?;
                rows.count_in_row += count;
                let error = predictions_in(extents, column, rows.rounded)?.less(extents.row(row));
                rows.errors_in_row.add(count, error.magnitude());
            }
            Item::Row { row, ref errors } => rows.end_row(row, errors, extents)?,
        }
        Some(())
    })?;
    rows.match_sums(snapshot)?;
    rows.truth.admit_axis(snapshot, 0)?;
    Some(rows.rounded)
}

#[inline(never)]
fn columns(snapshot: &Snapshot<'_>, extents: &Extents, rounded: u32) -> Option<()> {
    let mut predictions = Limits::default();
    let mut surely_rounded = 0;
    for strip in 0..extents.columns.div_ceil(STRIP as u32) {
        let first = strip * STRIP as u32;
        surely_rounded += strip_of_columns(snapshot, extents, rounded, first, &mut predictions)?;
    }
    require(surely_rounded <= rounded)?;
    predictions.admit_axis(snapshot, 1)
}

/// Gives how many predictions in the strip cannot have been exactly a level.
#[inline(never)]
fn strip_of_columns(
    snapshot: &Snapshot<'_>,
    extents: &Extents,
    rounded: u32,
    first: u32,
    predictions: &mut Limits,
) -> Option<u32> {
    let mut totals = [(0u32, 0i32); STRIP];
    snapshot.table().for_each(&mut |item| {
        let (column, count, signs) = match *item {
            Item::Column { column, signs } => (column, 0, signs),
            Item::Cell { column, count, .. } => (column, count, 0),
            _ => return Some(()),
        };
        if let Some(total) = totals.get_mut(column.wrapping_sub(first) as usize) {
            *total = (total.0 + count, total.1 + signs);
        }
        Some(())
    })?;
    let mut surely_rounded = 0;
    for (column, &(count, signs)) in (first..).zip(&totals) {
        let negative = negative_signs(count, signs)?;
        if count != 0 {
            // A prediction that is exactly a level has a sign of 1.
            surely_rounded += if extents.level_in(column).is_some() { negative } else { count };
            predictions.add(count, predictions_in(extents, column, rounded)?);
        }
    }
    Some(surely_rounded)
}
