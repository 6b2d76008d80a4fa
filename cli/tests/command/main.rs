//! The command, run as a user runs it.

mod agreement;
mod common;
mod compare;
mod doubts;
mod formats;
mod joining;
#[cfg(target_os = "linux")]
mod limits;
mod measures;
mod output;
mod pitfalls;
mod questionnaire;
mod reading;
mod reference;
mod report;
mod results;
mod screening;
mod snapshots;
mod study;
mod watch;
