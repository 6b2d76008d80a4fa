//! Input past each limit, and input with no end, under a cap on memory and processor time.
//!
//! With `ORDEVAL_SHOW_COSTS` set, GNU time measures each run, and `--nocapture` shows the figures.

use std::process::{Command, Output};
use std::{env, fs};

use ordeval::{Config, Evaluator, Scale, Snapshot, SnapshotForm};
use serde_json::Value;

use crate::common::{Folder, assert_measure};

const CAPS: &str = "ulimit -v 524288; ulimit -t 30";
const HEADER: &str = "truth,prediction\n";
/// Every subcommand that reads a table, with standard input as that table.
const READERS: [&str; 5] = [
    "score -",
    "compare - a.csv a.csv",
    "agreement - --subset 2",
    "questionnaire - answers --form phq8",
    "watch --scale 0..9 --every 1h",
];

fn folder(more: &[(&str, String)]) -> Folder {
    let files = [
        ("a.csv", format!("{HEADER}1,2\n3,4\n5,5\n")),
        ("answers", "a 0 1 2 3 0 1 2 3\nb 1 1 1 1 1 1 1 1\n".into()),
    ];
    Folder::with(&[&files, more].concat())
}

/// Runs the command on the output of the shell command `feed`.
fn capped(folder: &Folder, feed: &str, arguments: &str) -> Output {
    let timer = env::var_os("ORDEVAL_SHOW_COSTS").map_or("", |_| "time -qo cost -f '%U %S %M'");
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("({feed}) | ({CAPS}; exec {timer} \"$0\" {arguments})"));
    // Each core would otherwise take address space, so that the cap would depend on the machine.
    shell.env("RAYON_NUM_THREADS", "2");
    shell.arg(env!("CARGO_BIN_EXE_ordeval")).env("MALLOC_ARENA_MAX", "1");
    let output = shell.current_dir(folder.path()).output().unwrap();
    if let Ok(cost) = fs::read_to_string(folder.path().join("cost")) {
        let cost: Vec<f64> = cost.split_whitespace().map(|part| part.parse().unwrap()).collect();
        let (seconds, megabytes) = (cost[0] + cost[1], cost[2] / 1024.0);
        println!("{seconds:5.2} s {megabytes:4.0} MiB  {feed:.50} | {arguments:.60}");
    }
    output
}

#[track_caller]
fn refused(folder: &Folder, feed: &str, arguments: &str, expected: &str) {
    let output = capped(folder, feed, arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    let is_clear = message.contains(expected) && message.len() < 2000;
    assert!(is_clear, "{feed} | {arguments}: {}: {message:.2000}", output.status);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}", output.status);
}

