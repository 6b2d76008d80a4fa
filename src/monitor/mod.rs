//! Watches a live model: recent scores, labels that come late, rarely or never, and alarms.
//!
//! `feed` hands each prediction and label to the parts that `head` holds. `readings` turns those
//! into numbers, and `judge` compares the numbers with the rules. `save` and `restore` carry it
//! all over a reboot.

mod alarm;
mod buckets;
mod clock;
mod defaults;
mod feed;
mod fit;
mod head;
mod judge;
mod late;
mod learned;
mod options;
mod predictions;
mod rare;
mod readings;
mod restore;
mod rule;
mod samples;
mod save;
mod state;
mod subject;
mod tally;
mod wheel;

pub use alarm::{Event, Verdict};
pub use feed::Joined;
pub use fit::FIT_MARGIN;
pub use head::{MAX_EVENTS, MAX_RULES, Monitor, Storage};
pub use options::MonitorOptions;
pub use predictions::PredictionHistogram;
#[doc(hidden)]
pub use readings::MonitorView;
pub use restore::SavedMonitor;
#[doc(hidden)]
pub use rule::RawRule;
pub use rule::{Rule, Trigger};
pub use save::MonitorCursor;
pub use state::MonitorCounters;
pub use subject::{Signal, Subject};
