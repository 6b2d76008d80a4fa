//! The table of counts behind the rank and class measures.

pub(crate) mod fenwick;
pub(crate) mod long;
pub(crate) mod merge;
pub(crate) mod open;
pub(crate) mod view;
