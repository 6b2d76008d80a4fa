//! Kills in the middle of saves, and a disk that is really full.

use std::io::ErrorKind;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::{HEADER, PATIENCE, Watcher, append, assert_covers, last, rows};
use crate::common::{Folder, noise};

#[test]
fn kills_in_the_middle_of_saves_leave_a_state_that_loads() {
    // A long window makes a state that takes a while to write.
    const OPTIONS: &str = "a.csv --window 30000 --levels 8";
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(0, 30_000, 0.0)))]);
    let once = format!("{OPTIONS} --scale -1..1 --once");
    let saved = || last(&folder, &format!("{once} --state s"));
    let (draft, mut draw) = (folder.path().join("s.tmp"), noise(3));
    let (mut counted, mut drafts_left) = (saved()["rows"].as_u64(), 0);
    for kill in 1.. {
        assert!(kill < 1000, "only {drafts_left} kills fell inside a save");
        let watcher = Watcher::start(&folder, &format!("{OPTIONS} --state s --save-every 1ms"));
        let first = watcher.until(|_| true);
        assert!(first["event"] == "resumed" && first["rows"].as_u64() >= counted, "{first}");
        counted = first["rows"].as_u64();
        // The last kill's draft is still there, so a save shows as a change to it.
        let changed = || draft.metadata().and_then(|draft| draft.modified()).ok();
        let (before, deadline) = (changed(), Instant::now() + PATIENCE);
        while changed() == before {
            assert!(Instant::now() < deadline, "nothing is saved");
            append(&folder, "a.csv", &rows(draw().to_bits(), 1, 0.0));
            thread::sleep(Duration::from_micros(100));
        }
        // From 1 µs to 4 ms, so that each step of a save is hit on a fast disk or a slow one.
        thread::sleep(Duration::from_secs_f64(64e-6 * 64f64.powf(draw())));
        drop(watcher);
        drafts_left += u32::from(draft.exists());
        if drafts_left >= 20 && kill >= 30 {
            println!("{drafts_left} of {kill} kills fell inside a save");
            break;
        }
    }
    append(&folder, "a.csv", "0.5,0.25\n");
    let (resumed, fresh) = (saved(), last(&folder, &once));
    assert_eq!(resumed["rows"], fresh["rows"]);
    for part in ["total", "window", "counts"] {
        assert_eq!(resumed["results"][0][part], fresh["results"][0][part]);
    }
    assert_eq!(names(folder.path()), ["a.csv", "s", "s.lock"]);
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Runs the calling test again in a mount namespace of its own, where the folder's `disk` is a file
/// system of 256 KiB.
fn with_a_small_disk(test: impl FnOnce(&Folder, &Path)) {
    const IS_INSIDE: &str = "ORDEVAL_TEST_HAS_OWN_MOUNTS";
    if env::var_os(IS_INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.args(["--map-root-user", "--mount"]).arg(env::current_exe().unwrap());
        again.args(["--ignored", "--exact", thread::current().name().unwrap()]).env(IS_INSIDE, "1");
        let output = again.output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return assert!(output.status.success() && said.contains("ok. 1 passed"), "{said}");
    }
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(1, 2000, 0.0)))]);
    let disk = folder.path().join("disk");
    fs::create_dir(&disk).unwrap();
    let mount = ["-t", "tmpfs", "-o", "size=256k", "tmpfs"];
    assert!(Command::new("mount").args(mount).arg(&disk).status().unwrap().success());
    test(&folder, &disk);
    assert!(Command::new("umount").arg("--recursive").arg(&disk).status().unwrap().success());
}

/// Leaves one page free, so that a write starts well and then fails.
fn fill(disk: &Path) {
    let filler = disk.join("filler");
    assert_eq!(fs::write(&filler, vec![1; 1 << 20]).unwrap_err().kind(), ErrorKind::StorageFull);
    let filler = fs::File::options().write(true).open(filler).unwrap();
    filler.set_len(filler.metadata().unwrap().len() - 4096).unwrap();
}

