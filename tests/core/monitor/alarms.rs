//! Rules, events, the label-free signals and fitting.

use ordeval::monitor::Trigger::{Above, Below, Beyond};
use ordeval::monitor::{
    Event, MAX_EVENTS, MAX_RULES, MonitorOptions, PredictionHistogram, Rule, Signal, Subject,
};
use ordeval::prometheus::{self, Instance};
use ordeval::{Config, Measure, Scale, Status};
use proptest::prelude::*;

use super::{OwnedMonitor, events, monitor};
use crate::common::{assert_near, seeded};

const CONFIG: Config = Config::new(Scale::continuous(0.0, 16.0, 16));
const DEFAULT: MonitorOptions = MonitorOptions::DEFAULT;

fn ruled(window: u32, rule: Rule) -> OwnedMonitor {
    let mut monitor = monitor(CONFIG.with_window(window), DEFAULT);
    monitor.set_rules(&[rule]).unwrap();
    monitor
}

/// Pushes one error every ten ticks. Gives each event's time, and whether it raised the alarm.
fn changes(rule: Rule, errors: &[f32]) -> Vec<(u64, bool)> {
    let mut monitor = ruled(1, rule);
    for (index, error) in (0..).zip(errors) {
        monitor.push(10 * index, 8.0, 8.0 + error).unwrap();
    }
    events(&mut monitor).iter().map(|event| (event.time, event.raised)).collect()
}

#[test]
fn hysteresis_keeps_an_alarm_from_flapping() {
    let rule = |trigger, threshold| Rule {
        hysteresis: 1.0,
        ..Rule::new(Measure::Bias, trigger, threshold)
    };
    let errors = [3.0, 3.5, 2.5, 4.0, 2.0, 3.0, -4.0, -2.5, -2.0];
    assert_eq!(changes(rule(Above, 3.0), &errors), [(10, true), (40, false)]);
    assert_eq!(changes(rule(Below, -3.0), &errors), [(60, true), (80, false)]);
    let both = [(10, true), (40, false), (60, true), (80, false)];
    assert_eq!(changes(rule(Beyond, 3.0), &errors), both);
}

#[test]
fn a_hold_needs_an_unbroken_run() {
    let (rule, errors) = (Rule::new(Measure::Mae, Above, 1.0), [2.0, 2.0, 0.0, 2.0, 2.0, 2.0, 2.0]);
    assert_eq!(changes(Rule { hold_ticks: 20, ..rule }, &errors), [(50, true)]);
    assert_eq!(changes(Rule { hold_ticks: 20, hold_samples: 3, ..rule }, &errors), [(60, true)]);
    assert_eq!(changes(Rule { hold_ticks: 31, hold_samples: 3, ..rule }, &errors), []);
}

#[test]
fn flat_truth_neither_raises_nor_clears() {
    let rule = Rule { min_truth_sd: 1.0, ..Rule::new(Measure::Pearson, Below, 0.5) };
    let mut monitor = ruled(2, rule);
    let mut push = |truth, prediction| {
        monitor.push(0, truth, prediction).unwrap();
        let verdict = monitor.verdict(0).unwrap();
        (verdict.reason, verdict.raised)
    };
    push(4.0, 5.0);
    assert_eq!(push(5.0, 4.0), (Status::FlatTruth, false));
    assert_eq!(push(7.0, 3.0), (Status::Ok, true));
    assert_eq!(push(8.0, 4.0), (Status::FlatTruth, true));
    assert_eq!(push(1.0, 4.0), (Status::ConstantPrediction, true));
    assert_eq!(push(9.0, 9.0), (Status::Ok, false));
}

#[test]
fn a_full_queue_keeps_the_latest_events() {
    let mut monitor = ruled(1, Rule::new(Measure::Mae, Above, 1.0));
    for time in 0..21 {
        monitor.push(time, 0.0, if time % 2 == 0 { 2.0 } else { 0.0 }).unwrap();
    }
    let events = events(&mut monitor);
    assert_eq!((events.len(), monitor.counters().dropped_events), (MAX_EVENTS, 5));
    let last = Event { time: 20, value: 2.0, subject: Measure::Mae as u32, rule: 0, raised: true };
    assert_eq!((events[0].time, events[MAX_EVENTS - 1]), (5, last));
}

