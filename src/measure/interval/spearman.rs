//! The influence of one sample on Spearman's rho, which gives its asymptotic standard error.
//!
//! A rank is the number of lower samples less that of higher ones. A sample adds the product of
//! its own two ranks. On each axis it also moves the others' ranks, and joins those tied with it.

use super::influence::Influences;
use super::{Estimate, Shape, smaller};
use crate::arch::float::to_f64;
use crate::arch::scratch::{Memo, with_words};
use crate::measure::counts::{STRIP, Side, Table};
use crate::measure::mid_ranks::{Sorted, with_ranks};
use crate::measure::statistics::kept;
use crate::measure::table::total;
use crate::{Result, Summaries};

/// The moments of the ranks, as shares of the count.
pub(crate) struct RhoInfluence {
    count: f64,
    cross: f64,
    /// Of the truth and of the predictions.
    squares: [f64; 2],
}

impl RhoInfluence {
    #[inline(never)]
    pub fn new(source: &(impl Summaries + ?Sized)) -> Result<Self> {
        let (sums, count) = (source.rank_sums()?, source.errors().count);
        let share = |sum| to_f64(sum) / (count * count * count);
        let squares = [share(sums.truth), share(sums.prediction)];
        Ok(Self { count, cross: share(sums.cross), squares })
    }

    /// One axis's part of an influence, which is in units of ranks squared. `pull` is the mean of
    /// the samples' ranks on the other axis, each signed by its side of this one on this axis.
    #[inline(never)]
    fn term(&self, of_predictions: bool, pull: f64, tied: f64) -> f64 {
        let squares = self.squares[usize::from(of_predictions)];
        pull * self.count + 0.5 * self.cross * tied * tied / squares
    }

    #[inline(never)]
    fn estimate(&self, value: f64, influences: &Influences) -> Result<Estimate> {
        let [truth, prediction] = self.squares;
        let divisor = crate::arch::sqrt(truth * prediction) * self.count * self.count;
        // The share of pairs that differ, exactly so for two classes.
        let differ = 2.0 * smaller(truth, prediction);
        influences.estimate(
            value,
            if divisor > 0.0 { divisor } else { 1.0 },
            differ,
            Shape::Correlation,
        )
    }

    /// Zero where nothing varies.
    #[inline(never)]
    fn of(&self, ranks: f64, terms: f64) -> f64 {
        if self.squares[0] > 0.0 && self.squares[1] > 0.0 { ranks + terms } else { 0.0 }
    }
}

/// The estimate for independent samples that are sorted. A sample's pull on one axis follows from
/// the sum of the other axis's ranks before it, since all the ranks add up to zero.
#[inline(never)]
pub(super) fn spearman_from_ranks(
    value: f64,
    rho: &RhoInfluence,
    sorted: &impl Sorted,
) -> Result<Estimate> {
    let mut influences = Influences::default();
    with_ranks(sorted, Side::Truth, |truth_rank| {
        let rank_at = |position| truth_rank(sorted.slot(Side::Prediction, position));
        let spacing = sorted.count().div_ceil(MARKS);
        let truths = &mut RunningSum { marks: [0; MARKS], spacing, rank_at: &rank_at };
        truths.set_marks(sorted.count());
        let mut before = 0;
        for row in sorted.runs(Side::Truth) {
            let column_at = |at| sorted.ties_of(Side::Prediction, sorted.slot(Side::Truth, at));
            let in_row: i64 = row.clone().map(|at| i64::from(sorted.rank(&column_at(at)))).sum();
            let truth = sorted.rank(&row);
            for column in row.clone().map(column_at) {
                let below = truths.before(column.start);
                let through = match column.len() {
                    1 => below + i64::from(truth),
                    _ => truths.before(column.end),
                };
                let pull = -(2 * before + in_row + below + through) as f64 / rho.count;
                let terms = rho.term(false, pull, f64::from(row.len() as u32))
                    + rho.term(true, 0.0, f64::from(column.len() as u32));
                influences
                    .add(rho.of(f64::from(truth) * f64::from(sorted.rank(&column)), terms), 1);
            }
            before += in_row;
        }
    });
    rho.estimate(value, &influences)
}

const MARKS: usize = 32;

/// The sum of the ranks before any position, in fixed memory and bounded time. It is kept at even
/// marks, and carried on from there: exactly for up to 1,024 samples, and else by even strides.
struct RunningSum<'a> {
    marks: [i64; MARKS],
    spacing: usize,
    rank_at: &'a dyn Fn(usize) -> i32,
}

