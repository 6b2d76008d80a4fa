//! Which truth meets which prediction.

use ordeval_cli::input::{InputOptions, load};
use serde_json::json;

use crate::common::{Folder, assert_measure, assert_near};

const TRUTH: &str =
    "name;timestamp;arousal;valence\n'a';0.1;1;2\n'a';0.3;2;4\n'b';0.1;3;6\n'b';0.3;4;8\n";

fn against(predictions: &str) -> Folder {
    Folder::with(&[("t.csv", TRUTH), ("p.csv", &format!("video,time,arousal\n{predictions}"))])
}

#[test]
fn keys_join_in_any_order_and_names_pair_up() {
    let predictions = "Valence,time,video,Arousal\n10,0.30000000000000004,b,5\nNA,0.5,b,0\n4,0.1,a,2\n\
        0,0.1,c,0\n8,0.1,b,4\n6,0.3,a,3\n";
    let all = Folder::with(&[("t.csv", TRUTH), ("p.csv", predictions)]).json("score t.csv p.csv");
    for (index, name, error) in [(0, "arousal", 1.0), (1, "valence", 2.0)] {
        let result = &all["results"][index];
        assert_eq!(
            (&result["truth"], &result["counts"]["without_truth"]),
            (&json!(name), &json!(2))
        );
        assert_eq!(result["groups"]["count"], 2);
        assert_measure(result, "rmse", error);
    }
    assert_near(&all["mean"]["rmse"]["value"], 1.5);
}

#[test]
fn faults_name_the_file_and_line_unless_skipped_or_filled() {
    let absent = against("a,0.1,1\na,0.3,2\nb,0.3,4\n");
    absent.refuses("score t.csv p.csv", "t.csv:4: 'b' at time 0.1 has no prediction in p.csv");
    let text = against("a,0.1,1\na,0.3,2\nb,0.3,4\n\nb,0.1,nan\n");
    text.refuses("score t.csv p.csv", "p.csv:6: 'nan' in 'arousal' is not a number");
    for folder in [absent, text] {
        let [skipped, filled] = ["--skip-bad", "--fill -1"]
            .map(|option| folder.result(&format!("score t.csv p.csv {option}")));
        assert_eq!(
            [
                &skipped["n"],
                &skipped["counts"]["skipped"],
                &filled["n"],
                &filled["counts"]["filled"]
            ],
            [3, 1, 4, 1]
        );
        assert_measure(&skipped, "mae", 0.0);
        assert_measure(&filled, "mae", 1.0);
        assert!(folder.text("score t.csv p.csv --fill 0").contains("Filled 1 row"));
    }
    let twice = against("a,0.1,1\na,0.3,2\nb,0.1,3\na,0.10,9\nb,0.3,4\n");
    twice.refuses(
        "score t.csv p.csv",
        "p.csv:5: duplicate key 'a' at time 0.1, first seen at p.csv:2",
    );
    let result = twice.result("score t.csv p.csv --skip-bad");
    assert_eq!(result["counts"]["duplicates"], 1);
    assert_measure(&result, "mae", 0.0);
}

#[test]
fn many_scrambled_identifiers_join_and_their_repeats_are_found() {
    const ROWS: usize = 50_000;
    let file = |stride: usize, offset: usize| {
        let ids = (0..ROWS).map(|place| place * stride % ROWS);
        format!("id,x\n{}", ids.map(|id| format!("{id},{}\n", id + offset)).collect::<String>())
    };
    for stride in [1, 31] {
        let folder = two(&file(stride, 0), &(file(7919, 2) + "new,0\n7919,0\nnew,0\n"));
        folder.refuses("score f g", "g:50003: duplicate key '7919', first seen at g:3");
        let result = folder.result("score f g --skip-bad --intervals off");
        assert_eq!([&result["counts"]["duplicates"], &result["counts"]["without_truth"]], [2, 1]);
        assert_measure(&result, "rmse", 2.0);
    }
}