#[test]
#[ignore = "needs user and mount namespaces"]
fn a_full_disk_keeps_the_last_state_until_there_is_room() {
    with_a_small_disk(|folder, disk| {
        let once = "a.csv --scale -1..1 --state disk/s --once";
        let start = || Watcher::start(folder, "a.csv --state disk/s --save-every 1ms");
        last(folder, once);
        let good = fs::read(disk.join("s")).unwrap();
        fill(disk);
        let more = rows(2, 500, 0.0);
        append(folder, "a.csv", &more);

        let mut watcher = start();
        watcher
            .notice("disk/s: No space left on device (os error 28); the last good state is kept");
        watcher.after(2500);
        assert_eq!(watcher.terminate(), Some(1));
        assert_eq!(fs::read(disk.join("s")).unwrap(), good);
        assert_eq!(names(disk), ["filler", "s", "s.lock"]);

        let watcher = start();
        assert_eq!(watcher.until(|line| line["event"] == "resumed")["rows"], 2000);
        watcher.notice("No space left");
        watcher.after(2500);
        fs::remove_file(disk.join("filler")).unwrap();
        watcher.notice("the state is being saved again");
        drop(watcher);
        // With the input gone, only the state can know these rows.
        fs::write(folder.path().join("a.csv"), "").unwrap();
        assert_covers(&last(folder, once), &(rows(1, 2000, 0.0) + &more));
        assert_eq!(names(disk), ["s", "s.lock"]);
    });
}

#[test]
#[ignore = "needs user and mount namespaces"]
fn a_full_disk_keeps_the_last_report() {
    with_a_small_disk(|folder, disk| {
        let score = "score a.csv --report disk/r.html";
        folder.text(score);
        let good = fs::read(disk.join("r.html")).unwrap();
        fill(disk);
        let compare =
            "compare a.csv a.csv a.csv --truth truth --prediction prediction --by-position";
        folder.refuses(&format!("{compare} --report disk/r.html"), "disk/r.html: No space left");
        folder.refuses("score a.csv --report disk/new.html", "disk/new.html: No space left");
        assert_eq!(names(disk), ["filler", "r.html"]);
        assert_eq!(fs::read(disk.join("r.html")).unwrap(), good);

        fs::remove_file(disk.join("filler")).unwrap();
        folder.text(&format!("{compare} --report disk/r.html"));
        assert!(fs::read(disk.join("r.html")).unwrap().len() > good.len());
    });
}

#[test]
#[ignore = "needs user and mount namespaces"]
fn a_report_that_is_a_mount_point_is_written_in_place() {
    with_a_small_disk(|folder, disk| {
        let [outside, inside] = [folder.path(), disk].map(|folder| folder.join("r.html"));
        [&outside, &inside].into_iter().for_each(|file| fs::write(file, "").unwrap());
        let bind = Command::new("mount").arg("--bind").args([&outside, &inside]).status();
        assert!(bind.unwrap().success());
        folder.text("score a.csv --report disk/r.html");
        assert!(fs::read_to_string(outside).unwrap().contains("</html>"));
        assert_eq!(names(disk), ["r.html"]);
    });
}

#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(1, 20, 0.0)))]);
    let path = |name: &str| folder.path().join(name);
    for (arguments, file, link) in [
        ("score a.csv --report", "r.html", "link.html"),
        ("watch a.csv --scale -1..1 --once --state", "s", "link"),
    ] {
        folder.text(&format!("{arguments} {file}"));
        let earlier = fs::read(path(file)).unwrap();
        fs::set_permissions(path(file), fs::Permissions::from_mode(0o600)).unwrap();
        symlink(file, path(link)).unwrap();
        append(&folder, "a.csv", "0.5,0.25\n");
        folder.text(&format!("{arguments} {link}"));
        assert!(path(link).is_symlink() && fs::read(path(file)).unwrap() != earlier);
        assert_eq!(path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
#[ignore = "needs user and mount namespaces"]
fn output_to_a_full_disk_is_an_error() {
    with_a_small_disk(|folder, disk| {
        let snapshot = include_bytes!("../../../../tests/fixtures/snapshots-v1/ordinal.bin");
        fs::write(folder.path().join("upload"), snapshot).unwrap();
        fs::write(folder.path().join("answers"), "a 0 1 2 3 0 1 2 3\nb 1 1 1 1 1 1 1 1\n").unwrap();
        fill(disk);
        fs::write(disk.join("out"), [b'\n'; 4090]).unwrap();
        for arguments in [
            "merge upload",
            "inspect upload --json",
            "score a.csv --csv",
            "compare a.csv a.csv a.csv --truth truth --prediction prediction --by-position",
            "agreement a.csv --subset 5 --max-subsets 10",
            "questionnaire answers answers --form phq8",
            "watch a.csv --scale -1..1 --every 50ms",
        ] {
            let out = fs::File::options().append(true).open(disk.join("out")).unwrap();
            let output = folder.command(arguments).stdout(out).output().unwrap();
            let message = String::from_utf8(output.stderr).unwrap();
            assert!(message.contains("cannot write the output: No space left"), "{message}");
            assert_eq!(output.status.code(), Some(1), "{arguments}");
        }
    });
}
