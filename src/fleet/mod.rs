//! Many devices together: their totals, and the text that Prometheus scrapes.

pub mod prometheus;
pub(crate) mod totals;
