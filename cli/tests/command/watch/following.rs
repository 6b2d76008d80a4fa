use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, SystemTime};

use super::{HEADER, Watcher, append, assert_covers, last, lines, notices, rows};
use crate::common::Folder;

const ONCE: &str = "a.csv --scale -1..1 --state s --once";

#[test]
fn a_half_written_line_waits_for_its_end() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}0.5,0.5\n0.25,0.1"))]);
    let watcher = Watcher::start(&folder, "a.csv");
    assert_covers(&watcher.after(1), "0.5,0.5\n");
    append(&folder, "a.csv", "25\n");
    assert_covers(&watcher.after(2), "0.5,0.5\n0.25,0.125\n");
}

#[test]
fn truncation_is_noticed_even_if_the_file_has_regrown() {
    let (first, second, third) = (rows(1, 10, 0.0), rows(2, 50, 0.0), rows(3, 5, 0.0));
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{first}0.5,0."))]);
    let watcher = Watcher::start(&folder, "a.csv");
    watcher.after(10);
    fs::write(folder.path().join("a.csv"), format!("{HEADER}{second}")).unwrap();
    watcher.notice("a.csv was truncated");
    watcher.after(60);
    fs::write(folder.path().join("a.csv"), &third).unwrap();
    assert_covers(&watcher.after(65), &(first + &second + &third));
}

#[test]
fn a_renamed_file_is_read_until_its_successor_grows() {
    let (first, second) = (rows(1, 10, 0.0), rows(2, 10, 0.0));
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{first}"))]);
    let watcher = Watcher::start(&folder, "a.csv");
    watcher.after(10);
    fs::rename(folder.path().join("a.csv"), folder.path().join("old")).unwrap();
    append(&folder, "a.csv", "");
    append(&folder, "old", &second);
    watcher.after(20);
    append(&folder, "a.csv", "prediction,truth\n0.25,0.5\n");
    assert_covers(&watcher.after(21), &(first + &second + "0.5,0.25\n"));
}

/// Windows refuses to rename one file over another that is open.
#[test]
#[cfg(unix)]
fn a_replacement_that_repeats_the_file_counts_only_its_new_rows() {
    let (first, second) = (rows(1, 10, 0.0), rows(2, 5, 0.0));
    let folder = Folder::with(&[
        ("a.csv", format!("{HEADER}{first}")),
        ("copy", format!("{HEADER}{first}{second}")),
    ]);
    let watcher = Watcher::start(&folder, "a.csv");
    watcher.after(10);
    fs::rename(folder.path().join("copy"), folder.path().join("a.csv")).unwrap();
    assert_covers(&watcher.after(15), &(first + &second));
}

/// As logrotate's `copytruncate` does, keeping up to three copies.
fn copy_and_truncate(folder: &Folder) {
    let path = |name| folder.path().join(name);
    fs::rename(path("a.csv.2"), path("a.csv.3")).ok();
    fs::rename(path("a.csv.1"), path("a.csv.2")).ok();
    fs::copy(path("a.csv"), path("a.csv.1")).unwrap();
    File::options().write(true).open(path("a.csv")).unwrap().set_len(0).unwrap();
}

#[test]
fn copytruncate_loses_no_row_of_a_writer_that_keeps_its_offset() {
    let all = rows(1, 400, 0.0);
    // Whole lines, and then blocks that end anywhere in a line.
    let line_end = all.match_indices('\n').nth(99).unwrap().0 + 1;
    for cut in [line_end, line_end + 1, line_end + 5, line_end + 14] {
        for is_live in [true, false] {
            let folder = Folder::with(&[("unused", "")]);
            let mut writer = File::create(folder.path().join("a.csv")).unwrap();
            write!(writer, "{HEADER}").unwrap();
            let watcher = is_live.then(|| Watcher::start(&folder, "a.csv"));
            for part in [0..cut, cut..2 * cut, 2 * cut..all.len() - 40] {
                if part.start > 0 {
                    copy_and_truncate(&folder);
                }
                let whole = all[..part.end].matches('\n').count() as u64;
                write!(writer, "{}", &all[part]).unwrap();
                let report =
                    watcher.as_ref().map_or_else(|| last(&folder, ONCE), |it| it.after(whole));
                assert_eq!(report["rows"], whole);
            }
            write!(writer, "{}", &all[all.len() - 40..]).unwrap();
            assert_covers(&watcher.map_or_else(|| last(&folder, ONCE), |it| it.after(400)), &all);
        }
    }
}

