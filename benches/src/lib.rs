//! Benchmarks, with the peers beside ours.
