//! Streaming evaluation of ordinal predictions, in fixed memory.

#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

mod accumulate;
pub mod measure;
mod moments;
mod outcome;
pub mod questionnaire;
mod simd;
pub mod slice;
mod status;
pub mod summary;

pub use measure::agreement::CccVariant;
pub use measure::rank::Bounds;
pub use moments::*;
pub use outcome::{Counters, Taken};
pub use status::{Result, Status};
