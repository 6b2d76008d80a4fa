use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{HEADER, Watcher, last, lines, rows};
use crate::common::{Folder, assert_measure, assert_ranks_near, exact_tau, tau_bounds, timid};

#[test]
fn the_window_and_the_total_agree_with_score() {
    let (early, late) = (rows(1, 700, -0.25), rows(2, 300, 0.25));
    let folder = Folder::with(&[
        ("all.csv", format!("{HEADER}{early}{}", late.trim_end())),
        ("late.csv", format!("{HEADER}{late}")),
    ]);
    let watched = last(&folder, "all.csv --scale -1..1 --window 300 --once");
    for (scope, file, keys) in [
        ("total", "all.csv", &["rmse", "mae", "ccc"][..]),
        ("window", "late.csv", &["rmse", "mae", "ccc", "kendall_tau_b", "spearman"]),
    ] {
        let scored = folder.result(&format!("score {file} --all"));
        for key in keys {
            let expected = scored["measures"][key]["value"].as_f64().unwrap();
            assert_measure(&watched["results"][0][scope], key, expected);
        }
    }
}

#[test]
fn bad_rows_are_counted_and_the_first_are_named() {
    let text = format!("{HEADER}1,2\n,3\n-5,3\n30,3\n4,x\n1,2,3\n{}5,8\n", "oops\n".repeat(20));
    let folder = Folder::with(&[("a.csv", text)]);
    let lines = lines(&folder, "a.csv --scale phq8 --missing -5 --once");
    let notices: Vec<_> = lines.iter().filter_map(|line| line["message"].as_str()).collect();
    assert_eq!(notices.len(), 10);
    assert!(notices[0].starts_with("a.csv:5: '30' in 'truth' is off the scale"));
    assert_eq!(notices[1], "a.csv:6: 'x' in 'prediction' is not a usable number");
    let end = lines.last().unwrap();
    assert_eq!((&end["rows"], &end["unreadable_rows"]), (&json!(27), &json!(21)));
    let counts =
        json!({"bad_truth": 1, "bad_predictions": 1, "wild_predictions": 0, "missing_truth": 2});
    assert_eq!(end["results"][0]["counts"], counts);
    assert_measure(&end["results"][0]["total"], "mae", 2.0);
}

#[test]
fn an_alarm_is_raised_and_cleared_for_its_own_columns() {
    let row = |row: usize| {
        let error = if (100..200).contains(&row) { 10 } else { 0 };
        format!("{0},{0},{0},{1}\n", row % 10, row % 10 + error)
    };
    let rows: String = (0..300).map(row).collect();
    let folder = Folder::with(&[("a.csv", format!("a_true,a_pred,b_true,b_pred\n{rows}"))]);
    let run = "a.csv --scale phq8 --once --window 10 --no-default-alarms --alarm mae>4 --every 100";
    let lines = lines(&folder, run);
    let of = |event: &'static str| lines.iter().filter(move |line| line["event"] == event);
    let alarms: Vec<_> =
        of("alarm").map(|line| json!([line["prediction"], line["row"], line["raised"]])).collect();
    assert_eq!(alarms, [json!(["b_pred", 105, true]), json!(["b_pred", 207, false])]);
    let states = of("scores").map(|line| &line["results"][1]["alarms"]["mae>4"]["raised"]);
    assert_eq!(states.collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn a_silent_pipe_empties_a_time_window_and_raises_an_alarm() {
    let folder = Folder::with(&[("unused", "")]);
    let mut watcher = Watcher::start(&folder, "--window 100ms --alarm silence>0.2");
    let mut input = watcher.process.0.stdin.take().unwrap();
    writeln!(input, "{HEADER}0.5,0.25").unwrap();
    assert_eq!(watcher.until(|line| line["event"] == "alarm")["rule"], "silence>0.2");
    drop(input);
    let result = &watcher.until(|line| line["event"] == "end")["results"][0];
    assert_eq!((&result["window"]["n"], &result["total"]["n"]), (&json!(0), &json!(1)));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}0.5,0.25\n"))]);
    let mut command = folder.command("watch a.csv --scale -1..1 --every 50ms");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}0.5,0.25\n{}", "1".repeat(3 << 20)))]);
    folder.refuses("watch a.csv --scale -1..1 --every 1h", "a.csv:3: the line is longer");
    folder.refuses("watch absent.csv --scale -1..1", "cannot open absent.csv");
}

#[test]
fn columns_with_no_names_are_chosen_as_by_score() {
    let folder = Folder::with(&[("a.csv", "0,2,1\n1,2,5\n2,3,9\n")]);
    folder.refuses("watch a.csv --scale phq8 --once", "Name each with --columns");
    let lines = lines(&folder, "a.csv --scale phq8 --once --columns time,a,b");
    assert!(lines[0]["message"].as_str().unwrap().starts_with("Took 'a' as the truth"));
    assert_measure(&lines.last().unwrap()["results"][0]["total"], "bias", 8.0 / 3.0);
}

#[test]
fn a_later_file_may_repeat_a_header_of_numbers_or_not() {
    let folder = Folder::with(&[("a.csv", "")]);
    for (text, rows) in [("7,8\n1,2\n", 1), ("0,1\n3,4\n", 3), ("7,8\n5,6\n", 4)] {
        std::fs::write(folder.path().join("a.csv"), text).unwrap();
        let end = last(&folder, "a.csv --scale phq8 --once --header yes --state state");
        assert_eq!(end["rows"], rows);
    }
    folder.refuses("inspect state", "not a snapshot, but a state file");
}

