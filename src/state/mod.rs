//! What is kept of the samples. These types hold state, and know no formulas.

pub(crate) mod blocks;
pub(crate) mod level_errors;
pub(crate) mod level_tally;
pub(crate) mod long_sums;
pub(crate) mod moments;
pub(crate) mod run;
pub(crate) mod sums;
pub(crate) mod table;
pub(crate) mod window;
