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
    against("a,0.1,1\na,soon,2\n").refuses("score t.csv p.csv", "p.csv:3: this row has no time");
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
    folder.refuses("score t.csv p.csv", "are in the same order, give --by-position");
    assert_measure(&folder.result("score t.csv p.csv --by-position"), "mae", 0.25);
    folder.refuses("score p.csv short.csv", "p.csv has 4 rows but short.csv has 2 rows");
    // An index that only counts the rows is no other column.
    assert_measure(
        &two(",x\n0,1\n1,5\n", "\"\",\"x\"\n\"1\",2\n\"2\",6\n").result("score f g"),
        "mae",
        1.0,
    );
    two(",x\n1,5\n0,1\n", "x\n1\n5\n")
        .refuses("score f g", "f:3: the rows' index does not count up");
}

#[test]
fn doubtful_keys_need_an_option() {
    for (truth, predictions, cause, option) in [
        (",x\n7,1\n3,2\n", ",x\n3,2\n7,1\n", "If it identifies the rows, give --key 1", "--key 1"),
        (
            "song_id,x\n1,1\n2,5\n",
            "musicId,x\n2,5\n1,1\n",
            "give --key song_id=musicId",
            "--key song_id=musicId",
        ),
        (
            "row_id,essay_id,x\n1,2,1\n2,1,5\n",
            "1,5\n2,1\n",
            "p.csv has no header",
            "--columns essay_id,x",
        ),
        (
            "row_id,essay_id,x\n1,2,1\n2,1,5\n",
            "5,1\n1,2\n",
            "p.csv has no header",
            "--key essay_id=2",
        ),
        (
            "a,0,1\na,1,5\n",
            "5,a,1.0\n1,a,0.0\n",
            "--columns",
            "--columns name,time,x --columns x,name,time",
        ),
        ("307,1\n300,2\n", "300,2\n307,1\n", "Name each with --columns", "--key 1"),
        (
            "time,x\n0,1\n1,2\n",
            "frame,x\n0,1\n1,2\n",
            "count time in different units",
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
        ("Participant_ID,label\n307,1\n300,2\n", "participant,score\n300,2\n307,1\n"),
        ("id,x\n300,1\n301,2\n", "id,x\n301.0,2\n300.0,1\n"),
        ("subject,label\nann,1\nbo,2\n", "bo,2\nann,1\n"),
        ("tweet,label\nso tired,1\nfine,2\n", "pred,tweet\n2,fine\n1,so tired\n"),
        (",,x\ns1,0,1\ns1,1,2\n", ",,x\ns1,1,2\ns1,0,1\n"),
        ("time,x\nbefore,1\nafter,2\n", "time,x\nafter,2\nbefore,1\n"),
        (
            "date,x\n2026-03-01,1\n2026-03-02,2\n",
            "date,x\n2026/03/02 00:00:00,2\n2026-03-01T00:00,1\n",
        ),
        (
            "time,x\n2026-03-01T08:00:00Z,1\n2026-03-01T09:00:00Z,2\n",
            "time,x\n2026-03-01 10:00:00+01:00,2\n2026-03-01 08:00:00 UTC,1\n",
        ),
        (
            "file,start,end,x\na,0 days 00:00:00.500000,0 days 00:00:02,1\na,0 days 00:00:00.500000,0 days 00:00:01,2\n",
            "file,start,end,x\na,0.5,1.0,2\na,0.5,2.0,1\n",
        ),
        ("frame,time,x\n1,0.5,1\n2,1,2\n", "time,x\n1,2\n0.5,1\n"),
        ("time,x\n12:00,1\n12:01,2\n", "time,x\n12:01,2\n12:00,1\n"),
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
    folder.refuses("score a.csv", "a.csv:3: 'truth' is -5, but otherwise lies in -1..0.5. If that marks unusable rows, give --missing -5");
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

pub fn two(truth: &str, predictions: &str) -> Folder {
    Folder::with(&[("f", truth), ("g", predictions)])
}

#[test]
fn copies_of_the_truth_and_metadata_are_not_predictions() {
    let (plain, folds) = ("id,phq\n1,1\n2,5\n3,9\n", "id,fold,truth\n1,0,1\n2,1,5\n3,2,9\n");
    for (truth, predictions) in [
        (plain, "id,phq,prediction\n1,1,2\n2,5,3\n3,9,7\n"),
        (plain, "id,phq,pred_std\n1,2,1\n2,3,1\n3,7,2\n"),
        (plain, "id,phq,y_pred\n3,9,7\n1,1,2\n2,5,3\n"),
        (folds, "id,fold,pred\n1,0,2\n2,1,3\n3,2,7\n"),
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
        (folds, "id,fold,truth\n1,0,2\n2,1,3\n3,2,7\n", "--truth truth"),
        (
            "id,age,phq\n1,30,1\n2,NA,5\n3,50,9\n",
            "id,age,phq\n3,50,7\n1,30,2\n2,NA,3\n",
            "--truth phq",
        ),
        (
            "id,flag,phq\n1,0,1\n2,0,5\n3,1,9\n",
            "id,flag,phq8\n1,0,2\n2,1,3\n3,1,7\n",
            "--truth phq --prediction phq8",
        ),
    ] {
        let folder = two(truth, predictions);
        folder.refuses("score f g", option.split(' ').next().unwrap());
        assert_measure(&folder.result(&format!("score f g {option}")), "ccc", 40.0 / 49.0);
    }
}

#[test]
fn several_numbers_with_no_header_are_never_guessed_at() {
    let files = two("0.5,0.1\n1.5,0.3\n2.5,0.2\n", "0.5,0.35\n1.5,0.55\n2.5,0.45\n");
    for command in
        ["score f g", "score f g --by-position", "compare f g g", "agreement f g --subset 2"]
    {
        files.refuses(command, "f has no header, so the jobs of its 2 columns are unknown");
    }
    for options in ["--columns time,x", "--columns _,x", "--truth 2 --prediction 2 --by-position"] {
        let all = files.json(&format!("score f g {options}"));
        assert_eq!(all["results"].as_array().unwrap().len(), 1);
        assert_measure(&all["results"][0], "bias", 0.25);
    }
    files.refuses("score f g --columns x", "f has 2 columns, but --columns names 1");
    two("a,b\n1,2\n", "").refuses("score f --columns pred,truth", "a file with no header");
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
        folder.refuses(&format!("score f g {options}"), "--key");
        assert_measure(&folder.result(&format!("score f g {options} --key {key}")), "rmse", 0.0);
    }
    two("truth,tag\n1,a\n5,b\n", "pred,tag\n5,b\n1,a\n").refuses("score f g", "--key");
    Folder::with(&[("t/a", "item,truth\n1,1\n2,5\n"), ("p/a", "item,pred\n2,5\n1,1\n")])
        .refuses("score t p", "give --key item");
    let timed = two("when,x\n0.5,1\n1.5,5\n", "when,x\n1.50,6\n0.50,2\n");
    timed.refuses("score f g", "'when', which could be a score or a key");
    assert_measure(&timed.result("score f g --key when"), "bias", 1.0);
    let measured = two("x,y\n1,0.5\n2,0.7\n", "x,y\n2,0.1\n3,0.2\n");
    assert_measure(&measured.result("score f g --truth x --truth y"), "rmse", 1.0);
}

#[test]
fn columns_of_one_name_pair_by_position_only_if_all_are_scores() {
    let (truth, predictions) = ("x,trial\n1,1\n5,2\n", "x,trial\n6,2\n2,1\n");
    let cause = "could be a score or a key";
    two(truth, predictions).refuses("score f g", cause);
    Folder::with(&[("t/f", truth), ("p/f", predictions)]).refuses("score t p", cause);
    assert_measure(&two(truth, predictions).result("score f g --key trial"), "rmse", 1.0);
    for names in ["arousal,valence", "joy,fear"] {
        let files = two(&format!("{names}\n1,3\n2,1\n"), &format!("{names}\n2,3\n3,2\n"));
        assert_measure(&files.result("score f g"), "bias", 1.0);
    }
}

#[test]
fn a_folder_joins_one_file_and_files_named_for_their_side() {
    let frames = |first: usize| {
        let [one, two] = [first, first + 1];
        format!(
            "image_location,x\nb10/000{two}.jpg,8\nb10/000{one}.jpg,6\nb9/000{one}.jpg,2\nb9/000{two}.jpg,4\n"
        )
    };
    let folder = Folder::with(&[
        ("t/b9.txt", "x\n1\n3\n".into()),
        ("t/b10.txt", "x\n5\n7\n".into()),
        ("from0", frames(0)),
        ("from1", frames(1)),
        ("videos", "video,x\nb9.mp4,2\nb10.mp4,6\nb9.mp4,4\nb10.mp4,8\n".into()),
        ("numbered", "video,frame,x\nb10,1,8\nb9,0,2\nb10,0,6\nb9,1,4\n".into()),
        ("q/b9_lstm_v2.csv", "x\n2\n4\n".into()),
        ("q/b10_lstm_v2.csv", "x\n6\n8\n".into()),
        ("bare", "x\n2\n4\n6\n8\n".into()),
        ("p/pred_b9.csv", "x\n2\n4\n".into()),
        ("p/b10-pred.csv", "x\n6\n8\n".into()),
    ]);
    for other in ["from0", "from1", "videos", "numbered", "p", "q"] {
        let result = folder.result(&format!("score t {other}"));
        assert_eq!([&result["n"], &result["groups"]["count"]], [4, 2]);
        assert_measure(&result, "rmse", 1.0);
    }
    folder.refuses("score t bare", "no column that names the folder's files");
    assert_measure(&folder.result("score from1 t"), "rmse", 1.0);
}

#[test]
fn people_are_found_wherever_they_stand() {
    let scores = "file,x\nc,3\na,1\nb,2\n";
    let people = "file,speakerId,gender,x\na,7,f,2\nb,8,m,3\nc,7,f,5\n";
    for (truth, predictions, group) in
        [(people, scores, None), (people, scores, Some("gender")), (scores, people, None)]
    {
        let folder = two(truth, predictions);
        let mut options = InputOptions::default();
        options.columns.group = group.map(String::from);
        let [truth, predictions] = ["f", "g"].map(|name| folder.path().join(name));
        let series = load(&truth, &[predictions], &options).unwrap().remove(0);
        let people = series.people.unwrap();
        let of_second = series
            .truth
            .iter()
            .zip(&series.systems[0].values)
            .position(|(a, b)| a + b == 5.0)
            .unwrap();
        let alike = people.of_row.iter().filter(|&&person| person == people.of_row[of_second]);
        assert_eq!((&*people.column, alike.count()), ("speakerId", 1));
        assert_eq!(series.key_columns, ["file"]);
        assert_eq!(series.unused_columns.contains(&"gender".into()), group.is_none());
    }
}

#[test]
fn empty_rows_never_shift_a_join() {
    for (truth, predictions, place) in [
        ("truth\n1\n\n3\n4\n9\n", "pred\n1\n2\n3\n\n9\n", "f:4: an empty row lies above"),
        (
            "joy,fear\n1,0\n2,0\n3,0\n,\n9,0\n",
            "joy,fear\n1,1\n,\n3,0\n4,0\n9,0\n",
            "g:4: an empty row",
        ),
        ("truth\n\n2\n3\n", "pred\n1\n2\n\n", "f:3: an empty row"),
        ("\n2\n3\n", "1\n2\n\n", "f:2: an empty row"),
        ("truth\n1\n\n# a note\n3\n9\n", "pred\n1\n# a note\n# more\n2\n9\n", "f:5: an empty row"),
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
        ("truth\n1\n\"\"\n9\n", "pred\n1\n3\n9\n"),
    ] {
        assert_measure(&two(truth, predictions).result("score f g"), "rmse", 0.0);
    }
}

#[test]
fn absent_predictions_are_explained() {
    for (truth, predictions, cause) in [
        ("id,x\n001,1\n002,2\n", "id,x\n2,2\n1,1\n", "'001' has no prediction, but g:3 has '1'"),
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

#[test]
fn a_system_with_no_key_costs_the_others_none_of_theirs() {
    let files =
        [("t", "id,x\na,1\nb,2\nc,7\n"), ("keyed", "id,x\nc,8\na,2\nb,3\n"), ("bare", "2\n3\n8\n")];
    let folder = Folder::with(&files);
    for systems in ["keyed bare", "bare keyed"] {
        folder.refuses(&format!("compare t {systems}"), "--by-position");
        let result = folder.result(&format!("compare t {systems} --by-position --measure rmse"));
        (0..2).for_each(|place| assert_measure(&result["systems"][place], "rmse", 1.0));
    }
}
