//! What `scripts/bench` passes in the environment. Plain `cargo bench` has none of it.

use std::env;
use std::path::PathBuf;

/// A file in the directory that the script works in.
pub fn work_file(name: &str) -> Option<PathBuf> {
    env::var_os("ORDEVAL_BENCH_DIR").map(|directory| PathBuf::from(directory).join(name))
}

/// An interpreter that has the Python peers.
pub fn python() -> Option<PathBuf> {
    work_file("").and(env::var_os("ORDEVAL_BENCH_PYTHON")).map(Into::into)
}

/// Whether that interpreter has torchmetrics too.
pub fn has_torchmetrics() -> bool {
    python().and(env::var_os("ORDEVAL_BENCH_TORCHMETRICS")).is_some()
}

/// The `ordeval` command.
pub fn command() -> Option<PathBuf> {
    python().and(env::var_os("ORDEVAL_BENCH_COMMAND")).map(Into::into)
}

/// Whether to take the cases in which one pass of a peer takes seconds.
pub fn wants_long_cases() -> bool {
    env::var_os("ORDEVAL_BENCH_LONG").is_some()
}

pub fn wants_row(row: &str) -> bool {
    env::var("ORDEVAL_BENCH_ROWS").map_or(true, |rows| rows.split(' ').any(|other| other == row))
}

pub fn wants_case(case: &str) -> bool {
    env::var("ORDEVAL_BENCH_CASE").map_or(true, |wanted| case.contains(&wanted))
}
