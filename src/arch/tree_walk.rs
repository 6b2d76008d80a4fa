//! Updates a two-dimensional Fenwick tree by visiting only the nodes on each path, which takes the
//! fewest instructions. Bounds are checked once: a check at each node would add a third to a
//! microcontroller's work.

/// A tree's dimensions, for the kernels that update it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TreeShape {
    pub rows: usize,
    pub columns: usize,
    pub stride: usize,
}

/// A kernel that updates a tree: a walk, or the vectors of one instruction set.
pub(crate) trait Updater: Copy {
    /// Adds `change` to the count at a row and column. Returns the samples that are concordant
    /// with that cell, less those that are discordant: along each axis, that is
    /// prefix(level) + prefix(level + 1) - total.
    fn update(
        self,
        cells: &mut [u32],
        row: usize,
        column: usize,
        shape: TreeShape,
        change: i32,
    ) -> i32;
}

/// Adds the nodes on the path of prefix(level), each weighted as in prefix(level) +
/// prefix(level + 1). The two prefixes end in the same nodes, which are read once. Every index is
/// below `level`.
#[inline(always)]
fn add_path(mut sum: u32, level: usize, shared: usize, node: impl Fn(usize) -> u32) -> u32 {
    let mut next = level;
    while next != shared {
        sum = sum.wrapping_add(node(next - 1));
        next &= next - 1;
    }
    next = shared;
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
        shape: TreeShape,
        change: i32,
    ) -> i32 {
        let TreeShape { rows, columns, stride } = shape;
        walk(cells, (row, rows), (column, columns), stride, change as u32).unwrap_or(0) as i32
    }
}

#[cfg_attr(vectors, inline(never))]
#[cfg_attr(not(vectors), inline(always))]
fn walk(
    cells: &mut [u32],
    (row, rows): (usize, usize),
    (column, columns): (usize, usize),
    stride: usize,
    change: u32,
) -> Option<u32> {
    if row >= rows || column >= columns {
        return None;
    }
    let (last_row, last_column) = (rows - 1, columns - 1);
    cells.get(last_row.checked_mul(stride)?.checked_add(last_column)?)?;
    let (cells, pitch) = (cells.as_mut_ptr(), stride.wrapping_mul(size_of::<u32>()));
    // SAFETY: for this and the next two blocks: the last column of the last row is one of the
    // cells, as checked above, and no loop gives an index past those.
    let start = |row: usize| unsafe { cells.byte_add(row * pitch) };
    // SAFETY: see above.
    let read = |row: *mut u32, column: usize| unsafe { *row.add(column) };
    // SAFETY: see above.
    let write = |row: *mut u32, column: usize, old: u32| unsafe {
        *row.add(column) = old.wrapping_add(change)
    };

    let shared = first_shared(column, last_column);
    macro_rules! along_row {
        ($node:expr) => {
            add_path($node(column).wrapping_sub($node(last_column)), column, shared, $node)
        };
    }
    // One loop for both weights of a row, which keeps one copy of the loops along it.
    let (mut score, mut next, shared_row) = (0u32, row, first_shared(row, last_row));
    while next != 0 {
        let row = start(next - 1);
        let sum = along_row!(|column| read(row, column));
        score = score.wrapping_add(sum).wrapping_add(if next <= shared_row { sum } else { 0 });
        next &= next - 1;
    }
    // The sample's own row and the whole-axis row are always wanted, so they share their loops.
    let (own, whole) = (start(row), start(last_row));
    let own_less_whole = |column| read(own, column).wrapping_sub(read(whole, column));
    let score = score.wrapping_add(along_row!(own_less_whole));

    // Both are read before either is written, since they may be the same row.
    let add_to_both = |column| {
        let old = (read(own, column), read(whole, column));
        write(own, column, old.0);
        write(whole, column, old.1);
    };
    each_holder(column, last_column, add_to_both);
    add_to_both(last_column);
    each_holder(row | (row + 1), last_row, |row| {
        let row = start(row);
        let add = |column| write(row, column, read(row, column));
        each_holder(column, last_column, add);
        add(last_column);
    });
    Some(score)
}
