//! Updates the [Fenwick tree](crate::accumulate::fenwick) by visiting only the nodes on each path,
//! which takes the fewest instructions. Bounds are checked once: a check at each node would add a
//! third to a microcontroller's work.

use crate::accumulate::fenwick::{Shape, Updater};

/// The nodes on the path of prefix(level), each weighted as in prefix(level) + prefix(level + 1).
/// The two prefixes end in the same nodes, which are read once. Every index is below `level`.
#[inline(always)]
fn path_sum(level: usize, shared: usize, node: impl Fn(usize) -> u32) -> u32 {
    let (mut sum, mut next) = (0u32, level);
    while next != shared {
        sum = sum.wrapping_add(node(next - 1));
        next &= next - 1;
    }
    while next != 0 {
        sum = sum.wrapping_add(node(next - 1) << 1);
        next &= next - 1;
    }
    sum
}

/// The first node on both paths. The last level's next prefix is the whole-axis node alone.
#[inline(always)]
fn first_shared(level: usize, last: usize) -> usize {
    if level < last { level & (level + 1) } else { 0 }
}

/// Visits the nodes from `index` up that hold what it holds, short of the whole-axis node `last`.
#[inline(always)]
fn each_holder(mut index: usize, last: usize, mut visit: impl FnMut(usize)) {
    while index < last {
        visit(index);
        index |= index + 1;
    }
}

/// The kernel that suits any tree on any CPU.
#[derive(Clone, Copy)]
pub(crate) struct Walk;

impl Updater for Walk {
    #[inline(always)]
    fn update(
        self,
        cells: &mut [u32],
        row: usize,
        column: usize,
        shape: Shape,
        change: i32,
    ) -> i32 {
        let Shape { rows, columns, stride } = shape;
        walk(cells, row, column, rows, columns, stride, change as u32) as i32
    }
}

#[inline(never)]
fn walk(
    cells: &mut [u32],
    row: usize,
    column: usize,
    rows: usize,
    columns: usize,
    stride: usize,
    change: u32,
) -> u32 {
    let enough = rows.checked_mul(stride).is_some_and(|needed| needed <= cells.len());
    if !(enough && row < rows && column < columns && columns <= stride) {
        return 0;
    }
    let (last_row, last_column, cells) = (rows - 1, columns - 1, cells.as_mut_ptr());
    // SAFETY: for this and the next two blocks: `row` and `column` are inside the tree, as checked
    // above, and `path_sum` and `each_holder` give only indices below those or below the last.
    let start = |row: usize| unsafe { cells.add(row * stride) };
    // SAFETY: see above.
    let read = |row: *mut u32, column: usize| unsafe { *row.add(column) };
    // SAFETY: see above.
    let add = |row: *mut u32, column: usize| unsafe {
        *row.add(column) = read(row, column).wrapping_add(change)
    };

    let shared = first_shared(column, last_column);
    macro_rules! along_row {
        ($node:expr) => {
            path_sum(column, shared, $node)
                .wrapping_add($node(column))
                .wrapping_sub($node(last_column))
        };
    }
    // The sample's own row and the whole-axis row are always wanted, so they share their loops.
    let (own, whole) = (start(row), start(last_row));
    let own_less_whole = |column| read(own, column).wrapping_sub(read(whole, column));
    let score = along_row!(own_less_whole).wrapping_add(path_sum(
        row,
        first_shared(row, last_row),
        |row| {
            let row = start(row);
            along_row!(|column| read(row, column))
        },
    ));

    // Likewise here, unless they are the same row.
    if row < last_row {
        let add_to_both = |column| {
            add(own, column);
            add(whole, column);
        };
        each_holder(column, last_column, add_to_both);
        add_to_both(last_column);
    }
    let add_to_row = |row| {
        let row = start(row);
        each_holder(column, last_column, |column| add(row, column));
        add(row, last_column);
    };
    if row < last_row {
        each_holder(row | (row + 1), last_row, add_to_row)
    } else {
        add_to_row(row)
    }
    score
}
