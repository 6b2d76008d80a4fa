//! Values that make a reading doubtful. They may stop a run, but never choose how to read.

pub(super) mod absent;
pub(super) mod long;
pub(super) mod pairing;
pub(super) mod totals;
pub(super) mod truth;
