use std::fs;

use super::{HEADER, Watcher, append, assert_covers, rows};
use crate::common::Folder;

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

#[test]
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
