//! Times `ordeval agreement`, as a whole process, beside a loop over scipy.

use std::env;
use std::process::Command;

use crate::contestant::Side;
use crate::table::{self, Case, Timing};
use crate::{CsvFile, Interface, path_from};

/// Adds a row for a file of PHQ-8 scores. The script checks every cell of both tables.
pub fn agreement_row(title: &str, name: &str, file: &CsvFile, target: f64) {
    if env::var("ORDEVAL_BENCH_CASE").is_ok_and(|wanted| !name.contains(&wanted)) {
        return;
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/python/agreement.py");
    let mut python = Command::new(path_from("ORDEVAL_BENCH_PYTHON"));
    python.arg(script).arg(path_from("ORDEVAL_BENCH_COMMAND")).arg(&file.0);
    let output = python.output().expect("Python starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let sides = [("ordeval", Side::Ours(Interface::Command)), ("a scipy loop", Side::Peer)];
    let times = String::from_utf8_lossy(&output.stdout);
    let timings = sides.into_iter().zip(times.split_whitespace()).map(|((name, side), time)| {
        Timing { name: name.into(), side, nanoseconds: time.parse().expect("a number") }
    });
    let cases = [Case { name: name.into(), timings: timings.collect() }];
    table::add_summary(title, &cases, Interface::Command, Side::Peer, target);
    table::add_cases(title, &cases);
}
