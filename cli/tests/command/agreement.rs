use ordeval::{Config, Evaluator, Measure, Moments, Scale, slice};
use serde_json::{Value, json};

use crate::common::{Folder, assert_near, columns, noise};

fn speakers(count: usize) -> (Vec<f64>, Vec<f64>) {
    let mut draw = noise(7);
    let speaker = |_| {
        let truth = (12.0 + 12.0 * draw()).round();
        (truth, ((truth + 9.0 * draw()) * 2.0).round() / 2.0)
    };
    (0..count).map(speaker).unzip()
}

/// A measure of the values, or of their PHQ-8 bands, from a fresh evaluator.
fn measure_afresh(table: &str, key: &str, truth: &[f64], prediction: &[f64]) -> Option<f64> {
    let measure = Measure::from_key(key).unwrap();
    let config = Config::new(Scale::PHQ8);
    let mut memory = vec![0; config.words()];
    let evaluator = Evaluator::init(&mut memory, &config).unwrap();
    evaluator.push_many(truth, prediction).unwrap();
    if measure.is_class() {
        return evaluator.by_band().unwrap().measure(measure).ok();
    }
    let band = |value: &f64| ((value + 0.5) / 5.0).floor().clamp(0.0, 4.0);
    let ranked = |value: &f64| if table == "regression" { *value } else { band(value) };
    let [x, y] = [truth, prediction].map(|values| values.iter().map(ranked).collect::<Vec<_>>());
    let scratch = &mut vec![0; slice::scratch_words(x.len())];
    match measure {
        Measure::Spearman => slice::spearman(&x, &y, scratch).ok(),
        Measure::KendallTauB => slice::kendall_tau_b(&x, &y, scratch).ok(),
        _ => evaluator.measure(measure).ok(),
    }
}

fn cells(result: &Value) -> Vec<(&str, &str, &str, &Value)> {
    let mut cells = Vec::new();
    for table in ["regression", "classification"] {
        for (first, entry) in result[table].as_object().unwrap() {
            let others = entry["with"].as_object().unwrap();
            cells.extend(others.iter().map(|(second, cell)| (table, &**first, &**second, cell)));
        }
    }
    assert_eq!(cells.len(), 72);
    cells
}

#[test]
fn every_cell_matches_scoring_each_subset_afresh() {
    let (truth, prediction) = speakers(9);
    let mut left_out = 0;
    for size in [3, 7] {
        let result = columns(&truth, &prediction)
            .result(&format!("agreement a.csv --subset {size} --scale phq8"));
        let masks: Vec<_> = (0u32..1 << 9).filter(|mask| mask.count_ones() == size).collect();
        assert_eq!(
            (&result["subsets"], &result["exhaustive"]),
            (&json!(masks.len()), &json!(true))
        );
        for (table, first, second, cell) in cells(&result) {
            let mut moments = Moments::new();
            for mask in &masks {
                let rows = (0..9).filter(|row| mask >> row & 1 == 1);
                let (x, y): (Vec<_>, Vec<_>) =
                    rows.map(|row| (truth[row], prediction[row])).unzip();
                match [first, second].map(|key| measure_afresh(table, key, &x, &y)) {
                    [Some(a), Some(b)] => moments.push_f64(a, b).unwrap(),
                    _ => left_out += 1,
                }
            }
            assert_near(&cell["value"], moments.pearson().unwrap());
            assert_eq!(cell["subsets"], moments.count());
        }
    }
    assert!(left_out > 0, "the data should have undefined subsets");
}

#[test]
fn a_sample_is_seeded_and_close_to_the_whole() {
    let (truth, prediction) = speakers(35);
    let folder = columns(&truth, &prediction);
    let run = |more| folder.result(&format!("agreement a.csv --subset 31 --scale phq8 {more}"));
    let (whole, sample) = (run(""), run("--max-subsets 5000"));
    assert_eq!((&whole["subsets"], &whole["exhaustive"]), (&json!(52_360), &json!(true)));
    assert_eq!((&sample["subsets"], &sample["exhaustive"]), (&json!(5000), &json!(false)));
    assert_eq!(sample, run("--max-subsets 5000 --seed 0"));
    assert_ne!(sample["regression"], run("--max-subsets 5000 --seed 1")["regression"]);
    for (all, some) in cells(&whole).into_iter().zip(cells(&sample)) {
        let [all, some] = [all, some].map(|cell| cell.3["value"].as_f64().unwrap());
        assert!((all - some).abs() < 0.05, "{some} is far from {all}");
    }
}

