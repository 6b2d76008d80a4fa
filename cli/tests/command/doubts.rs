//! Names and values that must stop a run, and the options that then give the right score.

use serde_json::json;

use crate::common::{Folder, assert_measure, noise, watched};
use crate::joining::two;

fn one(text: impl AsRef<[u8]>) -> Folder {
    Folder::with(&[("f", text)])
}

#[test]
fn a_role_comes_from_a_whole_name_or_a_matching_one() {
    for header in [
        "n,predictV,labelV",
        "output_tokens,y_pred,yTrue",
        "n,pred_label,true_label",
        "n,predicted score,Score",
        "n,arousal,arousal_gt",
    ] {
        let result = one(format!("{header}\n40,2,1\n10,6,5\n25,4,3\n")).result("score f");
        assert_measure(&result, "bias", 1.0);
    }
    for (text, cause) in [
        ("label,llm_score,output_tokens\n1,1,40\n2,2,10\n", "cannot tell which columns"),
        ("label,answer,tokens\n1,one,40\n2,two,10\n", "cannot tell which columns"),
        ("flag,flag_pred,phq_score,llm_score\n1,1,9,7\n0,1,2,3\n", "cannot tell which columns"),
        ("# model human\n1 2\n3 5\n", "give --truth human --prediction model"),
        ("model,human\n1,2\n3,5\n", "give --truth human --prediction model"),
        ("hyp,ref\n1,2\n3,5\n", "cannot tell which columns"),
        ("phq,label,pred\n12,1,9\n3,0,5\n", "the truth could be 'label' or 'phq'"),
        ("HAMD_17,label,pred\n12,1,9\n3,0,5\n", "the truth could be 'label' or 'HAMD_17'"),
        ("valence,arousal\n1,2\n3,5\n", "cannot tell which columns"),
        ("label,output_tokens\n1,2\n3,5\n", "cannot tell which columns"),
        ("id,prediction,confidence\na,1,2\nb,3,5\n", "cannot tell which columns"),
        ("id,PHQ8_Binary,PHQ8_Score\na,1,12\nb,0,5\n", "cannot tell which columns"),
    ] {
        one(text).refuses("score f", cause);
    }
    two("valence\n1\n2\n", "arousal\n2\n4\n").refuses("score f g", "measure different things");
    let flagged = two("id,PHQ8_Score,label\na,12,1\nb,3,0\n", "id,prediction\nb,4\na,13\n");
    flagged.refuses("score f g", "the truth could be 'label' or 'PHQ8_Score'");
    assert_measure(&flagged.result("score f g --truth PHQ8_Score"), "rmse", 1.0);
    let free = one("Message,A,B\nhello,1,2\nhello,3,4\nbye,5,6\n").result("score f");
    assert_eq!([&free["truth"], &free["groups"]], [&json!("A"), &json!(null)]);
}

#[test]
fn swapped_files_are_refused() {
    let files = two("id,prediction\na,2\nb,6\n", "id,truth\na,1\nb,5\n");
    files.refuses("score f g", "Give the truth first");
    assert_measure(&files.result("score g f"), "bias", 1.0);
    let named = Folder::with(&[("pred.csv", "x\n2\n6\n"), ("gold.csv", "x\n1\n5\n")]);
    named.refuses("score pred.csv gold.csv", "Give the truth first");
    assert_measure(&named.result("score pred.csv gold.csv --truth x --prediction x"), "bias", -1.0);
}

