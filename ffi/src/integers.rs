//! One sample at a time from a quantised model.

use ordeval::Status;

use crate::evaluator::{evaluator_mut, ordeval_evaluator};
use crate::pointer::notice;

/// `ordeval_push` for two integers, with the same result as pushing the nearest floats. On an
/// ordinal scale it is quicker where there is no FPU. To map a quantised model's output onto the
/// scale, set the config's `output_low` and `output_high`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_i32(
    evaluator: *mut ordeval_evaluator,
    truth: i32,
    prediction: i32,
) -> Status {
    // SAFETY: the crate's contract.
    notice(|| Ok(unsafe { evaluator_mut(evaluator) }?.push_integers_status(truth, prediction)))
}

/// `ordeval_push_i32` for a real-valued truth. The prediction may be an int8, uint8 or int16 output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_push_quantised(
    evaluator: *mut ordeval_evaluator,
    truth: f32,
    prediction: i32,
) -> Status {
    // SAFETY: the crate's contract.
    notice(|| Ok(unsafe { evaluator_mut(evaluator) }?.push_quantised_status(truth, prediction)))
}
