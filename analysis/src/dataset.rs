//! What is scored: a column of truth, and each system's predictions of it.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use ordeval::Scale;

use crate::caller::Caller;

/// Truth and predictions of equal length, all finite, group by group and in order of time.
/// Only `truth` and `systems` are needed; the rest may keep their defaults.
#[derive(Clone, Debug, Default)]
pub struct Dataset<'a> {
    /// The truth's name.
    pub name: &'a str,
    /// The truth.
    pub truth: &'a [f64],
    /// The systems.
    pub systems: Vec<System<'a>>,
    /// Recordings or other runs of rows, which follow one another and cover the rows; or none.
    pub groups: &'a [Group],
    /// Whose each row is, if that is known.
    pub people: Option<People<'a>>,
    /// The part of a larger table that these rows are, if they were split from one.
    pub subset: Option<Subset<'a>>,
    /// Which of a table's other columns were used, to show with the results.
    pub origin: Origin<'a>,
    /// The usual time from one row to the next, if there are times.
    pub time_step: Option<f64>,
    /// The rows that do not follow on from the one before, because some were left out there.
    pub gaps: &'a [usize],
    /// The declared scale, which the class measures need.
    pub scale: Option<Scale>,
    /// Sentences to show with the results.
    pub remarks: &'a [String],
    /// Rows that were left out for missing truth.
    pub missing_truth: usize,
    /// Rows that were skipped because the truth was text, or off its scale.
    pub bad_truth: usize,
    /// Rows of truth that were skipped for a repeated key.
    pub duplicates: usize,
    /// Whose options the messages name.
    pub caller: Caller,
}

/// One system's predictions, and counts of those that could not be used as they came.
#[derive(Clone, Debug, Default)]
pub struct System<'a> {
    /// The predictions' name.
    pub name: &'a str,
    /// The predictions.
    pub values: &'a [f64],
    /// Rows that were skipped, for all systems, because this one had no usable prediction.
    pub skipped: usize,
    /// Rows where a fixed value stands in for such a prediction.
    pub filled: usize,
    /// Predictions that were ignored because they had no truth.
    pub without_truth: usize,
    /// Predictions that were skipped for a repeated key.
    pub duplicates: usize,
}

/// A recording, or any other run of rows that belong together.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its name.
    pub name: String,
    /// Its rows.
    pub rows: Range<usize>,
}

impl Group {
    /// A group for each run of `rows` that have one `number`, with the `name` of its first row.
    /// There are none unless there are two or more, and one has several rows.
    pub fn runs(
        rows: &[u32],
        number: impl Fn(u32) -> u32,
        name: impl Fn(u32) -> String,
    ) -> Vec<Self> {
        let runs = || rows.chunk_by(|&a, &b| number(a) == number(b));
        if !runs().any(|run| (2..rows.len()).contains(&run.len())) {
            return Vec::new();
        }
        let group = |end: &mut usize, run: &[u32]| {
            *end += run.len();
            Some(Self { name: name(run[0]), rows: *end - run.len()..*end })
        };
        runs().scan(0, group).collect()
    }
}

/// The person behind each row. A person's rows need not be together.
#[derive(Clone, Copy, Debug)]
pub struct People<'a> {
    column: &'a str,
    of_row: &'a [u32],
    count: usize,
}

impl<'a> People<'a> {
    /// From the name of the column, and a number for each row's person. Numbers may be skipped,
    /// but memory grows with the largest. A person has the same number in every subset of a table.
    pub fn new(column: &'a str, of_row: &'a [u32]) -> Self {
        Self { column, of_row, count: occurring(of_row).into_iter().filter(|&is| is).count() }
    }

    pub(crate) fn column(&self) -> &'a str {
        self.column
    }

    /// Each row's person, by the caller's number.
    pub(crate) fn numbers(&self) -> &'a [u32] {
        self.of_row
    }

    /// How many different people there are.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Each row's person, numbered from 0 with none skipped.
    pub(crate) fn of_each_row(&self) -> impl Iterator<Item = usize> {
        let before = occurring(self.of_row).into_iter().scan(0, |count, occurs| {
            *count += u32::from(occurs);
            Some(*count - u32::from(occurs))
        });
        let before: Vec<_> = before.collect();
        self.of_row.iter().map(move |&number| before[number as usize] as usize)
    }
}

/// Whether each number up to the largest is among `numbers`.
fn occurring(numbers: &[u32]) -> Vec<bool> {
    let mut occurs = vec![false; numbers.iter().max().map_or(0, |&last| last as usize + 1)];
    numbers.iter().for_each(|&number| occurs[number as usize] = true);
    occurs
}

/// The rows that have one value in some column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Subset<'a> {
    /// The column.
    pub column: &'a str,
    /// The value.
    pub value: &'a str,
}

/// How a table's columns were used, besides those that are scored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'a> {
    /// The columns on which truth and predictions were joined.
    pub key: &'a [String],
    /// Whether they were paired by their order instead.
    pub is_paired_in_order: bool,
    /// The columns that name the groups.
    pub groups: &'a [String],
    /// Whether a group's rows could as well be separate subjects as a trace.
    pub may_be_subjects: bool,
    /// The columns that were left over.
    pub unused: &'a [String],
}

impl Dataset<'_> {
    /// `name`, followed by the subset if there is one.
    pub fn title(&self, name: &str) -> String {
        match self.subset {
            Some(Subset { column, value }) => format!("{name}, {column} = {value}"),
            None => name.into(),
        }
    }

    /// Says in an error which subset it is about.
    pub fn in_subset<T>(&self, outcome: Result<T>) -> Result<T> {
        let Some(Subset { column, value }) = self.subset else { return outcome };
        outcome.with_context(|| format!("where {column} is '{value}'"))
    }

    /// Whether each row is known to be a different person's.
    pub(crate) fn is_one_row_a_person(&self) -> bool {
        self.people.is_some_and(|people| people.count == self.truth.len())
    }

    /// Whether the groups are the people, one each.
    pub(crate) fn are_groups_people(&self) -> bool {
        self.people.is_some_and(|People { of_row, count, .. }| {
            let is_one_person = |rows: &[u32]| rows.iter().all(|&person| person == rows[0]);
            count == self.groups.len()
                && self.groups.iter().all(|group| is_one_person(&of_row[group.rows.clone()]))
        })
    }

    /// Refuses parts that do not fit together, so that no later step indexes out of range.
    pub(crate) fn check(&self, system: &System) -> Result<()> {
        let (rows, predicted) = (self.truth.len(), system.values.len());
        ensure!(rows > 0, "there are no rows to score");
        ensure!(predicted == rows, "the truth has length {rows}, but the predictions {predicted}");
        let end = self.groups.iter().try_fold(0, |end, Group { rows, .. }| {
            (rows.start == end && rows.end > end).then_some(rows.end)
        });
        ensure!(
            self.groups.is_empty() || end == Some(rows),
            "the groups must follow one another and cover the rows"
        );
        ensure!(
            self.people.is_none_or(|people| people.of_row.len() == rows),
            "each row needs a person, or none does"
        );
        ensure!(self.gaps.iter().all(|&gap| gap < rows), "a gap lies past the last row");
        Ok(())
    }
}