#[test]
fn subsets_past_counting_are_drawn() {
    let (truth, prediction) = speakers(200);
    let result =
        columns(&truth, &prediction).result("agreement a.csv --subset 100 --max-subsets 50");
    assert_eq!((&result["possible_subsets"], &result["subsets"]), (&Value::Null, &json!(50)));
}

#[test]
fn undefined_subsets_are_counted_and_named() {
    let folder = columns(&[1.0, 1.0, 1.0, 2.0, 4.0], &[1.0, 2.0, 4.0, 3.0, 5.0]);
    let spearman = &folder.result("agreement a.csv --subset 3")["regression"]["spearman"];
    assert_eq!(
        (&spearman["undefined"], &spearman["with"]["rmse"]["subsets"]),
        (&json!(1), &json!(9))
    );
    let text = folder.text("agreement a.csv --subset 3");
    assert!(text.contains("Spearman is undefined in 1 subset,"), "{text}");
    assert!(text.contains("each whole number from 1 to 4 as a class"), "{text}");
}

#[test]
fn rounding_error_is_not_correlated() {
    let truth = [0.1, 0.7, 1.3, 2.9, 3.3, 7.1];
    let result =
        columns(&truth, &truth.map(|value| value + 0.1)).result("agreement a.csv --subset 4");
    let cell = &result["regression"]["rmse"]["with"]["mae"];
    assert_eq!(cell["reason"], "a measure does not vary over the subsets");
    assert_eq!((&cell["value"], &result["classification"]), (&Value::Null, &Value::Null));
}

#[test]
fn groups_are_the_subjects() {
    let rows = "who,truth,prediction\na,1,2\na,2,3\nb,1,3\nb,4,6\nc,0,4\nc,3,7\n";
    let folder = Folder::with(&[("a.csv", rows)]);
    let result = folder.result("agreement a.csv --group who --subset 2");
    assert_eq!(result["subsets"], 3);
    assert_near(&result["regression"]["mae"]["least"], 1.5);
    assert_near(&result["regression"]["mae"]["most"], 3.0);
    folder.refuses("agreement a.csv --group who --subset 3", "leaves no subject out");
}

#[test]
fn measures_fall_into_the_papers_families() {
    let (truth, prediction) = speakers(35);
    let result = columns(&truth, &prediction).result("agreement a.csv --subset 31 --scale phq8");
    let r = |table: &str, a: &str, b: &str| result[table][a]["with"][b]["value"].as_f64().unwrap();
    assert_near(&json!(r("regression", "rmse", "nrmse")), 1.0);
    assert!(r("regression", "rmse", "mae") > 0.9);
    assert!(r("regression", "spearman", "kendall_tau_b") > 0.95);
    assert!(r("regression", "rmse", "spearman").abs() < 0.7);
    let with_rho = |measure| r("classification", measure, "spearman");
    assert!(with_rho("kappa_linear") > with_rho("accuracy").max(with_rho("uar")) + 0.2);
}

#[test]
fn the_heading_names_both_columns() {
    let (truth, prediction) = speakers(5);
    let text = columns(&truth, &prediction).text("agreement a.csv --subset 3");
    assert!(text.starts_with("prediction against truth: "), "{text}");
}

#[test]
fn people_are_the_subjects_before_groups() {
    let rows = "0,a,1,2\n1,a,2,3\n0,b,1,3\n1,b,4,6\n0,c,0,4\n1,c,3,7\n";
    for (name, option) in [("participant", ""), ("who", "--person who")] {
        let folder = Folder::with(&[("a", format!("session_id,{name},truth,pred\n{rows}"))]);
        let result = folder.result(&format!("agreement a --subset 2 {option}"));
        assert_eq!(result["subjects"], 3);
        assert_near(&result["regression"]["mae"]["least"], 1.5);
        assert_near(&result["regression"]["mae"]["most"], 3.0);
    }
}
