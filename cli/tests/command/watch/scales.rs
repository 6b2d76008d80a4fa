//! `--scale` means what it does for `score`.

use serde_json::Value;

use super::{HEADER, append, last, lines, notices};
use crate::common::{Folder, assert_measure, noise};

/// Ratings from 1 to 5 in steps of `step`, with real-valued predictions.
fn ratings(seed: u64, count: usize, step: f64) -> String {
    let mut draw = noise(seed);
    let row = |_| {
        let truth = ((3.0 + 2.0 * draw()) / step).round() * step;
        format!("{truth},{}\n", truth + (draw() * 160.0).round() / 256.0 + 1.0 / 512.0)
    };
    (0..count).map(row).collect()
}

#[track_caller]
fn assert_scored_alike(folder: &Folder, watched: &Value, options: &str) {
    let scored = folder.result(&format!("score a.csv --all {options}"));
    for key in ["accuracy", "kappa", "uar", "macro_mae", "rmse"] {
        let expected = scored["measures"][key]["value"].as_f64().unwrap();
        for scope in ["window", "total"] {
            assert_measure(&watched["results"][0][scope], key, expected);
        }
    }
}

#[test]
fn a_range_has_the_classes_that_score_gives_it() {
    for step in [1.0, 0.25] {
        let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", ratings(1, 500, step)))]);
        for options in ["--scale 1..5", "--scale 1..5 --levels 4", "--scale 0.5..5.5"] {
            let watched = last(&folder, &format!("a.csv --once {options}"));
            assert_scored_alike(&folder, &watched, options);
        }
    }
}

#[test]
fn a_late_fraction_changes_the_classes_of_every_row_even_after_a_restart() {
    for window in ["1000", "3000", "1h"] {
        let folder = Folder::with(&[("a.csv", format!("{HEADER}{}", ratings(1, 500, 1.0)))]);
        let once = format!("a.csv --once --scale 1..5 --state s --window {window}");
        assert_scored_alike(&folder, &last(&folder, &once), "--scale 1..5");
        append(&folder, "a.csv", &format!("2.5,2.75\n{}", ratings(2, 100, 1.0)));
        let lines = lines(&folder, &once);
        assert!(notices(&lines).contains("row 501: 'truth' has a fraction"));
        assert_scored_alike(&folder, lines.last().unwrap(), "--scale 1..5");
        assert_scored_alike(&folder, &last(&folder, &once), "--scale 1..5");
    }
}

#[test]
fn data_finer_than_the_scale_are_warned_of() {
    let folder = Folder::with(&[("a.csv", format!("{HEADER}1,1.5\n2.5,2\n3,3.5\n"))]);
    let said = |options| notices(&lines(&folder, &format!("a.csv --once --scale {options}")));
    for whole in ["phq8", "1..5 --ordinal"] {
        assert!(said(whole).contains("'2.5' in 'truth' is finer than the scale's whole numbers"));
    }
    assert!(said("0..1e8").contains("average 0.500, which the scale's step of 2.000 blurs"));
    assert_eq!(said("0.5..1e5"), "");
}
