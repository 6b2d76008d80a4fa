//! `ordeval questionnaire`.

use serde_json::json;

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
fn a_blank_answer_is_the_same_between_tabs_as_between_commas() {
    for (blank, other) in [("bo", "ann"), ("ann", "bo")] {
        let lines = [line(blank, "0", ""), line(other, "0", "0")];
        for (number, text) in [(1, lines.concat()), (2, lines[1].clone() + &lines[0])] {
            for mark in ["\t", ","] {
                let folder = against(&text.replace(' ', mark));
                let cause = format!("p:{number}: '' is not an answer to question 16");
                folder.refuses("questionnaire t p", &cause);
                assert_eq!(folder.result("questionnaire t p --skip-bad")["n"], 1);
            }
        }
    }
    let aligned = (line("ann", "0", "1a") + &line("bo", "3", "0")).replace(' ', "\t\t");
    assert_measure(&against(&aligned).result("questionnaire t p"), "ahr", 1.0);
}

#[test]
fn subjects_are_paired_by_identifier() {
    let plain = line("bo", "3", "0") + &line("cy", "1", "0") + &line("ann", "0", "1B");
    let header: String = (1..=21).map(|item| format!(",q{item}")).collect();
    for predictions in [
        plain.replacen(' ', "\t ", 5),
        format!("subject{header}\n{}", plain.replace(' ', ",")),
        format!("subject{header},\n{}", plain.replace(' ', ",").replace('\n', ",\n")),
        plain.replace(' ', ";").replace('\n', ";;\n"),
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
fn thousands_of_subjects_keep_their_own_answers() {
    let own = |subject: usize| line(&format!("s{subject}"), &(subject % 3).to_string(), "0");
    let truth: String = (0..10_000).map(own).collect();
    let predictions: String = (1..10_000).rev().map(own).collect();
    let more = ["new", "s7", "new"].map(|subject| line(subject, "3", "0")).concat();
    let folder = Folder::with(&[
        ("t", truth + &line("s8", "3", "0")),
        ("p", line("s0", "1", "9") + &predictions + &more),
    ]);
    let result = folder.result("questionnaire t p --skip-bad");
    assert_eq!(result["n"], 9999);
    assert_eq!(result["counts"], json!({"skipped": 1, "duplicates": 3, "without_truth": 1}));
    assert_measure(&result, "ahr", 1.0);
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
    let trailing =
        (0..40).map(|subject| line(&format!("s{subject}"), "0", "0").replace('\n', " \n"));
    let late = trailing.collect::<String>() + &ann.replace('\n', " 2\n");
    against(&late.replace(' ', ",")).refuses("questionnaire t p", "p:41: expected 22 fields");
    against(&ann).refuses(
        "questionnaire t p --form phq8",
        "t: expected an identifier and 8 answers, but found 21",
    );
}

/// Two subjects' answers to `items`, counted from 1, under the names that `name` gives.
fn headed(items: &[usize], name: impl Fn(usize) -> String) -> String {
    let row = |first: &str, field: &dyn Fn(usize) -> String| {
        items.iter().fold(first.to_owned(), |row, &item| row + "," + &field(item)) + "\n"
    };
    let answer =
        |item: usize| if matches!(item, 16 | 18) { "2b".into() } else { (item % 4).to_string() };
    row("id", &name)
        + &row("ann", &answer)
        + &row("bo", &|item| (item / 7).min(usize::from(item < 16)).to_string())
}

#[test]
fn items_are_paired_by_their_names() {
    let numbered = |item: usize| format!("q{item}");
    let worded = |item: usize| format!("about_{}", char::from(b'a' + item as u8));
    let (phq, bdi): (Vec<_>, Vec<_>) = ((1..=8).collect(), (1..=21).collect());
    let (reversed, mut as_text): (Vec<_>, _) = ((1..=8).rev().collect(), bdi.clone());
    as_text.sort_by_key(usize::to_string);
    let bare = headed(&bdi, numbered).split_once('\n').unwrap().1.to_owned();
    for (form, truth, predictions) in [
        ("phq8", headed(&phq, numbered), headed(&reversed, numbered)),
        (
            "phq8",
            headed(&phq, |item| format!("PHQ8_{item}")),
            headed(&reversed, |item| (item - 1).to_string()),
        ),
        ("phq8", headed(&phq, worded), headed(&reversed, |item| worded(item) + "_pred")),
        ("bdi", headed(&as_text, numbered), headed(&as_text, numbered)),
        (
            "phq8",
            headed(&phq, numbered),
            format!("# {}", headed(&reversed, numbered).replace(',', " ")),
        ),
        ("bdi", bare, headed(&as_text, numbered)),
    ] {
        let folder = Folder::with(&[("t", truth), ("p", predictions)]);
        let result = folder.result(&format!("questionnaire t p --form {form}"));
        assert_eq!(result["n"], 2);
        assert_measure(&result, "ahr", 1.0);
    }
    for (last, cause) in
        [(9, "t has the item 'q8', but p does not"), (7, "p has several columns like 'q7'")]
    {
        let predictions = headed(&[1, 2, 3, 4, 5, 6, 7, last], numbered);
        Folder::with(&[("t", headed(&phq, numbered)), ("p", predictions)])
            .refuses("questionnaire t p --form phq8", cause);
    }
}

#[test]
fn items_are_found_among_totals_by_their_names_or_an_option() {
    let phq: Vec<_> = (1..=8).collect();
    let with_total = |text: &str| text.replace('\n', ",3\n").replacen(",3\n", ",PHQ8_Score\n", 1);
    let numbered = headed(&phq, |item| format!("PHQ8_{item}"));
    let worded = headed(&phq, |item| format!("about_{}", char::from(b'a' + item as u8)));
    for (truth, predictions, option) in [
        (with_total(&numbered), with_total(&numbered), ""),
        (with_total(&worded), worded.clone(), ""),
        (with_total(&worded), with_total(&worded), "--items about_b..about_i"),
    ] {
        let folder = Folder::with(&[("t", truth), ("p", predictions)]);
        let result = folder.result(&format!("questionnaire t p --form phq8 {option}"));
        assert_eq!(result["remarks"], json!(["Not used: 'PHQ8_Score'."]));
        assert_measure(&result, "ahr", 1.0);
        if !option.is_empty() {
            folder.refuses("questionnaire t p --form phq8", "Name the answers with --items");
        }
    }
}

#[test]
fn items_that_could_be_mistaken_are_named_for_each_file() {
    let truth = "id,a,b,c,d,e,f,g,h\nann,0,1,2,3,0,0,1,1\n";
    for (predictions, items) in [
        ("id,z,y,x,w,v,u,t,s\nann,2,1,0,0,3,2,1,0\n", "s,t,u,v,w,x,y,z"),
        ("id,a,b,c,d,e,f,g,h,s,t,u,v,w,x,y,z\nann,0,1,2,3,0,0,1,1,0,1,2,3,0,0,1,2\n", "s..z"),
    ] {
        let folder = Folder::with(&[("t", truth), ("p", predictions)]);
        let line = "questionnaire t p --form phq8";
        folder.refuses(line, "--items twice");
        folder.refuses(&format!("{line} --items a..h"), "--items twice");
        assert_measure(
            &folder.result(&format!("{line} --items a..h --items {items}")),
            "ahr",
            0.875,
        );
    }
}
