//! Accumulators hold state and know no formulas.

#[cfg(simd)]
mod bisect;
pub(crate) mod blocks;
mod content;
pub(crate) mod fenwick;
pub(crate) mod level_errors;
pub(crate) mod level_tally;
pub(crate) mod long_sums;
pub(crate) mod long_table;
pub(crate) mod moments;
pub(crate) mod moments_block;
pub(crate) mod moments_wide;
pub(crate) mod open_table;
#[cfg(test)]
mod quick_paths;
pub(crate) mod rank_table;
pub(crate) mod run;
pub(crate) mod sums;
pub(crate) mod table_merge;
pub(crate) mod wide;
pub(crate) mod window;
#[cfg(simd)]
pub(crate) mod window_afresh;
mod window_levels;
#[cfg(any(test, not(simd)))]
mod window_moves;
#[cfg(simd)]
mod window_pass;
pub(crate) mod window_ranks;
