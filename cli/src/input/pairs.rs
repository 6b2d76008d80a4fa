//! Decides which column of predictions goes with which of truth.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::names::{
    Role, Side, dimension, folded, hinted_side, is_score, names_measures, role, stem,
};
use super::options::{ColumnOptions, InputOptions};
use super::record::{argument, listed, quoted};
use super::survey::{Survey, described};
use super::table::Table;

const SIDES: [Side; 2] = [Side::Truth, Side::Prediction];

/// The columns to score.
#[derive(Default)]
pub struct Pairs {
    /// Each column of truth, and its column of predictions.
    pub columns: Vec<[usize; 2]>,
    /// What was assumed, where the user may have meant something else.
    pub remark: Option<String>,
    /// Whether they pair only for having one name in two files, as keys and metadata do too.
    pub(super) are_namesakes: bool,
}

/// The columns to score in a table that holds both sides, and is scored row by row.
pub fn pairs_within(table: &Table, options: &ColumnOptions) -> Result<Pairs> {
    let keys = options.key.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()?;
    let survey = Survey::new(
        table,
        &InputOptions { columns: options.clone(), ..InputOptions::default() },
        &keys,
    )?;
    let is_told = !options.truth.is_empty() && !options.prediction.is_empty();
    if let Some(name) = table.names().iter().find(|name| !is_told && names_measures(name)) {
        bail!(
            "{}: {} may set apart rows that measure different things. Pass on the rows of one, and name --truth and --prediction",
            table.name(),
            quoted(name)
        );
    }
    pairs([&survey, &survey])
}

/// The two surveys are the truth's and the predictions', and may be one.
pub(super) fn pairs(surveys: [&Survey; 2]) -> Result<Pairs> {
    let chooser = Chooser::new(surveys);
    let [truths, predictions] = &chooser.candidates;
    let pairs = if chooser.is_named == [true; 2] && truths.len() == predictions.len() {
        let columns = truths.iter().zip(predictions).map(|(&truth, &own)| [truth, own]).collect();
        Some(Pairs { columns, ..Pairs::default() })
    } else {
        chooser.by_name()?.or_else(|| chooser.by_elimination())
    };
    let Some(pairs) = pairs else {
        let has_words = surveys.iter().any(|survey| !survey.texts.is_empty());
        let words = if has_words { ", and list any class words with --classes" } else { "" };
        bail!(
            "cannot tell which columns to score: {}. Name them with --truth and --prediction{words}",
            described(&surveys[usize::from(chooser.is_one_file)..])
        );
    };
    pairs.columns.iter().try_for_each(|&pair| chooser.check(pair, pairs.are_namesakes))?;
    Ok(pairs)
}

/// Whatever comes in twos is the truth's, and then the predictions'.
struct Chooser<'a> {
    surveys: [&'a Survey<'a>; 2],
    candidates: [Vec<usize>; 2],
    is_named: [bool; 2],
    is_one_file: bool,
}

impl<'a> Chooser<'a> {
    fn new(surveys: [&'a Survey<'a>; 2]) -> Self {
        let is_named = [0, 1].map(|side| !surveys[side].named[side].is_empty());
        let candidates = [0, 1].map(|side| {
            let Survey { values, named, .. } = surveys[side];
            let free = values.iter().copied().filter(|column| !named[1 - side].contains(column));
            if is_named[side] { named[side].clone() } else { free.collect() }
        });
        Self { surveys, candidates, is_named, is_one_file: std::ptr::eq(surveys[0], surveys[1]) }
    }

