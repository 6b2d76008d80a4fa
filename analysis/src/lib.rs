//! Scores whole arrays: every measure with its interval and chance level, groups, comparisons of
//! systems, and their tables and report. It takes slices and gives values and strings, and touches
//! no file or terminal. The formulas are those of the `ordeval` crate.
//!
//! It serves the `ordeval` command and the Python package, and is not a stable interface.
//! Work is shared among the threads of the current `rayon` pool, which changes no result.
//!
//! ```
//! use ordeval::Measure;
//! use ordeval_analysis::score::{Card, Settings};
//! use ordeval_analysis::{Dataset, System};
//!
//! let system = System { name: "model", values: &[2.0, 3.0, 4.0], ..System::default() };
//! let data = Dataset { truth: &[1.0, 2.0, 3.0], systems: vec![system], ..Dataset::default() };
//! let settings = Settings { measures: vec![Measure::Mae], ..Settings::default() };
//! let card = Card::new(&data, &data.systems[0], &settings)?;
//! assert_eq!(card.entries[0].value, Ok(1.0));
//! # Ok::<(), anyhow::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod agreement;
mod caller;
pub mod compare;
mod dataset;
pub mod format;
mod jackknife;
mod markup;
pub mod measures;
mod memory;
mod origin;
mod parallel;
mod progress;
mod readings;
pub mod report;
pub mod scale;
pub mod score;
mod shuffle;
mod significance;
pub mod subgroups;
mod unit;

pub use caller::Caller;
pub use dataset::{Dataset, Group, Origin, People, Subset, System};
pub use markup::Markup;
pub use memory::{NoRoom, ensure_room};
pub use parallel::{in_order, with_threads};
pub use progress::{Progress, Stage};
pub use readings::{Float, Readings, Scorer};
pub use significance::{Pair, Test};
pub use unit::{Intervals, Unit};
