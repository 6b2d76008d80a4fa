//! How often the tests find a difference that is not there, and one that is.
//! To see the rates: `cargo test -p ordeval-analysis differences:: -- --nocapture`

use ordeval::Measure::{Ccc, KendallTauB, Rmse};
use ordeval_analysis::compare::{Board, Rules};
use ordeval_analysis::{Group, Intervals};

use crate::random::{Rows, Source};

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
    fn draw(&self, source: &mut Source, worse: f64) -> Rows {
        let mut drawn = Rows { systems: vec![Vec::new(); 2], ..Rows::default() };
        // A lone recording's luck with a system would be a real difference.
        let variety = if self.recordings > 1 { 1.0 } else { 0.0 };
        for _ in 0..self.recordings {
            let rows = (self.rows as f64 * (0.5 + source.uniform())) as usize;
            let (level, difficulty) = (source.normal(), (0.3 * variety * source.normal()).exp());
            let truth: Vec<_> = source.drift(rows, self.memory).iter().map(|x| x + level).collect();
            for (system, size) in drawn.systems.iter_mut().zip([0.6, 0.6 * worse]) {
                let [offset, luck] = [0.5, 0.2].map(|spread| spread * variety * source.normal());
                let errors = source.drift(rows, self.memory);
                let size = size * difficulty * luck.exp();
                system.extend(truth.iter().zip(errors).map(|(x, e)| x + size * (e + offset)));
            }
            let start = drawn.truth.len();
            let group = Group { name: String::new(), rows: start..start + rows };
            drawn.groups.extend((self.recordings > 1).then_some(group));
            drawn.truth.extend(truth);
        }
        drawn
    }

    /// For CCC, RMSE and tau-b, the share of the tests given that have p < 0.05 before correction.
    fn rates(&self, trials: u32, worse: f64) -> [f64; 3] {
        let mut source = Source::new(self.recordings as u64);
        let tested = vec![Ccc, Rmse, KendallTauB];
        let rules = Rules { tested, intervals: self.intervals, ..Rules::default() };
        let (names, mut counts) = (["a".into(), "b".into()], [(0, 0); 3]);
        for _ in 0..trials {
            let drawn = self.draw(&mut source, worse);
            let data = drawn.dataset();
            let board = Board::new(&data, &names, &rules).unwrap();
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
