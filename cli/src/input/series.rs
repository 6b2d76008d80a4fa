//! A column of truth with each system's predictions, ready to score.

use ordeval::Scale;
pub use ordeval_analysis::Group;

/// Truth and predictions of equal length, all finite, group by group and in order of time.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The truth's column.
    pub name: String,
    /// The truth.
    pub truth: Vec<f64>,
    /// One for each file or column of predictions, in the order given.
    pub systems: Vec<System>,
    /// Their names, if they are columns of one file.
    pub system_names: Vec<String>,
    /// The recordings or people. Empty unless there are at least two, and one has several rows.
    pub groups: Vec<Group>,
    /// Each row's person, if a column names people.
    pub people: Option<People>,
    /// The value of `--by` that these rows have.
    pub by: Option<By>,
    /// The columns that name the groups.
    pub group_columns: Vec<String>,
    /// Whether a group's rows could as well be separate subjects as a trace.
    pub may_be_subjects: bool,
    /// The columns on which the files were joined.
    pub key_columns: Vec<String>,
    /// Whether two files were paired by position.
    pub is_paired_in_order: bool,
    /// The columns that were given no role.
    pub unused_columns: Vec<String>,
    /// The usual time from one row to the next, if there are times.
    pub time_step: Option<f64>,
    /// The rows that do not follow on from the one before, in a group: some were left out there.
    pub gaps: Vec<usize>,
    /// The declared scale.
    pub scale: Option<Scale>,
    /// Sentences on what the reader assumed, where the user may have meant something else.
    pub remarks: Vec<String>,
    /// Rows left out because the truth was blank, or marked by `--missing`.
    pub missing_truth: usize,
    /// Rows skipped because the truth was text, or off its scale.
    pub bad_truth: usize,
    /// Rows of truth skipped for a repeated key.
    pub duplicates: usize,
}

/// One system's predictions. A row that is skipped for one system is skipped for all.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// The predictions' column.
    pub name: String,
    /// The predictions.
    pub values: Vec<f64>,
    /// Rows skipped because the prediction was absent or not a number.
    pub skipped: usize,
    /// Rows where `--fill` stood in for such a prediction.
    pub filled: usize,
    /// Predictions ignored because no truth had their key.
    pub without_truth: usize,
    /// Predictions skipped for a repeated key.
    pub duplicates: usize,
}

/// The people behind the rows.
#[derive(Clone, Debug)]
pub struct People {
    /// The column that names them.
    pub column: String,
    /// A number for each row's person.
    pub of_row: Vec<u32>,
}

/// A column, and one of its values.
#[derive(Clone, Debug)]
pub struct By {
    /// The column.
    pub column: String,
    /// The value.
    pub value: String,
}
