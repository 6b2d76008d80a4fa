//! Work on several cores. The results never depend on how many there are.

use std::thread;

use anyhow::{Context, Result};
pub(crate) use ordeval_analysis::in_order;
use rayon::ThreadPoolBuilder;

/// Each thread may hold scratch for all the rows, so more would cost too much memory.
const MOST_THREADS: usize = 4;

/// Runs `work` with threads to share it. Two at least, since one may wait on a pipe.
pub(crate) fn with_threads<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads = thread::available_parallelism().map_or(1, usize::from).clamp(2, MOST_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.context("cannot start a thread")?.install(work)
}
