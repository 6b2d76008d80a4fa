//! Screening at a cut-off, and the confusion matrix.

use serde_json::json;

use crate::common::{Folder, assert_measure, columns};

fn sample() -> Folder {
    columns(&[2.0, 8.0, 9.0, 10.0, 12.0, 15.0, 21.0], &[4.0, 9.5, 9.2, 9.2, 8.7, 13.0, 1e100])
}

#[test]
fn the_phq_screens_at_ten_unless_told_otherwise() {
    let (folder, line) = (sample(), "score a.csv --scale phq8 --intervals independent");
    let result = folder.result(line);
    let counts = json!({"cutoff": 10.0, "true_positives": 2, "false_negatives": 2, "false_positives": 1, "true_negatives": 2});
    assert_eq!(result["screening"], counts);
    let expected = [0.5, 2.0 / 3.0, 2.0 / 3.0, 0.5, 4.0 / 7.0, 8.5 / 12.0];
    for (key, value) in
        ["sensitivity", "specificity", "ppv", "npv", "f1", "auc"].into_iter().zip(expected)
    {
        assert_measure(&result, key, value);
        assert_eq!(result["measures"][key]["interval_method"], "wilson");
    }
    assert_eq!(result["confusion"]["starts"], json!([0.0, 5.0, 10.0, 15.0, 20.0]));
    assert_eq!(result["confusion"]["counts"][2], json!([0, 2, 0, 0, 0]));
    assert!(folder.text(line).contains("Screening is for 10 or more: 4 cases."));
    assert_measure(&folder.result(&format!("{line} --cutoff 15")), "auc", 1.0);
}

#[test]
fn a_truth_at_a_decimal_cutoff_is_a_case() {
    let result = columns(&[0.29, 0.3, 0.7], &[0.2, 0.1, 0.3])
        .result("score a.csv --scale 0..1 --cutoff 0.3");
    assert_eq!([&result["screening"]["cutoff"], &result["confusion"]["starts"][3]], [0.3; 2]);
    assert_measure(&result, "sensitivity", 0.5);
    assert_measure(&result, "auc", 0.5);
}

#[test]
fn a_cutoff_that_is_missing_or_off_the_scale_is_explained() {
    let folder = sample();
    assert!(folder.result("score a.csv --scale bdi2")["measures"]["auc"].is_null());
    for (options, expected) in [
        ("--cutoff 10", "--cutoff needs a --scale"),
        ("--scale bdi2 --require auc>0.5", "auc needs a --scale and a --cutoff"),
        ("--scale phq8 --cutoff 9.5", "a whole number above 0, and up to 24"),
        ("--scale phq8 --cutoff nan", "a whole number above 0, and up to 24"),
        ("--scale 0..24 --levels 4 --cutoff 10", "an edge between the 4 equal classes"),
    ] {
        folder.refuses(&format!("score a.csv {options}"), expected);
    }
    folder.refuses(
        "agreement a.csv --subset 3 --scale phq8 --cutoff 10",
        "only score, compare and watch",
    );
}

#[test]
fn systems_are_ranked_and_watched_by_screening_measures() {
    let rows = (0..60).map(|row| format!("p{row},{},{},{}\n", row % 30, row * 7 % 30, row % 30));
    let folder = Folder::with(&[(
        "a.csv",
        format!("participant,truth,poor,good\n{}", String::from_iter(rows)),
    )]);
    let result = folder.result("compare a.csv --scale bdi2 --cutoff 14 --measure auc,f1");
    assert_eq!([&result["pairs"][0]["better"], &result["pairs"][1]["better"]], ["good"; 2]);
    assert_measure(&result["systems"][0], "auc", 1.0);
    let raises = |system| {
        let options = "--scale bdi2 --cutoff 14 --window 30 --once --no-default-alarms --alarm sensitivity<0.9";
        folder
            .text(&format!("watch a.csv --truth truth --prediction {system} {options}"))
            .contains("\"raised\":true")
    };
    assert_eq!(["poor", "good"].map(raises), [true, false]);
}