#[test]
fn frozen_and_nan_models_are_caught_however_labels_come() {
    let late = DEFAULT.with_late_labels(64);
    for (window, options) in [(250, DEFAULT), (250, late), (0, late.with_buckets(4, 100))] {
        for (broken, signal) in [(3.0, Signal::Stuck), (f32::INFINITY, Signal::Refused)] {
            let mut monitor = monitor(CONFIG.with_window(window), options);
            for time in 0..3100 {
                let healthy = (time % 17) as f32;
                let _ = monitor.predict(time, if time < 2000 { healthy } else { broken });
                if options.pending != 0 && (50..2000).contains(&time) {
                    monitor.label(time - 50, ((time - 50) % 17) as f32).unwrap();
                }
            }
            let events = events(&mut monitor);
            assert!(events.iter().all(|event| event.raised && event.time >= 2000), "{events:?}");
            assert!(events.iter().any(|event| event.subject == signal as u32), "{events:?}");
        }
    }
}

#[test]
fn a_model_no_better_than_chance_is_caught_after_two_windows() {
    let mut monitor = monitor(CONFIG.with_window(16), DEFAULT);
    for time in 0..100 {
        let truth = (time % 2 * 4) as f32;
        monitor.push(time, truth, truth + 3.0).unwrap();
    }
    let subject = Signal::Skill as u32;
    assert_eq!(
        events(&mut monitor),
        [Event { time: 47, value: -0.5, subject, rule: 3, raised: true }]
    );
}

#[test]
fn a_monitor_reads_what_its_evaluator_does() {
    for scale in [Scale::PHQ8, Scale::continuous(-3.0, 30.0, 8)] {
        let mut monitor = monitor(Config::new(scale), MonitorOptions::DEFAULT);
        for index in 0..20 {
            let scores = monitor.evaluator().unwrap();
            let skill = scores.chance(Measure::Rmse).and_then(|chance| chance.skill());
            assert_eq!(monitor.read(Signal::Skill), skill);
            assert_eq!(monitor.read(Measure::Rmse), scores.rmse());
            assert_eq!(monitor.read(Measure::Ccc), scores.ccc());
            monitor.push(index, (index * index / 2 % 25) as f32, index as f32 * 0.7).unwrap();
        }
    }
}

#[test]
fn silence_is_measured_from_the_first_time_seen() {
    let mut monitor = ruled(1, Rule::new(Signal::Silence, Above, 60.0));
    monitor.tick(5000).unwrap();
    monitor.predict(5050, 1.0).unwrap();
    monitor.tick(5110).unwrap();
    assert_eq!((monitor.raised(), monitor.read(Signal::Unlabelled)), (0, Ok(110.0)));
    monitor.tick(5111).unwrap();
    assert_eq!(monitor.raised(), 1);
    monitor.reset().unwrap();
    assert_eq!((monitor.raised(), monitor.poll(), monitor.rules().count()), (0, None, 1));
}

