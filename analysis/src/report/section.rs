//! What the page shows about one column of truth.

use ordeval::Measure;

use super::names::shared_ends;
use crate::compare::{self, Board};
use crate::dataset::Dataset;
use crate::score::{self, Card};
use crate::subgroups::{self, Gaps};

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
    /// What the plots and tables leave off the start and the end of every name.
    pub(super) shared_ends: [&'a str; 2],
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
            shared_ends: [""; 2],
            systems: vec![(card.system.name, card)],
            measure: Measure::Ccc,
            reversals: &[],
        }
    }

    /// The section for several systems.
    pub fn of_board(board: &'a Board) -> Self {
        let names: Vec<_> = board.entrants.iter().map(|entrant| entrant.name).collect();
        let shared_ends @ [prefix, suffix] = shared_ends(&names);
        let names =
            Vec::from_iter(names.iter().map(|own| &own[prefix.len()..own.len() - suffix.len()]));
        let systems = names.iter().copied().zip(board.entrants.iter().map(|entrant| &entrant.card));
        Self {
            title: compare::text::title(board),
            tables: compare::text::tables(board, &names),
            notes: compare::text::notes_naming(board, &names),
            overview: systems.clone().collect(),
            baseline: board.baseline,
            shared_ends,
            systems: systems.collect(),
            measure: board.rules.tested[0],
            reversals: &board.reversals,
        }
    }

    /// The section for the gaps between subgroups.
    pub fn of_gaps(gaps: &'a Gaps) -> Self {
        // Subgroups that are too many to test are too many to plot.
        let cards = gaps.cards.iter().enumerate().filter(|_| !gaps.pairs.is_empty());
        Self {
            title: subgroups::output::title(gaps),
            tables: subgroups::output::tables(gaps),
            notes: subgroups::notes(gaps),
            overview: cards.map(|(place, &card)| (gaps.name(place), card)).collect(),
            baseline: None,
            shared_ends: [""; 2],
            systems: Vec::new(),
            measure: Measure::Ccc,
            reversals: &[],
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
