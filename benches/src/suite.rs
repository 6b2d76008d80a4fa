//! Checks each contestant's answer, and has criterion time it.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

use crate::contestant::Contestant;
use crate::settings;

pub struct Suite {
    criterion: Criterion,
    left_out: BTreeSet<String>,
}

impl Suite {
    /// There are hundreds of timings, so each is short unless criterion's options say otherwise.
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .nresamples(2_000)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(500));
        Self { criterion: criterion.configure_from_args(), left_out: BTreeSet::new() }
    }

    /// Times contestants in one group. Each must first give the `expected` answer.
    pub fn case<'a>(
        &mut self,
        group: &str,
        case: &str,
        expected: impl FnOnce() -> f64,
        contestants: impl IntoIterator<Item = Contestant<'a>>,
    ) {
        if !settings::wants_case(case) {
            return;
        }
        let (expected, mut timings) =
            (LazyCell::new(expected), self.criterion.benchmark_group(group));
        timings.sampling_mode(SamplingMode::Flat);
        for Contestant { name, units, tolerance, run } in contestants {
            let Some(mut run) = run else {
                self.left_out.insert(name.into());
                continue;
            };
            let mut is_checked = false;
            timings.throughput(Throughput::Elements(units as u64));
            timings.bench_function(BenchmarkId::new(name, case), |bencher| {
                if !std::mem::replace(&mut is_checked, true) {
                    let (answer, expected) = (run.answer(), *expected);
                    let is_right = (answer - expected).abs() <= tolerance;
                    assert!(is_right, "{group}, {case}: {name} gave {answer}, not {expected}");
                }
                run.time(bencher);
            });
        }
    }

    /// Whether to take cases in which one pass of a peer takes seconds.
    pub fn takes_long_cases(&mut self, which: &str) -> bool {
        if !settings::wants_long_cases() {
            self.leave_out(which);
        }
        settings::wants_long_cases()
    }

    pub fn leave_out(&mut self, what: &str) {
        self.left_out.insert(what.into());
    }

    pub fn finish(self) {
        self.criterion.final_summary();
        if !self.left_out.is_empty() {
            let all = Vec::from_iter(self.left_out).join("; ");
            eprintln!("Left out, which a full run of scripts/bench has: {all}.");
        }
    }
}
