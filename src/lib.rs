//! Streaming evaluation of ordinal predictions, in fixed memory.

#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

mod accumulate;
mod column;
mod config;
mod evaluator;
mod groups;
mod layout;
pub mod measure;
mod moments;
pub mod monitor;
mod outcome;
pub mod prometheus;
pub mod questionnaire;
mod report;
mod scale;
mod simd;
pub mod slice;
mod snapshot;
mod status;
pub mod summary;
mod totals;

pub use column::{Column, Number};
pub use config::Config;
pub use evaluator::{Evaluator, Memory};
pub use groups::{Group, GroupMean, GroupSummary, Groups};
pub use measure::agreement::CccVariant;
pub use measure::catalogue::{Better, Measure};
pub use measure::chance::Chance;
pub use measure::class::Classes;
pub use measure::rank::Bounds;
pub use measure::summaries::Summaries;
pub use moments::*;
pub use outcome::{Counters, Taken};
pub use report::Report;
pub use scale::{Bands, Scale};
pub use snapshot::{SaveCursor, Snapshot, SnapshotForm, SnapshotTag};
pub use status::{Result, Status};
pub use totals::Totals;
