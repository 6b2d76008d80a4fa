//! Shares work among several cores, so that no result depends on how many there are.

use std::thread;

use anyhow::Context;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Each thread may hold scratch for all the rows, so more would cost too much memory.
const MOST_THREADS: usize = 4;

/// Runs `work` with threads to share it. Two at least, since one may wait on a pipe. They
/// end with the work, so a process that forks later has none to miss.
pub fn with_threads<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
    let threads = thread::available_parallelism().map_or(1, usize::from).clamp(2, MOST_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.context("cannot start a thread")?.install(work)
}

/// The results in order, or the first item's error, whichever thread meets one first.
pub fn in_order<T: Send, E: Send>(
    outcomes: impl ParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    outcomes.collect::<Vec<_>>().into_iter().collect()
}
