//! Every measure of one system, with intervals, chance levels and groups.

mod card;
mod chance;
mod intervals;
mod lag;
mod machine;
mod mean;
mod notes;
pub(crate) mod text;

pub use card::{Card, Entry, Settings};
pub use lag::Lag;
pub use machine::{csv, ensure_room_to_write, json};
pub use notes::notes;
pub use text::text;