#[test]
fn recent_errors_fade_geometrically() {
    let mut monitor = monitor(CONFIG, MonitorOptions { recent: 3, ..DEFAULT });
    monitor.push(0, 8.0, 4.0).unwrap();
    monitor.push(0, 8.0, 8.0).unwrap();
    assert_eq!(monitor.read(Signal::RecentBias), Ok(-0.75));
    assert_eq!(monitor.read(Signal::RecentRmse), Ok(3f64.sqrt()));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn signals_describe_the_latest_predictions(
        predictions in prop::collection::vec(prop::sample::select(vec![
            -1e30, 0.0, 0.125, 0.25, 3.0, 3.25, 3.5, 9.0, 15.75, 15.875, 99.0, f32::NAN,
        ]), 1..90),
    ) {
        let options = MonitorOptions { horizon: 32, stuck_tolerance: 0.25, ..DEFAULT };
        let mut monitor = monitor(CONFIG, options);
        monitor.set_reference(&PredictionHistogram { counts: [4; 16] }).unwrap();
        for &prediction in &predictions {
            prop_assert_eq!(monitor.predict(0, prediction).is_err(), prediction.is_nan());
        }
        let recent = &predictions[8 * predictions.len().div_ceil(8).saturating_sub(4)..];
        let count = |test: &dyn Fn(f32) -> bool| recent.iter().filter(|&&p| test(p)).count() as f64;
        let share = |test| Ok(count(test) / recent.len() as f64);
        prop_assert_eq!(monitor.read(Signal::Refused), share(&f32::is_nan));
        prop_assert_eq!(monitor.read(Signal::Saturated), share(&|p| p <= 0.125 || p >= 15.875));

        let finite = count(&f32::is_finite);
        let gap = |edge: u8| (count(&|p| p < edge.into()) / finite - f64::from(edge) / 16.0).abs();
        if finite >= 22.0 {
            assert_near(monitor.read(Signal::Drift), (1..16).map(gap).fold(0.0, f64::max), 1e-12);
        } else {
            prop_assert_eq!(monitor.read(Signal::Drift), Err(Status::TooFewSamples));
        }

        let mut run: Vec<f32> = Vec::new();
        for prediction in predictions.into_iter().filter(|p| p.is_finite()) {
            if run.first().is_some_and(|first| (prediction - first).abs() > 0.25) {
                run.clear();
            }
            run.push(prediction);
        }
        prop_assert_eq!(monitor.read(Signal::Stuck).unwrap_or(0.0), run.len() as f64);
    }
}

#[test]
fn a_fit_places_thresholds_beyond_the_reference() {
    let mut monitor = ruled(1, Rule::new(Measure::Mae, Above, 0.0));
    let generous = Rule { loosen_only: true, ..Rule::new(Measure::Mae, Above, 50.0) };
    let never_judges = Rule::new(Measure::Pearson, Below, 0.5);
    for rule in [Rule::new(Signal::Stuck, Above, 0.0), generous, never_judges] {
        monitor.add_rule(&rule).unwrap();
    }
    assert_eq!(monitor.finish_fit(0.0), Err(Status::NoReference));
    monitor.start_fit().unwrap();
    assert_eq!(monitor.finish_fit(0.0), Err(Status::TooFewSamples));
    for time in 0..600 {
        monitor.push(time, 0.0, if time / 3 % 2 == 0 { 1.0 } else { 3.0 }).unwrap();
    }
    assert_eq!(monitor.verdict(0).unwrap().reason, Status::StillLearning);
    assert_eq!(monitor.finish_fit(f64::NAN), Err(Status::InvalidArgument));
    assert_eq!((monitor.finish_fit(1.0), monitor.poll()), (Ok(0b0111), None));
    let rules: Vec<_> = monitor.rules().collect();
    // Errors have mean 2 and deviation 1; runs have mean 2, and reach 3.
    assert_near(Ok(rules[0].threshold), 2.0 + 2.0 * 4.5, 1e-9);
    assert_near(Ok(rules[1].threshold), 2.0 + 2.0 * (2.0 * 3.0 + 2.0 - 2.0), 1e-9);
    assert_eq!(rules[2..], [generous, never_judges]);
}

#[test]
fn bad_rules_change_nothing() {
    let mut monitor = monitor(CONFIG.without_ranks().with_window(10), DEFAULT);
    let (good, before) = (Rule::new(Measure::Mae, Beyond, 1.0), monitor.clone());
    for (rule, status) in [
        (Rule { threshold: f64::NAN, ..good }, Status::InvalidRule),
        (Rule { hysteresis: -1.0, ..good }, Status::InvalidRule),
        (Rule { hysteresis: 1.5, ..good }, Status::InvalidRule),
        (Rule { min_truth_sd: f32::NAN, ..good }, Status::InvalidRule),
        (Rule { min_samples: 11, ..good }, Status::InvalidRule),
    ] {
        assert_eq!(monitor.set_rules(&[good, rule]), Err(status), "{rule:?}");
        assert_eq!(monitor.add_rule(&rule), Err(status));
    }
    for measure in &Measure::ALL[Measure::KendallTauA as usize..] {
        assert!(monitor.add_rule(&Rule::new(*measure, Below, 0.0)).is_err(), "{measure:?}");
    }
    assert_eq!(monitor.set_rules(&[good; MAX_RULES + 1]), Err(Status::TooManyRules));
    assert!(monitor.rules().eq(before.rules()));
    monitor.set_rules(&[good; MAX_RULES]).unwrap();
    assert_eq!(monitor.add_rule(&good), Err(Status::TooManyRules));
    let overflowing = PredictionHistogram { counts: [u32::MAX; 16] };
    assert_eq!(monitor.set_reference(&overflowing), Err(Status::InvalidArgument));
}

