//! `--report`: one page that needs nothing else. Every name reaches it through the templates,
//! which escape it.

mod agreement;
mod destination;
mod plot;
mod scores;
mod traces;

use anyhow::Result;
use askama::Template;
pub(crate) use destination::Destination;
use ordeval::Measure;
use plot::Plot;

use crate::input::Series;
use crate::output::printable;
use crate::progress::Progress;
use crate::score::{Card, Intervals, text};

/// Only the best systems get a colour and plots of their own.
const MOST_PLOTTED: usize = 6;

/// What to show about one column of truth.
pub(crate) struct Section<'a> {
    pub title: String,
    /// Each is a heading and then rows.
    pub tables: Vec<Vec<Vec<String>>>,
    pub notes: Vec<String>,
    /// At least one, by name, the best first.
    pub systems: Vec<(&'a str, &'a Card<'a>)>,
    /// The measure to plot for each group.
    pub measure: Measure,
    /// Places of the systems that RMSE and rank order the other way round.
    pub reversals: &'a [[usize; 2]],
}

impl<'a> Section<'a> {
    /// The section for one system.
    pub fn of_card(card: &'a Card<'a>) -> Self {
        Self {
            title: text::title(&card.title(), card.series),
            tables: vec![text::table(card)],
            notes: text::notes(card),
            systems: vec![(&card.system.name, card)],
            measure: Measure::Ccc,
            reversals: &[],
        }
    }

    fn series(&self) -> &'a Series {
        self.systems[0].1.series
    }

    fn plotted(&self) -> &[(&'a str, &'a Card<'a>)] {
        &self.systems[..self.systems.len().min(MOST_PLOTTED)]
    }

    /// A plot's title, with the system's name if there are several.
    fn title_for(&self, title: &str, name: &str) -> String {
        if self.systems.len() > 1 { format!("{title}: {name}") } else { title.into() }
    }

    fn plots(&self) -> Result<Vec<Plot>> {
        let (series, mut plots) = (self.series(), Vec::new());
        let is_trace =
            !series.is_one_row_a_person && self.systems[0].1.intervals != Intervals::Independent;
        if is_trace {
            plots.extend(traces::traces(self));
        }
        plots.extend(scores::error_against_rank(self));
        plots.extend(scores::groups(self)?);
        let columns = self.plotted().iter().map(|(_, card)| &card.system.values[..]);
        let shared_span = traces::value_span(&series.truth, &columns.collect::<Vec<_>>());
        for (place, &(name, card)) in self.plotted().iter().enumerate() {
            let title = self.title_for("Truth against prediction", name);
            plots.push(agreement::scatter(title, card, place, shared_span));
        }
        for (place, &(name, card)) in self.plotted().iter().enumerate() {
            plots.extend(agreement::confusion(self.title_for("Confusion", name), card, place)?);
        }
        if is_trace {
            plots.extend(traces::rolling(self)?);
        }
        Ok(plots)
    }
}

/// A [`Section`], ready for the template.
struct Part {
    title: String,
    tables: Vec<Vec<Vec<String>>>,
    notes: Vec<String>,
    plots: Vec<Plot>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    command: &'a str,
    version: &'a str,
    parts: Vec<Part>,
}

fn render<'a>(
    command: &str,
    sections: impl ExactSizeIterator<Item = Section<'a>>,
) -> Result<String> {
    let progress = Progress::new("Plotting", Some(sections.len() as u64));
    let mut parts = Vec::new();
    for section in sections {
        let mut notes: Vec<_> = section.notes.iter().map(|note| printable(note)).collect();
        if section.systems.len() > MOST_PLOTTED {
            notes.push(format!("Only the best {MOST_PLOTTED} systems have plots of their own."));
        }
        let tables = section.tables.iter().map(|rows| filled_columns(rows)).collect();
        parts.push(Part { plots: section.plots()?, title: section.title, tables, notes });
        progress.advance(1);
    }
    Ok(Page { command, version: env!("CARGO_PKG_VERSION"), parts }.render()?)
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
