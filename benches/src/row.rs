//! Checks and times the contestants of one target.

use std::env;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};

use crate::contestant::Side;
use crate::table::{self, Case, Timing};
use crate::{Contestant, Interface};

/// Contestants take turns, so that a busy spell on the machine does not fall on one alone.
const ROUNDS: usize = 3;
/// A contestant that needs longer than this for one pass has only the first turn.
const SLOW: Duration = Duration::from_millis(20);

/// One speed target, and the cases that test it. The worst case is the one reported.
pub struct Row {
    title: String,
    targets: [(Interface, f64); 2],
    floor_target: Option<f64>,
    cases: Vec<Case>,
    criterion: Criterion,
}

impl Row {
    /// ordeval should be `target` times as fast as the fastest peer.
    pub fn new(title: &str, target: f64) -> Self {
        let criterion = Criterion::default()
            .warm_up_time(Duration::from_millis(10))
            .measurement_time(Duration::from_millis(60))
            .sample_size(10)
            .nresamples(1001);
        let targets = [(Interface::Rust, target), (Interface::C, target)];
        Self { title: title.into(), targets, floor_target: None, cases: Vec::new(), criterion }
    }

    /// Sets another target for the C interface.
    #[must_use]
    pub fn through_c(mut self, target: f64) -> Self {
        self.targets[1].1 = target;
        self
    }

    /// ordeval should also take at most `factor` times as long as each case's floor.
    #[must_use]
    pub fn near_floor(self, factor: f64) -> Self {
        Self { floor_target: Some(factor.recip()), ..self }
    }

    /// Checks that every contestant gives `expected`, then keeps the best time of each.
    pub fn case<'a>(
        &mut self,
        name: &str,
        expected: f64,
        contestants: impl IntoIterator<Item = Contestant<'a>>,
    ) {
        if env::var("ORDEVAL_BENCH_CASE").is_ok_and(|wanted| !name.contains(&wanted)) {
            return;
        }
        let check = |mut contestant: Contestant<'a>| {
            let (answer, time) = (contestant.run)(1);
            let expected = contestant.expected.unwrap_or(expected);
            let right = (answer - expected).abs() <= contestant.tolerance;
            assert!(right, "{name}: {} gave {answer}, not {expected}", contestant.name);
            (contestant, time.as_secs_f64())
        };
        let mut field: Vec<_> = contestants.into_iter().map(check).collect();

        for round in 1..=ROUNDS {
            let mut group = self.criterion.benchmark_group(format!("{}, {name}", self.title));
            group.sampling_mode(SamplingMode::Flat);
            for (contestant, best) in &mut field {
                if round > 1 && *best > SLOW.as_secs_f64() {
                    continue;
                }
                group.throughput(Throughput::Elements(contestant.samples as u64));
                group.bench_function(format!("{} {round}", contestant.name), |bencher| {
                    bencher.iter_custom(|times| {
                        let time = (contestant.run)(times).1;
                        *best = best.min(time.as_secs_f64() / times as f64);
                        time
                    });
                });
            }
        }

        let timings = field.iter().map(|(contestant, best)| Timing {
            name: contestant.name.into(),
            side: contestant.side,
            nanoseconds: best * 1e9 / contestant.samples as f64,
        });
        self.cases.push(Case { name: name.into(), timings: timings.collect() });
    }

    /// Adds the results to the tables that `scripts/bench` prints.
    pub fn finish(self) {
        for (interface, target) in self.targets {
            table::add_summary(&self.title, &self.cases, interface, Side::Peer, target);
            if let Some(target) = self.floor_target {
                table::add_summary(&self.title, &self.cases, interface, Side::Floor, target);
            }
        }
        table::add_cases(&self.title, &self.cases);
    }
}
