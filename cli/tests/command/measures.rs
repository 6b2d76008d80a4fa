//! Chance levels, groups, intervals, lag and requirements.

use crate::common::{Folder, assert_measure, assert_near, columns, noise};

#[test]
fn chance_is_the_best_constant() {
    let folder = columns(&[0., 4., 12.], &[12., 4., 0.]);
    let [free, on_levels] =
        ["", "--scale phq8"].map(|scale| folder.result(&format!("score a.csv {scale}")));
    assert_near(&free["measures"]["mae"]["chance"], 4.0);
    assert_near(&free["measures"]["mae"]["skill"], -1.0);
    assert_near(&free["measures"]["mse"]["chance"], 224.0 / 9.0);
    assert_near(&on_levels["measures"]["mse"]["chance"], 224.0 / 9.0);
    assert_near(&on_levels["measures"]["nrmse"]["chance"], (224f64 / 9.0).sqrt() / 24.0);
    assert_measure(&on_levels, "band_accuracy", 1.0 / 3.0);
    assert!(
        folder
            .text("score a.csv")
            .contains("No better than a constant prediction, by CCC, RMSE, MAE.")
    );
    assert!(!columns(&[0., 4., 12.], &[1., 4., 11.]).text("score a.csv").contains("No better"));
}

#[test]
fn noise_about_the_mean_has_no_skill_on_a_scale_either() {
    let folder = columns(&[3., 4., 3., 4.], &[3.6, 3.4, 3.6, 3.4]);
    for scale in ["", "--scale 1..6"] {
        let output = folder.run(&format!("score a.csv {scale} --require rmse.skill>0"));
        assert_eq!(output.status.code(), Some(3));
    }
    let text = folder.text("score a.csv --scale 1..6");
    assert!(text.contains("Class measures round each prediction to the nearest level."), "{text}");
}

#[test]
fn a_variant_of_ccc_says_which_challenges_used_it() {
    let folder = columns(&[1., 2., 3.], &[2., 3., 4.]);
    for (name, uses) in
        [("avec", "AVEC 2018 and 2019, and MuSe 2020"), ("muse", "MuSe 2021 and 2022")]
    {
        for arguments in [&format!("score a.csv --ccc {name}"), "score --help", "compare --help"] {
            assert!(folder.text(arguments).contains(uses), "{arguments}");
        }
    }
}

#[test]
fn ranks_stay_exact_on_a_scale() {
    let folder = columns(&[0., 1., 2.], &[1.1, 1.2, 1.3]);
    assert_measure(&folder.result("score a.csv --scale phq9"), "kendall_tau_b", 1.0);
    assert_measure(
        &folder.result("score a.csv --scale 0..2 --bands 0,1"),
        "band_accuracy",
        2.0 / 3.0,
    );
}

#[test]
fn groups_give_three_answers() {
    let folder =
        Folder::with(&[("a.csv", "site,truth,prediction\n1,0,1\n2,10,11\n1,1,0\n2,11,10\n")]);
    let result = folder.result("score a.csv --group site");
    assert_measure(&result, "ccc", 49.5 / 50.5);
    assert_near(&result["groups"]["mean"]["kendall_tau_b"]["value"], -1.0);
    assert_near(&result["groups"]["within"]["ccc"]["value"], -1.0);
}

#[test]
fn a_slow_trace_gets_no_interval_unless_told_that_rows_are_independent() {
    let ramp: Vec<_> = (0..60).map(f64::from).collect();
    let folder = columns(&ramp, &ramp.iter().map(|x| x + x.sin() * 9.0).collect::<Vec<_>>());
    let ccc =
        |options: &str| folder.result(&format!("score a.csv {options}"))["measures"]["ccc"].take();
    assert_eq!(ccc("")["interval_reason"], "too few effective samples");
    assert!(ccc("--intervals independent")["low"].is_number());
    assert!(ccc("--intervals off").get("low").is_none());
    folder.refuses("score a.csv --intervals groups", "needs two or more groups");
}

#[test]
fn lag_is_found_without_crossing_recordings_or_gaps() {
    let (mut draw, mut text) = (noise(1), String::from("video,time,truth,prediction\n"));
    for video in ["a", "b"] {
        let signal: Vec<_> = (0..63).map(|_| draw()).collect();
        for row in (0..60).filter(|&row| row != 30) {
            text += &format!("{video},{},{},{}\n", row as f64 * 0.04, signal[row], signal[row + 3]);
        }
    }
    let folder = Folder::with(&[("a.csv", text)]);
    let lag = folder.result("score a.csv --search-lag 0.2")["lag"].take();
    assert_eq!(lag["rows"], 3);
    assert_near(&lag["time"], 0.12);
    assert_near(&lag["ccc"], 1.0);
    assert!(
        folder
            .text("score a.csv --search-lag 0.2 --truth prediction --prediction truth")
            .contains("Truth leads by 3 rows")
    );
    folder.refuses("score a.csv --search-lag 2", "needs an unbroken run");
}

#[test]
fn requirements_set_the_exit_status() {
    let folder = columns(&[1., 2., 3.], &[2., 3., 4.]);
    for (test, status) in [
        ("ccc>=0.5", 0),
        ("ccc>=0.6", 3),
        ("mae<=1", 0),
        ("mae<1", 3),
        ("truth:gamma>0.9", 0),
        ("ccc>0 --require rmse<0.5", 3),
        ("ccc.low>-1", 3),
        ("valence:ccc>0", 1),
        ("uar>0", 1),
        ("cc>0", 2),
        ("ccc>nan", 2),
    ] {
        assert_eq!(
            folder.run(&format!("score a.csv --require {test}")).status.code(),
            Some(status),
            "{test}"
        );
    }
}