#[test]
fn totals_are_not_scored() {
    for key in ["id", "trial", ""] {
        for last in
            [",15,12", "mean,5,5", "Total:,15,12\nSD,4,2", "Summe,15,12\nMittel,5,4", "4,15,12"]
        {
            let folder = one(format!("{key},truth,pred\n1,1,2\n2,5,3\n3,9,7\n{last}\n"));
            folder.refuses("score f", "f:5: this row");
            assert_measure(&folder.result("score f --skip-bad"), "ccc", 40.0 / 49.0);
        }
    }
    for last in ["16,12", "5.33,4"] {
        let folder = one(format!("truth,pred\n1,2\n6,3\n9,7\n{last}\n"));
        folder.refuses("score f", "f:5: this row seems to sum up");
        assert_eq!(folder.result("score f --as-is")["n"], 4);
    }
    for (text, line) in [
        ("name;truth;pred\nann;1,5;2,25\nbo;2,5;3,1\ncy;4,2;5\ndi;3,3;2,2\nSchnitt;2,88;3,14\n", 6),
        ("name,truth,pred\ns1,1,2\ns2,4,3\nZusammen,5,5\n", 4),
        ("name,truth,pred\nAlle,28,31\ns1,2,3\ns2,9,10\ns3,14,15\ns4,3,3\n", 2),
    ] {
        one(text).refuses("score f", &format!("f:{line}: this row seems to sum up"));
    }
    two("id,x\na,1\nb,5\nc,9\nAll,15\n", "id,x\na,1\nb,5\nc,8\n")
        .refuses("score f g", "f:5: this row");
    two("id,x\n1,1\n,2\n3,3\n", "id,x\n1,1\n,2\n3,4\n").refuses("score f g", "f:3: this row's");
    one("truth,pred,note\n1,2,\n5,3,\n6,5,total\n").refuses("score f", "f:4: this row");
    assert_eq!(
        one("group,truth,pred\nlow,1,2\naverage,5,3\naverage,9,7\n").result("score f")["n"],
        3
    );
}

#[test]
fn summaries_are_left_out_wherever_they_stand() {
    let (first, second) = ("s1,1,2\ns2,5,6\ns3,9,10\n", "s4,2,3\ns5,7,8\ns6,4,5\n");
    for (middle, end) in [
        ("", "N,6,6\nMean,4.7,5.7\nSD,3,3\n"),
        ("", "count,6,6\nmean,4.7,5.7\nmin,1,2\n25%,2,2\nmax,9,10\n"),
        ("", "Mean,4.7,5.7\nQ1,2,2\n"),
        ("Mean,5,6\n", "Mean,4.3,5.3\n"),
        ("A Total,15,18\n", "B Total,13,16\nGrand Total,28,34\n"),
        ("301 Average,5,6\n", "302 Count,3,3\n"),
        ("", "N,6,6\n"),
        ("", "Min,1,2\nMax,9,10\n"),
        ("", "7,4.6667,5.6667\n8,3.0111,3.0111\n"),
        ("Total,15,18\n", "Total 2,13,16\n"),
    ] {
        let folder = one(format!("id,truth,pred\n{first}{middle}{second}{end}"));
        folder.refuses("score f", "this row seems to sum up");
        assert_eq!(folder.result("score f --skip-bad")["n"], 6, "{end}");
    }
    let bare = one("truth,pred\n1,2\n6,3\n9,8\n5.333,4.333\n4.041,3.215\n");
    bare.refuses(
        "score f",
        "f:5: this row seems to sum up the others. If it does, leave out 2 such rows",
    );
    assert_eq!(bare.result("score f --skip-bad")["n"], 3);
    assert_eq!(one("id,truth,pred\nq1,1,2\nq2,5,3\nq3,9,7\nmax,2,2\n").result("score f")["n"], 4);
}

#[test]
fn nothing_in_a_folder_that_could_be_data_is_passed_over() {
    let rows = "truth,pred\n1,2\n5,3\n";
    let lines = "{\"truth\": 1, \"pred\": 2}\n";
    for (other, text, count) in [("d/b.json", lines, 3), ("d/old/a.csv", rows, 4)] {
        let folder = Folder::with(&[("d/a.csv", rows), (other, text)]);
        folder.refuses("score d", "If those are data too, give --read-all yes");
        assert_eq!(folder.result("score d --read-all yes")["n"], count);
        assert_eq!(folder.result("score d --read-all no")["n"], 2);
    }
    // With nothing beside them, they can only be the data.
    for (names, text, count) in
        [(["d/a.json", "d/b.json"], lines, 2), (["d/x/a", "d/y/a"], rows, 4)]
    {
        assert_eq!(Folder::with(&names.map(|name| (name, text))).result("score d")["n"], count);
    }
}