#[test]
fn position_serves_only_without_a_key() {
    let files =
        [("t.csv", TRUTH), ("p.csv", "arousal\n1\n2\n3\n5\n"), ("short.csv", "arousal\n1\n2\n")];
    let folder = Folder::with(&files);
    assert_measure(&folder.result("score t.csv p.csv"), "mae", 0.25);
    let text = folder.text("score t.csv p.csv");
    assert!(
        text.contains("Paired the rows by position")
            && text.contains("no predictions for 'valence'")
    );
    folder.refuses("score t.csv short.csv", "t.csv has 4 rows but short.csv has 2 rows");
}

#[test]
fn doubtful_keys_need_an_option() {
    for (truth, predictions, cause, option) in [
        (",x\n7,1\n3,2\n", ",x\n3,2\n7,1\n", "p.csv:2: the row's index differs", "--key 1"),
        ("307,1\n300,2\n", "300,2\n307,1\n", "cannot tell which columns", "--key 1"),
        (
            "time,x\n0,1\n1,2\n",
            "frame,x\n0,1\n1,2\n",
            "has 'time' but p.csv has 'frame'",
            "--by-position",
        ),
    ] {
        let folder = Folder::with(&[("t.csv", truth), ("p.csv", predictions)]);
        folder.refuses("score t.csv p.csv", cause);
        assert_measure(&folder.result(&format!("score t.csv p.csv {option}")), "mae", 0.0);
    }
}

#[test]
fn other_keys_are_found() {
    for (truth, predictions) in [
        ("Participant_ID,label\n307,1\n300,2\n", "id,score\n300,2\n307,1\n"),
        ("frame,time,x\n1,0.5,1\n2,1,2\n", "time,x\n1,2\n0.5,1\n"),
        ("time,x\n12:00,1\n12:01,2\n", "time,x\n12:01,2\n12:00,1\n"),
        (
            "a;0;1\na;0.1;2\na;0.2;3\n",
            "a;0.2;3\na;0.3;3\na;0.4;3\nb;0.5;3\nb;0.6;3\na;0;1\na;0.1;2\n",
        ),
    ] {
        assert_measure(
            &Folder::with(&[("t", truth), ("p", predictions)]).result("score t p"),
            "mae",
            0.0,
        );
    }
}

#[test]
fn folders_pair_files_by_name() {
    let folder = Folder::with(&[
        ("t/a.txt", "x\n1\n2\n"),
        ("t/b.txt", "x\n3\n4\n5\n"),
        ("t/.hidden", "?"),
        ("p/0.csv", "x\n9\n"),
        ("p/a.csv", "x\n2\n3\n"),
        ("p/b.csv", "x\n4\n5\n6\n"),
        ("long/a.csv", "x\n1\n2\n3\n"),
        ("few/b.csv", "x\n4\n5\n6\n"),
        ("timed/a.csv", "time,x\n0,1\n1,2\n"),
        ("timed/b.csv", "time,x\n0,3\n"),
        ("one.csv", "file,time,x\nb,0,3\na,1,2\na,0,1\n"),
        ("named/a.csv", "image,x\ni,1\nj,2\n"),
        ("swapped/a.csv", "image,x\nj,2\ni,1\n"),
    ]);
    let result = folder.result("score t p --all");
    assert_measure(&result, "rmse", 1.0);
    let second = &result["groups"]["each"][1];
    assert_eq!((&second["name"], &second["n"]), (&json!("b"), &json!(3)));
    folder.refuses("score t long", "has 2 rows but");
    folder.refuses("score t few", "a.txt:2: 'a'");
    assert_measure(&folder.result("score timed one.csv"), "mae", 0.0);
    assert_measure(&folder.result("score named swapped"), "mae", 0.0);
}

