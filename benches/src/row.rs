//! Checks and times the contestants of one target.

use std::env;
use std::time::{Duration, Instant};

use crate::contestant::Side;
use crate::table::{self, Case, Timing};
use crate::{Contestant, Interface};

/// Contestants take turns, so that a busy spell on the machine does not fall on one alone.
const ROUNDS: u32 = 5;
const TURN: Duration = Duration::from_millis(12);
/// Passes are timed together until they take this long, so that reading the clock does not count.
const SHORTEST_TIMING: Duration = Duration::from_micros(200);
/// A contestant that has had this long has no more turns but its first.
const ALLOWANCE: Duration = Duration::from_millis(500);

/// One speed target, and the cases that test it. The worst case is the one reported.
pub struct Row {
    title: String,
    targets: [(Interface, f64); 3],
    floor_target: Option<f64>,
    cases: Vec<Case>,
}

impl Row {
    /// ordeval should be `target` times as fast as the fastest peer.
    pub fn new(title: &str, target: f64) -> Self {
        let targets =
            [Interface::Rust, Interface::C, Interface::Cpp].map(|through| (through, target));
        Self { title: title.into(), targets, floor_target: None, cases: Vec::new() }
    }

    /// Sets another target for C and C++.
    #[must_use]
    pub fn through_c(mut self, target: f64) -> Self {
        (self.targets[1].1, self.targets[2].1) = (target, target);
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
        if !Self::wants(name) {
            return;
        }
        let check = |mut contestant: Contestant<'a>| {
            let (answer, best) = (contestant.run)(1);
            let expected = contestant.expected.unwrap_or(expected);
            let right = (answer - expected).abs() <= contestant.tolerance;
            assert!(right, "{name}: {} gave {answer}, not {expected}", contestant.name);
            Entrant { contestant, best: best.as_secs_f64(), spent: best }
        };
        let mut field: Vec<_> = contestants.into_iter().map(check).collect();
        for round in 0..ROUNDS {
            let playing =
                field.iter_mut().filter(|entrant| round == 0 || entrant.spent < ALLOWANCE);
            playing.for_each(Entrant::take_turn);
        }

        let timings = field.iter().map(|Entrant { contestant, best, .. }| Timing {
            name: contestant.name.into(),
            side: contestant.side,
            nanoseconds: best * 1e9 / contestant.samples as f64,
        });
        self.cases.push(Case { name: name.into(), timings: timings.collect() });
    }

    /// Whether `scripts/bench` was asked for this case. Ask before a costly set-up.
    pub fn wants(name: &str) -> bool {
        env::var("ORDEVAL_BENCH_CASE").map_or(true, |wanted| name.contains(&wanted))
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

struct Entrant<'a> {
    contestant: Contestant<'a>,
    /// Seconds for one pass.
    best: f64,
    spent: Duration,
}

impl Entrant<'_> {
    fn take_turn(&mut self) {
        let start = Instant::now();
        while start.elapsed() < TURN {
            let passes = (SHORTEST_TIMING.as_secs_f64() / self.best.max(1e-9)).ceil();
            let (_, time) = (self.contestant.run)(passes as u64);
            self.best = self.best.min(time.as_secs_f64() / passes);
        }
        self.spent += start.elapsed();
    }
}
