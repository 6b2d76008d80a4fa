//! Real annotation traces against numpy's and scipy's values.

use crate::common::*;
use ordeval::{Config, Groups, Measure, Scale};

/// A trace's samples, and a look-up of its expected values.
fn trace(name: &str) -> (Samples, impl Fn(&str) -> f64) {
    let read = |file: &str| reference(&format!("traces/{file}"));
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
    assert_near(window.spearman(), expected("spearman"), 1e-12);
    assert_near(evaluator.spearman(), expected("spearman"), tau_tolerance);
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn forrest_traces_are_exact() {
    for name in ["forrest-arousal.csv", "forrest-valence.csv"] {
        check(name, Scale::ordinal(-4, 4), 1e-12, 1e-12);
    }
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn ceap_traces_are_close_whole_and_by_recording() {
    for name in ["ceap-arousal.csv", "ceap-valence.csv"] {
        check(name, Scale::continuous(1.0, 9.0, 64), 1e-6, 0.01);
        let (mut samples, text) = (trace(name).0, reference(&format!("traces/{name}")));
        let names: Vec<_> = text.lines().skip(1).map(|line| line.split(',').next()).collect();
        for rows in names.chunk_by(|a, b| a == b) {
            let recording: Samples = samples.drain(..rows.len()).collect();
            let config = Config::new(Scale::continuous(1.0, 9.0, 64));
            let [binned, raw] = [config, config.with_window(rows.len() as u32)]
                .map(|config| Owned::fed(config, &recording));
            assert_near(binned.kendall_tau_b(), raw.kendall_tau_b().unwrap(), 0.01);
            assert_near(binned.spearman(), raw.spearman().unwrap(), 0.01);
        }
    }
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn pooling_flatters_ceap_arousal() {
    let (mut samples, expected) = trace("ceap-arousal.csv");
    let text = reference("traces/ceap-arousal.csv");
    let names: Vec<_> = text.lines().skip(1).map(|line| line.split(',').next()).collect();
    let config = Config::new(Scale::continuous(1.0, 9.0, 64));
    let (mut raters, mut constants) = (Groups::new(), Groups::new());
    for rows in names.chunk_by(|a, b| a == b) {
        let recording: Samples = samples.drain(..rows.len()).collect();
        raters.add(&*Owned::fed(config, &recording)).unwrap();
        let level = oracle::mean(recording.iter().map(|sample| sample.1.into())) as f32;
        let flat: Samples = recording.iter().map(|sample| (sample.0, level)).collect();
        constants.add(&*Owned::fed(config, &flat)).unwrap();
    }
    let mean = raters.mean(Measure::Ccc).unwrap();
    assert_near(raters.pooled(Measure::Ccc), expected("ccc"), 1e-6);
    assert_near(Ok(mean.value), 0.45, 0.005);
    assert_eq!(mean.groups, 4);
    assert_near(constants.pooled(Measure::Ccc), 0.89, 0.005);
    assert_eq!(constants.within(Measure::Ccc), Ok(0.0));
}
