//! Floating-point sums for samples that have no scale.

pub(crate) mod central;
pub(crate) mod recent;
pub(crate) mod wide_float;
