//! Real annotation traces against numpy's and scipy's values.

mod common;

use std::path::PathBuf;

use common::*;
use ordeval::{Config, Scale};

/// A trace's samples, and a look-up of its expected values.
fn trace(name: &str) -> (Samples, impl Fn(&str) -> f64) {
    let root = std::env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is set");
    let read = |file: &str| {
        std::fs::read_to_string(PathBuf::from(&root).join("traces").join(file)).unwrap()
    };
    let row = |line: &str| {
        let mut fields = line.rsplit(',').map(|field| field.parse().unwrap());
        let prediction = fields.next().unwrap();
        (fields.next().unwrap(), prediction)
    };
    let expected =
        serde_json::from_str::<serde_json::Value>(&read("expected.json")).unwrap()[name].take();
    (read(name).lines().skip(1).map(row).collect(), move |key: &str| {
        expected[key].as_f64().unwrap()
    })
}

fn check(name: &str, scale: Scale, tolerance: f64, tau_tolerance: f64) {
    let (samples, expected) = trace(name);
    let evaluator = Owned::fed(Config::new(scale), &samples);
    assert_eq!(evaluator.count() as f64, expected("n"));
    assert_near(evaluator.rmse(), expected("rmse"), tolerance);
    assert_near(evaluator.mae(), expected("mae"), tolerance);
    assert_near(evaluator.ccc(), expected("ccc"), tolerance);
    assert_near(evaluator.pearson(), expected("pearson"), tolerance);

    let (tau, bounds) = (expected("kendall_tau_b"), evaluator.kendall_bounds().unwrap());
    println!("{name}: tau-b {tau}, ours {:?} within {bounds:?}", evaluator.kendall_tau_b());
    assert_near(evaluator.kendall_tau_b(), tau, tau_tolerance);
    assert!(bounds.low - 1e-12 <= tau && tau <= bounds.high + 1e-12);
    let window = Owned::fed(Config::new(scale).with_window(samples.len() as u32), &samples);
    assert_near(window.kendall_tau_b(), tau, 1e-12);
}

#[test]
#[ignore = "needs the reference data"]
fn forrest_traces_are_exact() {
    for name in ["forrest-arousal.csv", "forrest-valence.csv"] {
        check(name, Scale::ordinal(-4, 4), 1e-12, 1e-12);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn ceap_traces_are_close_at_64_levels() {
    for name in ["ceap-arousal.csv", "ceap-valence.csv"] {
        check(name, Scale::continuous(1.0, 9.0, 64), 1e-6, 0.02);
    }
}