#[test]
fn a_stray_quote_costs_one_row_and_no_wait() {
    let folder = Folder::with(&[("unused", "")]);
    let mut watcher = Watcher::start(&folder, "");
    let mut input = watcher.process.0.stdin.take().unwrap();
    write!(input, "note,{HEADER}a,0,0.5\n\"b,0,1\nc,0,0.5\nd\",0,0.5\n\"e, f\",0,0.5\n").unwrap();
    let report = watcher.after(5);
    assert_eq!([&report["unreadable_rows"], &report["results"][0]["total"]["n"]], [1, 4]);
    assert_measure(&report["results"][0]["total"], "mae", 0.5);
}

#[test]
fn a_log_and_json_lines_are_followed() {
    let log = "boot: ok\ntruth:1,pred:2\nwifi up\ntruth:5,pred:4\npred:7\ntruth:2,pred:3\nbye\n";
    let json = "{\"pred\": 7}\n{\"pred\": 2, \"truth\": 1}\n{\"truth\": 5, \"pred\": 4}\n{\"tru\n";
    for (text, counts) in [(log, [3, 0, 3]), (json, [2, 1, 0])] {
        let end = last(&Folder::with(&[("a", text)]), "a --scale phq8 --once --state s");
        let (result, skipped) = (&end["results"][0], &end["skipped_lines"]);
        assert_eq!([&result["total"]["n"], &end["unreadable_rows"], skipped], counts);
        assert_eq!(result["counts"]["missing_truth"], 1);
        assert_measure(&result["total"], "mae", 1.0);
    }
}

#[test]
fn a_later_file_may_start_with_the_end_of_a_row() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}1,2\n"))]);
    let watch = "a.csv --scale phq8 --once --state state";
    last(&folder, watch);
    std::fs::write(folder.path().join("a.csv"), "5\n3,4\n7,8\n").unwrap();
    let end = last(&folder, watch);
    assert_eq!([&end["unreadable_rows"], &end["results"][0]["total"]["n"]], [1, 3]);
}

#[test]
fn rows_of_several_measures_are_not_pooled() {
    let folder = Folder::with(&[("a.csv", format!("dimension,{HEADER}arousal,1,2\n"))]);
    folder.refuses("watch a.csv --scale phq8 --once", "'dimension' may set apart rows");
}

#[test]
fn binned_ranks_of_a_timid_model_are_near_the_exact_ones_and_have_bounds() {
    let [truth, prediction] = timid(1, 20_000);
    // On PHQ-8, and squeezed into a corner of a continuous scale.
    for (scale, unit) in [("phq8", 1.0), ("-1..1", 1.0 / 128.0)] {
        let row = |(truth, prediction)| format!("{},{}\n", truth * unit, prediction * unit);
        let rows: String = truth.iter().zip(&prediction).map(row).collect();
        let folder = Folder::with(&[("a.csv", format!("{HEADER}{rows}"))]);
        let scored = folder.result("score a.csv --intervals off");
        let exact = exact_tau(&[truth.clone(), prediction.clone()]);
        let watched = last(&folder, &format!("a.csv --once --scale {scale} --window 1h"));
        for scope in ["window", "total"].map(|scope| &watched["results"][0][scope]) {
            tau_bounds(scope, exact);
            for key in ["kendall_tau_b", "spearman"] {
                assert_ranks_near(scope, key, scored["measures"][key]["value"].as_f64().unwrap());
            }
        }
    }
}

#[test]
fn a_long_window_is_ranked_exactly() {
    let [truth, prediction] = timid(1, 20_000);
    let row = |(truth, prediction): (&f32, &f32)| format!("{truth},{prediction}\n");
    let rows: Vec<String> = truth.iter().zip(&prediction).map(row).collect();
    let files = [("a.csv", &rows[..]), ("latest.csv", &rows[11_000..])];
    let folder =
        Folder::with(&files.map(|(name, rows)| (name, format!("{HEADER}{}", rows.concat()))));
    let scored = folder.result("score latest.csv --intervals off");
    for options in ["", "--every 700", "--alarm kendall_tau_b<-0.5"] {
        let watched =
            last(&folder, format!("a.csv --once --scale phq8 --window 9000 {options}").trim());
        for key in ["kendall_tau_b", "spearman"] {
            let exact = scored["measures"][key]["value"].as_f64().unwrap();
            assert_measure(&watched["results"][0]["window"], key, exact);
        }
    }
}

#[test]
fn input_that_gives_nothing_to_score_is_told() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", "nan,0.5\n,0.25\n".repeat(500)))]);
    let said = super::notices(&lines(&folder, "a.csv --scale -1..1 --once"));
    assert!(said.contains("'truth' has had no truth so far"), "{said}");

    let log = "truth=0.5 prediction=0.25\ntruth=0.25 prediction=0.5\n".repeat(50);
    for (start, other) in
        [("", "Traceback: model failed to load\n"), (&log, "label=0.5 out=0.25\n")]
    {
        let mut watcher = Watcher::start(&folder, "");
        let mut input = watcher.process.0.stdin.take().unwrap();
        write!(input, "{start}").unwrap();
        watcher.after(start.lines().count() as u64);
        write!(input, "{}", other.repeat(300)).unwrap();
        watcher.notice("over 200 lines have come with no row among them");
    }
    let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", rows(1, 20_000, 0.0)))]);
    for _ in ["afresh", "resumed"] {
        assert_eq!(super::notices(&lines(&folder, "a.csv --scale -1..1 --once --state s")), "");
    }
    let ranked = lines(&folder, "a.csv --scale -1..1 --once --state s --alarm spearman<0.1");
    assert!(super::notices(&ranked).contains("the alarms start afresh"));
}
