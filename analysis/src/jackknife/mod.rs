//! The jackknife behind both a system's intervals and the tests between systems: cut the rows into
//! blocks, and score the rows without each block in turn.

mod left_out;
mod plan;
mod ranks;

pub(crate) use left_out::{WithoutBlock, leave_out};
pub(crate) use plan::{Plan, Purpose};
