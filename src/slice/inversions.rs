//! Counts the pairs that a sequence of ranks holds in falling order.
//!
//! This is a stable quicksort that adds up the pairs each partition reorders. The values are
//! ranks, so a part's mean is known from where the part lies, and no pivot is ever bad.

use crate::arch::partition::partition;
use crate::arch::{sizes, widest};

/// The longest part whose pairs are compared one by one. Its doubled ranks span less than a byte.
const LEAF: usize = sizes::INVERSION_LEAF;
const LANES: usize = sizes::INVERSION_LANES;

/// The inversions in `ranks`, which holds the doubled mid-ranks of a whole array and is left in
/// no useful order. `spare` is at least as long.
///
/// The shorter side of a partition goes first, so `waiting` needs one place for each bit of the
/// length.
pub(super) fn count(ranks: &mut [u32], spare: &mut [u32], waiting: &mut [[u32; 2]]) -> u64 {
    if ranks.iter().is_sorted() {
        return 0;
    }
    let [mut start, mut end] = [0, ranks.len() as u32];
    let (mut inversions, mut depth) = (0, 0);
    while let Some(part) = ranks.get_mut(start as usize..end as usize) {
        let (low, reordered) = if part.len() <= LEAF {
            (0, count_leaf(part, 2 * start))
        } else {
            partition(part, spare, start + end - 1)
        };
        inversions += reordered;
        if low == 0 {
            // The part was a leaf, or had nothing below its mean and so was one run of ties.
            let Some(&next) = waiting.get(usize::wrapping_sub(depth, 1)) else { break };
            ([start, end], depth) = (next, depth - 1);
        } else if let Some(longer) = waiting.get_mut(depth) {
            let (left, right) = ([start, start + low as u32], [start + low as u32, end]);
            ([start, end], *longer) =
                if 2 * low < part.len() { (left, right) } else { (right, left) };
            depth += 1;
        } else {
            break;
        }
    }
    inversions
}

/// Compares the part with itself at every shift.
#[inline(never)]
fn count_leaf(part: &[u32], lowest: u32) -> u64 {
    widest(
        #[inline(always)]
        || {
            let mut bytes = [u8::MAX; LEAF + LANES];
            for (byte, &rank) in bytes.iter_mut().zip(part) {
                *byte = (rank - lowest) as u8;
            }
            let mut inversions = 0;
            for start in (0..part.len()).step_by(LANES) {
                let Some(rest) = bytes.get(start..part.len() + LANES - 1) else { break };
                let Some(earlier) = rest.first_chunk::<LANES>() else { break };
                let mut counts = [0u8; LANES];
                for later in rest.windows(LANES) {
                    for ((count, earlier), later) in counts.iter_mut().zip(earlier).zip(later) {
                        *count = count.wrapping_add(u8::from(earlier > later));
                    }
                }
                inversions += counts.iter().map(|&count| u32::from(count)).sum::<u32>();
            }
            u64::from(inversions)
        },
    )
}
