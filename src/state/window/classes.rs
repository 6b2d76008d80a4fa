//! What class measures need about each level, which an exactly ranked window has no table to tell.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::state::level_errors::LevelErrors;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct ClassCounts {
    /// Its tally is the number of samples whose truth is at this level.
    pub errors: LevelErrors,
    /// The samples whose prediction is nearest to this level.
    pub predicted: i32,
    /// The samples for which both are.
    pub hits: i32,
}

/// Counts a sample at these levels into its classes, or out of them if `change` is -1.
#[inline]
pub(crate) fn classify(
    classes: &mut [ClassCounts],
    [truth, predicted]: [u32; 2],
    error: i32,
    change: i32,
) {
    if let Some(class) = classes.get_mut(truth as usize) {
        class.errors.change(error, change);
        class.errors.tally += change;
        class.hits += change * i32::from(truth == predicted);
    }
    if let Some(class) = classes.get_mut(predicted as usize) {
        class.predicted += change;
    }
}
