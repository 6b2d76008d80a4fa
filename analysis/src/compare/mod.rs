//! A leaderboard of several systems, and whether its gaps are more than luck.

mod board;
mod machine;
mod table;
pub(crate) mod text;

pub use board::{Board, Entrant, MOST_SYSTEMS, Rules};
pub use machine::{csv, json};
pub use table::table;
pub use text::{notes, text};
