//! Every measure of one system, with intervals, chance levels and groups.

mod card;
mod chance;
mod confusion;
mod intervals;
mod lag;
mod machine;
mod mean;
mod notes;
mod screening;
pub(crate) mod text;

pub use card::{Card, Entry, Settings};
pub use confusion::Confusion;
pub use lag::Lag;
pub use machine::{csv, ensure_room_to_write, json};
pub use notes::notes;
pub(crate) use notes::notes_with_means;
pub use text::text;
