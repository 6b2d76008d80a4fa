//! Refuses a saved table that contradicts itself, or the sums beside it.

use super::check::{errors, require};
use super::table::{SavedTable, TableEntry};
use super::view::Snapshot;
use crate::arch::multiply::square;
use crate::bins::Extent;
use crate::measure::counts::Side;
use crate::state::level_errors::LevelErrors;
use crate::state::table::merge::Incoming;

/// The sums, which have passed their own checks, bound every count here.
pub(super) fn consistent(snapshot: &Snapshot<'_>, table: &SavedTable<'_>) -> Option<()> {
    levels(snapshot, table)?;
    Side::BOTH.iter().try_for_each(|&side| margin(snapshot, table, side))
}

/// The least and the most that some values, and their squares, can sum to.
#[derive(Clone, Copy, Default)]
struct Limits {
    sum: [i64; 2],
    squares: [u128; 2],
}

impl Limits {
    #[inline(never)]
    fn add(&mut self, count: u32, extent: Extent) {
        let Extent { low: nearest, high: furthest } = extent.magnitude();
        self.sum[0] += i64::from(count) * i64::from(extent.low);
        self.sum[1] += i64::from(count) * i64::from(extent.high);
        self.squares[0] += u128::from(count) * u128::from(square(nearest));
        self.squares[1] += u128::from(count) * u128::from(square(furthest));
    }

    fn admit(&self, sum: i64, squares: i128) -> Option<()> {
        require((self.sum[0]..=self.sum[1]).contains(&sum))?;
        require((self.squares[0]..=self.squares[1]).contains(&(squares as u128)))
    }
}

/// The ordinal level that lies in a bin, if one does.
fn level_in(table: &SavedTable<'_>, index: u32) -> Option<Extent> {
    let (extents, side) = (table.extents, Side::Prediction);
    let level = extents.point(table.level_of(side, index));
    let Extent { low, high } = match table.spans[1] {
        [] if table.bins[1] > extents.levels => extents.equal_bin(side, index, table.bins[1]),
        _ => level,
    };
    (extents.finder.is_ordinal() && low <= level.low && level.low <= high).then_some(level)
}

/// Where a bin's values lie. A moving bin's are known only by their level, since a guess may have
/// put them there. If no prediction was rounded, each is exactly a level.
#[inline(never)]
fn values_in(table: &SavedTable<'_>, side: Side, index: u32) -> Option<Extent> {
    let places = match table.spans[side as usize] {
        _ if side == Side::Prediction && table.rounded() == 0 => level_in(table, index)?,
        [] => table.extent(side, index as usize),
        _ => table.extents.level(side, table.level_of(side, index)),
    };
    Some(places.within(table.extents.whole(side)))
}

/// How many of `count` signs are -1, if they can sum to `signs`.
fn negative_signs(count: u32, signs: i32) -> Option<u32> {
    let twice = count.wrapping_add_signed(signs.wrapping_neg());
    (signs.unsigned_abs() <= count && twice.is_multiple_of(2)).then_some(twice / 2)
}

/// Checks one side's signs, and its sums against its bins.
#[inline(never)]
fn margin(snapshot: &Snapshot<'_>, table: &SavedTable<'_>, side: Side) -> Option<()> {
    let (mut limits, mut holds, mut surely_rounded) = (Limits::default(), Some(()), 0);
    let (mut lowest, mut varies) = (None, false);
    table.for_each_tally(side, &mut |bin| {
        holds = holds.and_then(|()| {
            let negative = negative_signs(bin.count, bin.signs)?;
            if bin.count != 0 {
                let values = values_in(table, side, bin.index as u32)?;
                limits.add(bin.count, values);
                varies |= *lowest.get_or_insert(values.low) != values.low;
                // A value that is exactly a level has a sign of 1.
                let may_be_level =
                    side == Side::Truth || level_in(table, bin.index as u32).is_some();
                surely_rounded += if may_be_level { negative } else { bin.count };
            }
            Some(())
        });
    });
    holds?;
    let is_level = side == Side::Truth && table.extents.finder.is_ordinal();
    require(surely_rounded <= if is_level { 0 } else { table.rounded() })?;
    let saved = &snapshot.head.sums;
    let sum = [saved.truth, saved.prediction][side as usize].get();
    let squares = saved.squares[side as usize].get() as i128;
    limits.admit(sum, squares)?;
    require(!varies || i128::from(table.count) * squares != i128::from(sum) * i128::from(sum))
}

/// What the rows so far add up to.
#[derive(Default)]
struct Rows {
    count: u32,
    absolute: u64,
    squared: i128,
    /// The truths of the row that is being read.
    row: Option<Extent>,
    /// Of its level: its number, its errors, the count before it, and what its cells allow.
    level: Option<u32>,
    errors: Option<LevelErrors>,
    before_level: u32,
    limits: Limits,
}

impl Rows {
    fn take(&mut self, item: &TableEntry, table: &SavedTable<'_>) -> Option<()> {
        match *item {
            TableEntry::Column { .. } => {}
            TableEntry::Cell { row, column, count } => {
                if self.row.is_none() {
                    let level = Some(table.level_of(Side::Truth, row));
                    if core::mem::replace(&mut self.level, level) != level {
                        self.end_level(table)?;
                    }
                    self.row = Some(values_in(table, Side::Truth, row)?);
                }
                self.count =
                    self.count.checked_add(count).filter(|&so_far| so_far <= table.count)?;
                self.limits.add(
                    count,
                    values_in(table, Side::Prediction, column)?.less(self.row?).magnitude(),
                );
            }
            TableEntry::Row { errors, .. } => {
                self.row.take()?;
                require(self.errors.is_none() || (errors.absolute == 0 && errors.squared() == 0))?;
                self.errors.get_or_insert(errors);
            }
        }
        Some(())
    }

    #[inline(never)]
    fn end_level(&mut self, table: &SavedTable<'_>) -> Option<()> {
        if let Some(level) = self.errors.take() {
            let count = self.count - core::mem::replace(&mut self.before_level, self.count);
            errors(count, level.absolute, level.squared(), &table.extents)?;
            core::mem::take(&mut self.limits).admit(level.absolute as i64, level.squared())?;
            self.absolute += level.absolute;
            self.squared += level.squared();
        }
        Some(())
    }
}

/// Checks the form of the table, and each level's errors against its cells and the sums.
#[inline(never)]
fn levels(snapshot: &Snapshot<'_>, table: &SavedTable<'_>) -> Option<()> {
    let mut rows = Rows::default();
    table.for_each(&mut |item| rows.take(item, table))?;
    rows.end_level(table)?;
    let sums = snapshot.sums();
    require(rows.count == sums.count && table.rounded() <= sums.count)?;
    require(rows.absolute == sums.absolute_error && rows.squared == sums.squares()[2])
}
