//! Alarm rules as the user writes them.

use anyhow::{Result, ensure};
use ordeval::monitor::{MAX_RULES, Rule, Signal, Subject, Trigger};
use ordeval::{Better, Measure};

use super::span::{Span, span};
use crate::input::finite;
use crate::score::is_from_moments;

const SIGNALS: [(&str, Signal); 8] = [
    ("stuck", Signal::Stuck),
    ("refused", Signal::Refused),
    ("saturated", Signal::Saturated),
    ("silence", Signal::Silence),
    ("unlabelled", Signal::Unlabelled),
    ("skill", Signal::Skill),
    ("recent_rmse", Signal::RecentRmse),
    ("recent_bias", Signal::RecentBias),
];
/// A user's alarm clears once its reading is back by this share of the threshold.
const HYSTERESIS: f64 = 0.05;

#[derive(clap::Args, Clone)]
pub(super) struct AlarmOptions {
    /// Raise an alarm on a test such as 'ccc<0.5', in place of the default for that measure
    #[arg(long = "alarm", value_name = "TEST", value_parser = parse, help_heading = "Alarms")]
    pub alarms: Vec<Rule>,
    /// How long such a test must hold before its alarm is raised
    #[arg(long, value_name = "SPAN", value_parser = span, requires = "alarms", help_heading = "Alarms")]
    pub hold: Option<Span>,
    /// Leave out the alarms for stuck or missing output, RMSE, CCC and skill
    #[arg(long, help_heading = "Alarms")]
    pub no_default_alarms: bool,
}

fn subjects() -> impl Iterator<Item = (&'static str, Subject)> {
    let measures = Measure::ALL.map(|measure| (measure.key(), measure.into()));
    measures.into_iter().chain(SIGNALS.map(|(key, signal)| (key, signal.into())))
}

/// The monitor's clock is in milliseconds, and the user's in seconds.
fn unit(subject: u32) -> f64 {
    let is_time = subject == Signal::Silence as u32 || subject == Signal::Unlabelled as u32;
    if is_time { 1000.0 } else { 1.0 }
}

/// A reading in the user's units.
pub(super) fn reading(rule: &Rule, value: f64) -> f64 {
    value / unit(rule.subject)
}

/// Whether a rule reads more than a window's sums.
pub(super) fn needs_ranks(rule: &Rule) -> bool {
    matches!(Subject::from_code(rule.subject), Some(Subject::Measure(own)) if !is_from_moments(own))
}

/// `NAME<LIMIT`, `NAME>LIMIT` or `|NAME|>LIMIT`.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    const FORM: &str = "expected a test with < or >, such as 'ccc<0.5' or '|bias|>0.1', in quotes";
    let (name, limit) = text.split_once(['<', '>']).filter(|_| !text.contains('=')).ok_or(FORM)?;
    let (name, limit) = (name.trim().to_lowercase(), finite(limit)?);
    let magnitude = name.strip_prefix('|').and_then(|name| name.strip_suffix('|'));
    let (name, trigger) = match (magnitude, text.contains('>')) {
        (Some(name), true) if limit >= 0.0 => (name, Trigger::Beyond),
        (Some(_), _) => return Err(FORM.into()),
        (None, true) => (&name[..], Trigger::Above),
        (None, false) => (&name[..], Trigger::Below),
    };
    let keys = || subjects().map(|(key, _)| key).collect::<Vec<_>>().join(", ");
    let found = subjects().find(|(key, _)| *key == name);
    let (_, subject) = found.ok_or_else(|| format!("an alarm can watch {}", keys()))?;
    let threshold = limit * unit(subject.code());
    Ok(Rule { hysteresis: HYSTERESIS * threshold.abs(), ..Rule::new(subject, trigger, threshold) })
}

/// The form that [`parse`] reads.
pub(super) fn text(rule: &Rule) -> String {
    let key = subjects().find(|(_, subject)| subject.code() == rule.subject);
    let (key, limit) = (key.map_or("", |(key, _)| key), reading(rule, rule.threshold) as f32);
    match rule.trigger {
        trigger if trigger == Trigger::Above as u32 => format!("{key}>{limit}"),
        trigger if trigger == Trigger::Below as u32 => format!("{key}<{limit}"),
        _ => format!("|{key}|>{limit}"),
    }
}

/// The user's rules, and the defaults that they do not replace.
pub(super) fn rules(defaults: &[Rule], arguments: &AlarmOptions) -> Result<Vec<Rule>> {
    let is_kept = |default: &&Rule| {
        !arguments.no_default_alarms
            && arguments.alarms.iter().all(|own| own.subject != default.subject)
    };
    let mut rules: Vec<_> = defaults.iter().filter(is_kept).copied().collect();
    for own in &arguments.alarms {
        // Like the defaults, a measure waits for a full window, and a score for truth that varies.
        let like = match Subject::from_code(own.subject) {
            Some(Subject::Measure(measure)) if measure.better() != Better::Higher => {
                Some(Measure::Rmse)
            }
            Some(Subject::Measure(_) | Subject::Signal(Signal::Skill)) => Some(Measure::Ccc),
            _ => None,
        };
        let like = defaults.iter().find(|rule| Some(rule.subject) == like.map(|like| like as u32));
        let Rule { min_samples, min_truth_sd, .. } = like.copied().unwrap_or_default();
        let mut rule = Rule { min_samples, min_truth_sd, ..*own };
        match arguments.hold {
            Some(Span::Rows(rows)) => rule.hold_samples = rows,
            Some(Span::Time(time)) => rule.hold_ticks = time.as_millis() as u64,
            None => {}
        }
        if rules.iter().all(|other| text(other) != text(&rule)) {
            rules.push(rule);
        }
    }
    ensure!(rules.len() <= MAX_RULES, "the limit is {MAX_RULES} alarms, with the defaults");
    Ok(rules)
}
