//! Reads a saved table: the rounded count, a list of columns, and a list of rows of cells.
//!
//! Each entry of a list starts with how far its index is past the one before, and zero ends it.

use super::varint::{read, read_signed, read_wide};
use crate::Scale;
use crate::state::level_errors::LevelErrors;

/// The most bytes that a table on this scale takes. `ffi/macros.h` repeats the sum.
pub(super) const fn max_size(scale: &Scale) -> usize {
    // A step of two bytes stands for a hundred entries left out, so each step counts as one.
    const COLUMN: usize = 1 + 5;
    const ROW: usize = 1 + 5 + 9 + 13 + 1;
    const CELL: usize = 1 + 4;
    // The rounded count, the ends of two lists, and the seven counts that can take a fifth byte.
    const REST: usize = 5 + 2 + 7;
    let (rows, columns) = (scale.levels() as usize, scale.prediction_levels() as usize);
    REST + COLUMN * columns + ROW * rows + CELL * rows * columns
}

/// One entry of a saved table.
pub(crate) enum Item {
    /// The samples whose predictions were rounded. It comes first.
    Rounded(u32),
    /// A column whose signs do not sum to zero.
    Column { column: u32, signs: i32 },
    /// A cell that holds samples.
    Cell { row: u32, column: u32, count: u32 },
    /// A row's errors and sum of signs. It comes after the row's cells.
    Row { row: u32, errors: LevelErrors },
}

#[derive(Clone, Copy)]
pub(crate) struct SavedTable<'a> {
    bytes: &'a [u8],
    rows: u32,
    columns: u32,
}

impl<'a> SavedTable<'a> {
    pub(super) fn new(bytes: &'a [u8], rows: u32, columns: u32) -> Self {
        Self { bytes, rows, columns }
    }

    /// Visits each entry in order. Gives `None` if `visit` does, or if the bytes are malformed.
    pub fn for_each(&self, mut visit: impl FnMut(&Item) -> Option<()>) -> Option<()> {
        let bytes = &mut { self.bytes };
        visit(&Item::Rounded(read(bytes)?))?;
        list(bytes, self.columns, |bytes, column| {
            visit(&Item::Column { column, signs: read_signed(bytes).filter(|&sum| sum != 0)? })
        })?;
        list(bytes, self.rows, |bytes, row| {
            list(bytes, self.columns, |bytes, column| {
                visit(&Item::Cell { row, column, count: read(bytes).filter(|&count| count != 0)? })
            })?;
            let signs = read_signed(bytes)?;
            let (absolute, squared) = (read_wide(bytes)?.try_into().ok()?, read_wide(bytes)?);
            let errors = LevelErrors::from_parts(absolute, squared as i128, signs);
            visit(&Item::Row { row, errors })
        })?;
        bytes.is_empty().then_some(())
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