    fn name(&self, side: usize, column: usize) -> &'a str {
        self.surveys[side].name(column)
    }

    /// The side that a column's name has a word for.
    fn side(&self, side: usize, column: usize) -> Option<Side> {
        if let Role::Value(side) = role(self.name(side, column)) { Some(side) } else { None }
    }

    /// Whether an option, or a word in its name, puts a column on this side.
    fn claims(&self, side: usize, column: usize) -> bool {
        self.is_named[side] || self.side(side, column) == Some(SIDES[side])
    }

    /// Whether its whole name does.
    fn is_plain(&self, side: usize, column: usize) -> bool {
        self.claims(side, column) && stem(self.name(side, column)).is_empty()
    }

    /// Pairs the columns whose names match but for the words for their sides.
    fn by_name(&self) -> Result<Option<Pairs>> {
        if !self.surveys.iter().all(|survey| survey.table.is_named()) {
            return Ok(None);
        }
        let mut stems = HashMap::<_, [Vec<usize>; 2]>::new();
        for (side, columns) in self.candidates.iter().enumerate() {
            for &column in columns {
                stems.entry(stem(self.name(side, column))).or_default()[side].push(column);
            }
        }
        let mut alike: Vec<_> = stems.into_values().collect();
        alike.sort_unstable();
        let mut columns = Vec::new();
        for [truths, predictions] in &alike {
            let Some(truths) = self.likeliest(0, truths, &[]) else { continue };
            let Some(predictions) = self.likeliest(1, predictions, &truths) else { continue };
            for (side, columns) in [&truths, &predictions].into_iter().enumerate() {
                ensure!(
                    columns.len() == 1 || self.is_named[side],
                    "{} has several columns like {}; choose with --truth and --prediction",
                    self.surveys[side].table.name(),
                    quoted(self.name(side, columns[0]))
                );
            }
            columns.extend(
                truths.iter().flat_map(|&truth| predictions.iter().map(move |&own| [truth, own])),
            );
        }
        // Beside predictions that say so, a file's other columns are its truth or metadata.
        let is_claimed = |pair: &[usize; 2]| self.is_one_file || self.claims(1, pair[1]);
        let are_namesakes = !columns.iter().any(is_claimed);
        columns.retain(|pair| are_namesakes || is_claimed(pair));
        let is_settled = !columns.is_empty() && !self.is_open(&columns, are_namesakes);
        Ok(is_settled.then_some(Pairs { columns, remark: None, are_namesakes }))
    }

    /// Of columns with one stem: those that claim the side, or else those that do not claim the
    /// other. A file of predictions may also keep the name of its `truths`.
    fn likeliest(&self, side: usize, columns: &[usize], truths: &[usize]) -> Option<Vec<usize>> {
        let is_free = |column: usize| !(self.is_one_file && truths.contains(&column));
        let is_kept = |column: usize| {
            truths.iter().any(|&truth| folded(self.name(0, truth)) == folded(self.name(1, column)))
        };
        let tests: [&dyn Fn(usize) -> bool; 3] = [
            &|column| self.claims(side, column),
            &|column| self.side(side, column).is_none(),
            &is_kept,
        ];
        let passing = |test: &dyn Fn(usize) -> bool| {
            columns
                .iter()
                .copied()
                .filter(|&column| is_free(column) && test(column))
                .collect::<Vec<_>>()
        };
        tests.into_iter().map(passing).find(|columns| !columns.is_empty())
    }

    /// Whether columns that found no partner may be the ones that the user wants scored.
    fn is_open(&self, columns: &[[usize; 2]], are_namesakes: bool) -> bool {
        let left = [0, 1].map(|side| {
            let sides = if self.is_one_file { 0..2 } else { side..side + 1 };
            let mut paired: Vec<_> = columns.iter().flat_map(|pair| &pair[sides.clone()]).collect();
            paired.sort_unstable();
            self.candidates[side]
                .iter()
                .copied()
                .filter(|column| paired.binary_search(&column).is_err())
                .collect::<Vec<_>>()
        });
        let telling = |side: usize| {
            let is_telling = move |column: &usize| {
                are_namesakes || self.claims(side, *column) || is_score(self.name(side, *column))
            };
            left[side].iter().copied().filter(is_telling)
        };
        let has_rivals =
            telling(0).take(2).any(|truth| telling(1).any(|own| own != truth || !self.is_one_file));
        (0..2).any(|side| self.is_named[side] && !left[side].is_empty())
            || left[1].iter().any(|&column| self.is_plain(1, column))
            || (has_rivals && !columns.iter().any(|pair| self.is_plain(1, pair[1])))
    }

    /// Pairs a side that an option or a whole name gives, or that has only one column to give.
    fn by_elimination(&self) -> Option<Pairs> {
        let stated = [0, 1].map(|side| {
            let is_stated = |&column: &usize| self.is_named[side] || self.is_plain(side, column);
            self.candidates[side].iter().copied().filter(is_stated).collect::<Vec<_>>()
        });
        let rest = |side: usize| {
            let is_free = |column: &usize| !self.is_one_file || !stated[1 - side].contains(column);
            // Words among the numbers could be classes. Only one column of them may come first.
            let Survey { texts, values, .. } = self.surveys[side];
            let has_words =
                texts.len() > 1 || texts.first().is_some_and(|text| Some(text) > values.first());
            let columns = self.candidates[side].iter().copied().filter(is_free);
            // Beside a side that only its name gave, any other number might be an age or a confidence.
            let is_open =
                self.is_one_file && !self.is_named[1 - side] && !stated[1 - side].is_empty();
            let fits = |&at: &usize| {
                let name = self.name(side, at);
                !is_open
                    || folded(name) == ["human", "model"][side]
                    || (self.claims(side, at) && is_score(name))
                    || (side == 0 && dimension(name).is_some())
            };
            let columns: Vec<_> = columns.collect();
            if has_words || !columns.iter().all(fits) { Vec::new() } else { columns }
        };
        let [truths, predictions] = [0, 1]
            .map(|side| if stated[side].is_empty() { rest(side) } else { stated[side].clone() });
        match (&truths[..], &predictions[..]) {
            (&[first, second], _) if self.is_one_file && stated.iter().all(Vec::is_empty) => {
                let names = [first, second].map(|column| self.name(0, column));
                let [one, other] = names.map(|name| folded(name).replace(char::is_numeric, ""));
                let says_something = |name: &&str| is_score(name) || role(name) != Role::Unknown;
                if one != other && other != "model" && names.iter().any(says_something) {
                    return None;
                }
                let name = quoted(self.name(0, first));
                let remark = format!(
                    "Took {name} as the truth because it comes first; choose with --truth."
                );
                Some(Pairs {
                    columns: vec![[first, second]],
                    remark: Some(remark),
                    ..Pairs::default()
                })
            }
            (&[truth], [first, more @ ..])
                if (more.is_empty() || self.is_named[1])
                    && !(self.is_one_file && truth == *first) =>
            {
                Some(Pairs {
                    columns: predictions.iter().map(|&own| [truth, own]).collect(),
                    ..Pairs::default()
                })
            }
            _ => None,
        }
    }

    /// Refuses a pair whose names speak against it, unless options gave both.
    fn check(&self, pair: [usize; 2], are_namesakes: bool) -> Result<()> {
        if self.is_named == [true; 2] {
            return Ok(());
        }
        let names = [0, 1].map(|side| self.name(side, pair[side]));
        let [truth, prediction] = self.surveys.map(|survey| survey.table.name());
        let advice = |names: [&str; 2]| {
            format!("--truth {} --prediction {}", argument(names[0]), argument(names[1]))
        };
        // A submission may call its column `label`, so only a plainer word marks the truth.
        let mut hints = [self.side(0, pair[0]).or(hinted_side(names[0])), hinted_side(names[1])];
        if self.is_one_file {
            hints[1] = self.side(1, pair[1]).or(hints[1]);
        } else if are_namesakes || hints == [None; 2] {
            let stem = |file| Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
            hints = [truth, prediction].map(|file| hinted_side(&stem(file)));
            hints = hints.map(|hint| hint.filter(|_| !hints.contains(&None)));
        }
        let is_swapped = hints[0] != hints[1]
            && (hints[0] == Some(Side::Prediction) || hints[1] == Some(Side::Truth));
        let is_told = |side: usize| self.is_one_file && self.is_named[side];
        if is_swapped && !self.is_one_file {
            bail!(
                "{truth} ({}) seems to hold the predictions, and {prediction} ({}) the truth. Give the truth first, or name both columns if it is",
                quoted(names[0]),
                quoted(names[1])
            );
        }
        ensure!(
            !is_swapped || is_told(0) || is_told(1),
            "{truth}: {} seems to be the prediction, though it comes first; if so, give {}",
            quoted(names[0]),
            advice([names[1], names[0]])
        );
        let [first, second] = names.map(dimension);
        ensure!(
            first.zip(second).is_none_or(|(first, second)| first == second),
            "{} measure different things; if one is meant to predict the other, name both with --truth and --prediction",
            listed(names)
        );
        Ok(())
    }
}