#[test]
fn unmarked_minus_fives_stop_the_run() {
    let folder = Folder::with(&[("a.csv", "truth,prediction\n0.5,0.5\n-5,x\n-1,-1\nNA,0\n")]);
    folder.refuses("score a.csv", "a.csv:3: 'truth' is -5, but otherwise lies in -1..1. If that marks unusable rows, give --missing -5");
    let result = folder.result("score a.csv --missing -5");
    assert_eq!([&result["n"], &result["counts"]["missing_truth"]], [2, 2]);
    folder.refuses("score a.csv --scale -1..1", "a.csv:3: -5 in 'truth' is off the scale");
    assert_eq!(
        Folder::with(&[("a.csv", "truth,prediction\n3,2\n-5,-4\n")]).result("score a.csv")["n"],
        2
    );
}

#[test]
fn several_systems_keep_the_same_rows() {
    let files = [
        ("t", "id,x\na,1\nb,2\nc,3\n"),
        ("p", "id,x\nc,30\na,10\nb,20\n"),
        ("q", "id,x\nc,6\na,2\n"),
    ];
    let folder = Folder::with(&files);
    let [truth, systems @ ..] = files.map(|(name, _)| folder.path().join(name));
    let mut options = InputOptions::default();
    options.rows.skip_bad = true;
    let series = load(&truth, &systems, &options).unwrap().remove(0);
    assert_eq!(
        [&series.truth[..], &series.systems[0].values, &series.systems[1].values],
        [[1.0, 3.0], [10.0, 30.0], [2.0, 6.0]]
    );
    assert_eq!([series.systems[0].skipped, series.systems[1].skipped], [0, 1]);
}

fn two(truth: &str, predictions: &str) -> Folder {
    Folder::with(&[("f", truth), ("g", predictions)])
}

#[test]
fn copies_of_the_truth_and_metadata_are_not_predictions() {
    let (plain, folds) = ("id,phq\n1,1\n2,5\n3,9\n", "id,fold,truth\n1,0,1\n2,1,5\n3,2,9\n");
    for (truth, predictions) in [
        (plain, "id,phq,prediction\n1,1,2\n2,5,3\n3,9,7\n"),
        (plain, "id,phq,y_pred\n3,9,7\n1,1,2\n2,5,3\n"),
        (folds, "id,fold,pred\n1,0,2\n2,1,3\n3,2,7\n"),
        (folds, "id,fold,truth\n1,0,2\n2,1,3\n3,2,7\n"),
        ("id,age,phq\n1,30,1\n2,NA,5\n3,50,9\n", "id,age,phq\n3,50,7\n1,30,2\n2,NA,3\n"),
    ] {
        let all = two(truth, predictions).json("score f g");
        assert_eq!(all["results"].as_array().unwrap().len(), 1, "{predictions}");
        assert_measure(&all["results"][0], "ccc", 40.0 / 49.0);
    }
    for (truth, predictions, option) in [
        (
            "id,phq,Gender\n1,1,0\n2,5,1\n3,9,0\n",
            "id,Gender,prediction\n1,0,2\n2,1,3\n3,0,7\n",
            "--truth phq",
        ),
        (plain, "id,phq,model\n1,1,2\n2,5,3\n3,9,7\n", "--prediction model"),
        (plain, "id,phq,pred_std\n1,2,1\n2,3,1\n3,7,2\n", "--prediction phq"),
    ] {
        let folder = two(truth, predictions);
        folder.refuses("score f g", option.split(' ').next().unwrap());
        assert_measure(&folder.result(&format!("score f g {option}")), "ccc", 40.0 / 49.0);
    }
}

