//! `compare`.

use ordeval::Status;
use ordeval::measure::interval::{Difference, LeftOut, holm};
use serde_json::json;

use crate::common::{Folder, assert_near, noise};

/// Makes a prediction from the truth and some noise.
type Model = fn(f64, f64) -> f64;

/// `truth.csv`, and a file for each system.
pub fn study(groups: usize, rows: usize, systems: &[(&str, Model)]) -> Folder {
    let mut draw = noise(1);
    let truth: Vec<_> = (0..groups * rows).map(|_| draw()).collect();
    let mut file = |make: Model| {
        let line =
            |(row, &truth)| format!("r{},{},{}\n", row / rows, row % rows, make(truth, draw()));
        format!("recording,time,arousal\n{}", (0usize..).zip(&truth).map(line).collect::<String>())
    };
    let mut files = vec![("truth.csv", file(|truth, _| truth))];
    files.extend(systems.iter().map(|&(name, make)| (name, file(make))));
    Folder::with(&files)
}

pub fn three_systems() -> Folder {
    study(
        6,
        50,
        &[
            ("noisy.csv", |truth, noise| truth + 0.6 * noise),
            ("good.csv", |truth, noise| truth + 0.2 * noise),
            ("shifted.csv", |truth, noise| truth + 0.8 + 0.4 * noise),
        ],
    )
}

const THREE: &str = "compare truth.csv noisy.csv good.csv shifted.csv";

fn subjects(files: &[(&str, &[f64])]) -> Folder {
    let file = |values: &[f64]| {
        let rows: String =
            (0..).zip(values).map(|(row, value)| format!("p{row},{value}\n")).collect();
        format!("participant,score\n{rows}")
    };
    Folder::with(&files.iter().map(|&(name, values)| (name, file(values))).collect::<Vec<_>>())
}

#[test]
fn systems_are_ranked_and_scored_as_by_score() {
    let folder = three_systems();
    let result = folder.result(THREE);
    for (place, name) in ["good", "noisy", "shifted"].into_iter().enumerate() {
        let system = &result["systems"][place];
        assert_eq!((&system["name"], &system["rank"]), (&json!(name), &json!(place + 1)));
        let alone = folder.result(&format!("score truth.csv {name}.csv"));
        assert_eq!(system["measures"]["ccc"], alone["measures"]["ccc"]);
    }
    assert_eq!((&result["intervals"], &result["blocks"]), (&json!("groups"), &json!(6)));
    assert_eq!(result["pairs"][0]["better"], "good");
}

#[test]
fn a_pair_that_rmse_and_rank_order_the_other_way_round_is_flagged() {
    let folder = three_systems();
    let result = folder.result(&format!("{THREE} --measure rmse,kendall_tau_b"));
    let reversal = json!([{"lower_rmse": "noisy", "higher_kendall_tau_b": "shifted"}]);
    assert_eq!(result["reversals"], reversal);
    assert_eq!(
        [&result["pairs"][2]["better"], &result["pairs"][5]["better"]],
        ["noisy", "shifted"]
    );
    assert!(folder.text(THREE).contains("noisy has the lower RMSE, shifted the higher Kendall"));
    let csv = folder.text(&format!("{THREE} --csv"));
    let flagged: Vec<_> = csv.lines().filter(|line| line.contains(",true,")).collect();
    assert!(
        flagged.len() == 1 && flagged[0].starts_with("arousal,noisy,shifted,,300,ccc,"),
        "{csv}"
    );
}

/// For a mean over subjects the jackknife is the paired t test, so these are the figures of
/// scipy's `ttest_rel` on the absolute errors, and of statsmodels' `multipletests`.
#[test]
fn mae_over_subjects_gives_the_paired_t_test_and_holms_correction() {
    let folder = subjects(&[
        ("truth.csv", &[2.0, 7.0, 11.0, 4.0, 15.0, 9.0]),
        ("a.csv", &[3.0, 7.0, 10.0, 6.0, 14.0, 9.5]),
        ("b.csv", &[5.0, 6.0, 8.0, 7.0, 11.0, 9.0]),
        ("c.csv", &[8.0, 9.0, 7.0, 8.0, 9.0, 8.0]),
    ]);
    let result = folder.result("compare truth.csv c.csv a.csv b.csv --measure mae");
    let expected = [
        [-1.416666666667, -2.676717998541, -0.156615334792, 0.034183351516, 0.034183351516],
        [-2.916666666667, -4.806136605848, -1.027196727485, 0.010656773339, 0.021313546679],
        [-1.5, -2.378020850321, -0.621979149679, 0.007077597925, 0.021232793776],
    ];
    for (place, [value, low, high, p, p_holm]) in expected.into_iter().enumerate() {
        let pair = &result["pairs"][place];
        for (key, figure) in [("value", value), ("low", low), ("high", high)] {
            assert_near(&pair["difference"][key], figure);
        }
        assert_near(&pair["p"], p);
        assert_near(&pair["p_holm"], p_holm);
        assert_eq!(pair["better"].is_null(), p_holm >= 0.05);
    }
}

