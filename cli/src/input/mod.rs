//! Reading the field's files, by one rule: options and names choose how a file is read, and its
//! values may only stop the run.
//!
//! [`Table`] gives a row at a time in any format, also from a pipe or a growing file. [`load`] goes
//! on from there: a survey of each file's names gives `pairs` of columns and `keys`, the `planner`
//! makes a plan of them, each side is read into a `sheet`, the sheets are `joined`, and the `usable`
//! rows become [`Series`]. What in the values may stop it is in `doubts`.

mod binary;
mod classes;
mod dictionary;
mod doubts;
mod files;
mod hints;
mod join;
mod joined;
mod keys;
mod labels;
mod load;
mod names;
mod number;
mod options;
mod pairs;
mod plan;
mod planner;
mod record;
mod row_lines;
mod series;
mod sheet;
mod source;
mod survey;
mod systems;
mod table;
mod text;
mod time;
mod usable;

pub use dictionary::Dictionary;
pub use hints::Hints;
pub use load::{check_columns_option, check_one_standard_input, load};
pub use names::{folded, is_identifier, names_a_summary, stem};
pub use number::Cell;
pub use options::{ColumnOptions, FileOptions, InputOptions, RowOptions, finite};
pub use pairs::{Pairs, pairs_within};
pub use record::{BadRow, listed, quoted};
pub use row_lines::RowLines;
pub use series::{By, Group, People, Series, System};
pub use source::{Flow, Source};
pub use survey::named_keys;
pub use table::Table;