#[test]
fn two_clocks_with_no_name_are_not_scored() {
    type Time = fn(u32) -> u32;
    let times: [(u32, Time); 7] = [
        (2, |row| 7 * row),
        (30, |row| row * row),
        (30, |row| 100 - row),
        (30, |row| row % 2),
        (30, |row| row % 3),
        (30, |row| (row % 10).pow(2) + 3 * (row / 10)),
        (30, |row| row / 4),
    ];
    for (rows, time) in times {
        for is_first in [true, false].into_iter().take(if rows > 2 { 2 } else { 1 }) {
            let file = |late: f64, error: f64| -> String {
                let line = |row| {
                    let time = f64::from(time(row)) / 25.0 + late;
                    let score = f64::from((row + 5) * (row + 5) % 11) / 8.0 + error;
                    if is_first { format!("{time},{score}\n") } else { format!("{score},{time}\n") }
                };
                (0..rows).map(line).collect()
            };
            let sides = [("f", 0.01, 0.0), ("g", 0.03, 0.25), ("h", 0.01, 0.5)];
            let files = Folder::with(&sides.map(|(name, late, error)| (name, file(late, error))));
            let [time, score] = if is_first { [1, 2] } else { [2, 1] };
            let cause = format!("g: 'column {time}' could be a time or a score");
            files.refuses("score f g --by-position", &cause);
            files.refuses("compare f g h --by-position", &cause);
            let named = format!("score f g --by-position --truth {score} --prediction {score}");
            assert_measure(&files.result(&named), "bias", 0.25);
        }
    }
    let scrambled = two("a,0.1,0.3\nb,0.5,-0.2\nc,1.7,0.5\n", "c,1.8,0.4\na,0.2,0.2\nb,0.6,-0.1\n");
    scrambled.refuses("score f g", "'column 2' could be a time");
}

