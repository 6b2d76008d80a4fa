//! How often the 95% intervals hold the true value.

use ordeval::Measure;
use ordeval_analysis::score::{Card, Settings};
use ordeval_analysis::{Group, Intervals};

use crate::random::{Rows, Source};

/// Truth plus as much noise again. Both keep
/// `memory` of their last value.
fn simulated(seed: u64, rows: usize, memory: f64, groups: usize) -> Rows {
    let (mut source, mut state) = (Source::new(seed), [0.0; 2]);
    let sample = |_| {
        state = state.map(|value| memory * value + source.normal());
        (state[0], state[0] + state[1])
    };
    let (truth, values) = (0..rows).map(sample).unzip();
    let group = |index| Group {
        name: String::new(),
        rows: index * rows / groups..(index + 1) * rows / groups,
    };
    Rows {
        truth,
        systems: vec![values],
        groups: (0..groups).map(group).collect(),
        people: Vec::new(),
    }
}

#[test]
fn intervals_cover_the_long_run_value() {
    const RUNS: u64 = 200;
    let measures = vec![Measure::Ccc, Measure::Rmse, Measure::KendallTauB, Measure::Spearman];
    let entries = |drawn: &Rows, intervals| {
        let settings = Settings { measures: measures.clone(), intervals, ..Settings::default() };
        let data = drawn.dataset();
        Card::new(&data, &data.systems[0], &settings).unwrap().entries
    };
    for (kind, rows, memory, groups) in [
        (Intervals::Serial, 1500, 0.8, 0),
        (Intervals::Groups, 900, 0.8, 9),
        (Intervals::Independent, 60, 0.0, 0),
    ] {
        let long_run = entries(&simulated(RUNS, 200_000, memory, 0), Intervals::Off);
        let mut hits = [0; 4];
        for seed in 0..RUNS {
            let found = entries(&simulated(seed, rows, memory, groups), kind);
            for ((hits, entry), target) in hits.iter_mut().zip(found).zip(&long_run) {
                let (interval, target) = (entry.interval.unwrap(), target.value.unwrap());
                *hits += u64::from(
                    interval.is_ok_and(|bounds| (bounds.low..=bounds.high).contains(&target)),
                );
            }
        }
        assert!(hits.iter().all(|hits| (178..RUNS).contains(hits)), "{kind:?}: {hits:?} of {RUNS}");
    }
}