#[test]
fn what_copytruncate_itself_loses_is_told_and_no_cut_row_is_scored() {
    let folder = Folder::with(&[("unused", "")]);
    let path = |name| folder.path().join(name);
    let mut writer = File::create(path("a.csv")).unwrap();
    write!(writer, "{HEADER}0.5,0.25\n0.25,0.").unwrap();
    last(&folder, ONCE);
    fs::copy(path("a.csv"), path("a.csv.1")).unwrap();
    write!(writer, "5\n-").unwrap();
    writer.set_len(0).unwrap();
    write!(writer, "0.75,-0.5\n1,0.5\n").unwrap();
    let lines = lines(&folder, ONCE);
    assert!(notices(&lines).contains("a.csv lost 3 bytes"), "{lines:?}");
    assert_covers(lines.last().unwrap(), "0.5,0.25\n1,0.5\n");
}

/// Counts the first part, and then leaves each in a file of the given name, oldest first.
fn rotated_while_down(names: &[&str]) -> (Folder, Vec<String>) {
    let parts: Vec<_> = (1..=names.len()).map(|seed| rows(seed as u64, 20, 0.0)).collect();
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", &parts[0][..100]))]);
    last(&folder, ONCE);
    let start = SystemTime::now();
    for (seconds, (name, part)) in (1..).zip(names.iter().zip(&parts)) {
        let mut file = File::create(folder.path().join(name)).unwrap();
        write!(file, "{HEADER}{part}").unwrap();
        file.set_modified(start + Duration::from_secs(seconds)).unwrap();
    }
    (folder, parts)
}

#[test]
fn every_rotation_that_was_missed_is_read_in_order() {
    for names in [
        ["a.csv.3", "a.csv.2", "a.csv.1", "a.csv"],
        ["a.csv-20260130", "a.csv-20260131", "a.csv-20260201", "a.csv"],
    ] {
        let (folder, parts) = rotated_while_down(&names);
        for older in ["a.csv.4", "a.csv-20260129"].iter().filter(|it| it[..6] == names[0][..6]) {
            append(&folder, older, "0,1\n1,0\n");
        }
        append(&folder, "a.csv.notes", "0,1\n1,0\n");
        let lines = lines(&folder, ONCE);
        assert_covers(lines.last().unwrap(), &parts.concat());
        assert!(!notices(&lines).contains("not counted"), "{lines:?}");
    }
}

#[test]
fn a_missed_rotation_that_cannot_be_read_is_named() {
    for (names, expected, read) in [
        (["a.csv.2", "a.csv.1.gz", "a.csv"], "a.csv.1.gz is compressed", [0, 2]),
        (["a.csv.2", "gone", "a.csv"], "a.csv.1 is missing", [0, 2]),
        (["a.csv.1", "a.csv.2", "a.csv"], "a.csv.2 may be older or newer", [0, 2]),
    ] {
        let (folder, parts) = rotated_while_down(&names);
        let lines = lines(&folder, ONCE);
        assert!(notices(&lines).contains(expected), "{lines:?}");
        assert_covers(lines.last().unwrap(), &read.map(|part| &parts[part][..]).concat());
    }
    let (folder, _) = rotated_while_down(&["gone", "a.csv"]);
    assert!(notices(&lines(&folder, ONCE)).contains("any that followed them are not counted"));
}

#[test]
fn a_file_that_is_written_again_counts_only_its_new_rows() {
    let all = rows(1, 300, 0.0);
    let start =
        |rows| HEADER.to_owned() + &all.split_inclusive('\n').take(rows).collect::<String>();
    let folder = Folder::with(&[("a.csv", start(200))]);
    let write = |rows| fs::write(folder.path().join("a.csv"), start(rows)).unwrap();
    let watcher = Watcher::start(&folder, "a.csv");
    watcher.after(200);
    last(&folder, ONCE);
    write(120);
    watcher.notice("so far repeats rows that have been counted");
    assert_eq!(last(&folder, ONCE)["rows"], 200);
    append(&folder, "a.csv", &start(300)[start(120).len()..]);
    assert_covers(&watcher.after(300), &all);
    assert_covers(&last(&folder, ONCE), &all);

    // A new file that only begins alike is read whole.
    let other = rows(2, 3, 0.0);
    fs::write(folder.path().join("a.csv"), start(2) + &other).unwrap();
    assert_covers(&watcher.after(305), &format!("{all}{}{other}", &start(2)[HEADER.len()..]));
}
