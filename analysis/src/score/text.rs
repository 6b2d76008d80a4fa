//! Results for people.

use ordeval::Result;

use super::card::{Card, Entry};
use super::mean::Mean;
use super::notes::notes;
use crate::dataset::Dataset;
use crate::format::{self, aligned, cell, counted, label, printable, range, variant_label};
use crate::measures::main_measures;
use crate::subgroups::{self, Gaps};

/// A table for each card, then their mean, and the gaps between subgroups.
pub fn text(cards: &[Card], gaps: &[Gaps]) -> String {
    let mut parts: Vec<_> = cards.iter().map(card).collect();
    if let Some(Mean { over, values }) = Mean::of(cards) {
        let mut rows = vec![vec![String::new(), "value".into()]];
        rows.extend(
            values.into_iter().map(|(measure, mean)| vec![label(measure), cell(measure, mean)]),
        );
        let table = aligned(&rows);
        let body = table.split_once('\n').map_or("", |(_, body)| body);
        parts.push(format!("mean of {}\n\n{body}", printable(&over)));
    }
    parts.extend(gaps.iter().map(subgroups::output::text));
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
        let name = variant_label(measure, card.ccc);
        let interval = interval.and_then(Result::ok).map(|bounds| range(measure, bounds));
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
