//! How much each algorithm takes on at once. Larger pieces suit vectors, and cost stack.

const fn by_stack(large: usize, small: usize) -> usize {
    if cfg!(large_stack) { large } else { small }
}

/// The samples of a batch or a window that are converted together.
pub(crate) const RUN: usize = by_stack(128, 4);
/// The fewest samples for which a batch beats single pushes.
pub(crate) const FEWEST_FOR_RUNS: usize = if cfg!(vectors) { 24 } else { 8 };
/// The cells of a table that can be unfolded and folded again in the time of one push.
pub(crate) const CELLS_PER_PUSH: usize = if cfg!(vectors) { 12 } else { 8 };
/// The cells of a table that are read together.
pub const STRIP: usize = by_stack(8, 4);
/// The classes whose mean costs are found together, for kappa's standard error.
pub(crate) const CLASSES_TOGETHER: usize = by_stack(16, 1);
/// The bins of a saved table that are totalled in one pass over its cells.
pub(crate) const BINS_TALLIED_TOGETHER: usize = by_stack(256, 16);
/// The longest part of an array whose inversions are counted pair by pair, and the lanes for that.
pub(crate) const INVERSION_LEAF: usize = by_stack(128, 16);
pub(crate) const INVERSION_LANES: usize = by_stack(64, 4);
/// The most samples in one set of floating-point sums. Vectors split a sum, so it can run longer.
pub(crate) const LONGEST_FLOAT_SUM: u64 = if cfg!(vectors) { 32_768 } else { 4096 };
/// The instances of a Prometheus text whose measures are read at once, and wait on the stack.
pub(crate) const REPORTS_HELD: usize = by_stack(32, 0);
/// The instances whose labels are hashed, to find repeats without comparing every pair.
pub(crate) const LABEL_HASHES: usize = by_stack(1024, 0);
/// Whether a monitor reaches time buckets, and the rank and class formulas, through pointers. A
/// program then links them only with the calls that can ask for them.
pub(crate) const LINKS_ON_DEMAND: bool = cfg!(target_os = "none");

/// Whether a multiplication by a sign is cheaper than a negation by bits.
pub(crate) const MULTIPLIES_FREELY: bool = !cfg!(vectors);
