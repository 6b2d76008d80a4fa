//! AUC, from one sort of the predictions.

use super::column::Value;
use super::radix::{key, payload};
use super::ranking::rank;
use super::scratch::Parts;
use super::{columns, fit};
use crate::measure::screening::Separation;
use crate::{Result, Status};

/// The chance that a case, whose truth is at or above `cutoff`, has a higher prediction than another
/// sample. Ties count half.
///
/// ```
/// use ordeval::slice;
///
/// let (truth, prediction) = ([3.0, 12.0, 7.0, 18.0], [5.0, 6.0, 9.0, 14.0]);
/// let mut scratch = [0; slice::scratch_words(4)];
/// assert_eq!(slice::auc(&truth, &prediction, 10.0, &mut scratch), Ok(0.75));
/// ```
pub fn auc<T: Value>(truth: &[T], prediction: &[T], cutoff: T, scratch: &mut [u64]) -> Result<f64> {
    auc_with_placements(truth, prediction, cutoff, scratch, |_, _| {})
}

/// [`auc`], which also shows `visit` each sample's index and its placement: its own AUC against all
/// the samples of the other kind.
#[inline(always)]
pub fn auc_with_placements<T: Value>(
    truth: &[T],
    prediction: &[T],
    cutoff: T,
    scratch: &mut [u64],
    mut visit: impl FnMut(usize, f64),
) -> Result<f64> {
    let (scratch, cutoff): (_, f64) = (fit(truth, prediction, scratch)?, cutoff.into());
    let (_, prediction) = columns(truth, prediction)?;
    if cutoff.is_nan() {
        return Err(Status::InvalidArgument);
    }
    let Parts { items, mut sorter, .. } =
        Parts::new(scratch, truth.len()).ok_or(Status::ShortBuffer)?;
    rank(&prediction, items, &mut sorter);
    let is_case = |index: usize| truth.get(index).is_some_and(|&truth| truth.into() >= cutoff);
    let kinds = |all: usize, cases: usize| [(all - cases) as u64, cases as u64];
    let sizes = kinds(truth.len(), (0..truth.len()).filter(|&index| is_case(index)).count());
    let (mut walk, mut rest) = (Separation::default(), &*items);
    while let Some(&first) = rest.first() {
        let run = rest.iter().take_while(|&&item| key(item) == key(first));
        let (indices, length) = (run.clone().map(|&item| payload(item) as usize), run.count());
        let tied = kinds(length, indices.clone().filter(|&index| is_case(index)).count());
        let placements = walk.placements(tied, sizes);
        indices.for_each(|index| visit(index, placements[usize::from(is_case(index))]));
        walk.pass(tied);
        rest = rest.get(length..).unwrap_or_default();
    }
    walk.auc()
}
