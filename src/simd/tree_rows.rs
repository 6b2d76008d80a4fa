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
    /// As a column: each node's weight, and all ones for each node that holds the level.
    weights: [i8; LONGEST],
    holds: [i8; LONGEST],
    /// As a row: the same for the whole-axis node, and then for the nodes that the bits name.
    visit_weights: [i32; 8],
    visit_holds: [i32; 8],
}

/// Each level, weighted for prefix(level) + prefix(level + 1) - total. Then each as its axis's
/// last, whose next prefix is the total, weighted for prefix(level) alone.
static LEVELS: [Level; 2 * LONGEST] = {
    const EMPTY: Level = Level {
        weights: [0; LONGEST],
        holds: [0; LONGEST],
        visit_weights: [0; 8],
        visit_holds: [-1; 8],
    };
    let (mut levels, mut step) = ([EMPTY; 2 * LONGEST], 0);
    while step < 2 * LONGEST * BITS {
        let (index, bit) = (step / BITS, step % BITS);
        let (entry, level, goes_on) = (&mut levels[index], index % LONGEST, index < LONGEST);
        let own = (level >> bit & 1) as i8;
        let weight = if goes_on { own + ((level + 1) >> bit & 1) as i8 } else { own };
        (entry.weights[named_by(level, bit)], entry.holds[named_by(level, bit)]) =
            (weight, own - 1);
        (entry.visit_weights[bit + 1], entry.visit_holds[bit + 1]) =
            (weight as i32, own as i32 - 1);
        entry.visit_weights[0] = -(goes_on as i32);
        step += 1;
    }
    levels
};

/// A level on an axis of some length.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Path {
    /// The whole-axis node, and then those that the bits name. One that is past the end of the
    /// axis has no weight, and the whole-axis node stands in for it.
    nodes: [u8; BITS + 1],
    /// Its place in [`LEVELS`].
    level: u8,
}

/// By the axis's last level, and then the level. Looking up is quicker than working out, and only
/// the rows that are used reach the cache.
static PATHS: [[Path; LONGEST]; LONGEST] = {
    let (mut paths, mut step) = ([[Path { nodes: [0; BITS + 1], level: 0 }; LONGEST]; LONGEST], 0);
    while step < LONGEST * LONGEST * BITS {
        let (last, level, bit) = (step / BITS / LONGEST, step / BITS % LONGEST, step % BITS);
        let (path, node) = (&mut paths[last][level], named_by(level, bit));
        (path.nodes[0], path.nodes[bit + 1]) =
            (last as u8, if node < last { node } else { last } as u8);
        path.level = if level < last { level } else { level + LONGEST } as u8;
        step += 1;
    }
    paths
};

