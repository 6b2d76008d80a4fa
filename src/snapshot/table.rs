//! Reads a saved table: the rounded count, a list of columns, and a list of rows of cells.
//!
//! Each entry of a list starts with how far its index is past the one before, and zero ends it.

use super::records::SavedSpan;
use super::varint::{read, read_signed, read_wide};
use crate::arch::sizes::BINS_TALLIED_TOGETHER;
use crate::base::layout::TableShape;
use crate::bins::{Extent, Extents};
use crate::measure::counts::Side;
use crate::state::level_errors::LevelErrors;
use crate::state::table::merge::{Incoming, IncomingBin, Outline};

/// The most bytes that a table of this shape takes. `ffi/macros.h` repeats the sum.
pub(super) const fn max_size(shape: TableShape) -> usize {
    // A step of two bytes stands for a hundred entries left out, so each step counts as one.
    const COLUMN: usize = 1 + 5;
    const ROW: usize = 1 + 5 + 9 + 13 + 1;
    const CELL: usize = 1 + 4;
    // The rounded count, the ends of two lists, and the seven counts that can take a fifth byte.
    const REST: usize = 5 + 2 + 7;
    let (rows, columns) = (shape.bins[0] as usize, shape.bins[1] as usize);
    REST + COLUMN * columns + ROW * rows + CELL * rows * columns
}

/// One entry of a saved table.
pub(super) enum TableEntry {
    /// A column whose signs do not sum to zero.
    Column { column: u32, signs: i32 },
    /// A cell that holds samples.
    Cell { row: u32, column: u32, count: u32 },
    /// A row's sum of signs, after its cells. The first row of each level has the level's errors.
    Row { row: u32, errors: LevelErrors },
}

/// Each array has the truth's entry, and then the predictions'.
#[derive(Clone, Copy)]
pub(crate) struct SavedTable<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) bins: [u32; 2],
    /// None on a side whose bins are equal.
    pub(super) spans: [&'a [SavedSpan]; 2],
    pub(super) count: u32,
    pub(super) coarseness: u64,
    pub(super) extents: Extents<'a>,
}

impl SavedTable<'_> {
    pub(super) fn rounded(&self) -> u32 {
        read(&mut { self.bytes }).unwrap_or(0)
    }

    pub(super) fn level_of(&self, side: Side, index: u32) -> u32 {
        match self.spans[side as usize].get(index as usize) {
            Some(span) => self.extents.finder.level(span.extent().low),
            None => {
                (index * self.extents.levels).checked_div(self.bins[side as usize]).unwrap_or(0)
            }
        }
    }

    /// Visits each level's errors. They may come in parts.
    #[inline(never)]
    pub fn for_each_level(&self, mut visit: impl FnMut(usize, &LevelErrors)) {
        self.for_each(&mut |item| {
            if let TableEntry::Row { row, errors } = item {
                visit(self.level_of(Side::Truth, *row) as usize, errors);
            }
            Some(())
        });
    }

    /// Visits every bin of a side. With no scratch, a few at a time are totalled on the stack.
    #[inline(never)]
    pub(super) fn for_each_tally(&self, side: Side, visit: &mut dyn FnMut(&IncomingBin)) {
        let bins = self.bins[side as usize] as usize;
        for first in (0..bins.div_ceil(BINS_TALLIED_TOGETHER)).map(|at| at * BINS_TALLIED_TOGETHER)
        {
            let mut tallies = [(0u32, 0); BINS_TALLIED_TOGETHER];
            self.for_each(&mut |item| {
                let (index, count, signs) = match (item, side) {
                    (&TableEntry::Cell { row, column, count }, _) => {
                        ([row, column][side as usize], count, 0)
                    }
                    (TableEntry::Row { row, errors }, Side::Truth) => (*row, 0, errors.tally),
                    (&TableEntry::Column { column, signs }, Side::Prediction) => (column, 0, signs),
                    _ => return Some(()),
                };
                if let Some(tally) = tallies.get_mut((index as usize).wrapping_sub(first)) {
                    *tally = (tally.0.wrapping_add(count), tally.1 + signs);
                }
                Some(())
            });
            for (index, &(count, signs)) in (first..bins).zip(&tallies) {
                let span = self.spans[side as usize].get(index);
                let [may_be_above, may_be_below] =
                    span.map_or([0; 2], |span| [span.may_be_above.get(), span.may_be_below.get()]);
                visit(&IncomingBin { index, count, signs, may_be_above, may_be_below });
            }
        }
    }

    /// Visits each entry in order. Gives `None` if `visit` does, or if the bytes are malformed.
    #[inline(never)]
    pub(super) fn for_each(&self, visit: &mut dyn FnMut(&TableEntry) -> Option<()>) -> Option<()> {
        let (bytes, [rows, columns]) = (&mut { self.bytes }, self.bins);
        read(bytes)?;
        list(bytes, columns, |bytes, column| {
            visit(&TableEntry::Column {
                column,
                signs: read_signed(bytes).filter(|&sum| sum != 0)?,
            })
        })?;
        list(bytes, rows, |bytes, row| {
            list(bytes, columns, |bytes, column| {
                visit(&TableEntry::Cell {
                    row,
                    column,
                    count: read(bytes).filter(|&count| count != 0)?,
                })
            })?;
            let signs = read_signed(bytes)?;
            let (absolute, squared) = (read_wide(bytes)?.try_into().ok()?, read_wide(bytes)?);
            visit(&TableEntry::Row {
                row,
                errors: LevelErrors::from_parts(absolute, squared as i128, signs),
            })
        })?;
        bytes.is_empty().then_some(())
    }
}

impl Incoming for SavedTable<'_> {
    fn outline(&self) -> Outline {
        Outline {
            count: self.count,
            rounded: self.rounded().into(),
            coarseness: self.coarseness,
            bins: [self.bins[0] as usize, self.bins[1] as usize],
            has_equal_bins: self.spans[1].is_empty(),
        }
    }

    fn extent(&self, side: Side, index: usize) -> Extent {
        match self.spans[side as usize].get(index) {
            Some(span) => span.extent(),
            None if self.rounded() == 0 => self.extents.point(self.level_of(side, index as u32)),
            None => self.extents.equal_bin(side, index as u32, self.bins[side as usize]),
        }
    }

    fn for_each_bin(&self, side: Side, visit: &mut dyn FnMut(&IncomingBin)) {
        let mut from_earlier = 0;
        self.for_each_tally(side, &mut |bin| {
            if core::mem::replace(&mut from_earlier, bin.may_be_above)
                | bin.count
                | bin.may_be_below
                != 0
            {
                visit(bin);
            }
        });
    }

    fn for_each_cell(&self, visit: &mut dyn FnMut([usize; 2], u32)) {
        self.for_each(&mut |item| {
            if let TableEntry::Cell { row, column, count } = *item {
                visit([row as usize, column as usize], count);
            }
            Some(())
        });
    }
}

/// Reads a list whose indices lie below `length`. `entry` reads what follows each index.
#[inline]
fn list(
    bytes: &mut &[u8],
    length: u32,
    mut entry: impl FnMut(&mut &[u8], u32) -> Option<()>,
) -> Option<()> {
    let mut passed = 0u32;
    while let step @ 1.. = read(bytes)? {
        passed = passed.checked_add(step).filter(|&passed| passed <= length)?;
        entry(bytes, passed - 1)?;
    }
    Some(())
}
