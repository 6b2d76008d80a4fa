//! Gathers work from several cores, so that no result depends on how many there are.

use rayon::prelude::*;

/// The results in order, or the first item's error, whichever thread meets one first.
pub fn in_order<T: Send, E: Send>(
    outcomes: impl ParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    outcomes.collect::<Vec<_>>().into_iter().collect()
}
