//! Streaming evaluation of ordinal predictions, in fixed memory.
//!
//! ordeval scores a model against ground truth one sample at a time. It needs no `std`, never
//! allocates and never panics. A measure that is undefined is a [`Status`], never 0 or NaN.
//!
//! | Start from | If you have | To get |
//! |---|---|---|
//! | [`Evaluator`] | a bounded [`Scale`] | every [`Measure`], over a stream or a window |
//! | [`Moments`] | any finite numbers | RMSE, MAE, CCC and Pearson |
//! | [`slice`](mod@slice) | whole arrays | exact Kendall, Spearman and precision@k |
//! | [`questionnaire`] | answers to the BDI or a PHQ | eRisk's four measures |
//! | [`monitor`] | a model in service | alarms, with late, rare or no labels |
//! | [`Totals`] | many devices' [`Snapshot`]s | a fleet's scores |

#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/evaluator.md")]
mod manual {}

mod accumulate;
mod column;
mod config;
mod evaluator;
mod groups;
mod layout;
mod marked;
pub mod measure;
mod moments;
pub mod monitor;
mod outcome;
mod output;
pub mod prometheus;
pub mod questionnaire;
mod report;
mod scale;
mod scratch;
mod simd;
pub mod slice;
mod snapshot;
mod sqrt;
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
pub use moments::Moments;
pub use outcome::{Counters, Taken};
pub use report::Report;
pub use scale::{Bands, Scale};
pub use snapshot::{SaveCursor, Snapshot, SnapshotForm, SnapshotTag};
use sqrt::sqrt;
pub use status::{Result, Status};
pub use totals::Totals;
