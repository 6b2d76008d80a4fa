//! One array's values in rising order, with their mid-ranks.

use super::column::{Array, Value};
use super::radix::{key, payload};
use super::ranking::rank;
use super::scratch::{Parts, fit};
use crate::{Result, Status};

/// Each value's index and its rank from 1, lowest first. Ties share their mean rank, and come in
/// no particular order. A NaN is [`Status::InvalidArgument`].
///
/// ```
/// use ordeval::slice;
///
/// let mut scratch = [0; slice::scratch_words(4)];
/// let mut ranks = [0.0; 4];
/// for (index, rank) in slice::ranks(&[0.5, -1.0, 0.5, 7.0], &mut scratch)? {
///     ranks[index] = rank;
/// }
/// assert_eq!(ranks, [2.5, 1.0, 2.5, 4.0]);
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn ranks<'a, T: Value>(
    values: &[T],
    scratch: &'a mut [u64],
) -> Result<impl ExactSizeIterator<Item = (usize, f64)> + use<'a, T>> {
    let parts = Parts::new(fit(scratch, values.len())?, values.len());
    let Parts { items, mut sorter, .. } = parts.ok_or(Status::ShortBuffer)?;
    rank(&Array::new(values).ok_or(Status::InvalidArgument)?, items, &mut sorter);
    Ok(items.iter().map(|&item| (payload(item) as usize, 0.5 * f64::from(key(item)) + 1.0)))
}
