//! `ordeval agreement`: how closely the measures follow one another over subsets of the subjects.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ordeval_analysis::agreement::{self, Sampling, Study};

use crate::dataset::datasets;
use crate::input::{self, InputOptions};
use crate::output;
use crate::progress::BARS;

const EXAMPLES: &str = "\
Scores each subset of the subjects, and gives Pearson's r between each pair of measures. A subject
is a person if a column names them, or else a group, or else a row. Files are read as by `score`.

Examples:
  ordeval agreement dev.csv --subset 31 --scale phq8
  ordeval agreement truth.csv predictions.csv --subset 20 --max-subsets 10000 --json";

/// The arguments of `agreement`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("cutoff", |cutoff| cutoff.hide(true)))]
pub struct Arguments {
    /// A file or folder of truth, or of both truth and predictions; - is standard input
    truth: PathBuf,
    /// A file or folder of predictions
    predictions: Option<PathBuf>,
    /// The number of subjects in each subset
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u32).range(1..))]
    subset: u32,
    /// Take every subset up to this many, or else draw this many [default: 200000, or fewer for large data]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(3..=100_000_000))]
    max_subsets: Option<u64>,
    /// The seed for drawing subsets
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputOptions,
}

pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    ensure!(arguments.input.scale.cutoff.is_none(), "only score, compare and watch take --cutoff");
    let series = input::load(&arguments.truth, arguments.predictions.as_slice(), &arguments.input)?;
    let Arguments { subset, max_subsets: most, seed, .. } = *arguments;
    let (datasets, sampling) = (datasets(&series), Sampling { size: subset as usize, most, seed });
    let studies = datasets
        .iter()
        .map(|data| data.in_subset(Study::new(data, &data.systems[0], &sampling, BARS)));
    let studies = studies.collect::<Result<Vec<_>>>()?;
    output::print(if arguments.json {
        format!("{:#}\n", agreement::json(&studies))
    } else {
        studies.iter().map(agreement::text).collect::<Vec<_>>().join("\n")
    })?;
    Ok(ExitCode::SUCCESS)
}
