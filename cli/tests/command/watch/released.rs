//! States that 0.1.0 saved. `readings.json` has each one's command, and the scores that it printed.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{append, last};
use crate::common::{Folder, assert_measure, tau_bounds};

#[test]
fn version_1_states_open_whole_and_carry_on() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/watch-v1");
    let read = |name: &str| fs::read(fixtures.join(name)).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&read("readings.json")).unwrap();
    assert_eq!(cases.len(), 5);
    for case in cases {
        let [state, arguments] = ["state", "arguments"].map(|key| case[key].as_str().unwrap());
        let input = arguments.split(' ').next().unwrap();
        // With the input empty, only the state can know the scores.
        let folder = Folder::with(&[("s", read(state)), (input, Vec::new())]);
        let resume = || last(&folder, &format!("{arguments} --once --state s"));
        let end = resume();
        for key in ["rows", "unreadable_rows"] {
            assert_eq!(end[key], case[key], "{state}");
        }
        for (place, expected) in case["results"].as_array().unwrap().iter().enumerate() {
            let found = &end["results"][place];
            for key in ["truth", "prediction", "counts"] {
                assert_eq!(found[key], expected[key], "{state}");
            }
            for scope in ["window", "total"] {
                assert_eq!(found[scope]["n"], expected[scope]["n"], "{state}");
                for (key, value) in expected[scope].as_object().unwrap() {
                    if key != "n" {
                        assert_measure(&found[scope], key, value.as_f64().unwrap());
                    }
                }
            }
        }

        let text = String::from_utf8(read(input)).unwrap();
        append(&folder, input, &format!("{text}{}\n", text.lines().last().unwrap()));
        let (end, again) = (resume(), resume());
        let total = |report: &Value| report["results"][0]["total"].clone();
        assert_eq!(total(&end)["n"], total(&case)["n"].as_u64().unwrap() + 1, "{state}");
        // The rows from before the upgrade and the one after it are all within the bounds.
        if !arguments.contains("--missing") && input == "ratings.csv" {
            let scored = folder.result(&format!("score {input} --intervals off"));
            tau_bounds(
                &total(&end),
                scored["measures"]["kendall_tau_b"]["value"].as_f64().unwrap(),
            );
        }
        assert_eq!((&again["rows"], total(&again)), (&61.into(), total(&end)), "{state}");
    }
}

#[test]
fn the_snapshots_in_a_version_1_state_merge_with_new_ones() {
    let total_in = |state: &[u8]| {
        let window = &state[memchr::memmem::find(state, b"ORDV").unwrap()..];
        let total = &window[memchr::memmem::find(&window[1..], b"ORDV").unwrap() + 1..];
        total[..ordeval::Snapshot::stated_length(total).unwrap()].to_vec()
    };
    let old = include_bytes!("../../fixtures/watch-v1/ranked.state");
    let rows = include_str!("../../fixtures/watch-v1/ratings.csv");
    let twice = format!("{rows}{}", rows.split_once('\n').unwrap().1);
    let folder = Folder::with(&[("a.csv", rows), ("twice.csv", &twice)]);
    last(&folder, "a.csv --scale 1..5 --ordinal --once --state s");
    let path = |name| folder.path().join(name);
    let new = total_in(&fs::read(path("s")).unwrap());
    assert_eq!([total_in(old)[4], new[4]], [1, 2]);
    fs::write(path("old"), total_in(old)).and(fs::write(path("new"), new)).unwrap();

    let merged = folder.result("merge old new --untagged-are-devices");
    let scored = folder.result("score twice.csv --scale 1..5 --all --intervals off");
    let exact = |key: &str| scored["measures"][key]["value"].as_f64().unwrap();
    assert_eq!(merged["n"], 120);
    assert_measure(&merged, "accuracy", exact("accuracy"));
    tau_bounds(&merged, exact("kendall_tau_b"));
}
