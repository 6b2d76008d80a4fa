//! What the page shows about one column of truth.

use ordeval::Measure;

use super::names::shared_prefix;
use crate::compare::{self, Board};
use crate::dataset::Dataset;
use crate::score::{self, Card};

/// Only the best systems get a colour and plots of their own.
pub(super) const MOST_PLOTTED: usize = 6;

/// What to show about one column of truth.
pub struct Section<'a> {
    pub(super) title: String,
    /// Each is a heading and then rows.
    pub(super) tables: Vec<Vec<Vec<String>>>,
    pub(super) notes: Vec<String>,
    /// What the opening plot shows, by name.
    pub(super) overview: Vec<(&'a str, &'a Card<'a>)>,
    /// The baseline's place there.
    pub(super) baseline: Option<usize>,
    /// What the plots leave off the start of every name.
    pub(super) prefix: &'a str,
    /// The systems for the other plots, by name, the best first.
    pub(super) systems: Vec<(&'a str, &'a Card<'a>)>,
    /// The measure for the opening plot, and for each group.
    pub(super) measure: Measure,
    /// Places of the systems that RMSE and rank order the other way round.
    pub(super) reversals: &'a [[usize; 2]],
}

impl<'a> Section<'a> {
    /// The section for one system.
    pub fn of_card(card: &'a Card<'a>) -> Self {
        Self {
            title: score::text::title(&card.title(), card.data),
            tables: vec![score::text::table(card)],
            notes: score::notes(card),
            overview: Vec::new(),
            baseline: None,
            prefix: "",
            systems: vec![(card.system.name, card)],
            measure: Measure::Ccc,
            reversals: &[],
        }
    }

    /// The section for several systems.
    pub fn of_board(board: &'a Board) -> Self {
        let prefix = shared_prefix(&Vec::from_iter(board.entrants.iter().map(|own| own.name)));
        let systems = board.entrants.iter().map(|own| (&own.name[prefix.len()..], &own.card));
        Self {
            title: compare::text::title(board),
            tables: compare::text::tables(board, prefix),
            notes: compare::text::notes(board),
            overview: systems.clone().collect(),
            baseline: board.baseline,
            prefix,
            systems: systems.collect(),
            measure: board.rules.tested[0],
            reversals: &board.reversals,
        }
    }

    pub(super) fn data(&self) -> &'a Dataset<'a> {
        self.systems[0].1.data
    }

    pub(super) fn plotted(&self) -> &[(&'a str, &'a Card<'a>)] {
        &self.systems[..self.systems.len().min(MOST_PLOTTED)]
    }

    /// A plot's title, with the system's name if there are several.
    pub(super) fn title_for(&self, title: &str, name: &str) -> String {
        if self.systems.len() > 1 { format!("{title}: {name}") } else { title.into() }
    }
}
