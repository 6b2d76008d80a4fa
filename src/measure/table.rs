//! One pass over a table of counts, with no scratch memory.

use crate::summary::{PairKinds, TILE, Table};

/// A cell that holds samples, and how the other samples lie around it.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// The level of the truth.
    pub row: usize,
    /// The level of the prediction.
    pub column: usize,
    /// The samples in the cell.
    pub count: u64,
    /// The samples in earlier rows, and in those and this one.
    pub rows_below: [u64; 2],
    /// The samples in earlier columns, and in those and this one.
    pub columns_below: [u64; 2],
    /// The samples below each corner of the cell, by row and then by column.
    pub corners: [[u64; 2]; 2],
}

/// Visits each cell that holds samples, in a fixed order.
#[inline]
pub fn for_each_cell(table: &(impl Table + ?Sized), mut visit: impl FnMut(&Cell)) {
    let (rows, columns) = (table.rows(), table.columns());
    let (mut margin, mut through) = ([0; TILE + 1], [0; TILE + 1]);
    for first_column in (0..columns.div_ceil(TILE)).map(|tile| tile * TILE) {
        table.below_tile(rows, first_column, &mut margin);
        let (mut above, mut rows_below) = ([0; TILE + 1], [0; 2]);
        for row in 0..rows {
            if above[TILE] - above[0] == margin[TILE] - margin[0] {
                break;
            }
            rows_below = [rows_below[1], table.below(row + 1, columns)];
            if rows_below[0] == rows_below[1] {
                continue;
            }
            table.below_tile(row + 1, first_column, &mut through);
            for at in 0..TILE {
                let corners = [[above[at], above[at + 1]], [through[at], through[at + 1]]];
                let count = (corners[1][1] - corners[1][0]) - (corners[0][1] - corners[0][0]);
                if count != 0 {
                    let (column, columns_below) = (first_column + at, [margin[at], margin[at + 1]]);
                    visit(&Cell { row, column, count, rows_below, columns_below, corners });
                }
            }
            above = through;
        }
    }
}

/// Sorts every pair of a table's samples by kind.
pub fn pair_kinds(table: &(impl Table + ?Sized)) -> PairKinds {
    let mut kinds = PairKinds::default();
    for_each_cell(table, |cell| {
        let pairs_with = |others: u64| cell.count as i64 as f64 * others as i64 as f64;
        let [above, through] = cell.corners;
        kinds.concordant += pairs_with(above[0]);
        kinds.discordant += pairs_with(cell.rows_below[0] - above[1]);
        kinds.truth_tied += pairs_with(through[0] - above[0]);
        kinds.prediction_tied += pairs_with(above[1] - above[0]);
        kinds.both_tied += pairs_with(cell.count - 1) * 0.5;
    });
    kinds
}
