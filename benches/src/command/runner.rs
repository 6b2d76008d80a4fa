//! Times the `ordeval` command as a whole process, beside a Python script with the same arguments.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Command;

use crate::settings;

/// The growth of the cost is measured from the first to the second.
const SIZES: [usize; 2] = [1_000_000, 10_000_000];
/// Each side runs again until it has had this many seconds for each of its samples, within limits.
const PATIENCE: f64 = 1e-6;

const SCRIPT: &str = "scripts/bench has set this";

/// The folder that a case runs in. It lasts as long as the case.
pub struct Inputs(PathBuf);

impl Inputs {
    fn new() -> Self {
        let path = settings::work_file("inputs").expect(SCRIPT);
        // An interrupted run may have left one.
        drop(Self(path.clone()));
        Self(path)
    }

    fn create(&self, name: &str) -> BufWriter<File> {
        let path = self.0.join(name);
        let create = |folder| fs::create_dir_all(folder).and_then(|()| File::create(&path)).ok();
        BufWriter::new(path.parent().and_then(create).expect("the build directory is writable"))
    }

    /// Writes a file.
    pub fn bytes(&self, name: &str, bytes: &[u8]) {
        self.create(name).write_all(bytes).expect("the disk has room");
    }

    /// Writes a file with `header` and then the lines.
    pub fn lines(&self, name: &str, header: &str, lines: impl Iterator<Item = String>) {
        let (mut file, mut lines) = (self.create(name), [header.into()].into_iter().chain(lines));
        lines.try_for_each(|line| writeln!(file, "{line}")).expect("the disk has room");
    }
}

impl Drop for Inputs {
    fn drop(&mut self) {
        // A folder left behind costs only space.
        fs::remove_dir_all(&self.0).ok();
    }
}

/// For each sample: the command's figure, and then its peer's.
struct Costs {
    nanoseconds: [f64; 2],
    peak_bytes: [f64; 2],
    /// The nanoseconds that the peer's imports took.
    imports: f64,
}

impl Costs {
    /// Runs both sides, and checks that they agree.
    fn of(arguments: &str, samples: usize, write: impl FnOnce(&Inputs)) -> Self {
        let inputs = Inputs::new();
        write(&inputs);
        let output = Command::new(settings::python().expect(SCRIPT))
            .current_dir(&inputs.0)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/python/command.py"))
            .arg(settings::command().expect(SCRIPT))
            .arg((PATIENCE * samples as f64).max(0.5).to_string())
            .args(arguments.split_whitespace())
            .output()
            .expect("Python starts");
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{arguments}: {errors}");
        let text = String::from_utf8_lossy(&output.stdout);
        let mut figures = text.split_whitespace().flat_map(str::parse::<f64>);
        let mut next = || figures.next().expect("five numbers") / samples as f64;
        Self { nanoseconds: [next(), next()], peak_bytes: [next(), next()], imports: next() }
    }
}

/// Cases of the command against a script in `python/plain/`.
pub struct CommandRow<'a> {
    pub group: &'a str,
    /// What the script uses.
    pub peer: &'a str,
}

impl CommandRow<'_> {
    /// Runs `arguments` on the files that `write` makes. The peer's time leaves out its imports.
    pub fn case(&self, name: &str, samples: usize, arguments: &str, write: impl Fn(&Inputs)) {
        if settings::wants_case(name) {
            self.record("", name, self.peer, Costs::of(arguments, samples, write).nanoseconds);
        }
    }

    /// A run so short that starting is most of it. It is one sample, and the peer's imports count.
    pub fn short_case(&self, name: &str, arguments: &str, write: impl Fn(&Inputs)) {
        if settings::wants_case(name) {
            let Costs { nanoseconds: [ours, peer], imports, .. } = Costs::of(arguments, 1, write);
            self.record("", name, self.peer, [ours, peer + imports]);
        }
    }

    /// A case of 10^7 rows, with its memory and its growth from 10^6.
    pub fn growing_case(&self, name: &str, arguments: &str, write: impl Fn(&Inputs, usize)) {
        if settings::wants_case(name) {
            let [small, large] =
                SIZES.map(|rows| Costs::of(arguments, rows, |inputs| write(inputs, rows)));
            let allowed = small.nanoseconds[0] * (SIZES[1] as f64).log(SIZES[0] as f64);
            self.record("_time", name, self.peer, large.nanoseconds);
            self.record("_peak_bytes", name, self.peer, large.peak_bytes);
            self.record("_growth", name, "n log n from 10^6 rows", [large.nanoseconds[0], allowed]);
        }
    }

    /// Adds two figures to those that `python/leads.py` reads.
    fn record(&self, suffix: &str, case: &str, rival: &str, [ours, theirs]: [f64; 2]) {
        let start = format!("{}{suffix}\t{case}", self.group);
        let text = format!("{start}\tordeval in a process\t{ours}\n{start}\t{rival}\t{theirs}\n");
        let file =
            File::options().append(true).open(settings::work_file("command.tsv").expect(SCRIPT));
        file.and_then(|mut file| file.write_all(text.as_bytes())).expect("the disk has room");
    }
}