#[test]
fn ordinary_files_raise_no_doubt() {
    let mut draw = noise(3);
    let mut file = |shape: &dyn Fn(f64) -> f64| {
        let mut row = |row| format!("s{row},{},{}\n", shape(draw()), shape(draw()));
        format!("subject,truth,pred\n{}", (0..12).map(&mut row).collect::<String>())
    };
    let shapes: [&dyn Fn(f64) -> f64; 3] =
        [&|x| (x * 10.0).round() / 10.0, &|x| (3.0 + 2.0 * x).round(), &|x| (24.0 * x * x).round()];
    for shape in shapes {
        let files: Vec<_> = (0..200).map(|place| (format!("d/{place}"), file(shape))).collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, text)).collect();
        assert_eq!(Folder::with(&files).result("score d --intervals off")["n"], 2400);
    }
}

#[test]
fn truth_far_from_the_rest_is_not_scored() {
    for marker in [999, 99, -9, -1, -99, 120] {
        let folder = one(format!("truth,pred\n2,3\n9,8\n{marker},6\n14,15\n0,1\n20,19\n5,6\n"));
        folder
            .refuses("score f", &format!("f:4: 'truth' is {marker}, but otherwise lies in 0..20"));
        assert_measure(&folder.result(&format!("score f --missing {marker}")), "rmse", 1.0);
        assert_eq!(folder.result("score f --as-is")["n"], 7);
    }
    let both = one("truth,pred\n2,3\n888,8\n999,6\n14,15\n0,1\n20,19\n5,6\n7,8\n");
    both.refuses("score f", "--missing 999");
    both.refuses("score f --missing 999", "--missing 888");
    let ratings = one(format!("truth,pred\n9,3\n{}", "1,2\n5,4\n3,4\n".repeat(3)));
    ratings.refuses("score f", "--missing 9");
    assert_measure(&ratings.result("score f --missing 9"), "rmse", 1.0);
    assert_eq!(one("truth,pred\n1,2\n5,4\n9,8\n3,4\n1,1\n9,9\n").result("score f")["n"], 6);
    one("valence,pred\n-2,0\n-0.9,0\n0.5,1\n1,1\n0,0\n0.2,0\n").refuses("score f", "--missing -2");
    assert_eq!(one("truth,pred\n-2,0\n-1,0\n0,1\n1,1\n0,0\n1,0\n").result("score f")["n"], 6);
}

#[test]
fn codes_for_no_value_do_not_hide_each_other() {
    for (scale, codes) in [
        (0..=24, &[-9, -8][..]),
        (0..=24, &[-2, -1]),
        (0..=24, &[-9, -8, 99]),
        (1..=5, &[9, 8]),
        (1..=5, &[-1]),
    ] {
        let truths = scale.clone().chain(scale).chain(codes.iter().copied());
        let rows =
            String::from_iter(truths.map(|truth| format!("{truth},{}\n", truth.clamp(0, 24) + 1)));
        let (folder, mut line) = (one(format!("truth,pred\n{rows}")), String::from("score f"));
        for code in codes {
            folder.refuses(&line, &format!("--missing {code};"));
            line += &format!(" --missing {code}");
        }
        assert_measure(&folder.result(&format!("{line} --as-is")), "rmse", 1.0);
    }
    for scale in [-3..=3, -5..=5, -10..=10, 1..=9, 0..=9] {
        let rows = scale.cycle().take(63).map(|truth| format!("{truth},{}.5\n", truth * 3 % 7));
        assert_eq!(
            one(format!("truth,pred\n{}", String::from_iter(rows))).result("score f")["n"],
            63
        );
    }
}

