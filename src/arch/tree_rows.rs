//! Updates a small Fenwick tree with vectors, and with no branch on the sample. On a deep pipeline,
//! a walk's mispredicted loop exits cost more than these idle lanes do.
//!
//! Each bit of a level names one node: it is on the prefix's path if the bit is set, and holds the
//! level if it is clear. With the whole-axis node, those are the only rows to visit. Each visit
//! multiplies a stretch of the row by the columns' weights, and adds to the nodes that hold the cell.

use core::ptr::NonNull;

use fearless_simd::{i32x4, i32x8, i32x16, prelude::*};

use super::tree_walk::{TreeShape, Updater, Walk};

/// The largest tree that is updated here. Past it, walking is quicker.
const ROWS: usize = 80;
const COLUMNS: usize = 80;
const BITS: usize = 7;

/// The index of the node that a bit of a level names.
const fn named_by(level: usize, bit: usize) -> usize {
    (((level >> bit) | 1) << bit) - 1
}

/// That node's weight in prefix(level) + prefix(level + 1). After an axis's last level the next
/// prefix is the total, which cancels the total that is taken away.
const fn weight(level: usize, bit: usize, is_last: bool) -> i8 {
    (level >> bit & 1) as i8 + if is_last { 0 } else { ((level + 1) >> bit & 1) as i8 }
}

/// All ones if that node holds the level.
const fn holds(level: usize, bit: usize) -> i8 {
    (level >> bit & 1) as i8 - 1
}

/// What a column does to each node of an axis that is long enough to have them all.
#[repr(C, align(32))]
struct Masks {
    weights: [i8; COLUMNS],
    holds: [i8; COLUMNS],
}

/// By the level, and then by whether it is the axis's last.
static COLUMN_LEVELS: [[Masks; 2]; COLUMNS] = {
    const EMPTY: Masks = Masks { weights: [0; COLUMNS], holds: [0; COLUMNS] };
    let (mut levels, mut step) = ([const { [EMPTY; 2] }; COLUMNS], 0);
    while step < 2 * COLUMNS * BITS {
        let (last, level, bit) = (step % 2, step / 2 % COLUMNS, step / 2 / COLUMNS);
        let (entry, node) = (&mut levels[level][last], named_by(level, bit));
        if node < COLUMNS {
            (entry.weights[node], entry.holds[node]) =
                (weight(level, bit, last == 1), holds(level, bit));
        }
        step += 1;
    }
    levels
};

/// What a column does to each node of an axis that fits in one vector, the whole-axis node too.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct ShortMasks {
    weights: [i32; 8],
    holds: [i32; 8],
}

/// By the axis's last level, and then the level.
static SHORT_COLUMNS: [[ShortMasks; 8]; 8] = {
    let (mut axes, mut step) = ([[ShortMasks { weights: [0; 8], holds: [0; 8] }; 8]; 8], 0);
    while step < 8 * 8 * 8 {
        let (last, level, node) = (step / 64, step / 8 % 8, step % 8);
        let (entry, long) =
            (&mut axes[last][level], &COLUMN_LEVELS[level][(level == last) as usize]);
        if node < last {
            (entry.weights[node], entry.holds[node]) =
                (long.weights[node] as i32, long.holds[node] as i32);
        }
        (entry.weights[last], entry.holds[last]) = ((level == last) as i32 - 1, -1);
        step += 1;
    }
    axes
};

/// What a row does to the whole-axis node, and then to the nodes that its bits name.
#[repr(C, align(64))]
struct Row {
    weights: [i32; 8],
    holds: [i32; 8],
}

/// At twice the level, and one more if it is the axis's last.
static ROW_LEVELS: [Row; 2 * ROWS] = {
    let (mut levels, mut step) = ([const { Row { weights: [0; 8], holds: [-1; 8] } }; 2 * ROWS], 0);
    while step < 2 * ROWS * BITS {
        let (last, level, bit) = (step % 2, step / 2 % ROWS, step / 2 / ROWS);
        let entry = &mut levels[2 * level + last];
        entry.weights[0] = last as i32 - 1;
        entry.weights[bit + 1] = weight(level, bit, last == 1) as i32;
        entry.holds[bit + 1] = holds(level, bit) as i32;
        step += 1;
    }
    levels
};

