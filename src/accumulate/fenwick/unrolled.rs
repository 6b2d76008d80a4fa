//! Updates a small tree with no branch on the sample. On a deep pipeline, the mispredicted loop
//! exits of a walk cost more than the idle visits made here.
//!
//! Each bit of a level names one node: it is on the prefix's path if the bit is set, and holds the
//! level if it is clear. The whole-axis node makes one more.

use super::Fenwick;

#[derive(Clone, Copy)]
struct Visit {
    index: usize,
    /// The node's weight in prefix(level) + prefix(level + 1) - total.
    weight: u32,
    /// All ones if the node holds the level.
    holds: u32,
}

#[inline(always)]
fn visits<const NODES: usize>(level: usize, length: usize) -> [Visit; NODES] {
    let last = length - 1;
    let next = if level < last { level + 1 } else { 0 };
    core::array::from_fn(|bit| {
        if bit == NODES - 1 {
            return Visit { index: last, weight: u32::from(next != 0).wrapping_neg(), holds: !0 };
        }
        let index = (((level >> bit) | 1) << bit) - 1;
        Visit {
            index: index.min(last),
            weight: ((level >> bit & 1) + (next >> bit & 1)) as u32,
            holds: u32::from((index >= level) & (index < last)).wrapping_neg(),
        }
    })
}

#[inline(never)]
fn visit_all<const NODES: usize>(
    tree: &mut Fenwick<&mut [u32]>,
    row: usize,
    column: usize,
    change: u32,
) -> Option<u32> {
    if row >= tree.rows || column >= tree.columns {
        return None;
    }
    let columns = visits::<NODES>(column, tree.columns);
    let mut score = 0u32;
    for row in visits::<NODES>(row, tree.rows) {
        let cells = tree.cells.get_mut(row.index * tree.columns..)?.get_mut(..tree.columns)?;
        let (mut sum, change) = (0u32, change & row.holds);
        for column in columns {
            let count = cells.get_mut(column.index)?;
            sum = sum.wrapping_add(count.wrapping_mul(column.weight));
            *count = count.wrapping_add(change & column.holds);
        }
        score = score.wrapping_add(sum.wrapping_mul(row.weight));
    }
    Some(score)
}

/// Gives `None`, having changed nothing, for a tree that is better walked.
#[inline(always)]
pub(super) fn update(
    tree: &mut Fenwick<&mut [u32]>,
    row: usize,
    column: usize,
    change: u32,
) -> Option<u32> {
    match tree.columns.max(tree.rows) {
        ..=8 => visit_all::<4>(tree, row, column, change),
        9..=16 => visit_all::<5>(tree, row, column, change),
        17..=32 => visit_all::<6>(tree, row, column, change),
        33..=64 => visit_all::<7>(tree, row, column, change),
        _ => None,
    }
}