#[test]
fn skipping_hides_no_bad_join() {
    two("id,truth\n1,1\n2,5\n3,9\n", "id,pred\n0,1\n1,\n2,9\n")
        .refuses("score f g", "Write the keys alike");
    let visits = two("person,visit,truth\na,1,1\na,2,9\n", "person,visit,pred\na,2,9\na,1,1\n");
    assert_measure(&visits.result("score f g"), "rmse", 0.0);
    assert_measure(&visits.result("score f g --group visit --skip-bad"), "rmse", 0.0);
    two("person,visit,truth\na,1,1\na,2,9\n", "person,pred\na,9\na,1\n")
        .refuses("score f g --skip-bad", "apart by 'visit'");
    two("person,visit,truth\na,1,1\nb,1,3\n", "person,visit,pred\na,2,9\nb,2,8\n")
        .refuses("score f g", "has no prediction");
    let waves = two("person,visit,truth\na,1,1\na,2,9\n", "person,wave,pred\na,2,9\n");
    waves.refuses("score f g --skip-bad", "give --key person,visit=wave;");
    waves.refuses(
        "score f g --skip-bad --key person",
        "f repeats a key, and may tell those rows apart by 'visit'",
    );
    assert_measure(&waves.result("score f g --skip-bad --key person,visit=wave"), "rmse", 0.0);
    let indexed = two("id,truth\n301,1\n302,5\n", ",pred\n302,6\n301,2\n");
    indexed.refuses("score f g", "--key id=1");
    assert_measure(&indexed.result("score f g --key id=1"), "rmse", 1.0);
    indexed.refuses("score f g --key id=1 --by-position", "cannot be used with");
    let mixed =
        [("t", "id,truth\n7,1\n9,5\n"), ("a", "pred\n2\n6\n"), ("b", "sample,pred\n9,7\n7,3\n")];
    let line = "compare t a b --by-position --key id=sample --measure rmse";
    assert_measure(&Folder::with(&mixed).result(line)["systems"][1], "rmse", 2.0);
}

#[test]
fn a_skipped_total_is_no_code_for_a_missing_value() {
    let rows = String::from_iter((0..60).map(|at| format!("{at},{},{}\n", at % 9, at % 9 + 1)));
    let summed = one(format!("id,truth,pred\n{rows}Total,231,291\n"));
    assert_measure(&summed.result("score f --skip-bad"), "rmse", 1.0);
}

#[test]
fn a_visit_is_part_of_the_key_and_no_system() {
    let renamed = two("person,visit,truth\n1,1,1\n2,1,3\n", "id,visit,pred\n1,1,2\n2,2,9\n");
    renamed.refuses("score f g", "give --key person=id,visit");
    assert_measure(&renamed.result("score f g --key person=id,visit --skip-bad"), "rmse", 1.0);
    let months = two("person,month,truth\na,1,1\nb,1,3\n", "person,month,pred\na,1,2\nb,2,9\n");
    assert_measure(&months.result("score f g --skip-bad"), "rmse", 1.0);
    one("person,visit,truth,svm\na,1,1,2\nb,2,5,6\n").refuses("compare f", "and found 1");
}

#[test]
fn a_watch_has_the_same_doubts() {
    let line = "watch f --once --scale 0..9";
    one("emotion,truth,pred\njoy,1,2\nanger,5,6\n").refuses(line, "'emotion' may set apart rows");
    let summed = one("id,truth,pred\ns1,1,2\ns2,5,6\nMax,5,6\n");
    summed.refuses(line, "f:4: this row seems to sum up");
    assert_measure(&watched(&summed, "f --scale 0..9 --as-is"), "rmse", 1.0);
    one("site,id,truth,pred\nA,1,1,2\nB,2,5,6\n,Total,6,8\n").refuses(line, "f:4: this row seems");
    for text in [
        "id,truth,pred\n1,1,2\n2,5,6\n3,3,4\navg,3,9\nbo,1,2\nMax,1,2\n",
        "truth,pred,id\n1,2,301_P\n5,6,302_P\n3,4,303_P\n9,12,Total\n",
    ] {
        let live = one(text);
        let pipe = std::fs::File::open(live.path().join("f")).unwrap();
        let output = live.command("watch --scale 0..9").stdin(pipe).output().unwrap().stdout;
        let end: serde_json::Value =
            serde_json::from_str(str::from_utf8(&output).unwrap().lines().last().unwrap()).unwrap();
        assert_measure(&end["results"][0]["total"], "rmse", 1.0);
        assert_eq!(end["unreadable_rows"], 1);
    }
    let log = one("truth=1 pred=2\ntruth=5 pred=6\ntruth=3 pred=4, avg latency=12ms\n");
    assert_eq!(log.result("score f")["n"], 3);
}