#[track_caller]
fn accepted(folder: &Folder, arguments: &str) -> String {
    let output = capped(folder, ":", arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{arguments}: {}: {message}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn result(folder: &Folder, arguments: &str) -> Value {
    let text = accepted(folder, &format!("{arguments} --json"));
    serde_json::from_str::<Value>(&text).unwrap()["results"][0].take()
}

/// A table of `count` pairs of columns.
fn pairs(count: usize) -> String {
    let names: Vec<_> = (0..count).map(|pair| format!("c{pair}_true,c{pair}_pred")).collect();
    let row = |pair: &str| vec![pair; count].join(",");
    format!("{}\n{}\n{}\n", names.join(","), row("1,2"), row("3,5"))
}

#[test]
fn every_reader_refuses_a_table_past_a_limit() {
    let folder = folder(&[
        ("long", format!("{}\n", "1".repeat((1 << 20) + 1))),
        ("wide", format!("{}1\n", "1,".repeat(16_384))),
        ("widest", format!("{}1\n", "1,".repeat(500_000))),
    ]);
    for (feed, expected) in [
        ("cat long", "longer than the limit of 1 MiB"),
        ("yes 1 | tr -d '\\n'", "longer than the limit of 1 MiB"),
        ("cat wide", "limit of 16,384 columns"),
        ("cat widest", "limit of 16,384 columns"),
        ("echo @relation r; yes @attribute a numeric", "limit of 16,384 columns"),
        ("cat /dev/zero", "this is not text"),
        ("yes A title", "found no rows of numbers"),
        ("yes '# A comment'", "found no rows of numbers"),
        ("yes '                '", "found no table in the first 64 MiB"),
    ] {
        READERS.iter().for_each(|reader| refused(&folder, feed, reader, expected));
    }
}

#[test]
fn a_title_may_have_a_hundred_lines() {
    let titled = |lines: usize| format!("{}{HEADER}1,2\n3,4\n", "# A title\n".repeat(lines));
    let folder = folder(&[("100", titled(100)), ("101", titled(101))]);
    assert_eq!(result(&folder, "score 100")["n"], 2);
    refused(&folder, ":", "score 101", "found no rows of numbers");
}

#[test]
fn a_quote_cannot_stretch_a_row_for_ever() {
    let folder = folder(&[("open", format!("{HEADER}{}1,\"\n", "1,2\n".repeat(100)))]);
    refused(&folder, "cat open; yes text", "score -", "not closed within 1 MiB");
    // Each line closes the quote, adds empty fields, and opens another.
    let feed = format!("cat open; yes '\"{}\"'", ",".repeat(1000));
    refused(&folder, &feed, "score -", "limit of 16,384 columns");
}

#[test]
fn endless_rows_stop_when_memory_runs_short() {
    let folder = folder(&[("wide", pairs(8192))]);
    let named = |rest: &str| format!("seq -f 'subject%0200.0f{rest}' 1e12");
    for (feed, reader) in [
        ("yes 1,2".into(), READERS[0]),
        ("yes 1,2".into(), READERS[2]),
        ("echo truth; yes 1".into(), "compare - a.csv a.csv --by-position"),
        ("yes '1,2\n# A comment'".into(), READERS[0]),
        ("cat wide; yes $(tail -1 wide)".into(), READERS[0]),
        (named(",1,2"), READERS[0]),
        (named(" 0 1 2 3 0 1 2 3"), READERS[3]),
    ] {
        refused(&folder, &feed, reader, "not enough memory");
    }
}

#[test]
fn rows_that_fit_may_leave_no_room_for_intervals() {
    let (folder, feed) = (folder(&[]), "yes '1,2\n3,5' | head -n 8000000");
    refused(&folder, feed, "score -", "not enough memory for intervals on 8,000,000 rows");
    assert!(
        capped(&folder, feed, "score - --intervals off").stdout.starts_with(b"column 2 against")
    );
}

#[test]
fn options_past_a_limit_are_refused() {
    let folder = folder(&[("64", pairs(64)), ("65", pairs(65))]);
    let repeated = |count: usize, option: fn(usize) -> String| {
        (0..count).map(option).collect::<Vec<_>>().join(" ")
    };
    let watch = |options: &str| format!("watch --once --scale 0..9 {options}");
    let (alarms, labels) = (
        repeated(23, |index| format!("--alarm 'mae>{index}'")),
        repeated(12, |index| format!("--label l{index}=v")),
    );
    let systems = repeated(65, |_| "a.csv".into());
    for (arguments, expected) in [
        ("score a.csv --scale 0..4096".into(), "at most 4,096 levels"),
        ("score a.csv --scale 0..9 --levels 4097".into(), "2..=4096"),
        ("score a.csv --scale 0..9 --bands 0,1,2,3,4,5,6,7,8,9".into(), "2 to 9"),
        ("score a.csv --search-lag 10001".into(), "from 1 to 10,000"),
        (format!("compare a.csv {systems}"), "no more were expected"),
        ("agreement a.csv --subset 2 --max-subsets 100000001".into(), "3..=100000000"),
        (watch("65"), "the limit is 64 pairs"),
        (watch("a.csv --window 16777217"), "at most 16,777,216 rows"),
        (watch(&format!("a.csv --no-default-alarms {alarms}")), "the limit is 22 alarms"),
        (watch(&format!("a.csv --listen 0 {labels}")), "up to 11 different names"),
        (watch("64 --window 16777216"), "not enough memory"),
        (watch("a.csv --levels 4096 --window 1h"), "not enough memory"),
    ] {
        refused(&folder, ":", &arguments, expected);
    }
    assert_eq!(accepted(&folder, &watch("64")).matches("\"prediction\":\"c63_pred\"").count(), 1);
}

#[test]
fn wide_tables_and_many_groups_or_files_are_scored() {
    let rows = |group: usize| format!("g{group},1,2\ng{group},3,5\n");
    let groups = |count| format!("video,{HEADER}{}", (0..count).map(rows).collect::<String>());
    let long_name = "x".repeat(900_000);
    let folder = folder(&[
        ("wide", pairs(8192)),
        ("groups", groups(100_000)),
        ("long-group", format!("{}{long_name},1,2\n", groups(1000))),
        ("long-column", format!("{long_name}_{HEADER}1,2\n3,5\n")),
    ]);
    fs::create_dir(folder.path().join("files")).unwrap();
    for file in 0..10_000 {
        fs::write(folder.path().join(format!("files/{file}")), format!("{HEADER}1,2\n3,5\n"))
            .unwrap();
    }
    assert!(
        accepted(&folder, "score wide --intervals off").contains("c8191_pred against c8191_true")
    );
    let options = "--truth c1_true --prediction c2_pred --group c3_true --person c4_true";
    assert_measure(
        &result(&folder, &format!("score wide wide --by-position {options}")),
        "mae",
        1.5,
    );
    for (input, count) in [("groups", 100_000), ("files", 10_000)] {
        let result = result(&folder, &format!("score {input}"));
        assert_eq!(result["groups"]["count"], count);
        assert_measure(&result, "mae", 1.5);
    }
    refused(&folder, ":", "score groups --all --json --intervals off", "not enough memory");
    // Output must not repeat a long name, or its width, for every row or column.
    assert!(accepted(&folder, "score long-group --all").len() < 2 * long_name.len());
    refused(&folder, ":", "score long-column --truth 1", "longer than the limit of 1,024 bytes");
}

/// A snapshot of a window with exact ranks, in which each prediction is one above its truth.
fn long_window(length: u32) -> Vec<u8> {
    let config = Config::new(Scale::PHQ8).with_window(length).without_ranks();
    let mut words = vec![0; config.words()];
    let window = Evaluator::init(&mut words, &config).unwrap();
    (0..length as i32).for_each(|row| _ = window.push_integers(row % 24, row % 24 + 1).unwrap());
    let mut bytes = vec![0; window.snapshot_size(SnapshotForm::Full)];
    window.save(&mut bytes).unwrap();
    // Pushing with ranks is slower, and a window's snapshot differs only in its flags.
    bytes[60] = 0;
    let (content, crc) = bytes.split_last_chunk_mut().unwrap();
    *crc = crc32fast::hash(content).to_le_bytes();
    bytes
}

#[test]
fn snapshots_are_read_no_further_than_the_limit() {
    let folder = folder(&[]);
    for (name, length) in [("at", 256 << 20), ("past", (256 << 20) + 1), ("far", u32::MAX)] {
        let mut bytes = long_window(2);
        bytes[8..12].copy_from_slice(&length.to_le_bytes());
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::write(folder.path().join("good"), long_window(2)).unwrap();
    for (feed, expected) in [
        ("cat /dev/zero", "it is not a snapshot"),
        ("cat good /dev/zero", "damaged"),
        ("cat at", "damaged"),
        ("cat at /dev/zero", "damaged"),
        ("cat past /dev/zero", "the limit of 256 MiB"),
        ("cat far /dev/zero", "the limit of 256 MiB"),
    ] {
        for reader in ["merge /dev/stdin", "inspect /dev/stdin"] {
            refused(&folder, feed, reader, expected);
        }
    }
}

#[test]
fn a_long_window_is_read_in_less_than_quadratic_time() {
    let folder = Folder::with(&[("upload", long_window(1 << 21))]);
    for reader in ["merge upload", "inspect upload"] {
        let result = result(&folder, reader);
        assert_eq!(result["n"], 1 << 21);
        assert_measure(&result, "bias", 1.0);
        assert_measure(&result, "kendall_tau_b", 1.0);
    }
}

#[test]
fn a_full_total_starts_again_and_says_so() {
    let folder = folder(&[]);
    let watch = "watch a.csv --scale phq8 --once --state s";
    accepted(&folder, watch);
    // The state ends with the total's snapshot, the monitor and a CRC. Put a full total there.
    let mut state = fs::read(folder.path().join("s")).unwrap();
    let monitor = state.split_off(memchr::memmem::rfind(&state, b"ORDM").unwrap());
    state.truncate(state.windows(4).rposition(|start| start == b"ORDV").unwrap());
    let config = Config::new(Scale::PHQ8);
    let (mut words, mut bytes) = (vec![0; config.words()], Vec::new());
    let total = Evaluator::init(&mut words, &config).unwrap();
    while total.count() < Evaluator::CAPACITY {
        Snapshot::open(&bytes).iter().for_each(|copy| total.merge_snapshot(copy).unwrap());
        total.push(0.0, 24.0).unwrap();
        bytes.resize(total.snapshot_size(SnapshotForm::Full), 0);
        total.save(&mut bytes).unwrap();
    }
    state.extend(bytes);
    state.extend(&monitor[..monitor.len() - 4]);
    state.extend(crc32fast::hash(&state).to_le_bytes());
    fs::write(folder.path().join("s"), state).unwrap();
    fs::write(folder.path().join("a.csv"), format!("{HEADER}1,2\n3,4\n5,5\n7,9\n")).unwrap();

    let output = accepted(&folder, watch);
    assert!(output.contains("the totals are full, and start again"), "{output}");
    let end: Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
    assert_measure(&end["results"][0]["total"], "mae", 2.0);
    assert_eq!(end["results"][0]["window"]["n"], 4);
}
