//! Every measure of one system, with intervals, chance levels and groups.

mod card;
mod chance;
mod intervals;
mod lag;
pub(crate) mod machine;
pub(crate) mod text;

pub use card::{Card, Entry, Settings};
pub use lag::Lag;
pub use machine::{csv, json};
pub use text::{notes, text};