#[test]
fn a_long_table_is_scored_apart() {
    let long = |name: &str, [first, second]: [&str; 2]| {
        format!("file,{name},x\na,{first},1\na,{second},6\nb,{first},2\nb,{second},7\n")
    };
    for (name, values) in
        [("dimension", ["1", "2"]), ("kind", ["arousal", "valence"]), ("what", ["calm", "warm"])]
    {
        let predictions =
            format!("x,{name},file\n9,{1},b\n8,{1},a\n3,{0},b\n2,{0},a\n", values[0], values[1]);
        let truth = long(name, values);
        let both = truth
            .replace(",x\n", ",truth,pred\n")
            .replace("1\na", "1,2\na")
            .replace("6\n", "6,8\n")
            .replace("2\nb", "2,3\nb")
            .replace("7\n", "7,9\n");
        let folder = Folder::with(&[("f", truth), ("g", predictions), ("both", both)]);
        let keyed = ["both", "f g --truth x"].map(|files| format!("{files} --key file,{name}"));
        for files in ["both", "f g --truth x", &keyed[0], &keyed[1]] {
            folder.refuses(&format!("score {files}"), &format!("Score each with --by {name}"));
            let all = folder.json(&format!("score {files} --by {name}"));
            assert_measure(&all["results"][0], "rmse", 1.0);
            assert_measure(&all["results"][1], "rmse", 2.0);
        }
    }
    let visits = one("subject,when,truth,pred\na,pre,1,2\na,post,5,6\nb,pre,2,3\nb,post,4,5\n");
    visits.refuses("score f", "pool them with --as-is");
    assert_eq!(visits.result("score f --as-is")["n"], 4);
    visits.refuses("score f --key subject,when", "pool them with --as-is");
    let renamed = two(&long("dimension", ["u", "v"]), &long("dim", ["u", "v"]));
    for option in ["--by dimension", "--by dim"] {
        renamed.refuses(&format!("score f g {option}"), "give --by dimension=dim");
    }
    assert_eq!(renamed.json("score f g --by dimension=dim")["results"][1]["n"], 2);
    // A column that only the truth has makes subgroups.
    let all = two("id,lang,x\n1,de,1\n2,en,2\n3,de,7\n", "id,x\n3,8\n2,5\n1,2\n")
        .json("score f g --by lang");
    assert_eq!([&all["results"][0]["n"], &all["results"][1]["n"]], [2, 1]);
}

#[test]
fn a_long_table_with_no_identifier_is_not_pooled() {
    let table = |header: &str, [a, b]: [&str; 2]| {
        one(format!("{header}\n{a},1,2\n{b},6,8\n{a},2,3\n{b},7,9\n"))
    };
    let files =
        [("f/arousal.csv", "truth,pred\n1,2\n2,3\n"), ("f/valence.csv", "truth,pred\n6,8\n7,9\n")];
    for (folder, option) in [
        (table("what,truth,pred", ["calm", "warm"]), "--by what"),
        (table("task,truth,pred", ["1", "2"]), "--by task"),
        (table("name,truth,pred", ["arousal", "valence"]), "--by 1"),
        (table("", ["arousal", "valence"]), "--by 1"),
        (Folder::with(&files), "--by file"),
    ] {
        folder.refuses("score f", option);
        let all = folder.json(&format!("score f {option}"));
        assert_measure(&all["results"][0], "rmse", 1.0);
        assert_measure(&all["results"][1], "rmse", 2.0);
    }
}