#[inline(always)]
fn look_up(level: usize, length: usize) -> (&'static Path, &'static Level) {
    let path = &PATHS[length.wrapping_sub(1) % LONGEST][level % LONGEST];
    // SAFETY: `PATHS` holds levels below `LONGEST`, with that much added at most.
    (path, unsafe { LEVELS.get_unchecked(usize::from(path.level)) })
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
        let Shape { rows, stride, .. } = shape;
        let largest = rows.wrapping_sub(1) | stride.wrapping_sub(1);
        if largest >= LONGEST || rows * stride > cells.len() {
            return Walk.update(cells, row, column, shape, change);
        }
        let cells = NonNull::from(cells).cast::<i32>();
        // SAFETY: as checked above, there are rows, the cells hold them all, and they are short.
        unsafe {
            // The presets' shapes get code of their own, with no loop over the columns.
            macro_rules! visit {
                ($visits:literal, $stride:expr) => {{
                    let shape = Shape { stride: $stride, ..shape };
                    visit::<S, $visits>(self, cells, row, column, shape, change)
                }};
            }
            match (rows, stride) {
                (..=8, 8) => visit!(4, 8),
                (..=32, 25) => visit!(6, 25),
                (..=32, _) => visit!(6, stride),
                (_, 64) => visit!(7, 64),
                _ => visit!(7, stride),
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
    row: usize,
    column: usize,
    Shape { rows, columns, stride }: Shape,
    change: i32,
) -> i32 {
    // The whole-axis row is stored last, which undoes the visits that it stands in for.
    let (path, Level { visit_weights, visit_holds, .. }) = look_up(row, rows);
    let mut starts = [cells; VISITS];
    for (visit, start) in starts.iter_mut().enumerate() {
        let node = if visit == 0 { rows - 1 } else { path.nodes[visit].into() };
        // SAFETY: a path's nodes are rows of its axis.
        *start = unsafe { cells.add(node * stride) };
    }

    let (_, level) = look_up(column, columns);
    let (weights, whole_weight) = (&level.weights, level.visit_weights[0]);
    macro_rules! strip {
        ($vector:ident, $lanes:literal, $first:expr, has_whole = $has_whole:literal) => {{
            let first = $first % LONGEST / $lanes * $lanes;
            let widen = |bytes: &[i8; LONGEST]| {
                $vector::from_fn(simd, |lane| i32::from(bytes[first + lane]))
            };
            let (mut weight, mut holds) = (widen(weights), widen(&level.holds));
            let zero = $vector::splat(simd, 0);
            if $has_whole {
                let lane = $vector::from_fn(simd, |lane| lane as i32);
                let whole = columns.wrapping_sub(first + 1) as i32;
                weight = lane.simd_eq(whole).select($vector::splat(simd, whole_weight), weight);
                holds = lane.simd_lt(whole).select(holds, lane.simd_eq(whole).to_vector());
            }
            // SAFETY: the callers of this macro keep its columns within a row.
            let place = |visit: usize| unsafe { starts[visit].add(first).cast::<[i32; $lanes]>() };
            let (mut sum, mut counts) = (zero, [zero; VISITS]);
            for visit in 0..VISITS {
                // SAFETY: see above.
                counts[visit] = $vector::load_array_ref(simd, unsafe { place(visit).as_ref() });
                sum += counts[visit] * visit_weights[visit];
            }
            for visit in (0..VISITS).rev() {
                let held = if visit == 0 { holds } else { holds & visit_holds[visit] };
                // SAFETY: see above.
                (counts[visit] - held * change).store_array(unsafe { place(visit).as_mut() });
            }
            sum * weight
        }};
    }

    let (mut wide, mut first) = (i32x16::splat(simd, 0), 0);
    while first + 16 < stride {
        wide += strip!(i32x16, 16, first, has_whole = false);
        first += 16;
    }
    let mut narrow = i32x8::splat(simd, 0);
    match stride - first {
        16 => wide += strip!(i32x16, 16, first, has_whole = true),
        8 => narrow = strip!(i32x8, 8, first, has_whole = true),
        9 => narrow = strip!(i32x8, 8, first, has_whole = false),
        _ => {}
    }
    let mut whole_column = 0i32;
    if stride % 2 == 1 {
        // Volatile reads keep the compiler from sharing these with the vectors, at twice the cost.
        // SAFETY: it is a reference.
        let scalar = |value: &i32| unsafe { (&raw const *value).read_volatile() };
        // SAFETY: it is a row's last column, and no other reference to it lives.
        let cell = |visit: usize| unsafe { starts[visit].add(stride - 1).as_mut() };
        let total = *cell(0);
        whole_column = total.wrapping_mul(scalar(&visit_weights[0]));
        for visit in 1..VISITS {
            let count = *cell(visit);
            whole_column =
                whole_column.wrapping_add(count.wrapping_mul(scalar(&visit_weights[visit])));
            *cell(visit) = count.wrapping_sub(scalar(&visit_holds[visit]) * change);
        }
        *cell(0) = total.wrapping_add(change);
    }
    let (low, high) = wide.split();
    (low + high + narrow).reduce_sum().wrapping_add(whole_column.wrapping_mul(whole_weight))
}
