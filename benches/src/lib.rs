//! The benchmark harness: ordeval and its peers on the same data, in one run, answers checked.
//!
//! Run it with `scripts/bench`. To add a row to the table:
//!
//! 1. Write `benches/NAME.rs`, and list it in `Cargo.toml`. It makes a [`Row`], gives it a
//!    [`Row::case`] for each size and [`Shape`] of [`Data`], and calls [`Row::finish`].
//! 2. Put C and C++ contestants in any file in `c/`, with the signature in `c/contestant.h`; or
//!    in `c/job.h`, for a [`Job`].
//! 3. Put Python peers in any module in `python/`, in the form that `python/worker.py` describes.

mod command;
mod contestant;
mod data;
mod job;
pub mod oracle;
mod python;
mod row;
mod table;

use std::env;
use std::path::PathBuf;

pub use command::{CommandRow, Inputs};
pub use contestant::{Contestant, Interface};
pub use data::{Data, Element, Shape};
pub use job::Job;
pub use row::Row;

/// A path that `scripts/bench` passes in the environment.
fn path_from(variable: &str) -> PathBuf {
    env::var_os(variable).expect("run the benchmarks with scripts/bench").into()
}

/// A file in the directory that `scripts/bench` works in.
fn work_file(name: &str) -> PathBuf {
    path_from("ORDEVAL_BENCH_DIR").join(name)
}
