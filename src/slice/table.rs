//! Tallies two arrays that each take few different values, by counting instead of sorting.

use super::column::Value;
use super::radix::bit_length;
use super::scratch::{recast, take};
use super::tally::{Correlations, PairTally, Ties, doubled_rank};
use crate::arch::float::ordered;

/// Shorter arrays leave too little scratch for a table.
const SHORTEST: usize = 256;
/// A table this wide stays in the cache, so it is tried first.
const FEW_LEVELS: usize = 256;
const MOST_LEVELS: usize = 4096;
/// A sparse hash table makes collisions, and so mispredicted branches, rare.
const SLOTS_PER_LEVEL: usize = 16;
/// The bits of a NaN, which no value has.
const EMPTY: u64 = u64::MAX;

/// Numbers the different values of an array as they turn up.
struct Levels<'a> {
    /// Open addressing: a value's bits in `slots`, and its number at the same place in `numbers`.
    slots: &'a mut [u64],
    numbers: &'a mut [u16],
    /// The [`ordered`] key of each number.
    keys: &'a mut [u64],
    /// Room for the numbers in rising order of value.
    order: &'a mut [u16],
    count: usize,
    /// Takes a hash down to a slot.
    shift: u32,
}

impl<'a> Levels<'a> {
    fn new(scratch: &mut &'a mut [u64], most: usize) -> Option<Self> {
        let slots = take(scratch, most * SLOTS_PER_LEVEL)?;
        slots.fill(EMPTY);
        let numbers = recast(take(scratch, slots.len() / 4)?);
        let (keys, order) = (take(scratch, most)?, recast(take(scratch, most / 4)?));
        let shift = (slots.len() as u64 - 1).leading_zeros();
        Some(Self { slots, numbers, keys, order, count: 0, shift })
    }

    /// `None` when there are too many levels.
    #[inline(always)]
    fn number(&mut self, value: f64) -> Option<usize> {
        // Adding zero turns -0.0 into 0.0.
        let bits = (value + 0.0).to_bits();
        let hash = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (hash >> self.shift) as usize;
        if self.slots.get(slot) == Some(&bits) {
            return self.numbers.get(slot).map(|&number| number.into());
        }
        self.probe(bits, slot)
    }

    #[cold]
    #[inline(always)]
    fn probe(&mut self, bits: u64, mut slot: usize) -> Option<usize> {
        loop {
            slot &= self.slots.len().wrapping_sub(1);
            let (held, number) = (self.slots.get_mut(slot)?, self.numbers.get_mut(slot)?);
            if *held == bits {
                return Some(usize::from(*number));
            }
            if *held == EMPTY {
                *self.keys.get_mut(self.count)? = ordered(f64::from_bits(bits));
                (*held, *number) = (bits, self.count as u16);
                self.count += 1;
            } else {
                slot += 1;
            }
        }
    }

    /// The numbers in rising order of value.
    fn sorted(self) -> Option<&'a [u16]> {
        let keys = self.keys.get(..self.count)?;
        for (number, key) in keys.iter().enumerate() {
            let place = keys.iter().filter(|&other| other < key).count();
            *self.order.get_mut(place)? = number as u16;
        }
        self.order.get(..self.count)
    }
}

/// `None` if either array has more levels than about the root of its length.
#[inline(never)]
pub(super) fn tally<T: Value>(
    truth: &[T],
    prediction: &[T],
    scratch: &mut [u64],
) -> Option<Correlations> {
    if truth.len() < SHORTEST {
        return None;
    }
    let widest = (1 << bit_length(truth.len() as u64 - 1).div_ceil(2)).min(MOST_LEVELS);
    match count(truth, prediction, widest.min(FEW_LEVELS), scratch) {
        None if widest > FEW_LEVELS => count(truth, prediction, widest, scratch),
        outcome => outcome,
    }
}

/// Counts into a table of `side` rows and columns, a power of two.
#[inline(never)]
fn count<T: Value>(
    truth: &[T],
    prediction: &[T],
    side: usize,
    mut scratch: &mut [u64],
) -> Option<Correlations> {
    let (mut rows, mut columns) =
        (Levels::new(&mut scratch, side)?, Levels::new(&mut scratch, side)?);
    let cells: &mut [u32] = recast(take(&mut scratch, side * side / 2)?);
    cells.fill(0);
    for_each_run(
        truth,
        prediction,
        #[inline(always)]
        |truth, prediction, length| {
            let (row, column) = (rows.number(truth.into())?, columns.number(prediction.into())?);
            *cells.get_mut(row * side + column)? += length;
            Some(())
        },
    )?;
    let (rows, columns) = (rows.sorted()?, columns.sorted()?);
    read(cells, side, rows, columns, &mut scratch).as_ref().map(PairTally::finish)
}

/// Visits the samples, each with how often it comes in a row. It finds the long runs that sorted
/// levels and plateaus make, in which each count would otherwise wait for the last.
#[inline(always)]
fn for_each_run<T: Value>(
    mut truth: &[T],
    mut prediction: &[T],
    mut visit: impl FnMut(T, T, u32) -> Option<()>,
) -> Option<()> {
    const BLOCK: usize = 8;
    let (truths, predictions);
    ((truths, truth), (predictions, prediction)) = (truth.as_chunks(), prediction.as_chunks());
    let is_flat = |block: &[T; BLOCK]| block.iter().fold(true, |all, &x| all & (x == block[0]));
    for (x, y) in truths.iter().zip(predictions) {
        if is_flat(x) && is_flat(y) {
            visit(x[0], y[0], BLOCK as u32)?;
            continue;
        }
        for (&truth, &prediction) in x.iter().zip(y) {
            visit(truth, prediction, 1)?;
        }
    }
    for (&truth, &prediction) in truth.iter().zip(prediction) {
        visit(truth, prediction, 1)?;
    }
    Some(())
}

/// Walks the table in rising order of truth, and within a row in rising order of prediction.
fn read(
    cells: &[u32],
    side: usize,
    rows: &[u16],
    columns: &[u16],
    scratch: &mut &mut [u64],
) -> Option<PairTally> {
    // For each column, over the rows so far: its samples, and the sum of their truths' ranks.
    let totals: &mut [u32] = recast(take(scratch, side / 2)?);
    let rank_sums = take(scratch, side)?;
    totals.fill(0);
    rank_sums.fill(0);
    let (mut truth_ties, mut score, mut above) = (Ties::default(), 0, 0);
    for &row in rows {
        let row = cells.get(usize::from(row) * side..)?.get(..side)?;
        let length = row.iter().sum();
        let rank = u64::from(doubled_rank(above, length));
        let mut above_left = 0;
        for ((&column, total), rank_sum) in columns.iter().zip(&mut *totals).zip(&mut *rank_sums) {
            let cell = *row.get(usize::from(column))?;
            let above_right = above - above_left - *total;
            score += i64::from(cell) * (i64::from(above_left) - i64::from(above_right));
            above_left += *total;
            *total += cell;
            *rank_sum += rank * u64::from(cell);
        }
        truth_ties.add_run(length);
        above += length;
    }
    let (mut prediction_ties, mut products, mut left) = (Ties::default(), 0, 0);
    for (&total, &rank_sum) in totals.iter().zip(&*rank_sums).take(columns.len()) {
        products += u128::from(rank_sum) * u128::from(doubled_rank(left, total));
        prediction_ties.add_run(total);
        left += total;
    }
    let mut tally = PairTally::new(above, truth_ties, prediction_ties);
    tally.score = score;
    tally.set_rank_products(products);
    Some(tally)
}
