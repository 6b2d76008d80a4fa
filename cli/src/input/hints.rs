//! What the user and the subcommand know about a file before it is read.

use ordeval::Scale;

use super::classes::Classes;
use super::names::{Role, dimension, folded, role};
use super::number::Cell;
use super::options::{ColumnOptions, FileOptions};
use crate::scale::Named;

/// What is known about a file before it is read.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The user's word on its form. Of `columns`, the first list counts.
    pub files: FileOptions,
    /// The words that stand for numbers.
    pub classes: Option<Classes>,
    /// The scored columns that options name.
    pub scored: Vec<String>,
    /// Whether a log's rows may have different tags.
    pub mixes_tags: bool,
    /// Whether those then make a column, called `tag`.
    pub keeps_tags: bool,
    /// Whether it holds the truth, and whether it holds predictions.
    pub holds: [bool; 2],
    /// Whether rows must be handed on as they arrive. The table sets it from its source.
    pub is_live: bool,
    /// Whether it is one of a folder's.
    pub is_in_folder: bool,
    /// Without `--header`, a first row that could be either is data, and not an error.
    pub prefers_data: bool,
    /// Whether it goes on from another file, so that its first line may be the end of a row.
    pub is_continued: bool,
    /// How many fields a row needs, where that is known. Tabs and spaces may then be mixed.
    pub needed_fields: usize,
}

impl Hints {
    /// What these options say about a file that holds both sides. Unless they list classes, those
    /// are the bands of a preset `scale`.
    pub fn new(options: &ColumnOptions, scale: Option<Named>) -> Self {
        let bands = match scale {
            Some(Named::Preset(preset)) => Some(Classes::of_bands(preset.max() < Scale::BDI.max())),
            _ => None,
        };
        let scored = options.truth.iter().chain(&options.prediction);
        Self {
            files: options.files.clone(),
            classes: options.classes.clone().or(bands),
            scored: scored.filter(|name| name.parse::<usize>().is_err()).cloned().collect(),
            holds: [true; 2],
            ..Self::default()
        }
    }

    /// The same for a file that holds one side.
    #[must_use]
    pub fn of_side(mut self, is_truth: bool) -> Self {
        if !is_truth && self.files.columns.len() > 1 {
            self.files.columns.remove(0);
        }
        Self { holds: [is_truth, !is_truth], ..self }
    }

    /// Whether a name is that of a column to score.
    pub(super) fn is_scored(&self, name: &str) -> bool {
        matches!(role(name), Role::Value(_))
            || dimension(name).is_some()
            || self.scored.iter().any(|other| folded(other) == folded(name))
    }

    /// Whether these names hold a column to score for each side that the file has.
    pub(super) fn are_enough(&self, names: &[String]) -> bool {
        names.iter().filter(|name| self.is_scored(name)).count()
            > usize::from(self.holds == [true; 2])
    }

    /// Whether a name means something, and so marks a header.
    pub(super) fn is_known(&self, name: &str) -> bool {
        !matches!(role(name), Role::Unknown | Role::Index) || self.is_scored(name)
    }

    /// The number that a class word or a truth value stands for.
    pub(super) fn word(&self, field: &[u8]) -> Option<f64> {
        let flag = || {
            (0u8..2)
                .find(|&at| [&b"false"[..], b"true"][usize::from(at)].eq_ignore_ascii_case(field))
        };
        self.classes.as_ref().map_or_else(|| flag().map(f64::from), |words| words.value(field))
    }

    /// Whether a field holds a number, a class, or a word for nothing. `true` may be a name.
    pub(super) fn is_value(&self, field: &[u8]) -> bool {
        let is_word = || self.word(field).is_some() && !field.eq_ignore_ascii_case(b"true");
        !field.is_empty() && (Cell::parse(field) != Cell::Text || is_word())
    }
}
