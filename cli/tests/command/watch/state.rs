use std::time::Duration;
use std::{fs, thread};

use super::{HEADER, Watcher, append, assert_covers, last, rows};
use crate::common::{Folder, noise};

const ONCE: &str = "a.csv --scale -1..1 --state s --once";

#[test]
fn kills_at_random_moments_lose_no_row_and_repeat_none() {
    let all = rows(1, 60_000, 0.0);
    let folder = Folder::with(&[("a.csv", HEADER)]);
    let (mut draw, mut pieces) = (noise(2), all.as_bytes().chunks(all.len() / 400 + 1));
    let mut write =
        || pieces.next().map(|piece| append(&folder, "a.csv", str::from_utf8(piece).unwrap()));
    let mut resumed = Vec::new();
    for _ in 0..16 {
        let watcher = Watcher::start(&folder, "a.csv --state s --save-every 1ms");
        write();
        let first = watcher.until(|_| true);
        resumed.extend(first["rows"].as_u64().filter(|_| first["event"] == "resumed"));
        // Each piece ends in the middle of a line, and each kill falls anywhere among the saves.
        for _ in 0..(13.0 + 11.0 * draw()) as u32 {
            write();
            thread::sleep(Duration::from_millis(10));
        }
    }
    while write().is_some() {}
    assert!(resumed.is_sorted() && resumed.first() < resumed.last(), "{resumed:?}");
    assert_covers(&last(&folder, ONCE), &all);
    assert_covers(&last(&folder, ONCE), &all);
}

#[test]
fn an_alarm_on_ranks_changes_no_score_and_may_be_added_on_resuming() {
    for window in ["300", "3000"] {
        let plain = format!("{ONCE} --window {window} --alarm rmse>0");
        let ranked = format!("{plain} --alarm kendall_tau_b>0");
        let parts = [rows(1, 5000, 0.0), format!("7,0\n,0.5\n0,NA\n{}", rows(2, 200, 0.25))];
        let ends = [[&ranked, &ranked], [&plain, &ranked], [&ranked, &plain], [&plain, &plain]];
        let [expected, others @ ..] = ends.map(|runs| {
            let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", parts[0]))]);
            last(&folder, runs[0]);
            append(&folder, "a.csv", &parts[1]);
            last(&folder, runs[1])["results"][0].take()
        });
        let measures = &expected["window"]["measures"];
        for (rule, key) in [("rmse>0", "rmse"), ("kendall_tau_b>0", "kendall_tau_b")] {
            assert_eq!(expected["alarms"][rule]["value"], measures[key]["value"]);
        }
        for found in others {
            for part in ["total", "window", "counts"] {
                assert_eq!(found[part], expected[part]);
            }
            assert_eq!(found["alarms"]["rmse>0"], expected["alarms"]["rmse>0"]);
        }
    }
}

#[test]
fn a_signal_saves_and_a_second_watcher_is_turned_away() {
    let all = rows(1, 50, 0.0);
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{all}"))]);
    let mut watcher = Watcher::start(&folder, "a.csv --state s --save-every 1h");
    watcher.after(50);
    folder.refuses(&format!("watch {ONCE}"), "another watcher is using s");
    assert_eq!(watcher.terminate(), Some(0));
    fs::write(folder.path().join("a.csv"), "").unwrap();
    assert_covers(&last(&folder, ONCE), &all);
}

#[test]
fn rows_that_were_rotated_away_meanwhile_are_found() {
    let parts = [1, 2, 3].map(|seed| rows(seed, 20, 0.0));
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}0.5,0.1", parts[0]))]);
    assert_covers(&last(&folder, ONCE), &parts[0]);
    append(&folder, "a.csv", &format!("25\n{}", parts[1]));
    fs::copy(folder.path().join("a.csv"), folder.path().join("a.csv.1")).unwrap();
    fs::write(folder.path().join("a.csv"), &parts[2]).unwrap();
    assert_covers(
        &last(&folder, ONCE),
        &format!("{}0.5,0.125\n{}{}", parts[0], parts[1], parts[2]),
    );
}

