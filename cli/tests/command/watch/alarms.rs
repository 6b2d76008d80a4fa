//! The default alarms, what they learn, and what a restart keeps.

use std::io::Write;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::{HEADER, Watcher, append, last, lines, rows};
use crate::common::Folder;

const ONCE: &str = "a.csv --scale -1..1 --window 250 --once";

/// Healthy rows, with this added to each prediction.
fn biased(seed: u64, count: usize, bias: f64) -> String {
    let row = |row: &str| {
        let (truth, prediction) = row.split_once(',').unwrap();
        format!("{truth},{}\n", prediction.parse::<f64>().unwrap() + bias)
    };
    rows(seed, count, 0.0).lines().map(row).collect()
}

/// The subjects of the alarms that are raised in a report.
fn raised(report: &Value) -> Vec<&str> {
    let alarms = report["results"][0]["alarms"].as_object().unwrap().iter();
    let rules = alarms.filter(|(_, alarm)| alarm["raised"] == true).map(|(rule, _)| rule);
    rules.map(|rule| rule.split(['<', '>']).next().unwrap().trim_matches('|')).collect()
}

fn events(lines: &[Value]) -> usize {
    lines.iter().filter(|line| line["event"] == "alarm").count()
}

#[test]
fn rows_that_cannot_be_scored_raise_an_alarm() {
    for (bad, expected) in [
        ("0.5;0.5\n", &["unreadable"][..]),
        ("7,0.5\n7,0.25\n", &["unscored", "labels_overdue"]),
        (",0.5\n,0.25\n", &["labels_overdue"]),
    ] {
        let folder =
            Folder::with(&[("a.csv", format!("{HEADER}{}{}", rows(1, 500, 0.0), bad.repeat(200)))]);
        let end = last(&folder, ONCE);
        let mut found = raised(&end);
        found.sort_by(|a, b| b.cmp(a));
        assert_eq!(found, expected);
    }
}

#[test]
fn silence_raises_an_alarm_that_outlasts_a_kill_until_rows_come() {
    let folder = Folder::with(&[("unused", "")]);
    let is_alarm = |line: &Value| line["event"] == "alarm";
    let mut watcher = Watcher::start(&folder, "--state s --save-every 1ms");
    let mut input = watcher.process.0.stdin.take().unwrap();
    write!(input, "{HEADER}{}", rows(1, 50, 0.0)).unwrap();
    assert_eq!(watcher.until(is_alarm)["rule"], "predictions_overdue>10");
    // A save lies between any two reports.
    (0..2).for_each(|_| drop(watcher.after(50)));
    drop(watcher);

    let mut watcher = Watcher::start(&folder, "--state s");
    assert_eq!(raised(&watcher.after(50)), ["predictions_overdue"]);
    let mut input = watcher.process.0.stdin.take().unwrap();
    write!(input, "{HEADER}{}", rows(2, 100, 0.0)).unwrap();
    assert_eq!(watcher.until(is_alarm)["raised"], false);
}

#[test]
fn what_was_learned_and_raised_survives_restarts() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(1, 3000, 0.0)))]);
    let resume = |more: &str, options: &str| {
        append(&folder, "a.csv", more);
        let lines = lines(&folder, &format!("{ONCE} --state s {options}"));
        (events(&lines), raised(lines.last().unwrap()).join(" "))
    };
    assert_eq!(resume("", ""), (0, String::new()));
    assert_eq!(resume(&biased(2, 400, 0.06), ""), (1, "unusual_bias".into()));
    assert_eq!(resume(&biased(3, 2000, 0.06), ""), (0, "unusual_bias".into()));
    // Other rules start unraised, but know what is normal.
    assert_eq!(resume(&biased(4, 9, 0.06), "--alarm mae>1"), (1, "unusual_bias".into()));
    assert_eq!(resume("", "--alarm mae>1 --relearn"), (1, String::new()));
    assert_eq!(resume(&biased(5, 3000, 0.06), "--alarm mae>1"), (0, String::new()));
}

#[test]
fn a_time_window_keeps_each_rows_age() {
    let folder = Folder::with(&[("a.csv", HEADER)]);
    let run = || {
        append(&folder, "a.csv", &rows(1, 10, 0.0));
        let end = last(&folder, "a.csv --scale -1..1 --window 2s --once --state s");
        end["results"][0]["window"]["n"].as_u64().unwrap()
    };
    assert_eq!(run(), 10);
    let held = [(); 3].map(|()| {
        thread::sleep(Duration::from_millis(1100));
        run()
    });
    assert!(held.iter().all(|count| [10, 20].contains(count)), "{held:?}");
}

#[test]
fn a_reference_catches_a_fault_that_is_there_from_the_start() {
    let folder = Folder::with(&[
        ("healthy.csv", format!("{HEADER}{}", rows(1, 10_000, 0.0))),
        ("short.csv", format!("{HEADER}{}", rows(1, 1249, 0.0))),
        ("a.csv", format!("{HEADER}{}", biased(2, 600, 0.15))),
        ("b.csv", format!("x_true,x_pred\n{}", rows(3, 5000, 0.0))),
    ]);
    assert_eq!(events(&lines(&folder, ONCE)), 0);
    let fitted = format!("{ONCE} --reference healthy.csv --alarm mae>0.9");
    assert_eq!(events(&lines(&folder, &fitted.replace("a.csv", "b.csv"))), 0);
    let end = last(&folder, &format!("{fitted} --state s"));
    assert!(["rmse", "unusual_bias"].iter().all(|subject| raised(&end).contains(subject)), "{end}");
    assert_eq!(
        (&end["rows"], &end["results"][0]["alarms"]["mae>0.9"]["raised"]),
        (&600.into(), &false.into())
    );
    let again = lines(&folder, &format!("{fitted} --state s"));
    assert_eq!((events(&again), raised(again.last().unwrap())), (0, raised(&end)));

    folder.refuses(&format!("watch {ONCE} --reference short.csv"), "it needs 1,250 rows");
    folder.refuses(&format!("watch {ONCE} --reference absent.csv"), "cannot open absent.csv");
    folder.refuses(&format!("watch {}", fitted.replace("250", "1s")), "give a --window of rows");
}
