//! What each figure claims, on the published seed and others.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use evaluation_paper::constants::{Constants, read_histogram};
use evaluation_paper::swaps::{self, five_numbers};
use evaluation_paper::systems::{self, Speakers, widest_tie};
use evaluation_paper::{Point, extremes, signals};

const SEEDS: Range<u64> = 0..3;

fn constants(histogram: &str) -> Constants {
    Constants::new(&read_histogram(histogram).unwrap()).unwrap()
}

#[test]
fn figure_1_scores_every_constant() {
    let found = constants("score,count\n0,3\n8,1\n");
    assert_eq!(found.rmse.len(), 25);
    for (rmse, constant) in found.rmse.iter().zip((0..).map(f64::from)) {
        assert!((rmse - (12.0 + (constant - 2.0).powi(2)).sqrt()).abs() < 1e-12);
    }
    let accuracy: Vec<_> = found.accuracy.iter().map(|band| band.1).collect();
    assert_eq!(accuracy, [0.75, 0.25, 0.0, 0.0, 0.0]);
    assert_eq!((found.best_score, found.best_accuracy.score), (2, 0.75));
    assert_eq!(constants("0,3\n9,1").best_score, 2);
    assert_eq!(constants("27,1").rmse[0], 27.0);
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn figure_1_matches_the_paper_on_avec_2017() {
    let data = env::var("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is set");
    let path = Path::new(&data).join("tables/avec2017-dev-phq8-histogram.csv");
    let found = constants(&fs::read_to_string(path).unwrap());
    let rmse = found.rmse[found.best_score];
    let accuracy = extremes(found.accuracy.iter().map(|band| band.1)).1;
    assert_eq!(format!("{rmse:.2} {accuracy:.2}"), "6.51 0.49");
}

#[test]
fn a_bad_histogram_is_refused() {
    for (text, expected) in [
        ("", "no subjects"),
        ("score,count\n3,0\n", "no subjects"),
        ("1,2\n28,1\n", "line 2"),
        ("1,-2\n", "line 1"),
        ("1,99999999999\n", "more than"),
    ] {
        let message = read_histogram(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn figure_2_rho_moves_widely_at_one_rmse() {
    for seed in SEEDS {
        let pairs = signals::constant_rmse(seed).unwrap();
        assert!(pairs.iter().flatten().all(|at| (at.point.score - 1.0).abs() < 1e-9));
        let (low, high) = extremes(pairs.iter().map(|pair| pair[0].point.rho));
        assert!(low < -0.8 && high > 0.8, "{low} to {high}");
        assert!(pairs.iter().all(|pair| pair.last().unwrap().point.rho.abs() < 0.15));
    }
}

#[test]
fn figure_3_rmse_follows_the_offset_and_rho_ignores_it() {
    for seed in SEEDS {
        let grid = signals::cutoff_and_offset(seed).unwrap();
        for (_, points) in &grid {
            assert!(points.is_sorted_by(|a, b| a.score < b.score && a.rho == b.rho));
        }
        let (blind, offset) = (grid[0].1[0], grid.last().unwrap().1[3]);
        assert!(blind.score < offset.score && blind.rho < 0.1 && offset.rho > 0.999);
    }
}

#[test]
fn figure_4_only_rho_sees_severity() {
    for seed in SEEDS {
        let severities = swaps::by_severity(seed).unwrap();
        let medians = |value: fn(&Point) -> f64| {
            severities.iter().map(move |trials| five_numbers(trials, value)[2])
        };
        let (low, high) = extremes(medians(|point| point.score));
        assert!(high - low < 0.06, "{low} to {high}");
        assert!(medians(|point| point.rho).is_sorted_by(|a, b| *a > b + 0.05));
        assert!(severities.iter().all(|trials| trials.iter().any(|point| point.score == 0.36)));
    }
}

#[test]
fn figure_5_folds_that_score_alike_differ_in_rho() {
    for points in SEEDS.flat_map(|seed| systems::folds(seed).unwrap()) {
        let [low, high] = widest_tie(&points).unwrap();
        assert!(high.rho - low.rho > 0.25, "{low:?} and {high:?}");
    }
}

#[test]
fn figure_6_a_lower_rmse_can_hide_a_far_worse_order() {
    for seed in SEEDS {
        let systems = Speakers::new(seed).systems().unwrap();
        let is_misleading = |a: Point, b: Point| a.score < b.score && a.rho < b.rho - 0.4;
        assert!(systems.iter().any(|a| systems.iter().any(|b| is_misleading(a.1, b.1))));
    }
}

#[test]
fn the_program_writes_every_file() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("evaluation-paper");
    fs::remove_dir_all(&folder).ok();
    let output =
        Command::new(env!("CARGO_BIN_EXE_evaluation-paper")).arg(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    assert!((1..=6).all(|figure| read(&format!("paper-{figure}.svg")).trim().ends_with("</svg>")));
    assert_eq!(read("speakers.csv").lines().count(), 36);
}
