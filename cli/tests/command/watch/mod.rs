//! `watch`, with real pipes, files, signals and sockets.

mod alarms;
#[cfg(unix)]
mod crashes;
#[cfg(unix)]
mod dashboard;
mod following;
mod metrics;
mod released;
mod scales;
mod scoring;
mod signal;
mod stalls;
mod state;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{Folder, noise};

const HEADER: &str = "truth,prediction\n";
/// Only so that a broken build fails, and does not hang.
const PATIENCE: Duration = Duration::from_secs(60);

/// Seeded rows on -1..1, in steps that a float holds exactly.
fn rows(seed: u64, count: usize, offset: f64) -> String {
    let (mut draw, step) = (noise(seed), |value: f64| (value * 256.0).round() / 256.0);
    let row = |_| {
        let truth = 0.5 * draw() + offset;
        format!("{},{}\n", step(truth), step(truth + 0.25 * draw()))
    };
    (0..count).map(row).collect()
}

fn append(folder: &Folder, name: &str, text: &str) {
    let file = File::options().append(true).create(true).open(folder.path().join(name));
    file.unwrap().write_all(text.as_bytes()).unwrap();
}

/// Every line of a run that ends by itself.
#[track_caller]
fn lines(folder: &Folder, arguments: &str) -> Vec<Value> {
    let text = folder.text(&format!("watch {arguments}"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn last(folder: &Folder, arguments: &str) -> Value {
    lines(folder, arguments).pop().unwrap()
}

/// Checks that a report is the one that `rows` give in one go.
#[track_caller]
fn assert_covers(report: &Value, rows: &str) {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{rows}"))]);
    let expected = last(&folder, "a.csv --scale -1..1 --once");
    assert_eq!(report["rows"], rows.lines().count());
    for part in ["total", "window", "counts"] {
        assert_eq!(report["results"][0][part], expected["results"][0][part]);
    }
}

/// A process that is killed when the test is done with it.
struct Process(Child);

impl Process {
    fn terminate(&mut self) -> Option<i32> {
        signal::ask_to_stop(&self.0);
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

#[track_caller]
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() {
        assert!(Instant::now() < deadline, "it never got there");
        thread::sleep(Duration::from_millis(20));
    }
}

/// The notices among some lines, run together.
fn notices(lines: &[Value]) -> String {
    lines.iter().filter_map(|line| line["message"].as_str()).collect::<Vec<_>>().join("\n")
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Watcher {
    process: Process,
    lines: Receiver<Value>,
}

impl Watcher {
    fn start(folder: &Folder, arguments: &str) -> Self {
        Self::spawn(folder.command(&format!("watch --scale -1..1 --every 50ms {arguments}")))
    }

    fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            lines
                .flat_map(|line| serde_json::from_str(&line))
                .try_for_each(|line| sender.send(line))
        });
        Self { process: Process(child), lines }
    }

    #[track_caller]
    fn until(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.lines.recv_timeout(PATIENCE).expect("the watcher has stopped");
            if is_wanted(&line) {
                return line;
            }
            assert!(Instant::now() < deadline, "gave up at {line}");
        }
    }

    #[track_caller]
    fn after(&self, rows: u64) -> Value {
        self.until(|line| line["event"] == "scores" && line["rows"].as_u64() >= Some(rows))
    }

    #[track_caller]
    fn notice(&self, expected: &str) {
        self.until(|line| line["message"].as_str().is_some_and(|text| text.contains(expected)));
    }

    /// Asks it to stop, and gives its exit status.
    fn terminate(&mut self) -> Option<i32> {
        self.process.terminate()
    }
}
