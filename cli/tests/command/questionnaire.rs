//! `ordeval questionnaire`.

use crate::common::{Folder, assert_measure, assert_near};

/// A BDI line with `answer` to every question but the 16th.
fn line(subject: &str, answer: &str, sleep: &str) -> String {
    let mut answers = [answer; 21];
    (answers[15], answers[17]) = (sleep, "0");
    format!("{subject} {}\n", answers.join(" "))
}

fn against(predictions: &str) -> Folder {
    Folder::with(&[("t", &*(line("ann", "0", "1a") + &line("bo", "3", "0"))), ("p", predictions)])
}

#[test]
fn subjects_are_paired_by_identifier() {
    let plain = line("bo", "3", "0") + &line("cy", "1", "0") + &line("ann", "0", "1B");
    let header: String = (1..=21).map(|item| format!(",q{item}")).collect();
    for predictions in [
        plain.replacen(' ', "\t ", 5),
        format!("subject{header}\n{}", plain.replace(' ', ",")),
        plain,
    ] {
        let result = against(&predictions).result("questionnaire t p");
        assert_eq!([&result["n"], &result["counts"]["without_truth"]], [2, 1]);
        for (key, value) in [("ahr", 41.0 / 42.0), ("acr", 1.0), ("adodl", 1.0), ("dchr", 1.0)] {
            assert_measure(&result, key, value);
        }
        assert_near(&result["measures"]["ahr"]["random"], (19.0 / 4.0 + 2.0 / 7.0) / 21.0);
        assert_near(&result["measures"]["dchr"]["chance"], 0.5);
    }
}

#[test]
fn faults_name_the_line_unless_skipped() {
    let ann = line("ann", "0", "1a");
    for (second, cause) in [
        (String::new(), "t:2: 'bo' has no prediction in p"),
        (line("bo", "3", "4a"), "p:2: '4a' is not an answer to question 16"),
        (ann.clone(), "p:2: duplicate subject 'ann', first seen at p:1"),
    ] {
        let folder = against(&format!("{ann}{second}"));
        folder.refuses("questionnaire t p", cause);
        assert!(folder.text("questionnaire t p --skip-bad").contains("Skipped 1 subject"));
        assert!(folder.text("questionnaire t p --skip-bad --csv").contains("\nahr,1,1,"));
    }
    against(&ann).refuses(
        "questionnaire t p --form phq8",
        "t:1: expected an identifier and 8 answers, but found 21",
    );
}
