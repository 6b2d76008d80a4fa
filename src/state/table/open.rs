//! The rank table while it takes many samples or cells. Its tree is then a plain histogram, where
//! a sample costs one addition. The score and the ties are counted once, at the end.

use super::fenwick::Histogram;
use super::view::{Entry, RankTable, TableHead, TableMut};
use crate::state::level_errors::LevelErrors;

/// It is not a valid table again until [`OpenTable::close`].
pub(crate) struct OpenTable<'a> {
    pub head: &'a mut TableHead,
    pub levels: &'a mut [LevelErrors],
    pub signs: &'a mut [i32],
    pub counts: Histogram<'a>,
}

impl<'a> OpenTable<'a> {
    pub fn new(RankTable { head, levels, signs, tree }: TableMut<'a>) -> Self {
        Self { head, levels, signs, counts: tree.into_histogram() }
    }

    /// Adds samples, or takes them out again if `change` is -1.
    #[inline(always)]
    pub fn change(&mut self, entries: impl Iterator<Item = Entry>, change: i32) {
        let mut rounded = 0;
        for entry in entries {
            if let Some((level, signs, cell)) = self.parts(entry) {
                level.change(entry.error, change);
                level.tally += entry.truth_sign * change;
                *signs += entry.prediction_sign * change;
                *cell = cell.wrapping_add_signed(change);
            }
            rounded += i32::from(entry.rounded);
        }
        self.head.rounded = self.head.rounded.wrapping_add_signed(rounded * change);
    }

    /// Adds a sample whose prediction is a level, `times` over.
    pub fn add_repeated(&mut self, entry: Entry, times: u32) {
        if let Some((level, signs, cell)) = self.parts(entry) {
            level.add_repeated(entry.error, times);
            level.tally += times as i32;
            *signs += times as i32;
            *cell += times;
        }
    }

    #[inline(always)]
    fn parts(&mut self, entry: Entry) -> Option<(&mut LevelErrors, &mut i32, &mut u32)> {
        let (row, column) = (entry.row as usize, entry.column as usize);
        Some((
            self.levels.get_mut(row)?,
            self.signs.get_mut(column)?,
            self.counts.count_mut(row, column)?,
        ))
    }

    /// `count` is the number of samples now in the table.
    pub fn close(self, count: u32) {
        self.head.score = self.counts.into_tree();
        self.head.recount_ties(self.levels, self.signs, count);
    }
}
