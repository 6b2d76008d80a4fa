//! The plot that opens a section: each system's or subgroup's score, with its interval.

use super::names::{distinct, width};
use super::plot::{Plot, Span, colour};
use super::section::{MOST_PLOTTED, Section};
use crate::format::{cell, label, printable, range};

const LONGEST_NAME: usize = 48;

pub(super) fn overview(section: &Section) -> Option<Plot> {
    let (rows, measure) = (&section.overview, section.measure);
    let entries: Option<Vec<_>> = rows.iter().map(|(_, card)| card.entry(measure)).collect();
    let entries = entries.filter(|entries| entries.len() > 1)?;
    let intervals: Vec<_> = entries.iter().map(|entry| entry.interval?.ok()).collect();
    let ends = intervals.iter().flatten().flat_map(|bounds| [bounds.low, bounds.high]);
    let span = Span::of(entries.iter().filter_map(|entry| entry.value.ok()).chain(ends)).padded();
    let figures = entries.iter().zip(&intervals).map(|(entry, bounds)| {
        let bounds = bounds.map(|bounds| format!(" ({})", range(measure, bounds)));
        cell(measure, entry.value) + &bounds.unwrap_or_default()
    });
    let figures: Vec<_> = figures.collect();
    let names = distinct(&Vec::from_iter(rows.iter().map(|row| row.0)), LONGEST_NAME);

    let (top, name) = (rows.len() as f64, label(measure));
    let noun = if section.systems.is_empty() { "subgroup" } else { "system" };
    let pitch = if rows.len() > 12 { 17.0 } else { 26.0 };
    let title = format!("{name} of each {noun}");
    let mut plot = Plot::wide(&title, 58.0 + pitch * top, [span, Span(0.0, top)]);
    let room = |texts: &[String]| 12.0 + texts.iter().map(|text| width(text)).fold(0.0, f64::max);
    (plot.left, plot.right) = (room(&names), room(&figures));
    plot.x_ticks_with_grid();
    plot.axes(&name, "");
    if intervals.iter().any(Option::is_some) {
        plot.caption =
            "Bars are 95% intervals. Two may overlap though the test tells them apart.".into();
    }
    if let Some(score) = section.baseline.and_then(|place| entries[place].value.ok()) {
        plot.upright("guide other", score);
        plot.caption += " The dashed line is the baseline.";
    }
    for (verb, end) in ["starts", "ends"].into_iter().zip(section.shared_ends) {
        if !end.is_empty() {
            plot.caption += &format!(" Every name {verb} with “{}”.", printable(end));
        }
    }
    for (place, entry) in entries.iter().enumerate() {
        let y = top - place as f64 - 0.5;
        let class = match place {
            _ if section.systems.is_empty() => colour(0),
            0..MOST_PLOTTED => colour(place),
            _ => "other".into(),
        };
        plot.level("grid", y);
        plot.label("dark end", [span.0, y], [-6.0, 4.0], &names[place]);
        plot.label("", [span.1, y], [8.0, 4.0], &figures[place]);
        let ends = intervals[place].into_iter().flat_map(|bounds| [bounds.low, bounds.high]);
        plot.line(&format!("bar {class}"), ends.map(|x| Some([x, y])));
        plot.dots(&format!("dot {class}"), entry.value.ok().map(|x| [x, y]));
    }
    Some(plot)
}