#[test]
fn traces_with_no_name_are_not_taken_for_clocks() {
    let file = |error: f64| -> String {
        let line = |row| {
            let [slow, noise] = [0.01, 7.0].map(|rate: f64| (rate * f64::from(row)).sin());
            format!("{},{}\n", noise + error, slow + error * noise)
        };
        (0..600).map(line).collect()
    };
    // Truth that is sorted by its score rises, but its predictions do not.
    let sorted = |file: String| file.split_inclusive('\n').take(150).collect::<String>();
    // Nor does a trace start again because it stays below its first values.
    let from_peak = |file: String| format!("2.5,0.5\n2.75,0.25\n{file}");
    for shape in [std::convert::identity, sorted, from_peak] {
        let files = two(&shape(file(0.0)), &shape(file(0.1)));
        assert_eq!(files.json("score f g --by-position")["results"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_clock_with_no_name_is_not_scored_against_itself() {
    // Too short, too uneven or too soon restarted to pass for a clock in one file alone.
    for times in [&[0.0, 0.5][..], &[0.1, 0.2, 0.7, 0.8], &[0.0, 0.5, 0.0, 0.5]] {
        let file = |start: &str, offset: f64| -> String {
            times.iter().map(|time| format!("{start}{time},{}\n", 2.25 - time + offset)).collect()
        };
        // With no error the values are copies too, and only its rise marks the clock.
        for error in [1.0].into_iter().chain(times.is_sorted().then_some(0.0)) {
            for starts in [["", ""], ["clip,", "clip,"], ["clip,", ""]] {
                let files = [("t/a", file(starts[0], 0.0)), ("p/a", file(starts[1], error))];
                let all = Folder::with(&files).json("score t p");
                assert_eq!(all["results"].as_array().unwrap().len(), 1, "{files:?}");
                assert_measure(&all["results"][0], "bias", error);
                assert!(all["results"][0]["remarks"].to_string().contains("Left out 'column"));
            }
        }
    }
    let traces = two("0.5,0.1\n0.25,0.3\n", "1.5,0.2\n1.25,0.4\n");
    for arguments in ["score f g", "score f f"] {
        assert_eq!(traces.json(arguments)["results"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_key_with_an_unknown_name_is_never_passed_over() {
    let shuffled = |key: &str, [truth, prediction]: [&str; 2]| {
        two(
            &format!("{key},{truth}\n1,1\n2,5\n3,9\n"),
            &format!("{key},{prediction}\n3,9\n2,5\n1,1\n"),
        )
    };
    for key in ["pid", "subj", "participant_no"] {
        assert_measure(&shuffled(key, ["truth", "pred"]).result("score f g"), "rmse", 0.0);
    }
    for (key, names, options) in [
        ("trial", ["truth", "pred"], ""),
        ("Sr_No", ["truth", "pred"], "--truth truth --prediction pred"),
        ("window", ["phq", "phq"], ""),
        ("code", ["phq", "model"], "--truth phq --prediction model"),
    ] {
        let folder = shuffled(key, names);
        folder.refuses(
            &format!("score f g {options}"),
            &format!("g:2: '{key}' differs from that at f:2"),
        );
        assert_measure(&folder.result(&format!("score f g {options} --key {key}")), "rmse", 0.0);
    }
    two("truth,tag\n1,a\n5,b\n", "pred,tag\n5,b\n1,a\n").refuses("score f g", "--key");
    Folder::with(&[("t/a", "item,truth\n1,1\n2,5\n"), ("p/a", "item,pred\n2,5\n1,1\n")])
        .refuses("score t p", "'item' differs");
    two("onset,x\n0.5,1\n1.5,5\n", "onset,x\n1.5,6\n0.5,2\n")
        .refuses("score f g", "'onset' differs");
    let measured = two("x,y\n1,0.5\n2,0.7\n", "x,y\n2,0.1\n3,0.2\n");
    assert_measure(&measured.result("score f g --truth x"), "rmse", 1.0);
}

#[test]
fn an_unknown_key_is_found_among_columns_of_one_name() {
    let file = |keys: &[f64], offset: f64| {
        let rows = keys.iter().map(|key| format!("{},{key}\n", (7.0 * key).sin() + offset));
        format!("x,trial\n{}", rows.collect::<String>())
    };
    for (truth, predictions) in [
        (&[1.0, 1.0, 2.0, 2.0][..], &[2.0, 1.0, 2.0, 1.0][..]),
        (&[1.0, 2.0, 3.0], &[4.0, 2.0, 1.0]),
        (&[1.0, 2.0, 3.0], &[7.0, 8.0, 9.0]),
        (&[0.5, 0.5, 1.5, 1.5], &[1.5, 0.5, 1.5, 0.5]),
        (&[2.5, 0.5, 1.5], &[1.5, 3.5, 0.5]),
        (&[0.1, 0.3, 0.4, 0.7, 0.8, 0.9], &[0.2, 0.5, 0.6, 1.0, 1.1, 1.2]),
    ] {
        let (truth, predictions) = (file(truth, 0.0), file(predictions, 0.25));
        let cause = "If 'trial' identifies the rows";
        two(&truth, &predictions).refuses("score f g", cause);
        Folder::with(&[("t/f", truth), ("p/f", predictions)]).refuses("score t p", cause);
    }
    let partly = two(&file(&[1.0, 2.0, 3.0], 0.0), &file(&[4.0, 2.0, 1.0], 0.25));
    assert_measure(&partly.result("score f g --key trial --skip-bad"), "bias", 0.25);

    // Whole scores look like keys too, unless their name tells.
    for (score, cause) in [("x", "If 'x' or 'trial' identifies"), ("PHQ8", "If 'trial' identifies")]
    {
        two(&format!("{score},trial\n1,1\n5,2\n9,3\n"), &format!("{score},trial\n9,4\n5,2\n1,1\n"))
            .refuses("score f g", cause);
    }
    for (truth, predictions) in [
        ("trial,x\n1,1\n1,5\n2,9\n", "trial,x\n1,2\n1,6\n2,10\n"),
        ("arousal,valence\n1,3\n2,1\n", "arousal,valence\n2,3\n3,2\n"),
        ("joy,fear\n0.5,0.1\n0.25,0.3\n", "joy,fear\n1.5,0.2\n1.25,0.4\n"),
    ] {
        let result = two(truth, predictions).result("score f g");
        assert_measure(&result, "bias", 1.0);
        assert!(result["remarks"].to_string().contains("Paired the rows by position"));
    }
}

#[test]
fn empty_rows_never_shift_a_join() {
    for (truth, predictions, place) in [
        ("truth\n1\n\n3\n4\n9\n", "pred\n1\n2\n3\n\n9\n", "f:3: no row here"),
        ("truth,a\n1,0\n2,0\n3,0\n,\n9,0\n", "pred,b\n1,0\n,\n3,0\n4,0\n9,0\n", "g:3: no row here"),
        ("truth\n\n2\n3\n", "pred\n1\n2\n\n", "f:2: no row here"),
        ("\n2\n3\n", "1\n2\n\n", "f:1: no row here"),
        ("truth\n1\n\n# a note\n3\n9\n", "pred\n1\n# a note\n# more\n2\n9\n", "f:3: no row here"),
    ] {
        two(truth, predictions).refuses("score f g", place);
        Folder::with(&[("t/f", truth), ("p/f", predictions)]).refuses("score t p", &place[1..]);
    }
    for (truth, predictions) in [
        ("truth\n1\n\n3\n9\n", "pred\n1\n\n3\n9\n\n\n"),
        ("truth\n\n1\n\n3\n\n9\n\n", "pred\n1\n3\n9\n"),
        ("# made up\ntruth\n1\n3\n9\n", "pred\n1\n3\n9\n"),
        ("truth\n1\n# a note\n3\n9\n", "pred\n1\n3\n9\n"),
        ("# made up\ntruth\n1\n3\n9\n", "pred\n1\n3\n9\n\n"),
        ("truth,note\n1,\"a\n\nb\"\n3,c\n9,d\n", "pred\n1\n3\n9\n"),
    ] {
        assert_measure(&two(truth, predictions).result("score f g"), "rmse", 0.0);
    }
}

#[test]
fn totals_are_not_scored() {
    for key in ["id", "trial", ""] {
        for last in [",15,12", "mean,5,5", "Total:,15,12\nSD,4,2"] {
            let text = format!("{key},truth,pred\n1,1,2\n2,5,3\n3,9,7\n{last}\n");
            let folder = Folder::with(&[("f", text)]);
            folder.refuses("score f", "f:5: this row's identifier is empty or names a summary");
            assert_measure(&folder.result("score f --skip-bad"), "ccc", 40.0 / 49.0);
        }
    }
    two("id,x\n1,1\n,2\n3,3\n", "id,x\n1,1\n,2\n3,4\n").refuses("score f g", "f:3: this row's");
    Folder::with(&[("f", "truth,pred,note\n1,2,\n5,3,\n6,5,total\n")])
        .refuses("score f", "f:4: this row's");
    let groups = Folder::with(&[("f", "group,truth,pred\nlow,1,2\naverage,5,3\naverage,9,7\n")]);
    assert_eq!(groups.result("score f")["n"], 3);
}

#[test]
fn absent_predictions_are_explained() {
    for (truth, predictions, cause) in [
        ("id,x\n001,1\n002,2\n", "id,x\n2,2\n1,1\n", "'001' has no prediction, but g:3 has '1'"),
        ("id,x\n300,1\n301,2\n", "id,x\n300.0,1\n301.0,2\n", "but g:2 has '300.0'"),
        (
            "time,x\n100.12,1\n101,2\n",
            "time,x\n100.12000274658203,1\n101,2\n",
            "but g:2 has time 100.120003",
        ),
        (
            "time,x\n1700000000000000000,1\n1700000000000000001,2\n",
            "time,x\n0,1\n1,2\n",
            "f:3: the time is too large",
        ),
    ] {
        two(truth, predictions).refuses("score f g", cause);
    }
    let rows = "x\n1\n2\n";
    let folder = Folder::with(&[
        ("t/a.csv", rows),
        ("t/b.csv", rows),
        ("t/README.md", "Notes"),
        ("p/a.csv", rows),
    ]);
    folder.refuses("score t p", "p has no file for 'b'");
    assert_eq!(folder.result("score t t")["n"], 4);
}
