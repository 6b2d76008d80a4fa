//! `watch --once`: its line reader, and its state file.

use std::fs;

use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::forge;

use crate::command::{Folder, assert_scores};
use crate::dialect::{self, Dialect};
use crate::score::Data;

const WATCH: &str = "watch @live.csv --once --json --scale 0..8 --levels 4 --window 5";

/// A clean table gives its own scores, even if a first watch saw it cut at any byte.
pub fn clean(draw: &mut Draw, folder: &Folder) {
    let (data, mut dialect) = (Data::new(draw), Dialect::new(draw));
    let is_resumed = draw.one_in(2);
    dialect.has_last_ending |= is_resumed;
    let table = data.whole_table(&dialect, draw);
    let bytes = dialect.write(&table);
    let line = format!("{WATCH} {}", if is_resumed { "--state @state" } else { "" });
    if is_resumed {
        folder.write("live.csv", &bytes[..draw.below(bytes.len())]);
        folder.run(&line).ok();
    }
    folder.write("live.csv", &bytes);
    let outcome = folder.run(&line);
    let results = outcome.as_ref().ok().and_then(|lines| lines.last()?["results"].as_array());
    match results.map(Vec::as_slice) {
        Some([result]) => {
            assert_scores(&result["total"], &data.samples);
            assert_scores(&result["window"], &data.samples[data.samples.len().saturating_sub(5)..]);
        }
        // With a state, a file that it cannot read yet is a notice.
        None | Some([]) => assert!(!dialect.is_unmistakable(&table), "{outcome:?}"),
        Some(_) => panic!("{outcome:?}"),
    }
}

/// Any bytes, and then any others with an altered state. A state that is refused stays as it is.
pub fn hostile(draw: &mut Draw, folder: &Folder) {
    let options = [
        "",
        "--every 2",
        "--header yes",
        "--header no",
        "--truth 2",
        "--missing 0",
        "--columns t,a,b",
    ];
    let (options, table) = (draw.pick(&options), Data::new(draw).table(&[0, 1]));
    let mut bytes = dialect::hostile(draw, &table);
    folder.write("live.csv", &bytes);
    if !draw.one_in(2) {
        return drop(folder.run(&format!("{WATCH} {options}")));
    }
    let line = format!("{WATCH} {options} --state @state");
    folder.run(&line).ok();
    let Ok(mut state) = fs::read(folder.path("state")) else { return };
    match draw.below(4) {
        0 => {}
        1 => draw.edit(&mut state),
        2 => replace_a_number(draw, &mut state),
        _ => folder.write("live.csv.1", &std::mem::take(&mut bytes)),
    }
    forge::repair_crc(&mut state);
    folder.write("state", &state);
    bytes.extend(dialect::hostile(draw, &table));
    folder.write("live.csv", &bytes);
    if folder.run(&line).is_err_and(|error| error.starts_with("cannot resume")) {
        assert_eq!(fs::read(folder.path("state")).unwrap(), state);
    }
}

/// Changes one of the numbers that follow the state's settings and time.
fn replace_a_number(draw: &mut Draw, state: &mut Vec<u8>) {
    let first = state.windows(10).position(|text| text == b"\"position\"").unwrap();
    let is_digit = |place: usize| state[place].is_ascii_digit();
    let head = (first..).take_while(|&place| state[place] != b'\n');
    let starts: Vec<_> = head.filter(|&place| is_digit(place) && !is_digit(place - 1)).collect();
    let start = draw.pick(&starts);
    let end = (start..).find(|&place| !is_digit(place)).unwrap();
    state.splice(start..end, (u64::MAX >> draw.below(64) >> draw.below(2)).to_string().bytes());
}
