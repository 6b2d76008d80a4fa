//! Times the `ordeval` command and its peer as whole processes, on files.

use std::env;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Command;

use crate::contestant::Side;
use crate::table::{self, Case, Timing};
use crate::{Interface, path_from, work_file};

const OURS: Side = Side::Ours(Interface::Command);
const PEER: &str = "polars, numpy and scipy";
const ROUNDS: usize = 3;
/// The growth of the cost is measured from the first to the second.
const SIZES: [usize; 2] = [1_000_000, 10_000_000];

/// A file that lasts as long as its case.
pub struct CsvFile(pub(crate) PathBuf);

impl CsvFile {
    /// Writes `header` and then the lines.
    pub fn new(name: &str, header: &str, lines: impl Iterator<Item = String>) -> Self {
        let path = work_file(name);
        let write = || {
            let mut file = BufWriter::new(File::create(&path)?);
            [header.to_owned()]
                .into_iter()
                .chain(lines)
                .try_for_each(|line| writeln!(file, "{line}"))?;
            file.flush()
        };
        write().expect("the build directory is writable");
        Self(path)
    }
}

impl Drop for CsvFile {
    fn drop(&mut self) {
        // A file left behind costs only space.
        fs::remove_file(&self.0).ok();
    }
}

/// The command's targets for time, memory and growth.
#[derive(Default)]
pub struct CommandRow {
    time: Vec<Case>,
    memory: Vec<Case>,
    growth: Vec<Case>,
}

impl CommandRow {
    /// Scores the files that `write` makes for each number of rows, and checks that both agree.
    pub fn case(&mut self, name: &str, write: impl Fn(usize) -> Vec<CsvFile>) {
        if env::var("ORDEVAL_BENCH_CASE").is_ok_and(|wanted| !name.contains(&wanted)) {
            return;
        }
        let [small, large] = SIZES.map(|rows| {
            let files = write(rows);
            let mut best = [[f64::MAX; 2]; 2];
            for _ in 0..ROUNDS {
                let outcomes = [path_from("ORDEVAL_BENCH_COMMAND"), "polars".into()]
                    .map(|program| run(program, &files));
                let [ours, peer] = outcomes.each_ref().map(|numbers| &numbers[2..]);
                let agree = ours.len() == peer.len()
                    && ours.iter().zip(peer).all(|(a, b)| (a - b).abs() < 1e-9);
                assert!(agree, "{name}: ordeval gave {ours:?}, and its peer {peer:?}");
                for (best, numbers) in best.iter_mut().zip(&outcomes) {
                    *best = [
                        best[0].min(numbers[0] * 1e9 / rows as f64),
                        best[1].min(numbers[1] / rows as f64),
                    ];
                }
            }
            best
        });
        let case = |ours, rival: &str, theirs| {
            let timing =
                |name: &str, side, nanoseconds| Timing { name: name.into(), side, nanoseconds };
            Case {
                name: name.into(),
                timings: vec![timing("ordeval", OURS, ours), timing(rival, Side::Peer, theirs)],
            }
        };
        let growth = (SIZES[1] as f64).log(SIZES[0] as f64);
        self.time.push(case(large[0][0], PEER, large[1][0]));
        self.memory.push(case(large[0][1], PEER, large[1][1]));
        self.growth.push(case(large[0][0], "n log n from 10^6 rows", small[0][0] * growth));
    }

    /// Adds the results to the tables that `scripts/bench` prints.
    pub fn finish(self, title: &str, time_target: f64, memory_target: f64) {
        let (memory, growth) =
            (format!("{title}, peak bytes a row (not ns)"), format!("{title}, growth"));
        for (title, cases, target) in [
            (title, &self.time, time_target),
            (&memory, &self.memory, memory_target),
            (&growth, &self.growth, 1.0),
        ] {
            table::add_summary(title, cases, Interface::Command, Side::Peer, target);
        }
        table::add_cases(title, &self.time);
        table::add_cases(&growth, &self.growth);
    }
}

/// Seconds, peak bytes, and then the measures.
fn run(program: PathBuf, files: &[CsvFile]) -> Vec<f64> {
    let output = Command::new(path_from("ORDEVAL_BENCH_PYTHON"))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/python/command.py"))
        .arg(program)
        .args(files.iter().map(|file| &file.0))
        .output()
        .expect("Python starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(|word| word.parse().expect("a number"))
        .collect()
}
