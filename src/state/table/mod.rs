//! The table of counts behind the rank and class measures.
//!
//! The counts lie in a two-dimensional Fenwick tree, with a line for each bin of the predictions.
//! Along an axis of K bins, node m (counted from 1) holds the bins from `m & (m - 1)` up to m, as
//! usual. Node K differs: it holds the whole axis, since no other prefix needs its usual content.

pub(crate) mod grid;
mod lines;
pub(crate) mod long;
pub(crate) mod merge;
pub(crate) mod moves;
pub(crate) mod open;
pub(crate) mod rank_table;
mod read;
