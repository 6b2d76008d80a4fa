//! Lays sections out as a page.

use anyhow::Result;
use askama::Template;

use super::overview::overview;
use super::plot::Plot;
use super::section::{MOST_PLOTTED, Section};
use super::{agreement, scores, traces};
use crate::format::printable;
use crate::progress::Progress;
use crate::unit::Unit;

/// More rows of pairs than this go after the plots, which they would push out of sight.
const MOST_PAIRS_FIRST: usize = 16;

/// A [`Section`], ready for the template.
#[derive(Default)]
struct Part {
    title: String,
    overview: Option<Plot>,
    tables: Vec<Vec<Vec<String>>>,
    notes: Vec<String>,
    plots: Vec<Plot>,
}

impl Part {
    fn without_plots(section: &Section) -> Self {
        Self {
            title: section.title.clone(),
            tables: section.tables.iter().map(|rows| filled_columns(rows)).collect(),
            notes: section.notes.iter().map(|note| printable(note)).collect(),
            ..Self::default()
        }
    }
}

#[derive(Template)]
#[template(path = "notebook.html")]
struct Notebook {
    parts: Vec<Part>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    command: &'a str,
    version: &'a str,
    parts: Vec<Part>,
}

/// The page for the results of a `command`, such as `score`.
pub fn render<'a>(
    command: &str,
    sections: impl Iterator<Item = Section<'a>>,
    progress: Progress,
) -> Result<String> {
    let sections = Vec::from_iter(sections);
    let advance = progress.start("Plotting", sections.len());
    let mut parts = Vec::new();
    for section in sections {
        let (overview, plots) = (overview(&section), plots(&section)?);
        let mut part = Part { overview, plots, ..Part::without_plots(&section) };
        if section.systems.len() > MOST_PLOTTED {
            part.notes
                .push(format!("Only the best {MOST_PLOTTED} systems have plots of their own."));
        }
        let pairs: usize = part.tables.iter().skip(1).map(Vec::len).sum();
        let last = (section.systems.len() > 1 && pairs > MOST_PAIRS_FIRST).then(|| Part {
            title: printable(&format!("{}: pairs", section.data().title(section.data().name))),
            tables: part.tables.split_off(1),
            ..Part::default()
        });
        parts.push(part);
        parts.extend(last);
        advance(1);
    }
    Ok(Page { command, version: env!("CARGO_PKG_VERSION"), parts }.render()?)
}

/// The page's tables and notes alone, as HTML for a notebook's cell.
pub fn render_tables<'a>(sections: impl Iterator<Item = Section<'a>>) -> Result<String> {
    Ok(Notebook { parts: sections.map(|section| Part::without_plots(&section)).collect() }
        .render()?)
}

fn plots(section: &Section) -> Result<Vec<Plot>> {
    if section.systems.is_empty() {
        return Ok(Vec::new());
    }
    let (data, mut plots) = (section.data(), Vec::new());
    let is_trace = !data.is_one_row_a_person() && section.systems[0].1.unit != Some(Unit::Row);
    if is_trace {
        plots.extend(traces::traces(section));
    }
    plots.extend(scores::error_against_rank(section));
    plots.extend(scores::groups(section)?);
    let columns = section.plotted().iter().map(|(_, card)| card.system.values);
    let shared_span = traces::value_span(data.truth, &columns.collect::<Vec<_>>());
    for (place, &(name, card)) in section.plotted().iter().enumerate() {
        let title = section.title_for("Truth against prediction", name);
        plots.push(agreement::scatter(title, card, place, shared_span));
    }
    for (place, &(name, card)) in section.plotted().iter().enumerate() {
        plots.extend(agreement::confusion(section.title_for("Confusion", name), card, place)?);
    }
    if is_trace {
        plots.extend(traces::rolling(section)?);
    }
    Ok(plots)
}

/// The table without the columns that have nothing under their heading.
fn filled_columns(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let cell = |row: &Vec<String>, column| {
        row.get(column).map_or("".into(), |cell: &String| printable(cell))
    };
    let is_filled = |&column: &usize| rows[1..].iter().any(|row| !cell(row, column).is_empty());
    let columns: Vec<_> = (0..rows[0].len()).filter(is_filled).collect();
    rows.iter().map(|row| columns.iter().map(|&column| cell(row, column)).collect()).collect()
}
