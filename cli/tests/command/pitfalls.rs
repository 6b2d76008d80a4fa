//! Where other scoring tools have gone wrong.

use serde_json::json;

use crate::common::{Folder, assert_measure, columns};

#[test]
fn kappa_weights_follow_the_scale() {
    let folder = columns(&[1., 1., 2., 5., 5., 2., 1., 5.], &[1., 2., 2., 5., 2., 5., 1., 5.]);
    assert_measure(&folder.result("score a.csv --scale 1..5"), "kappa_quadratic", 59.0 / 97.0);
}

#[test]
fn ties_share_a_rank() {
    let result =
        columns(&[0., 0., 1., 1., 2., 2.], &[0., 1., 0., 2., 2., 2.]).result("score a.csv --all");
    assert_measure(&result, "spearman", 0.7100469468046933);
    assert_measure(&result, "kendall_tau_b", 0.6092717958449425);
    assert_measure(&result, "kendall_tau_c", 7.0 / 12.0);
    assert_measure(&result, "gamma", 7.0 / 9.0);
}

#[test]
fn pair_counts_do_not_overflow() {
    let sample = |i: u32| (f64::from(i % 5), f64::from((i % 5 + i / 5 % 3 / 2 * 2).min(4)));
    let (truth, prediction): (Vec<_>, Vec<_>) = (0..300_000).map(sample).unzip();
    let result = columns(&truth, &prediction).result("score a.csv --intervals off");
    assert_measure(&result, "kendall_tau_b", 0.7571709123765716);
    assert_measure(&result, "spearman", 0.8411582311380662);
}

#[test]
fn a_class_that_is_only_predicted_has_no_recall() {
    let folder = columns(&[0., 0., 0., 1., 1.], &[0., 0., 2., 1., 1.]);
    assert_measure(&folder.result("score a.csv --scale 0..2"), "uar", 5.0 / 6.0);
}

#[test]
fn units_and_offsets_cost_no_digits() {
    for change in [|x: f64| x * 1e-6, |x: f64| x + 1e6] {
        let result = columns(&[1., 2., 3., 4.].map(change), &[1., 3., 2., 5.].map(change))
            .result("score a.csv");
        assert_measure(&result, "ccc", 11.0 / 14.0);
        assert_measure(&result, "pearson", 0.8315218406202999);
    }
}

#[test]
fn each_ccc_has_its_own_divisors() {
    let folder = columns(&[1., 2., 3.], &[2., 3., 4.]);
    for (option, ccc) in [("", 4.0 / 7.0), ("--ccc avec", 4.0 / 9.0), ("--ccc muse", 2.0 / 3.0)] {
        assert_measure(&folder.result(&format!("score a.csv {option}")), "ccc", ccc);
    }
}

#[test]
fn a_constant_has_no_correlation() {
    let result = columns(&[1., 2., 3., 4., 5., 6., 7.], &[0.1; 7]).result("score a.csv");
    for key in ["pearson", "spearman", "kendall_tau_b"] {
        assert_eq!(
            result["measures"][key],
            json!({"value": null, "reason": "prediction is constant"})
        );
    }
    assert_measure(&result, "ccc", 0.0);
}

#[test]
fn perfect_correlations_are_exact() {
    let truth = [0.1, 0.7, 0.3, 1.9, -2.3];
    for sign in [1.0, -1.0] {
        let result = columns(&truth, &truth.map(|x| sign * x)).result("score a.csv");
        for key in ["pearson", "spearman", "kendall_tau_b"] {
            assert_eq!(result["measures"][key]["value"], sign);
        }
    }
}

#[test]
fn files_are_pooled_and_not_averaged() {
    let folder = Folder::with(&[
        ("d/a.csv", "truth,prediction\n1,1\n"),
        ("d/b.csv", "truth,prediction\n2,3\n3,2\n4,5\n"),
    ]);
    assert_measure(&folder.result("score d"), "ccc", 11.0 / 14.0);
}

#[test]
fn wild_predictions_count_against_the_model() {
    let (truth, mut prediction) = ([5.0; 100], [5.0; 100]);
    prediction[50] = 1005.0;
    let result = columns(&truth, &prediction).result("score a.csv --scale phq8 --skip-bad");
    assert_measure(&result, "rmse", 100.0);
    assert_measure(&result, "accuracy", 0.99);
    assert_eq!(result["counts"]["wild_predictions"], 1);
}
