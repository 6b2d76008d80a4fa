//! How often the tests find a difference that is not there, and one that is.
//! To see the rates: `cargo test -p ordeval-cli --lib simulation -- --nocapture`

use ordeval::Measure::{Ccc, KendallTauB, Rmse};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::board::{Board, Rules};
use crate::input::{Group, Series, System};
use crate::score::Intervals;

struct Source(Xoshiro256PlusPlus);

impl Source {
    fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2f64.powi(32)
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }

    /// Noise with a variance of 1 and a lag-1 autocorrelation of `memory`.
    fn drift(&mut self, rows: usize, memory: f64) -> Vec<f64> {
        let mut value = self.normal();
        let next = |_| {
            value = memory * value + (1.0 - memory * memory).sqrt() * self.normal();
            value
        };
        (0..rows).map(next).collect()
    }
}

/// Recordings differ in length, level and difficulty, and each system has good and bad ones.
struct Study {
    recordings: usize,
    /// A recording has from half to one and a half times this many.
    rows: usize,
    memory: f64,
    intervals: Intervals,
}

impl Study {
    /// The second system's errors are `worse` times the first's.
    fn draw(&self, source: &mut Source, worse: f64) -> Series {
        let mut series = Series { systems: vec![System::default(); 2], ..Series::default() };
        // A lone recording's luck with a system would be a real difference.
        let variety = if self.recordings > 1 { 1.0 } else { 0.0 };
        for _ in 0..self.recordings {
            let rows = (self.rows as f64 * (0.5 + source.uniform())) as usize;
            let (level, difficulty) = (source.normal(), (0.3 * variety * source.normal()).exp());
            let truth: Vec<_> = source.drift(rows, self.memory).iter().map(|x| x + level).collect();
            for (system, size) in series.systems.iter_mut().zip([0.6, 0.6 * worse]) {
                let [offset, luck] = [0.5, 0.2].map(|spread| spread * variety * source.normal());
                let errors = source.drift(rows, self.memory);
                let size = size * difficulty * luck.exp();
                system
                    .values
                    .extend(truth.iter().zip(errors).map(|(x, e)| x + size * (e + offset)));
            }
            let start = series.truth.len();
            let group = Group { name: String::new(), rows: start..start + rows };
            series.groups.extend((self.recordings > 1).then_some(group));
            series.truth.extend(truth);
        }
        series
    }

    /// For CCC, RMSE and tau-b, the share of the tests given that have p < 0.05 before correction.
    fn rates(&self, trials: u32, worse: f64) -> [f64; 3] {
        let mut source = Source(Xoshiro256PlusPlus::seed_from_u64(self.recordings as u64));
        let tested = vec![Ccc, Rmse, KendallTauB];
        let rules = Rules { tested, ccc: Default::default(), intervals: self.intervals, seed: 0 };
        let (names, mut counts) = (["a".into(), "b".into()], [(0, 0); 3]);
        for _ in 0..trials {
            let series = self.draw(&mut source, worse);
            let board = Board::new(&series, &names, &rules).unwrap();
            for ((given, found), pair) in counts.iter_mut().zip(&board.pairs) {
                if let Some(Ok(test)) = pair.test {
                    *given += 1;
                    *found += u32::from(test.p < 0.05);
                }
            }
        }
        let rates = counts.map(|(given, found)| f64::from(found) / f64::from(given));
        println!(
            "{} of {} rows, errors x{worse}: {rates:.3?} {counts:?}",
            self.recordings, self.rows
        );
        assert!(counts.iter().all(|&(given, _)| 2 * given > trials), "few tests: {counts:?}");
        rates
    }

    fn keeps_its_level(&self, trials: u32) {
        assert!(self.rates(trials, 1.0).iter().all(|&rate| rate <= 0.07));
    }

    fn finds(&self, worse: f64) {
        assert!(self.rates(100, worse).iter().all(|&rate| rate >= 0.7));
    }
}

#[test]
fn equal_systems_seldom_differ_over_recordings() {
    // Short, slow recordings are the hard case: each is worth about one sample.
    for (recordings, rows, trials) in [(4, 12, 2000), (9, 12, 2000), (35, 6, 1000)] {
        Study { recordings, rows, memory: 0.9, intervals: Intervals::Groups }
            .keeps_its_level(trials);
    }
}

#[test]
fn a_real_difference_is_found_over_recordings() {
    for (recordings, worse) in [(4, 6.0), (9, 2.5), (35, 1.5)] {
        Study { recordings, rows: 40, memory: 0.3, intervals: Intervals::Groups }.finds(worse);
    }
}

#[test]
fn one_long_trace() {
    let study = Study { recordings: 1, rows: 800, memory: 0.8, intervals: Intervals::Serial };
    study.keeps_its_level(1000);
    study.finds(1.5);
}

#[test]
fn independent_subjects() {
    let study = Study { recordings: 1, rows: 40, memory: 0.0, intervals: Intervals::Independent };
    study.keeps_its_level(1000);
    study.finds(3.0);
}
