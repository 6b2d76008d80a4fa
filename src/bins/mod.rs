//! A value's fixed-point form, its level and its bin.

mod extent;
mod fixed;
mod intake;
mod levels;

pub(crate) use extent::{Extent, Extents};
pub(crate) use fixed::{key_value, order_key};
pub(crate) use intake::{Intake, Sample};
pub(crate) use levels::{LevelFinder, Place};
