//! Alarm rules as the user writes them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ordeval::monitor::{MAX_RULES, Rule, Signal, Subject, Trigger};
use ordeval::{Better, Measure};
use ordeval_analysis::measures::is_from_moments;

use super::span::{Span, span};
use crate::input::finite;

/// A user's alarm clears once its reading is back by this share of the threshold.
const HYSTERESIS: f64 = 0.05;
/// Rows come in bursts, from a backlog or a writer's buffer, so a pause of less is no silence.
const SHORTEST_SILENCE_MS: u64 = 3000;

#[derive(clap::Args, Clone)]
pub(super) struct AlarmOptions {
    /// Raise an alarm on a test such as 'ccc<0.5', in place of the default for that measure
    #[arg(long = "alarm", value_name = "TEST", value_parser = parse, help_heading = "Alarms")]
    pub alarms: Vec<Rule>,
    /// How long such a test must hold before its alarm is raised
    #[arg(long, value_name = "SPAN", value_parser = span, requires = "alarms", help_heading = "Alarms")]
    pub hold: Option<Span>,
    /// Leave out the alarms for a bad model, an unusual one, and rows that cannot be scored
    #[arg(long, help_heading = "Alarms")]
    pub no_default_alarms: bool,
    /// Fit the default alarms to this healthy recording, of 40 windows or more
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "no_default_alarms",
        help_heading = "Alarms"
    )]
    pub reference: Option<PathBuf>,
    /// Forget what the state has learned to be normal, as for a new model
    #[arg(long, requires = "state", conflicts_with = "reference", help_heading = "Alarms")]
    pub relearn: bool,
}

impl AlarmOptions {
    /// Whether the user has given a rule on this subject.
    pub fn names(&self, subject: Subject) -> bool {
        self.alarms.iter().any(|own| own.subject == subject)
    }
}

/// Drift has no meaning without a reference, which brings its own rule.
fn subjects() -> impl Iterator<Item = Subject> {
    Subject::all().filter(|&subject| subject != Signal::Drift.into())
}

/// The monitor's clock is in milliseconds, and the user's in seconds.
fn unit(subject: Subject) -> f64 {
    if matches!(subject, Subject::Signal(Signal::Silence | Signal::Unlabelled)) {
        1000.0
    } else {
        1.0
    }
}

/// A reading in the user's units.
pub(super) fn reading(rule: &Rule, value: f64) -> f64 {
    value / unit(rule.subject)
}

/// Whether a rule reads more than a window's sums.
pub(super) fn needs_ranks(rule: &Rule) -> bool {
    matches!(rule.subject, Subject::Measure(own) if !is_from_moments(own))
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
    let keys = || subjects().map(|subject| subject.to_string()).collect::<Vec<_>>().join(", ");
    let found = subjects().find(|subject| subject.to_string() == name);
    let subject = found.ok_or_else(|| format!("an alarm can watch {}", keys()))?;
    let threshold = limit * unit(subject);
    Ok(Rule { hysteresis: HYSTERESIS * threshold.abs(), ..Rule::new(subject, trigger, threshold) })
}

/// The form that [`parse`] reads.
pub(super) fn text(rule: &Rule) -> String {
    Rule { threshold: reading(rule, rule.threshold), ..*rule }.to_string()
}

/// The user's rules, and the defaults that they do not replace.
pub(super) fn rules(defaults: &[Rule], arguments: &AlarmOptions) -> Result<Vec<Rule>> {
    let mut rules = defaults.to_vec();
    // The reader waits for room, so no row is lost on its way.
    rules.retain(|default| default.subject != Signal::Lost.into());
    rules.retain(|default| !arguments.no_default_alarms && !arguments.names(default.subject));
    for rule in rules.iter_mut().filter(|rule| rule.subject == Signal::PredictionsOverdue.into()) {
        rule.hold_ticks = SHORTEST_SILENCE_MS;
    }
    for own in &arguments.alarms {
        // Like the defaults, a measure waits for a full window, and a score for truth that varies.
        let like = match own.subject {
            Subject::Measure(measure) if measure.better() != Better::Higher => Some(Measure::Rmse),
            Subject::Measure(_) | Subject::Signal(Signal::Skill) => Some(Measure::Ccc),
            _ => None,
        };
        let like = defaults.iter().find(|rule| Some(rule.subject) == like.map(Subject::from));
        let Rule { min_samples, min_truth_sd, .. } = *like.unwrap_or(own);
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
    if arguments.reference.is_some() && rules.len() < MAX_RULES {
        rules.push(Rule::new(Signal::Drift, Trigger::Above, 0.0));
    }
    Ok(rules)
}
