//! Updates the tree by visiting only the nodes on each path: the fewest instructions.

use super::Fenwick;

/// The count below `level` less the count above it, along an axis of `length` levels.
///
/// That is prefix(level) + prefix(level + 1) - total. The two prefixes end in the same nodes,
/// which are read once.
#[inline(always)]
fn below_less_above(level: usize, length: usize, node: impl Fn(usize) -> u32) -> u32 {
    let shared = if level + 1 < length { level & (level + 1) } else { 0 };
    let mut sum = node(level).wrapping_sub(node(length - 1));
    let mut next = level;
    while next > shared {
        sum = sum.wrapping_add(node(next - 1));
        next &= next - 1;
    }
    while next > 0 {
        sum = sum.wrapping_add(node(next - 1) << 1);
        next &= next - 1;
    }
    sum
}

/// Visits each node that holds `level`.
#[inline(always)]
fn each_holder(level: usize, length: usize, mut visit: impl FnMut(usize)) {
    let mut index = level;
    while index < length - 1 {
        visit(index);
        index |= index + 1;
    }
    visit(length - 1);
}

#[inline(never)]
pub(super) fn update(
    tree: &mut Fenwick<&mut [u32]>,
    row: usize,
    column: usize,
    change: u32,
) -> u32 {
    let (rows, columns) = (tree.rows, tree.columns);
    if row >= rows || column >= columns {
        return 0;
    }
    let cells = &mut *tree.cells;
    let score = below_less_above(row, rows, |index| {
        let Some(cells) = cells.get(index * columns..).and_then(|cells| cells.get(..columns))
        else {
            return 0;
        };
        below_less_above(column, columns, |index| cells.get(index).copied().unwrap_or(0))
    });
    each_holder(row, rows, |index| {
        let Some(cells) =
            cells.get_mut(index * columns..).and_then(|cells| cells.get_mut(..columns))
        else {
            return;
        };
        each_holder(column, columns, |index| {
            if let Some(count) = cells.get_mut(index) {
                *count = count.wrapping_add(change);
            }
        });
    });
    score
}
