//! A value's fixed-point form, its level and its bin.

pub(crate) mod axis;
pub(crate) mod count;
mod extent;
mod intake;
mod keys;
mod place;
pub(crate) mod plan;

pub(crate) use extent::{Extent, Extents};
pub(crate) use intake::{Intake, Sample};
pub(crate) use keys::{key_value, order_key};
pub(crate) use place::{Entry, LevelFinder};
