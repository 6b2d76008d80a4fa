//! Updates a small [Fenwick tree](crate::accumulate::fenwick) a whole row at a time, with no branch
//! on the sample. On a deep pipeline, a walk's mispredicted loop exits cost more than these idle
//! lanes do.
//!
//! Each bit of a level names one node: it is on the prefix's path if the bit is set, and holds the
//! level if it is clear. With the whole-axis node, those are the only rows to visit.

use core::ptr::NonNull;

use fearless_simd::{i32x8, i32x16, prelude::*};

use super::tree_walk::Walk;
use crate::accumulate::fenwick::{Shape, Updater};

/// The longest axis that is updated here. Past it, walking is quicker.
const LONGEST: usize = 64;
const BITS: usize = LONGEST.ilog2() as usize;

/// The index of the node that a bit of a level names.
const fn named_by(level: usize, bit: usize) -> usize {
    (((level >> bit) | 1) << bit) - 1
}

/// What a level does to the nodes of an axis that is long enough to have them all.
#[repr(C, align(256))]
struct Level {
    /// Each node's weight in prefix(level) + prefix(level + 1); then, for an axis's last level,
    /// whose next prefix is the total, in prefix(level) alone.
    weights: [[i8; LONGEST]; 2],
    /// All ones for each node that holds the level.
    holds: [i8; LONGEST],
    /// The weights of the whole-axis node and then of the nodes that the bits name.
    visit_weights: [[i32; 8]; 2],
}

static LEVELS: [Level; LONGEST] = {
    const EMPTY: Level =
        Level { weights: [[0; LONGEST]; 2], holds: [0; LONGEST], visit_weights: [[0; 8]; 2] };
    let (mut levels, mut step) = ([EMPTY; LONGEST], 0);
    while step < LONGEST * BITS {
        let (level, bit) = (step % LONGEST, step / LONGEST);
        let (entry, node) = (&mut levels[level], named_by(level, bit));
        let (own, next) = ((level >> bit & 1) as i8, ((level + 1) >> bit & 1) as i8);
        (entry.weights[0][node], entry.weights[1][node], entry.holds[node]) =
            (own + next, own, own - 1);
        (entry.visit_weights[0][bit + 1], entry.visit_weights[1][bit + 1]) =
            ((own + next) as i32, own as i32);
        entry.visit_weights[0][0] = -1;
        step += 1;
    }
    levels
};

/// The bits of each number, as lanes to broadcast from memory.
static BIT_LANES: [[i32; 8]; LONGEST] = {
    let (mut lanes, mut step) = ([[0; 8]; LONGEST], 0);
    while step < LONGEST * BITS {
        let (number, bit) = (step % LONGEST, step / LONGEST);
        lanes[number][bit] = (number >> bit & 1) as i32;
        step += 1;
    }
    lanes
};

/// A row to visit.
#[derive(Clone, Copy)]
struct Visit<'a> {
    start: NonNull<i32>,
    weight: &'a i32,
    /// 1 if the row holds the sample.
    holds: &'a i32,
}

impl<S: Simd> Updater for S {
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
        let small = (rows.wrapping_sub(1) | stride.wrapping_sub(1)) < LONGEST;
        if !(small && stride % 8 <= 1 && rows * stride <= cells.len()) {
            return Walk.update(cells, row, column, shape, change);
        }
        let cells = NonNull::from(cells).cast::<i32>();
        let (row, column) = (row % LONGEST, column % LONGEST);
        // SAFETY: as checked above, there are rows, the cells hold them all, and they are short.
        unsafe {
            match rows {
                ..=8 if stride == 8 => {
                    visit::<S, 4>(self, cells, (row, rows), (column, columns), 8, change)
                }
                ..=32 => visit::<S, 6>(self, cells, (row, rows), (column, columns), stride, change),
                _ => visit::<S, 7>(self, cells, (row, rows), (column, columns), stride, change),
            }
        }
    }
}

/// # Safety
///
/// `rows` is at least 1, `stride` is at most [`LONGEST`], and `cells` is valid for their product.
#[inline(always)]
unsafe fn visit<S: Simd, const VISITS: usize>(
    simd: S,
    cells: NonNull<i32>,
    (row, rows): (usize, usize),
    (column, columns): (usize, usize),
    stride: usize,
    change: i32,
) -> i32 {
    let last = rows - 1;
    let weights = &LEVELS[row % LONGEST].visit_weights[usize::from(row == last)];
    // A node past the end of the axis becomes an idle visit to the last row. Those are named by
    // the bits above the highest in which the row differs from the last.
    let within_axis = (1 << (((row ^ last) % LONGEST) * 2 + 1).ilog2()) - 1;
    let holds = &BIT_LANES[(!row & within_axis) % LONGEST];
    // SAFETY: the node is one of the rows.
    let start = |node: usize| unsafe { cells.add(node.min(last) * stride) };
    let mut visits = [Visit { start: start(last), weight: &weights[0], holds: &1 }; VISITS];
    for (bit, visit) in visits.iter_mut().skip(1).enumerate() {
        *visit = Visit {
            start: start(named_by(row, bit)),
            weight: &weights[bit + 1],
            holds: &holds[bit],
        };
    }

    let (level, is_last) = (&LEVELS[column % LONGEST], column + 1 == columns);
    let (weights, whole_weight) = (&level.weights[usize::from(is_last)], i32::from(is_last) - 1);
    macro_rules! strip {
        ($vector:ident, $lanes:literal, $first:expr) => {{
            let first = $first % LONGEST / $lanes * $lanes;
            let widen = |bytes: &[i8; LONGEST]| {
                $vector::from_fn(simd, |lane| i32::from(bytes[first + lane]))
            };
            let node = $vector::from_fn(simd, |lane| lane as i32 + 1) + first as i32;
            let (whole, zero) = (node.simd_eq(columns as i32), $vector::splat(simd, 0));
            let weight = whole.select($vector::splat(simd, whole_weight), widen(weights));
            let holds =
                node.simd_lt(columns as i32).select(widen(&level.holds), zero) | whole.to_vector();
            let mut sum = zero;
            for visit in &visits {
                // SAFETY: the callers of this macro keep its columns within a row.
                let cells = unsafe { visit.start.add(first).cast::<[i32; $lanes]>().as_mut() };
                let counts = $vector::load_array_ref(simd, cells);
                sum += counts * *visit.weight;
                (counts + (holds & *visit.holds) * change).store_array(cells);
            }
            sum * weight
        }};
    }

    let mut score = i32x8::splat(simd, 0);
    for pair in 0..stride / 16 {
        let (low, high) = strip!(i32x16, 16, pair * 16).split();
        score += low + high;
    }
    if stride & 8 != 0 {
        score += strip!(i32x8, 8, stride / 16 * 16);
    }
    let mut whole_column = 0i32;
    if stride & 1 != 0 {
        for visit in &visits {
            // SAFETY: this is the row's last column.
            let cell = unsafe { visit.start.add(stride - 1).as_mut() };
            whole_column = whole_column.wrapping_add(cell.wrapping_mul(*visit.weight));
            *cell = cell.wrapping_add(visit.holds * change);
        }
    }
    score.reduce_sum().wrapping_add(whole_column.wrapping_mul(whole_weight))
}
