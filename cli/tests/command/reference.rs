//! The field's layouts against numpy's and scipy's values, and files that are easy to misread.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::{assert_measure, columns};

fn shared(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("ORDEVAL_REFERENCE_DATA").unwrap()).join(name)
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn every_layout_matches() {
    let folder = shared("layouts");
    let expected: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (arguments, names) in [
        ("score plain.csv", &["arousal"][..]),
        ("score recola-raters.csv", &["arousal"]),
        ("score recola-truth.arff recola-predictions.arff", &["arousal"]),
        ("score avec-truth.csv avec-predictions.csv", &["arousal", "valence"]),
        ("score affwild-truth.txt affwild-predictions.txt --missing -5", &["valence", "arousal"]),
        ("questionnaire erisk-truth.txt erisk-predictions.txt", &["erisk"]),
    ] {
        let output = columns(&[], &[])
            .command(arguments)
            .arg("--json")
            .current_dir(&folder)
            .output()
            .unwrap();
        let found: Value = serde_json::from_slice(&output.stdout).expect(arguments);
        assert_eq!(found["results"].as_array().unwrap().len(), names.len());
        for (index, name) in names.iter().enumerate() {
            for (key, value) in expected[name].as_object().unwrap() {
                match key.as_str() {
                    "n" => assert_eq!(&found["results"][index]["n"], value),
                    _ => assert_measure(&found["results"][index], key, value.as_f64().unwrap()),
                }
            }
        }
    }
}

/// A case's folder | its command | what that must ask, if anything | the options that answer | a
/// measure | its value in each result.
const CASES: &str = "\
arff-comments | score scores.arff | | | rmse | 0.707
bracketed-numbers | score results.csv | | | ccc | 0.955
class-words | score results.csv | --classes | --classes minimal,mild,moderate,severe | ccc | 0.883
class-words | score results.csv --scale bdi2 | | | ccc | 0.883
closing-total | score scores.csv | --skip-bad | --skip-bad | rmse | 1.225
date-spellings | score truth.csv predictions.csv | | | rmse | 1
folder-suffixes | score gold pred | --columns | --columns id,text,emotion,x --by emotion | ccc | 0.969 0.947
frames-in-one-file | score labels predictions.txt | | | ccc | 0.984 0.983
free-text | score ratings.csv | | | ccc | 0.703
hash-in-data | score scores.csv | | | rmse | 1.658
key-in-another-column | score truth.csv pred.csv --truth score --prediction 2 | --key | --key essay_id=1 | ccc | 0.961
key-under-another-name | score truth.csv pred.csv | --key song_id=musicId | --key song_id=musicId | ccc | 0.955
long-format | score scores.csv | --by dimension | --by dimension | ccc | -1 -1
missing-marker | score scores.csv | --missing 999 | --missing 999 | rmse | 1.871
number-then-words | score gold.txt pred.txt | | | ccc | 0.883
questionnaire-with-totals | questionnaire truth.csv pred.csv --form phq8 | | | ahr | 0.578
questionnaire-with-totals | questionnaire truth.csv pred.csv --form phq8 | | | acr | 0.859
role-word-inside-a-name | score scores.csv | --prediction | --prediction llm_score | rmse | 0
score-under-another-name | score truth.csv pred.csv | --truth | --truth PHQ_Score --prediction PHQ8_Score | rmse | 2.042
segments | score truth.csv predictions.csv | | | rmse | 0.1
serial-logs | score plotter.log | | | ccc | 0.961
serial-logs | score stamped.log | | | ccc | 0.961
serial-logs | watch plotter.log --once --scale 0..24 | | | ccc | 0.961
serial-logs | watch stamped.log --once --scale 0..24 | | | ccc | 0.961
stray-quote | score scores.tsv | --quotes no | --quotes no | rmse | 4.754
swapped-files | score truth.csv predictions.csv | Give the truth first | | |
thousands | score scores.csv | --thousands comma | --thousands comma | rmse | 144.914
two-frame-rates | score truth.csv predictions.csv | different rates | | |
two-index-columns | score scores.csv | | | rmse | 0.707";

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn every_case_gives_its_value_or_a_safe_question() {
    for case in CASES.lines() {
        let parts: Vec<_> = case.split('|').map(str::trim).collect();
        let [name, command, question, answer, key, values] = parts[..] else { panic!("{case}") };
        let run = |options: &str| {
            let mut command = columns(&[], &[]).command(&format!("{command} {options} --json"));
            command.current_dir(shared("cases").join(name)).output().unwrap()
        };
        if !question.is_empty() {
            let output = run("");
            let message = String::from_utf8(output.stderr).unwrap();
            assert!(
                message.contains(question) && !message.contains("--by-position"),
                "{case}: {message}"
            );
            assert_eq!(output.status.code(), Some(1), "{case}");
        }
        if !key.is_empty() {
            let output = run(answer).stdout;
            let last = serde_json::Deserializer::from_slice(&output).into_iter::<Value>().last();
            let last = last.expect(case).unwrap();
            let found = last["results"].as_array().unwrap().iter().map(|result| {
                let value = &result.get("total").unwrap_or(result)["measures"][key]["value"];
                ((value.as_f64().unwrap() * 1e3).round() / 1e3).to_string()
            });
            assert_eq!(found.collect::<Vec<_>>().join(" "), values, "{case}");
        }
    }
}
