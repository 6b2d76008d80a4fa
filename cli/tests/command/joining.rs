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
