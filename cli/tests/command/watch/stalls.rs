//! A reader of the output that is slow, or has stalled.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use super::{HEADER, Process, Watcher, assert_covers, notices, rows, wait_until};
use crate::common::Folder;

/// Feeds a watcher far more than its output can hold, and waits until it has saved every row.
fn stalled(folder: &Folder, rows: &str) -> (Process, ChildStdout) {
    let arguments = "watch --scale -1..1 --every 1 --state s --save-every 10ms --alarm mae>0.5";
    let mut command = folder.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let output = child.stdout.take().unwrap();
    let mut process = Process(child);
    write!(process.0.stdin.as_mut().unwrap(), "{HEADER}{rows}").unwrap();
    let counts = format!("\"counts\":[{},", rows.lines().count());
    let state = || fs::read(folder.path().join("s")).unwrap_or_default();
    wait_until(|| String::from_utf8_lossy(&state()).contains(&counts));
    (process, output)
}

#[test]
fn a_stalled_reader_stops_neither_saves_nor_a_signal() {
    let (folder, all) = (Folder::with(&[("unused", "")]), rows(1, 2500, 0.0));
    let (mut process, _output) = stalled(&folder, &all);
    assert_eq!(process.terminate(), Some(1));
    let resumed = Watcher::start(&folder, "--state s");
    assert_covers(&resumed.after(0), &all);
}

#[test]
fn a_reader_who_returns_gets_every_alarm_and_a_count_of_the_rest() {
    let folder = Folder::with(&[("unused", "")]);
    let (mut process, output) = stalled(&folder, &(rows(1, 1500, 0.0) + &"1,-1\n".repeat(1000)));
    drop(process.0.stdin.take());
    let lines = BufReader::new(output).lines();
    let lines: Vec<Value> = lines.map(|line| line.unwrap().parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["rule"] == "mae>0.5" && line["raised"] == true));
    let printed = lines.iter().filter(|line| line["event"] == "scores").count();
    let notices = notices(&lines).replace(',', "");
    assert!(notices.contains(&format!("left out {} lines", 2500 - printed)), "{notices}");
    assert_eq!(process.0.wait().unwrap().code(), Some(0));
}

#[test]
fn a_single_pass_waits_for_its_reader() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(1, 1500, 0.0)))]);
    let mut command = folder.command("watch a.csv --scale -1..1 --every 1 --once");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    thread::sleep(Duration::from_secs(3));
    let text = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(text.matches("\"event\":\"scores\"").count(), 1500);
}