#[test]
fn a_system_ties_with_itself_and_rounding_is_no_difference() {
    let result = three_systems().result("compare truth.csv good.csv good.csv");
    let [first, second] = [0, 1].map(|place| &result["systems"][place]);
    assert_eq!([&first["name"], &second["name"]], ["good.csv (1)", "good.csv (2)"]);
    assert_eq!([&first["rank"], &second["rank"]], [1, 1]);
    assert_eq!(result["pairs"][0]["p"], 1.0);

    let blocks = [LeftOut { samples: 1, scores: [0.1 + 0.2, 0.3] }; 40];
    assert_eq!(Difference::new([0.1 + 0.2, 0.3], &blocks).unwrap().p_value(), 1.0);
}

#[test]
fn the_librarys_tests_claim_no_more_than_they_know() {
    let blocks = [LeftOut { samples: 1, scores: [1.0, 0.0] }; 4];
    assert_eq!(Difference::new([1.0, 0.0], &blocks).unwrap().p_value(), 0.125);
    assert_eq!(Difference::new([1.0, 0.0], &blocks[..1]), Err(Status::TooFewEffectiveSamples));
    assert_eq!(Difference::new([f64::NAN, 0.0], &blocks), Err(Status::Unrepresentable));
    assert_eq!(holm(&mut [0.2, 0.1]), Err(Status::InvalidArgument));
    assert_eq!(holm(&mut [0.2, 1.1]), Err(Status::InvalidArgument));
}

#[test]
fn a_system_with_no_score_comes_last_with_a_reason() {
    let folder = study(4, 20, &[("flat.csv", |_, _| 0.5), ("wrong.csv", |truth, _| -truth)]);
    let result = folder.result("compare truth.csv flat.csv wrong.csv --measure pearson");
    assert_eq!(
        (&result["systems"][1]["name"], &result["systems"][1]["rank"]),
        (&json!("flat"), &json!(null))
    );
    let pair = &result["pairs"][0];
    assert_eq!(pair["difference"]["reason"], Status::ConstantPrediction.to_string());
    assert!(pair["p"].is_null() && pair["better"].is_null());
}

#[test]
fn a_short_slow_trace_gets_no_test() {
    let file = |phase: f64| {
        let rows: String = (0..500)
            .map(|row| format!("{row},{}\n", (f64::from(row) / 80.0 + phase).sin()))
            .collect();
        format!("time,arousal\n{rows}")
    };
    let folder = Folder::with(&[("t.csv", file(0.0)), ("a.csv", file(0.1)), ("b.csv", file(0.2))]);
    let pair = &folder.result("compare t.csv a.csv b.csv")["pairs"][0];
    assert_eq!(pair["difference"]["interval_reason"], Status::TooFewEffectiveSamples.to_string());
    assert!(pair["p"].is_null() && pair["difference"]["value"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_seed_matters_only_where_rows_are_dealt_into_blocks() {
    let folder = three_systems();
    let pairs = |options: &str| folder.result(&format!("{THREE} {options}"))["pairs"].take();
    assert_eq!(pairs("--seed 1"), pairs("--seed 2"));
    let dealt = pairs("--intervals independent --seed 1");
    assert_eq!(dealt, pairs("--intervals independent --seed 1"));
    assert_ne!(dealt, pairs("--intervals independent --seed 2"));
    assert!(pairs("--intervals off")[0]["p"].is_null());
}

#[test]
fn bad_usage_is_refused() {
    let folder = three_systems();
    folder.refuses(&format!("{THREE} --measure uar"), "uar needs a --scale");
    for arguments in ["compare truth.csv good.csv", &format!("{THREE} --measure bias")] {
        assert_eq!(folder.run(arguments).status.code(), Some(2));
    }
}
