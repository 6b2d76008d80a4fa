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
//! | [`inbox`] | an interrupt or an audio thread | a wait-free way into evaluators and monitors |
//! | [`Totals`] | many devices' [`Snapshot`]s | a fleet's scores |

#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/evaluator.md")]
mod manual {}

// The layers, lowest first. Each imports only from those before it, as `tests/layers.rs` checks.
mod base;

mod arch;

pub mod measure;

mod bins;

mod state;

mod snapshot;

mod evaluator;
mod moments;
pub mod questionnaire;
pub mod slice;

pub mod monitor;

mod fleet;
pub mod inbox;

pub use base::bands::Bands;
pub use base::config::Config;
pub use base::outcome::{Counters, Taken};
pub use base::scale::Scale;
pub use base::status::{Result, Status};
pub use evaluator::{Column, Evaluator, Memory, Number};
pub use fleet::prometheus;
pub use fleet::totals::Totals;
pub use measure::agreement::CccVariant;
pub use measure::catalogue::{Better, Measure};
pub use measure::chance::Chance;
pub use measure::class::Classes;
pub use measure::groups::{Group, GroupMean, GroupSummary, Groups};
pub use measure::rank::Bounds;
pub use measure::report::Report;
pub use measure::screening::Screening;
pub use measure::summaries::Summaries;
pub use measure::summary;
pub use moments::Moments;
pub use snapshot::{SaveCursor, Snapshot, SnapshotForm, SnapshotTag};