/// A row on an axis of some length.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Path {
    /// The nodes that the bits name. One that is past the end of the axis has no weight, and the
    /// whole-axis node stands in for it.
    nodes: [u8; BITS],
    /// Its place in [`ROW_LEVELS`].
    level: u8,
}

/// By the axis's last row, and then the row. Looking up is quicker than working out, and only the
/// paths that are used reach the cache.
static PATHS: [[Path; ROWS]; ROWS] = {
    let (mut paths, mut step) = ([[Path { nodes: [0; BITS], level: 0 }; ROWS]; ROWS], 0);
    while step < ROWS * ROWS * BITS {
        let (last, row, bit) = (step % ROWS, step / ROWS % ROWS, step / ROWS / ROWS);
        let (path, node) = (&mut paths[last][row], named_by(row, bit));
        path.nodes[bit] = if node < last { node } else { last } as u8;
        path.level = 2 * row as u8 + (row == last) as u8;
        step += 1;
    }
    paths
};

/// SSE2 cannot multiply 32-bit lanes.
const fn lacks_products<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && S::i32s::LEN == 4
}

impl<S: Simd> Updater for S {
    #[inline(always)]
    fn update(
        self,
        cells: &mut [u32],
        row: usize,
        column: usize,
        shape: TreeShape,
        change: i32,
    ) -> i32 {
        if const { lacks_products::<S>() } {
            return Walk.update(cells, row, column, shape, change);
        }
        let TreeShape { rows, columns, stride } = shape;
        let fits = rows.checked_mul(stride).is_some_and(|needed| needed <= cells.len());
        if !(fits && row < rows && column < columns && column < stride) {
            return 0;
        }
        macro_rules! visit {
            ($visits:literal, $stride:expr) => {{
                let (cells, shape) =
                    (NonNull::from(cells).cast(), TreeShape { stride: $stride, ..shape });
                // SAFETY: by the check above and the match below.
                unsafe { visit::<S, $visits>(self, cells, row, column, shape, change) }
            }};
        }
        match (stride, rows) {
            (8, ..=8) => visit!(4, 8),
            (25, ..=32) => visit!(6, 25),
            (25, ..=64) => visit!(7, 25),
            (64, ..=64) => visit!(7, 64),
            (80, ..=ROWS) => visit!(8, 80),
            (..=COLUMNS, ..=64) => visit!(7, stride),
            (..=COLUMNS, ..=ROWS) => visit!(8, stride),
            _ => Walk.update(cells, row, column, shape, change),
        }
    }
}

#[inline(always)]
fn widen<const LANES: usize>(bytes: &[i8; COLUMNS], first: usize) -> [i32; LANES] {
    let mut lanes = [0; LANES];
    if let Some(&bytes) = bytes.get(first..).and_then(<[i8]>::first_chunk::<LANES>) {
        for lane in 0..LANES {
            lanes[lane] = bytes[lane].into();
        }
    }
    lanes
}

