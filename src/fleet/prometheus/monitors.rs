//! The families that only a monitor has: its counters, and three values for each rule.

use super::instance::Labelled;
use super::labels::{self, put_value};
use crate::base::output::Output;
use crate::monitor::{MAX_RULES, MonitorView, Rule};

/// Each counter's name and help, in the order of their fields.
const COUNTER_FAMILIES: [[&str; 2]; COUNTERS] = [
    ["monitor_predictions_total", "Predictions, good and bad."],
    ["monitor_scored_total", "Samples that were scored."],
    ["monitor_expired_predictions_total", "Predictions that left the buffer without a label."],
    ["monitor_expired_labels_total", "Labels for a time that the buffer no longer held."],
    ["monitor_duplicate_labels_total", "Labels for something that had one already."],
    ["monitor_unmatched_labels_total", "Labels with no prediction near enough."],
    ["monitor_uncovered_labels_total", "Labels for an interval with too few predictions."],
    ["monitor_dropped_events_total", "Events that a full queue dropped."],
    ["monitor_clock_steps_back_total", "Times that were earlier than the one before."],
    ["monitor_unreadable_total", "Inputs that were skipped as unreadable."],
    ["monitor_lost_total", "Inputs that were lost on their way, as in a full inbox."],
];
/// The same for each rule.
pub const RULE_FAMILIES: [[&str; 2]; 3] = [
    ["alarm", "1 while the rule's alarm is raised."],
    ["rule_reading", "What the rule reads. It is absent while the rule cannot judge."],
    ["rule_threshold", "The reading past which the rule's alarm is raised."],
];
const COUNTERS: usize = 11;

/// A rule's value in one of the three families, if it has one.
#[inline(never)]
fn rule_value(monitor: &MonitorView<'_>, family: usize, index: usize) -> Option<f64> {
    let value = match family - COUNTERS {
        0 => u8::from(monitor.is_raised(index)?).into(),
        1 => monitor.verdict(index).ok()?.value,
        _ => monitor.rule(index).ok()?.threshold,
    };
    value.is_finite().then_some(value)
}

/// Two rules may share a name, so each has its index too.
#[inline(never)]
fn write_rule_labels(instance: &impl Labelled, index: usize, text: &mut Output<'_>) -> Option<()> {
    let mut name = [0; Rule::NAME_SIZE];
    let length = instance.monitor()?.rule(index).ok()?.write_name(&mut name);
    let digits = [b'0' + index as u8 / 10, b'0' + index as u8 % 10];
    let number = if index < 10 { &digits[1..] } else { &digits };
    labels::write(instance, &[[b"rule", name.get(..length)?], [b"rule_index", number]], text);
    Some(())
}

#[inline(never)]
pub(super) fn write(instances: &[impl Labelled], text: &mut Output<'_>) {
    for (family, &[name, help]) in COUNTER_FAMILIES.iter().chain(&RULE_FAMILIES).enumerate() {
        let (is_counter, mut introduced) = (family < COUNTERS, false);
        for instance in instances {
            let Some(monitor) = &instance.monitor() else { continue };
            let counters: &[u64; COUNTERS] = zerocopy::transmute_ref!(monitor.counters());
            for index in 0..if is_counter { 1 } else { MAX_RULES } {
                let count = counters.get(family).map(|&count| count as f64);
                let Some(value) = count.or_else(|| rule_value(monitor, family, index)) else {
                    continue;
                };
                if !core::mem::replace(&mut introduced, true) {
                    let kind = if is_counter { " counter\n" } else { " gauge\n" };
                    for part in
                        ["# HELP ordeval_", name, " ", help, "\n# TYPE ordeval_", name, kind]
                    {
                        text.put(part.as_bytes());
                    }
                }
                text.put(b"ordeval_");
                text.put(name.as_bytes());
                if is_counter {
                    labels::write(instance, &[], text);
                } else {
                    write_rule_labels(instance, index, text);
                }
                put_value(value, text);
            }
        }
    }
}