#[test]
fn the_column_of_by_may_be_in_the_predictions_alone() {
    let files = two("id,x\n1,1\n2,2\n3,7\n", "id,lang,x\n3,de,8\n2,en,5\n1,de,2\n");
    let all = files.json("score f g --by lang");
    for (place, (value, error)) in [("de", 1.0), ("en", 3.0)].into_iter().enumerate() {
        assert_eq!(all["results"][place]["by"]["value"], value);
        assert_measure(&all["results"][place], "rmse", error);
    }
    let short = two("id,x\n1,1\n2,2\n3,7\n4,4\n", "id,lang,x\n3,de,8\n2,en,5\n1,de,2\n");
    short.refuses("score f g --by lang", "'4' has no prediction");
    short.refuses("score f g --by lang --fill 0", "--fill cannot place them");
    let all = short.json("score f g --by lang --skip-bad");
    assert_measure(&all["results"][0], "rmse", 1.0);
    assert_eq!(all["results"][0]["counts"]["skipped"], 1);
}

#[test]
fn a_column_that_both_files_have_is_not_therefore_a_score() {
    let files = two("id,duration,phq\na,30.5,1\nb,12,5\n", "id,duration,phq\na,30.4,2\nb,12,6\n");
    files.refuses("score f g", "both files have 'duration'");
    for (header, rows) in
        [("id,total_duration,phq", "a,3,1\nb,2,5"), ("id,duration,mood", "a,3,low\nb,2,high")]
    {
        let text = format!("{header}\n{rows}\n");
        two(&text, &text.replace('3', "4")).refuses("score f g", "duration', which could be");
    }
    let all = files.json("score f g --truth phq");
    assert_eq!(all["results"].as_array().unwrap().len(), 1);
    assert_measure(&all["results"][0], "rmse", 1.0);
}

#[test]
fn clocks_that_count_differently_are_refused() {
    let file = |name: &str, times: std::ops::Range<u32>| {
        format!(
            "{name},x\n{}",
            times.map(|time| format!("{time},{}\n", time % 7)).collect::<String>()
        )
    };
    for (name, truth, predictions, cause) in [
        ("frame", 0..100, 0..250, "run on to 2.52 times"),
        ("frame", 0..300, 0..250, "run on to 1.20 times"),
        ("time", 0..20, 0..500, "different rates"),
        ("frame", 1..101, 0..100, "different starts"),
    ] {
        let files = two(&file(name, truth), &file(name, predictions));
        files.refuses("score f g --skip-bad", cause);
        assert_measure(&files.result("score f g --skip-bad --as-is"), "rmse", 0.0);
    }
    assert_eq!(two(&file("frame", 0..100), &file("frame", 0..103)).result("score f g")["n"], 100);
    two(
        "time,x\n2026-03-01 08:00,1\n2026-03-01 09:00,2\n",
        "time,x\n2026-03-01 09:00+01:00,2\n2026-03-01 10:00+01:00,3\n",
    )
    .refuses("score f g", "have a time zone and others none");
}

#[test]
fn advice_never_mispairs_rows() {
    let says = |folder: Folder| String::from_utf8(folder.run("score f g --fill 0").stderr).unwrap();
    for (truth, predictions) in [
        ("video,x\na,1\na,2\nb,3\nb,4\n", "video,x\nb,3\nb,4\na,1\na,2\n"),
        ("song_id,x\n1,1\n2,5\n", "musicId,x\n2,5\n1,1\n"),
        ("id,x\na,1\nb,2\n", "id,x\nc,2\nd,1\n"),
        ("track,truth\n1,1\n2,5\n", "song,pred\n2,5\n1,1\n"),
        ("time,x\n0,1\n1,2\n", "frame,x\n0,1\n1,2\n"),
    ] {
        let message = says(two(truth, predictions));
        assert!(message.starts_with("error"), "{predictions}");
        assert!(!message.contains("--by-position") && !message.contains("--skip-bad"), "{message}");
    }
    let in_step = two("video,x\na,1\na,2\nb,3\nb,4\n", "video,x\na,2\na,3\nb,4\nb,5\n");
    in_step.refuses("score f g", "--by-position");
    assert_measure(&in_step.result("score f g --by-position"), "rmse", 1.0);
}

