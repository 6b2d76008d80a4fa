//! The options that say how to read and join files.

use clap::builder::BoolishValueParser;

use super::classes::Classes;
use super::number::Thousands;

/// How to read a file's rows.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Files")]
pub struct FileOptions {
    /// Names for the columns of a file with no header, such as name,time,arousal; _ leaves one out.
    /// Give it twice if the predictions' differ from the truth's
    #[arg(long, value_name = "NAMES")]
    pub columns: Vec<String>,
    /// Whether the first row is a header
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub header: Option<bool>,
    /// What sets fields apart: one character, tab or space
    #[arg(long, value_name = "MARK", value_parser = delimiter)]
    pub delimiter: Option<u8>,
    /// Whether quotes enclose fields, or are text like any other
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub quotes: Option<bool>,
    /// What sets thousands apart in numbers
    #[arg(long, value_name = "MARK")]
    pub thousands: Option<Thousands>,
    /// The sheet to read in a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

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
    /// The words that stand for classes, lowest first, such as low,mid,high or low=1,high=2; or the
    /// bands of phq8, phq9, bdi or bdi2
    #[arg(long, value_name = "WORDS")]
    pub classes: Option<Classes>,
    /// The column that names each row's recording or other group
    #[arg(long, value_name = "COLUMN")]
    pub group: Option<String>,
    /// The columns that identify a row, such as video,frame; song=track if the predictions' name differs
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub key: Vec<String>,
    /// Ignore keys and empty rows, and take the rows in the order of the files
    #[arg(long)]
    pub by_position: bool,
    /// How to read the files.
    #[command(flatten)]
    pub files: FileOptions,
}

impl ColumnOptions {
    pub(super) fn check_one_way_to_pair(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.by_position || self.key.is_empty(),
            "--by-position cannot be used with --key, unless only some of the systems have a key"
        );
        Ok(())
    }
}

/// What to do with rows that cannot be scored as they are.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Unusable rows (always counted in the output)")]
pub struct RowOptions {
    /// A number that stands for no value, such as -5; repeat it for several
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = finite)]
    pub missing: Vec<f64>,
    /// Skip absent or non-numeric predictions, bad truth, totals, and empty or repeated keys
    #[arg(long)]
    pub skip_bad: bool,
    /// Put this value in place of absent or non-numeric predictions
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = finite)]
    pub fill: Option<f64>,
    /// Score values that only look wrong, such as a last row that equals the sum of the others
    #[arg(long)]
    pub as_is: bool,
}

/// Everything that `load` needs besides paths.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct InputOptions {
    /// Score each value of this column apart, such as each dimension or language; a=b if the
    /// predictions' name differs
    #[arg(long, value_name = "COLUMN", help_heading = "Columns (by name, or by number from 1)")]
    pub by: Option<String>,
    /// The column that names each row's person, if it is not participant, speaker or the like
    #[arg(long, value_name = "COLUMN", help_heading = "Columns (by name, or by number from 1)")]
    pub person: Option<String>,
    /// Whether to read a folder's subfolders and .json files too
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = "Files")]
    pub read_all: Option<bool>,
    /// Whether a lone file has a column for each of several systems.
    #[arg(skip)]
    pub has_systems: bool,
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

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[mark] if !b"\"\r\n".contains(&mark) => Ok(mark),
        _ => Err("expected one character such as ';', tab or space"),
    }
}
