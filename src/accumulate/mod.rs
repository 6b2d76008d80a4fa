//! Accumulators hold state and know no formulas.

pub(crate) mod moments;
pub(crate) mod moments_block;
pub(crate) mod moments_wide;