#[test]
fn a_mark_that_may_set_thousands_apart_is_asked_about() {
    for (text, mark) in [
        ("truth,pred\n900,1000\n\"1,100\",1200\n", "comma"),
        ("truth\tpred\n1,100\t1,200\n2,500\t2,600\n", "comma"),
        ("truth;pred\n1,100;1,200\n2,500;2,600\n", "comma"),
        ("truth;pred\n1.100;1.200\n2.500;2.600\n", "point"),
        ("truth,pred\n900.5,1000.5\n\"1,100.5\",1200.5\n", "comma"),
        ("truth;pred\n900;1.000\n1.100;1.200\n", "point"),
    ] {
        one(text).refuses("score f", &format!("give --thousands {mark}"));
        assert_measure(&one(text).result(&format!("score f --thousands {mark}")), "rmse", 100.0);
    }
    one("truth;pred\n1,100;950\n1,250;990\n").refuses("score f", "give --thousands comma");
    let places = "truth\tpred\n1,125\t1,625\n2,250\t2,750\n";
    assert_measure(&one(places).result("score f --thousands none"), "rmse", 0.5);
    for text in [places.replace(',', "."), format!("{places}0,5\t1\n")] {
        assert_measure(&one(text).result("score f"), "rmse", 0.5);
    }
}

#[test]
fn no_row_is_swallowed_by_a_quote_or_a_comment() {
    let stray = one("text\ttruth\tpred\n\"so tired\t1\t2\nfine\t2\t3\nhe said\"\t7\t8\n");
    stray.refuses("score f", "f:2: a quote is not closed on its line");
    assert_eq!(stray.result("score f --quotes no")["n"], 3);
    let broken = one("text,truth,pred\n\"a, b, c\n1,000 times\",1,2\nd,5,6\n");
    assert_eq!(broken.result("score f")["n"], 2);
    assert_eq!(
        one("text,truth,pred\n# 1 fan,1,4\n% of me,2,2\n# a note\nok,7,8\n").result("score f")["n"],
        3
    );
    one("id,truth,pred\na,1,4\n# b,2,2\nc,7,8\n").refuses("score f", "f:3: this row's identifier");
    one("truth,pred\n1,4\n#DIV/0!,2\n").refuses("score f", "f:3: '#DIV/0!' in 'truth'");
    let result = one("truth,pred\n1,4\n# 2,2\n7,8\n").result("score f");
    assert_eq!(
        (&result["n"], &result["remarks"][0]),
        (&json!(2), &json!("Skipped 1 line of other text in f."))
    );
}

#[test]
fn a_prediction_that_is_marked_as_missing_is_not_scored() {
    let folder = one("truth,pred\n1,2\n-999,-999\n5,-999\n3,4\n");
    folder.refuses("score f --missing -999", "f:4: 'pred' is -999, which --missing marks");
    assert_measure(&folder.result("score f --missing -999 --skip-bad"), "rmse", 1.0);
    assert_eq!(folder.result("score f --missing -999 --as-is")["n"], 3);
    assert_measure(&watched(&folder, "f --scale 0..9 --missing -999"), "rmse", 1.0);
}

#[test]
fn advice_fits_the_fault() {
    for (rows, unfit) in [
        ("a,1,inf\nb,2,3\nc,3,4\n", "--classes"),
        ("a,8%,5%\nb,2%,3%\n", "--"),
        ("a,1,2\nid,truth,pred\nb,2,3\n", "--classes"),
        ("a,1,2\n,2,3\n,5,4\nb,3,3\n,7,9\n,1,1\n", "--skip-bad"),
    ] {
        let message = one(format!("id,truth,pred\n{rows}")).run("score f --group id").stderr;
        let message = String::from_utf8(message).unwrap();
        assert!(message.starts_with("error: f:") && !message.contains(unfit), "{message}");
    }
    assert!(
        one(",,truth,pred\na,0,1,2\na,1,3,3\n").text("score f").contains("Not used: column 2.")
    );
}