/// # Safety
///
/// `row < rows <= ROWS`, `column < stride <= COLUMNS`, and `cells` is valid for `rows * stride`.
#[inline(always)]
unsafe fn visit<S: Simd, const VISITS: usize>(
    simd: S,
    cells: NonNull<i32>,
    row: usize,
    column: usize,
    TreeShape { rows, columns, stride }: TreeShape,
    change: i32,
) -> i32 {
    // The whole-axis row is stored last, which undoes the visits that it stands in for.
    // SAFETY: the row and the last one are below `ROWS`, and a path's level is below twice that.
    let (path, Row { weights: visit_weights, holds: visit_holds }) = unsafe {
        let path = PATHS.get_unchecked(rows - 1).get_unchecked(row);
        (path, ROW_LEVELS.get_unchecked(usize::from(path.level)))
    };
    let mut starts = [cells; VISITS];
    for (visit, start) in starts.iter_mut().enumerate() {
        let node = if visit == 0 { rows - 1 } else { path.nodes[visit - 1].into() };
        // SAFETY: a path's nodes are rows of its axis.
        *start = unsafe { cells.add(node * stride) };
    }

    let is_last = column + 1 == columns;
    // SAFETY: the column is below `COLUMNS`.
    let level = &unsafe { COLUMN_LEVELS.get_unchecked(column) }[usize::from(is_last)];
    let (weights, whole_weight) = (&level.weights, i32::from(is_last) - 1);
    macro_rules! strip {
        ($vector:ident, $lanes:literal, $first:expr, has_whole = $has_whole:literal) => {{
            let first = usize::min($first, COLUMNS - $lanes);
            let mut weight = $vector::load_array(simd, widen(weights, first));
            let mut holds = $vector::load_array(simd, widen(&level.holds, first));
            if $has_whole {
                let lane = $vector::from_fn(simd, |lane| lane as i32);
                let whole = columns.wrapping_sub(first + 1) as i32;
                weight = lane.simd_eq(whole).select($vector::splat(simd, whole_weight), weight);
                holds = lane.simd_lt(whole).select(holds, lane.simd_eq(whole).to_vector());
            }
            strip!($vector, $lanes, first, weight, holds)
        }};
        ($vector:ident, $lanes:literal, $first:expr, $weight:expr, $holds:expr) => {{
            let (first, weight, holds, zero) =
                ($first, $weight, $holds * change, $vector::splat(simd, 0));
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
                (counts[visit] - held).store_array(unsafe { place(visit).as_mut() });
            }
            sum * weight
        }};
    }

    let (mut wide, mut narrow) = (i32x16::splat(simd, 0), i32x8::splat(simd, 0));
    if VISITS == 4 {
        let ShortMasks { weights, holds } = &SHORT_COLUMNS[(columns - 1) % 8][column % 8];
        let load = |lanes| i32x8::load_array_ref(simd, lanes);
        return strip!(i32x8, 8, 0, load(weights), load(holds)).reduce_sum();
    }
    // A column's low four bits name nodes in its own 16. The others name the last node of a 16.
    if stride == 25 {
        wide = strip!(i32x16, 16, (column & 16) / 2, has_whole = false);
    } else if stride == 64 && columns == 64 {
        // Short vectors for the other nodes seldom cross a cache line.
        const OTHERS: [[usize; 2]; 4] = [[28, 60], [12, 60], [28, 60], [44, 28]];
        let [first, second] = OTHERS[column / 16 % 4];
        wide = strip!(i32x16, 16, column & 48, has_whole = true);
        let others =
            strip!(i32x4, 4, first, has_whole = false) + strip!(i32x4, 4, second, has_whole = true);
        narrow = others.combine(i32x4::splat(simd, 0));
    } else if stride == 80 && columns == 80 {
        const OTHERS: [[usize; 3]; 5] =
            [[28, 60, 76], [12, 60, 76], [28, 60, 76], [28, 44, 76], [12, 28, 60]];
        wide = strip!(i32x16, 16, column & 112, has_whole = true);
        let mut others = i32x4::splat(simd, 0);
        for first in OTHERS[column / 16 % 5] {
            others += strip!(i32x4, 4, first, has_whole = true);
        }
        narrow = others.combine(i32x4::splat(simd, 0));
    } else {
        let mut first = 0;
        while first + 16 < stride {
            wide += strip!(i32x16, 16, first, has_whole = false);
            first += 16;
        }
        match stride - first {
            16 => wide += strip!(i32x16, 16, first, has_whole = true),
            8 => narrow = strip!(i32x8, 8, first, has_whole = true),
            9 => narrow = strip!(i32x8, 8, first, has_whole = false),
            _ => {}
        }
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
