//! The options that say how to read and join files.

use super::Hints;

/// Which columns to read.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Columns (by name, or by number from 1)")]
pub struct ColumnOptions {
    /// The column of truth; repeat it for several
    #[arg(long = "truth", id = "truth_column", value_name = "COLUMN")]
    pub truth: Vec<String>,
    /// The column of predictions; repeat it for several
    #[arg(long = "prediction", id = "prediction_column", value_name = "COLUMN")]
    pub prediction: Vec<String>,
    /// The column that names each row's recording or person
    #[arg(long, value_name = "COLUMN")]
    pub group: Option<String>,
    /// The columns that identify a row, such as video,frame
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub key: Vec<String>,
    /// Ignore keys and empty rows, and take the rows in the order of the files
    #[arg(long, conflicts_with = "key")]
    pub by_position: bool,
    /// Whether the first row is a header
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub header: Option<bool>,
}

impl ColumnOptions {
    /// What these options say about a file's layout.
    pub fn hints(&self) -> Hints {
        Hints { header: self.header, ..Hints::default() }
    }
}

/// What to do with rows that cannot be scored as they are.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Unusable rows (always counted in the output)")]
pub struct RowOptions {
    /// A truth that marks an unusable row, such as -5; repeat it for several
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = finite)]
    pub missing: Vec<f64>,
    /// Skip absent or non-numeric predictions, bad truth, totals, and empty or repeated keys
    #[arg(long)]
    pub skip_bad: bool,
    /// Put this value in place of absent or non-numeric predictions
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = finite)]
    pub fill: Option<f64>,
}

/// Everything that [`load`](super::load) needs besides paths.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct InputOptions {
    /// Which columns to read.
    #[command(flatten)]
    pub columns: ColumnOptions,
    /// What to do with unusable rows.
    #[command(flatten)]
    pub rows: RowOptions,
    /// The truth's scale.
    #[command(flatten)]
    pub scale: crate::scale::ScaleOptions,
}

/// Parses an option's value as a finite number.
pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or("expected a finite number")
}
