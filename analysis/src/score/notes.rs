//! The sentences under a system's table.

use ordeval::{CccVariant, Measure, Status};

use super::card::{Card, Entry};
use super::intervals::Method;
use super::lag::Lag;
use crate::format::{self, cell, counted, figure, label};
use crate::origin;
use crate::unit::Unit;

fn labels(measures: &[Measure]) -> String {
    measures.iter().map(|&measure| label(measure)).collect::<Vec<_>>().join(", ")
}

/// The measures for which `find` gives something, gathered by what it gives.
fn gathered<T: PartialEq>(
    card: &Card,
    find: impl Fn(&Entry) -> Option<T>,
) -> Vec<(T, Vec<Measure>)> {
    let mut kinds: Vec<(T, Vec<_>)> = Vec::new();
    for entry in &card.entries {
        let Some(found) = find(entry) else { continue };
        match kinds.iter_mut().find(|(kind, _)| *kind == found) {
            Some((_, measures)) => measures.push(entry.measure),
            None => kinds.push((found, vec![entry.measure])),
        }
    }
    kinds
}

/// What the table does not say.
pub fn notes(card: &Card) -> Vec<String> {
    notes_with_means(card, |_| true)
}

/// The same for a table that shows the group means of only some measures.
pub(crate) fn notes_with_means(card: &Card, is_shown: impl Fn(Measure) -> bool) -> Vec<String> {
    let (data, system, mut notes) = (card.data, card.system, Vec::new());
    let beaten = card.no_better_than_constant();
    if !beaten.is_empty() {
        notes.push(format!("No better than a constant prediction, by {}.", labels(&beaten)));
    }
    for (status, measures) in gathered(card, |entry| entry.value.err()) {
        notes.push(format!("No {}: {status}.", labels(&measures)));
    }
    notes.extend(card.unit.into_iter().flat_map(|unit| intervals(card, unit)));
    let partial = |entry: &Entry| {
        let groups = entry.mean?.ok()?.groups;
        (is_shown(entry.measure) && groups < data.groups.len() as u64).then_some(groups)
    };
    for (groups, measures) in gathered(card, partial) {
        notes.push(format!(
            "The group mean of {} is over the {} with a value.",
            labels(&measures),
            counted(groups as usize, "group")
        ));
    }
    notes.extend(ccc_variant(card.ccc).map(String::from));
    notes.extend(classes(card));
    notes.extend(screening(card));
    notes.extend(card.lag.map(lag));
    notes.extend(origin::note(data));
    notes.extend(data.remarks.iter().cloned());
    notes.extend(format::count_notes(&[
        (data.missing_truth, "Left out", "row", "with missing truth"),
        (data.bad_truth, "Skipped", "row", "with bad truth"),
        (system.skipped, "Skipped", "row", "with no usable prediction"),
        (system.filled, "Filled", "row", "with no usable prediction"),
        (data.duplicates + system.duplicates, "Skipped", "row", "with a repeated key"),
        (system.without_truth, "Ignored", "prediction", "with no truth"),
        (
            card.wild_predictions as usize,
            "Scored",
            "prediction",
            "more than four spans off the scale",
        ),
    ]));
    notes
}

/// The intervals' method and unit, and why any are missing.
fn intervals(card: &Card, unit: Unit) -> Vec<String> {
    let data = card.data;
    let jackknife = format!("jackknife over {}", unit.describe(data, card.blocks));
    let mut method = format!("Intervals: {jackknife}");
    let other = |entry: &Entry| {
        entry.interval?.ok()?;
        Method::of(entry.measure, unit).filter(|&method| method != Method::Jackknife)
    };
    for (other, measures) in gathered(card, other) {
        let which = match other {
            Method::Asymptotic => "kappas".into(),
            Method::Wilson => "screening".into(),
            _ => labels(&measures),
        };
        method += &format!("; {} for {which}", other.names()[1]);
    }
    let has_any = card.entries.iter().any(|entry| matches!(entry.interval, Some(Ok(_))));
    let mut notes = Vec::from_iter(has_any.then(|| method + "."));
    match data.people.filter(|_| has_any) {
        Some(people) if people.count() == 1 => {
            notes.push(
                "The rows are all one person's, so the intervals say nothing of others.".into(),
            );
        }
        Some(people) if unit != Unit::Person && !data.is_one_row_a_person() => {
            notes.push(format!(
                "The intervals ignore which rows share a person ({}), and so may be too narrow.",
                people.column()
            ));
        }
        _ => {}
    }
    for (status, measures) in gathered(card, |entry| entry.interval?.err()) {
        notes.push(if has_any {
            format!("No intervals for {}: {status}.", labels(&measures))
        } else {
            format!("No intervals: {status} for a {jackknife}.")
        });
        let may_be_subjects = data.time_step.is_none() && data.people.is_none();
        if unit == Unit::Stretch && status == Status::TooFewEffectiveSamples && may_be_subjects {
            let advice = data.caller.pick(
                "--intervals independent, or name their column with --person",
                "intervals='independent', or name them with people=",
            );
            notes.push(format!("If the rows are separate subjects, give {advice}."));
        }
    }
    notes
}

/// Which challenges used a variant. Others of the same name did not.
fn ccc_variant(variant: CccVariant) -> Option<&'static str> {
    match variant {
        CccVariant::Lin => None,
        CccVariant::Avec => Some(
            "This CCC matches only the cross-cultural tasks of AVEC 2018 and 2019, and MuSe 2020.",
        ),
        CccVariant::Muse => Some("This CCC matches only MuSe 2021 and 2022."),
    }
}

/// How a prediction comes by its class.
fn classes(card: &Card) -> Option<String> {
    let scale = card.data.scale?;
    let (levels, min, max) = (scale.levels(), scale.min(), scale.max());
    Some(if scale.is_ordinal() {
        format::ROUNDING_NOTE.into()
    } else {
        format!(
            "Classes are {levels} equal parts of {min}..{max}; a prediction counts in the nearest."
        )
    })
}

/// What makes a case, and how many there are.
fn screening(card: &Card) -> Option<String> {
    let (cutoff, [_, cases]) = (card.data.scale?.cutoff()?, card.screening?.sizes());
    Some(format!("Screening is for {cutoff} or more: {}.", counted(cases as usize, "case")))
}

fn lag(lag: Lag) -> String {
    if lag.rows == 0 {
        return "No shift in time improves CCC.".into();
    }
    let time = lag.time.map(|time| format!(" (time {})", time.abs())).unwrap_or_default();
    format!(
        "Truth {} by {}{time}{}: CCC {} there, {} unshifted.",
        if lag.rows > 0 { "lags" } else { "leads" },
        counted(lag.rows.unsigned_abs(), "row"),
        if lag.is_at_limit { ", the most that was tried" } else { "" },
        figure(lag.ccc),
        cell(Measure::Ccc, lag.unshifted)
    )
}
