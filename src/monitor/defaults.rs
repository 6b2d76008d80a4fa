//! The rules that a monitor starts with.

use super::options::{FEWEST_SAMPLES, MonitorOptions, USUAL_SAMPLES};
use super::rule::Trigger::{Above, Below, Beyond};
use super::rule::{RawRule, Rule, Trigger};
use super::subject::Signal::*;
use crate::{Config, Measure};

/// Each rule's subject and trigger, and then its threshold and hysteresis in thousandths.
const RULES: [(u16, Trigger, i16, i16); 17] = [
    // These catch a model that was bad from the start.
    (Stuck as u16, Above, 0, 0),
    (Measure::Rmse as u16, Above, 0, 0),
    (Measure::Ccc as u16, Below, 100, 100),
    (Skill as u16, Below, 0, 50),
    (Refused as u16, Above, 50, 25),
    // These catch one that changes. A reading with a long tail on healthy streams gets more room.
    (UnusualRmse as u16, Above, 5000, 2000),
    (UnusualBias as u16, Beyond, 4250, 1700),
    (UnusualPearson as u16, Below, -4500, 1800),
    (UnusualSpread as u16, Beyond, 5000, 2000),
    (UnusualStep as u16, Beyond, 6000, 2400),
    // These catch a monitor that cannot see.
    (Unscored as u16, Above, 500, 250),
    (Unreadable as u16, Above, 50, 25),
    (Pinned as u16, Above, 0, 0),
    (OffScale as u16, Above, 100, 50),
    (PredictionsOverdue as u16, Above, 10_000, 0),
    (LabelsOverdue as u16, Above, 10_000, 0),
    (Lost as u16, Above, 0, 0),
];

pub(super) fn rules(config: &Config, options: &MonitorOptions, mut add: impl FnMut(&RawRule)) {
    let span = config.scale().span();
    // On five levels or fewer, misses by one level alone can pass a quarter of the span.
    let width = if config.scale().is_ordinal() && span < 5.0 { span + 1.0 } else { span };
    let (full, window) = match config.window() {
        0 if options.slices != 0 => (FEWEST_SAMPLES, FEWEST_SAMPLES),
        0 if options.buckets != 0 => (Rule::FULL_RING, USUAL_SAMPLES),
        0 => (USUAL_SAMPLES, USUAL_SAMPLES),
        window => (window, window),
    };
    for (index, &(subject, trigger, threshold, hysteresis)) in RULES.iter().enumerate() {
        let mut rule = RawRule {
            subject: subject.into(),
            trigger: trigger as u32,
            threshold: f64::from(threshold) / 1000.0,
            hysteresis: f64::from(hysteresis) / 1000.0,
            loosen_only: (index > 2).into(),
            ..RawRule::default()
        };
        match index {
            0 => rule.threshold = options.horizon.into(),
            12 => {
                (rule.threshold, rule.hysteresis) =
                    (options.horizon.into(), (options.horizon / 2).into())
            }
            1 => (rule.threshold, rule.hysteresis) = (width / 4.0, width / 40.0),
            2 | 3 => rule.min_truth_sd = (span / 16.0) as f32,
            4 | 11 | 13 => rule.min_samples = options.least_for_a_share(),
            10 => rule.min_samples = options.least_for_a_share().min(2 * options.label_block()),
            // Labels must stay away for longer than a prediction can wait for one.
            15 => rule.hold_samples = options.horizon / 2 + options.pending,
            _ => {}
        }
        if matches!(index, 1..=3) {
            rule.min_samples = full;
        }
        // One unlucky stretch can stay in a window for its whole length, but not for two.
        if index == 3 {
            rule.hold_samples = 2 * window;
        }
        add(&rule);
    }
}