impl RunningSum<'_> {
    const MOST_STRIDES: usize = 32;

    #[inline(never)]
    fn set_marks(&mut self, count: usize) {
        let mut sum = 0;
        for (index, mark) in self.marks.iter_mut().enumerate() {
            *mark = sum;
            let positions = index * self.spacing..count.min((index + 1) * self.spacing);
            sum += positions.map(|position| i64::from((self.rank_at)(position))).sum::<i64>();
        }
    }

    #[inline(never)]
    fn before(&self, position: usize) -> i64 {
        let mark = position.checked_div(self.spacing).unwrap_or(0).min(MARKS - 1);
        let (mut sum, mut start) = (self.marks[mark], mark * self.spacing);
        while start < position {
            let stride = self.spacing.div_ceil(Self::MOST_STRIDES).min(position - start);
            sum += i64::from((self.rank_at)(start + stride / 2)) * stride as i64;
            start += stride;
        }
        sum
    }
}

#[inline(never)]
pub(super) fn spearman_from_table(
    source: &(impl Summaries + ?Sized),
    value: f64,
    rho: &RhoInfluence,
) -> Result<Estimate> {
    rho.estimate(value, &influences_in(&kept(source.rank_table())?, rho))
}

#[inline(always)]
fn influences_in(table: &impl Table, rho: &RhoInfluence) -> Influences {
    let (strips, all) = (table.columns().div_ceil(STRIP), total(table));
    with_words::<0, _>(2 * strips * STRIP, |mut words| {
        let mut column_terms = Memo::new(&mut words, strips);
        let mut column_ranks = Memo::new(&mut words, strips);
        let (mut rows_before, mut ranks_before, mut sums) = (0, 0.0, Influences::default());
        for row in 0..table.rows() {
            let in_row = table.in_rows(row..row + 1);
            if in_row == 0 {
                continue;
            }
            let ranks_in_row = ranks_in(table, row, &mut column_ranks);
            // All the ranks add up to zero, so those after the row are minus the rest.
            let pull = -(2.0 * ranks_before + ranks_in_row) / rho.count;
            let row_term = rho.term(false, pull, in_row as i64 as f64);
            let row_rank = rank(rows_before, in_row, all);
            for index in 0..strips {
                let counts = table.strip(row..row + 1, index);
                if counts.iter().sum::<u64>() == 0 {
                    continue;
                }
                let ranks = column_ranks.get(index, || ranks_of(table, index));
                let terms = column_terms.get(index, || terms_of(table, rho, index));
                for at in (0..STRIP).filter(|&at| counts[at] != 0) {
                    sums.add(rho.of(row_rank * ranks[at], row_term + terms[at]), counts[at]);
                }
            }
            (rows_before, ranks_before) = (rows_before + in_row, ranks_before + ranks_in_row);
        }
        sums
    })
}

/// The sum of the predictions' ranks over the samples in a row.
#[inline(never)]
fn ranks_in(table: &impl Table, row: usize, column_ranks: &mut Memo<'_, STRIP>) -> f64 {
    let mut sum = 0.0;
    for index in 0..table.columns().div_ceil(STRIP) {
        let counts = table.strip(row..row + 1, index);
        if counts.iter().sum::<u64>() != 0 {
            let ranks = column_ranks.get(index, || ranks_of(table, index));
            counts.iter().zip(ranks).for_each(|(&count, rank)| sum += count as i64 as f64 * rank);
        }
    }
    sum
}

#[inline(never)]
fn rank(before: u64, tied: u64, all: u64) -> f64 {
    ((2 * before + tied) as i64 - all as i64) as f64
}

/// The ranks of a strip of columns.
#[inline(never)]
fn ranks_of(table: &impl Table, index: usize) -> [f64; STRIP] {
    let (mut ranks, mut before) = ([0.0; STRIP], table.in_columns(0..STRIP * index));
    let all = total(table);
    for (column, own) in (STRIP * index..).zip(&mut ranks) {
        let tied = table.in_columns(column..column + 1);
        (*own, before) = (rank(before, tied, all), before + tied);
    }
    ranks
}

/// The terms of a strip of columns.
#[inline(never)]
fn terms_of(table: &impl Table, rho: &RhoInfluence, index: usize) -> [f64; STRIP] {
    let (mut terms, mut rows_before, all) = ([0.0; STRIP], 0, total(table));
    for row in 0..table.rows() {
        let in_row = table.in_rows(row..row + 1);
        if in_row == 0 {
            continue;
        }
        let row_rank = rank(rows_before, in_row, all);
        // The samples from this column on, less those before it.
        let mut balance = in_row as i64 - 2 * table.count_in(row..row + 1, 0..STRIP * index) as i64;
        for (pull, &count) in terms.iter_mut().zip(&table.strip(row..row + 1, index)) {
            *pull += row_rank * (balance - count as i64) as f64;
            balance -= 2 * count as i64;
        }
        rows_before += in_row;
    }
    for (column, term) in (STRIP * index..).zip(&mut terms) {
        let tied = table.in_columns(column..column + 1) as i64 as f64;
        *term = rho.term(true, *term / rho.count, tied);
    }
    terms
}