#[test]
fn a_drift_rule_without_a_threshold_does_not_judge() {
    for (length, is_fitted) in [(900, false), (1100, false), (5000, true)] {
        let mut monitor = monitor(CONFIG.with_window(250), DEFAULT);
        monitor.add_rule(&Rule::new(Signal::Drift, Above, 0.0)).unwrap();
        monitor.start_fit().unwrap();
        for time in 0..length + 1000 {
            if time == length {
                assert_eq!(monitor.finish_fit(0.15).unwrap() >> 17 == 1, is_fitted);
            }
            monitor.predict(time, (time % 17) as f32).unwrap();
        }
        let reason = if is_fitted { Status::Ok } else { Status::NoReference };
        assert_eq!((monitor.verdict(17).unwrap().reason, monitor.poll()), (reason, None));
    }
}

#[test]
fn an_early_share_is_true_but_neither_judged_nor_learnt() {
    let mut nan = monitor(CONFIG, MonitorOptions { check_every: 1, ..DEFAULT });
    for count in 1..=250 {
        nan.predict(0, f32::NAN).unwrap_err();
        assert_eq!((nan.read(Signal::Refused), nan.raised() != 0), (Ok(1.0), count == 250));
    }
    let mut fitted = ruled(1, Rule::new(Signal::Saturated, Above, 0.0));
    fitted.start_fit().unwrap();
    for time in 0..1000 {
        fitted.predict(time, if time == 0 { 0.0 } else { 8.0 }).unwrap();
    }
    fitted.finish_fit(0.0).unwrap();
    assert_near(Ok(fitted.rules().next().unwrap().threshold), 0.05, 0.01);
}

#[test]
fn short_scales_pass_a_good_model_and_catch_a_bad_one() {
    for (levels, threshold) in [(2, 0.5), (3, 0.75), (4, 1.0), (5, 1.25), (6, 1.25), (9, 2.0)] {
        let config = Config::new(Scale::ordinal(0, levels - 1)).with_window(250);
        let mut monitor = monitor(config, DEFAULT);
        assert_eq!(monitor.rules().nth(1).unwrap().threshold, threshold);
        for time in 0..1250 {
            let truth = time % levels;
            let is_wrong = time % 7 == 0 || time >= 1000;
            let prediction = if is_wrong { (truth + levels / 2) % levels } else { truth };
            monitor.push(time as u64, truth as f32, prediction as f32).unwrap();
            assert!(time >= 1000 || monitor.raised() == 0, "{levels} levels");
        }
        assert_eq!(monitor.raised() & 0b10, 0b10, "{levels} levels");
    }
}

#[test]
fn a_bad_prediction_is_counted_once_with_or_without_a_label() {
    let mut monitor = monitor(CONFIG, DEFAULT.with_late_labels(8));
    let counted = |monitor: &OwnedMonitor| monitor.evaluator().unwrap().counters().bad_predictions;
    monitor.predict(0, f32::NAN).unwrap_err();
    assert_eq!(counted(&monitor), 1);
    monitor.push(1, 2.0, f32::INFINITY).unwrap_err();
    monitor.push(2, f32::NAN, f32::NAN).unwrap_err();
    assert_eq!([monitor.label(0, 1.0), monitor.label(2, 1.0)], [Err(Status::PredictionNan); 2]);
    assert_eq!(counted(&monitor), 3);
}

