//! ordeval and its peers on the same data, in one run, with every answer checked.
//!
//! `cargo bench` times all that is in Rust. `scripts/bench` adds C, C++ and Python. To add a row:
//!
//! 1. Write its cases in `rows/`, list it in [`rows::ALL`], and give its goal in `python/leads.py`.
//! 2. Put C and C++ contestants in any file in `c/`, with the signature in `c/contestant.h`.
//! 3. Put Python peers in any module in `python/`, in the form that `python/worker.py` describes.

mod command;
mod contestant;
mod data;
mod oracle;
mod plain;
mod python;
mod rescan;
mod rows;
mod settings;
mod suite;

use suite::Suite;

fn main() {
    let mut suite = Suite::new();
    for (_, run) in rows::ALL.into_iter().filter(|(row, _)| settings::wants_row(row)) {
        run(&mut suite);
    }
    for (row, run) in command::ALL.into_iter().filter(|(row, _)| settings::wants_row(row)) {
        if settings::command().is_some() {
            run();
        } else {
            suite.leave_out(&format!("the command's row {row}"));
        }
    }
    suite.finish();
}
