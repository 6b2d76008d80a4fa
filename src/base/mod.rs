//! What every other layer speaks in: statuses, scales, configs and sizes.

pub(crate) mod bands;
pub(crate) mod config;
pub(crate) mod layout;
pub(crate) mod marked;
pub(crate) mod outcome;
pub(crate) mod output;
pub(crate) mod scale;
pub(crate) mod status;
