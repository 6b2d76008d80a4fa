//! The core's tests, a module a topic. One program builds much faster than twenty.

mod bad_input;
mod chance;
mod common;
mod evaluator;
mod groups;
mod integers;
mod interval_coverage;
mod intervals;
mod measures;
mod merge_tables;
mod moments;
mod monitor;
mod nist;
mod pitfalls;
mod prometheus;
mod questionnaire;
mod saved;
mod slice;
mod slice_unscaled;
mod snapshot;
mod snapshot_damage;
mod snapshot_fixtures;
mod totals;
mod traces;
mod window;