#[test]
fn the_default_rules_have_names_and_leave_five_free() {
    let mut monitor = monitor(CONFIG.with_window(1000), DEFAULT);
    let names: Vec<_> = monitor.rules().map(|rule| rule.to_string()).collect();
    assert_eq!(
        names.join(" "),
        "stuck>1000 rmse>4 ccc<0.1 skill<0 refused>0.05 unusual_rmse>5 |unusual_bias|>4.25 \
         unusual_pearson<-4.5 |unusual_spread|>5 |unusual_step|>6 unscored>0.5 unreadable>0.05 \
         pinned>1000 off_scale>0.1 predictions_overdue>10 labels_overdue>10 lost>0"
    );
    let tau = Rule::new(Measure::KendallTauB, Below, 0.5);
    assert_eq!(monitor.set_basic_rule(0, &tau), Err(Status::NotBuilt));
    assert_eq!(monitor.set_basic_rule(17, &monitor.rule(0).unwrap()), Err(Status::InvalidArgument));
    assert_eq!(monitor.set_rule(17, &tau), Err(Status::InvalidArgument));
    (0..5).for_each(|_| monitor.add_rule(&tau).unwrap());

    // A signal's name is its variant's, and the longest name fits with the longest number.
    for subject in Subject::all() {
        let name = subject.to_string();
        let variant = format!("{subject:?}").to_lowercase();
        assert!(variant.ends_with(&format!("({})", name.replace('_', ""))), "{name}");
        assert!(Rule::new(subject, Beyond, -1.234_567_8e-5).to_string().ends_with("678"));
    }
    assert_eq!(Subject::all().count(), Measure::COUNT + 21);
}

#[test]
fn a_rule_is_refused_exactly_if_its_measure_is_not_kept() {
    for config in [CONFIG, Config::new(Scale::PHQ8)] {
        for config in [config, config.with_window(9), config.without_ranks()] {
            let mut monitor = monitor(config, DEFAULT);
            monitor.push(0, 1.0, 2.0).unwrap();
            for measure in Measure::ALL {
                let is_kept = monitor.read(measure) != Err(Status::NotKept);
                let added = monitor.set_rule(0, &Rule::new(measure, Above, 0.0));
                assert_eq!(added, if is_kept { Ok(()) } else { Err(Status::NotKept) }, "{measure}");
                let verdict = monitor.verdict(0).unwrap();
                assert!(
                    !is_kept
                        || monitor.read(measure).unwrap_or(f64::NAN).to_bits()
                            == verdict.value.to_bits()
                );
            }
        }
    }
}

#[test]
fn prometheus_text_has_rules_readings_and_alarms() {
    let (mut bad, new) = (monitor(CONFIG.with_window(4), DEFAULT), monitor(CONFIG, DEFAULT));
    [9, 8, 10, 11].into_iter().for_each(|time| _ = bad.push(time, 1.0, 6.0));
    let instances = [(&bad, &[("model", "a")][..]), (&new, &[])]
        .map(|(monitor, labels)| Instance::of_monitor(monitor, labels).unwrap());
    let mut text = vec![0; prometheus::length(&instances).unwrap()];
    prometheus::write(&instances, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    for line in [
        r#"ordeval_rmse{model="a"} 5"#,
        r#"ordeval_alarm{model="a",rule="rmse>4",rule_index="1"} 1"#,
        r#"ordeval_alarm{rule="labels_overdue>10",rule_index="15"} 0"#,
        r#"ordeval_rule_reading{model="a",rule="rmse>4",rule_index="1"} 5"#,
        r#"ordeval_rule_threshold{model="a",rule="ccc<0.1",rule_index="2"} 0.1"#,
        r#"ordeval_monitor_clock_steps_back_total{model="a"} 1"#,
        r#"ordeval_monitor_scored_total{model="a"} 4"#,
        "ordeval_monitor_unreadable_total 0",
        "# TYPE ordeval_monitor_scored_total counter",
        "# TYPE ordeval_alarm gauge",
    ] {
        assert_eq!(text.lines().filter(|own| *own == line).count(), 1, "{line} in {text}");
    }
    assert!(!text.contains(r#"ordeval_rule_reading{model="a",rule="unusual_rmse"#));
    let clashing = [Instance::of_monitor(&new, &[("rule", "x")]).unwrap()];
    assert_eq!(prometheus::length(&clashing), Err(Status::InvalidLabel));
}
