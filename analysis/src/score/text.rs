//! Results for people.

use ordeval::{CccVariant, Measure, Result, Status};

use super::card::{Card, Entry, mean_of_columns};
use super::lag::Lag;
use crate::dataset::Dataset;
use crate::format::{self, aligned, cell, counted, figure, label, number, printable};
use crate::measures::main_measures;
use crate::unit::Unit;

fn labels(measures: &[Measure]) -> String {
    measures.iter().map(|&measure| label(measure)).collect::<Vec<_>>().join(", ")
}

/// A table for each card, and then their mean.
pub fn text(cards: &[Card]) -> String {
    let mut parts: Vec<_> = cards.iter().map(card).collect();
    let means = mean_of_columns(cards);
    if !means.is_empty() {
        let mut rows = vec![vec![String::new(), "value".into()]];
        rows.extend(
            means.into_iter().map(|(measure, mean)| vec![label(measure), cell(measure, mean)]),
        );
        let names: Vec<_> = cards.iter().map(|card| printable(card.data.name)).collect();
        let table = aligned(&rows);
        let body = table.split_once('\n').map_or("", |(_, body)| body);
        parts.push(format!("mean of {}\n\n{body}", names.join(" and ")));
    }
    parts.join("\n")
}

fn card(card: &Card) -> String {
    let (title, table) = (title(&card.title(), card.data), aligned(&table(card)));
    format!("{title}\n\n{table}{}{}", each_group(card), format::notes(&notes(card)))
}

/// A name, and how many rows and groups it stands for.
pub(crate) fn title(name: &str, data: &Dataset) -> String {
    let mut title = format!("{}: {}", printable(name), counted(data.truth.len(), "row"));
    if !data.groups.is_empty() {
        title += &format!(" in {}", counted(data.groups.len(), "group"));
    }
    title
}

/// A heading, and a row for each measure.
pub(crate) fn table(card: &Card) -> Vec<Vec<String>> {
    let groups = card.data.groups.len();
    let heading = [
        "",
        if groups > 0 { "pooled" } else { "value" },
        "95% interval",
        "chance",
        "group mean",
        "within",
    ];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for &Entry { measure, value, interval, chance, mean, within, .. } in &card.entries {
        let name = match card.ccc {
            CccVariant::Avec if measure == Measure::Ccc => "CCC (AVEC)".into(),
            CccVariant::Muse if measure == Measure::Ccc => "CCC (MuSe)".into(),
            _ => label(measure),
        };
        let interval = interval.and_then(Result::ok);
        let interval = interval.map(|bounds| {
            format!("{} to {}", number(measure, bounds.low), number(measure, bounds.high))
        });
        let [chance, mean, within] =
            [chance.map(Ok), mean.map(|mean| mean.map(|mean| mean.value)), within]
                .map(|value| value.map(|value| cell(measure, value)).unwrap_or_default());
        rows.push(vec![
            name,
            cell(measure, value),
            interval.unwrap_or_default(),
            chance,
            mean,
            within,
        ]);
    }
    rows
}

fn each_group(card: &Card) -> String {
    if card.groups.is_empty() {
        return String::new();
    }
    let measures = main_measures(None);
    let mut rows = vec![
        ["group".into(), "rows".into()]
            .into_iter()
            .chain(measures.iter().map(|&measure| label(measure)))
            .collect(),
    ];
    for (group, readings) in card.data.groups.iter().zip(&card.groups) {
        let values = measures.iter().map(|&measure| cell(measure, readings.get(measure)));
        rows.push(
            [group.name.clone(), group.rows.len().to_string()].into_iter().chain(values).collect(),
        );
    }
    format!("\n{}", aligned(&rows))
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
    let (data, system, mut notes) = (card.data, card.system, Vec::new());
    let beaten = card.no_better_than_constant();
    if !beaten.is_empty() {
        notes.push(format!("No better than a constant prediction, by {}.", labels(&beaten)));
    }
    for (status, measures) in gathered(card, |entry| entry.value.err()) {
        notes.push(format!("No {}: {status}.", labels(&measures)));
    }
    let has_intervals = card.entries.iter().any(|entry| matches!(entry.interval, Some(Ok(_))));
    for (status, measures) in gathered(card, |entry| entry.interval?.err()) {
        let which =
            if has_intervals { format!(" for {}", labels(&measures)) } else { String::new() };
        notes.push(format!("No intervals{which}: {status}."));
        if card.unit == Some(Unit::Stretch)
            && status == Status::TooFewEffectiveSamples
            && data.time_step.is_none()
        {
            notes.push("If the rows are separate subjects, give --intervals independent.".into());
        }
    }
    let partial = |entry: &Entry| {
        Some(entry.mean?.ok()?.groups).filter(|&groups| groups < data.groups.len() as u64)
    };
    for (groups, measures) in gathered(card, partial) {
        notes.push(format!(
            "The group mean of {} is over the {} with a value.",
            labels(&measures),
            counted(groups as usize, "group")
        ));
    }
    if let Some(scale) = data.scale.filter(|scale| !scale.is_ordinal()) {
        notes.push(format!(
            "Classes are {} equal parts of {}..{}.",
            scale.levels(),
            scale.min(),
            scale.max()
        ));
    }
    notes.extend(card.lag.map(lag));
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