#[test]
fn utf16_that_is_cut_at_any_byte_loses_no_row() {
    // Both bytes of this character are a line feed's.
    let start = "\u{feff}truth,prediction,note\n0,0,a\n1,1,b\n";
    let text = format!("{start}0.5,1,\u{a0a}\r\n1,0,c\n");
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(encode).collect();
        for cut in 2 * start.chars().count() - 1..bytes.len() - 8 {
            let folder = Folder::with(&[("a.csv", &bytes[..cut])]);
            last(&folder, ONCE);
            fs::write(folder.path().join("a.csv"), &bytes).unwrap();
            assert_covers(&last(&folder, ONCE), "0,0\n1,1\n0.5,1\n1,0\n");
        }
    }
}

#[test]
fn a_damaged_or_unlike_state_is_left_as_it_is() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(1, 20, 0.0)))]);
    last(&folder, ONCE);
    append(&folder, "a.csv", "0.5,0.5\n");
    let path = folder.path().join("s");
    let good = fs::read(&path).unwrap();
    let check = |content: &[u8], arguments: &str, expected: &str| {
        fs::write(&path, content).unwrap();
        let output = folder.run(&format!("watch {arguments}"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(expected), "{message}");
        assert_eq!(fs::read(&path).unwrap(), content);
    };
    for place in (30..good.len()).step_by(97) {
        let mut flipped = good.clone();
        flipped[place] ^= 4;
        check(&flipped, ONCE, "it is damaged");
        check(&good[..place], ONCE, "it is damaged");
    }
    let most = u64::MAX;
    for (count, forged) in [
        ("[20,0,", format!("[{most},0,")),
        ("[20,0,", format!("[20,{most},")),
        ("],0]]", format!("],{most}]]")),
    ] {
        let mut content = good[..good.len() - 4].to_vec();
        let place = memchr::memmem::find(&content, count.as_bytes()).unwrap();
        content.splice(place..place + count.len(), forged.bytes());
        content.extend(crc32fast::hash(&content).to_le_bytes());
        check(&content, ONCE, "it is damaged");
    }
    check(b"", ONCE, "not a state file");
    check(b"somebody's notes, which are long enough", ONCE, "not a state file");
    check(&good, &format!("{ONCE} --window 5"), "its --window is \"1,000 rows\", not \"5 rows\"");
    check(&good, &ONCE.replace("-1..1", "-2..2"), "its --scale");
    check(&good, &ONCE.replace("a.csv", "b.csv"), "its input");
    fs::write(folder.path().join("a.csv"), "x_true,x_pred\n0.5,0.5\n").unwrap();
    check(&good, ONCE, "the columns have changed");
}

#[test]
#[cfg(unix)]
fn a_save_that_fails_half_way_keeps_the_last_state() {
    let (first, second) = (rows(1, 500, 0.0), rows(2, 500, 0.0));
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{first}"))]);
    last(&folder, ONCE);
    let good = fs::read(folder.path().join("s")).unwrap();
    append(&folder, "a.csv", &second);
    // A limit on the size of files fails a write as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" watch a.csv --scale -1..1 --state s --save-every 1ms";
    let mut command = std::process::Command::new("sh");
    command.current_dir(folder.path()).args(["-c", script, env!("CARGO_BIN_EXE_ordeval")]);
    let mut watcher = Watcher::spawn(command);
    watcher.notice("the last good state is kept");
    watcher.after(1000);
    assert_eq!(watcher.terminate(), Some(1));
    assert_eq!(fs::read(folder.path().join("s")).unwrap(), good);
    assert!(!folder.path().join("s.tmp").exists());
    assert_covers(&last(&folder, ONCE), &(first + &second));
}

#[test]
fn saving_resumes_when_it_can() {
    let folder = Folder::with(&[("a.csv", "0.5,0.25\n0.25,0.5\n"), ("s.tmp/in-the-way", "")]);
    let watcher = Watcher::start(&folder, "a.csv --state s --save-every 1ms");
    watcher.notice("cannot save s");
    fs::remove_dir_all(folder.path().join("s.tmp")).unwrap();
    watcher.notice("being saved again");
    assert!(folder.path().join("s").is_file());
}

#[test]
#[cfg(unix)]
fn a_new_state_is_private_even_after_a_draft_that_was_not() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(&[("a.csv", "0.5,0.25\n0.25,0.5\n"), ("s.tmp", "")]);
    let path = |name| folder.path().join(name);
    fs::set_permissions(path("s.tmp"), fs::Permissions::from_mode(0o666)).unwrap();
    last(&folder, ONCE);
    assert_eq!(path("s").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
