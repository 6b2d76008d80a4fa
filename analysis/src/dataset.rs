//! What is scored: a column of truth, and each system's predictions of it.

use std::ops::Range;

use anyhow::{Result, ensure};
use ordeval::Scale;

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
    /// Whether each row is a different person's.
    pub is_one_row_a_person: bool,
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

impl Dataset<'_> {
    /// Refuses parts that do not fit together, so that no later step indexes out of range.
    pub(crate) fn check(&self, system: &System) -> Result<()> {
        let (rows, predicted) = (self.truth.len(), system.values.len());
        ensure!(rows > 0, "there are no rows to score");
        ensure!(predicted == rows, "there are {rows} truths but {predicted} predictions");
        let end = self.groups.iter().try_fold(0, |end, Group { rows, .. }| {
            (rows.start == end && rows.end > end).then_some(rows.end)
        });
        ensure!(
            self.groups.is_empty() || end == Some(rows),
            "the groups must follow one another and cover the rows"
        );
        ensure!(self.gaps.iter().all(|&gap| gap < rows), "a gap lies past the last row");
        Ok(())
    }
}
