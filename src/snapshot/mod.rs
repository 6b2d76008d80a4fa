//! The saved form of an evaluator, as `docs/snapshot-format.md` specifies it.

mod check;
mod check_bins;
mod check_table;
mod cursor;
mod read;
pub(crate) mod records;
pub(crate) mod table;
mod varint;
mod view;
pub(crate) mod write;

pub use cursor::SaveCursor;
pub use records::{SnapshotForm, SnapshotTag};
pub use view::Snapshot;
