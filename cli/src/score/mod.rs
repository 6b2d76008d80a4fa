//! `ordeval score`: every measure of one system, with intervals, chance levels and groups.

mod require;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ordeval_analysis::measures::{ensure_applies, is_costly, main_and};
use ordeval_analysis::report::Section;
use ordeval_analysis::score::{self, Card, Settings};
use ordeval_analysis::subgroups::{self, Gaps};
use ordeval_analysis::{Caller, in_order};
use rayon::prelude::*;
use require::Requirement;

use crate::dataset::datasets;
use crate::input::{self, InputOptions};
use crate::method::MethodOptions;
use crate::output::{self, Format, printable};
use crate::progress::BARS;
use crate::report;

/// The exit status when a `--require` does not hold.
const UNMET: u8 = 3;

const EXAMPLES: &str = "\
Reads CSV and other delimited text, ARFF, JSON Lines, serial logs, Parquet, .npy, .xlsx and gzip.
Options and the columns' names choose what is scored; whatever they leave open stops the run.

Examples:
  ordeval score results.csv
  ordeval score truth.csv predictions.csv --missing -5 --json
  ordeval score labels/ outputs/ --search-lag 4
  ordeval score results.csv --by language --require 'de:ccc>0.5'
  ordeval score dev.csv --truth PHQ8_Score --prediction model --scale phq8
  predict | ordeval score truth.csv - --require 'ccc>=0.6'

Exit status: 0 done, 1 bad input, 2 bad usage, 3 a requirement was not met.";

/// The arguments of `score`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file or folder of truth, or of both truth and predictions; - is standard input
    truth: PathBuf,
    /// A file or folder of predictions
    predictions: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    /// Every measure, and each group's own values
    #[arg(long, help_heading = "Measures")]
    all: bool,
    #[command(flatten)]
    method: MethodOptions,
    /// Find the shift with the best CCC, up to this much time (or rows, with no times) either way
    #[arg(long, value_name = "MAX", value_parser = input::finite, help_heading = "Measures")]
    search_lag: Option<f64>,
    /// Exit with status 3 unless this holds: 'ccc>=0.6', 'ccc.low>0.5', 'arousal:rmse<0.2'
    #[arg(long, value_name = "TEST", help_heading = "Measures")]
    require: Vec<Requirement>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    report: report::Destination,
}

impl Arguments {
    fn settings(&self, scale: Option<&ordeval::Scale>) -> Result<Settings> {
        let required: Vec<_> = self.require.iter().map(|test| test.measure).collect();
        required.iter().try_for_each(|&measure| ensure_applies(measure, scale, Caller::Command))?;
        // Programs get every measure that costs nothing more.
        let is_for_program = self.format.json || self.format.csv;
        let measures = main_and(scale, |measure| {
            self.all || (is_for_program && !is_costly(measure)) || required.contains(&measure)
        });
        Ok(Settings {
            measures,
            ccc: self.method.ccc(),
            intervals: self.method.intervals(),
            search_lag: self.search_lag,
            each_group: self.all,
            progress: BARS,
        })
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    ensure!(
        arguments.search_lag.is_none_or(|most| most > 0.0),
        "--search-lag needs a positive number"
    );
    arguments.report.check(&arguments.truth, arguments.predictions.as_slice())?;
    let series = input::load(&arguments.truth, arguments.predictions.as_slice(), &arguments.input)?;
    let datasets = datasets(&series);
    let cards = in_order(datasets.par_iter().map(|data| {
        let settings = arguments.settings(data.scale.as_ref())?;
        data.in_subset(Card::new(data, &data.systems[0], &settings))
    }))?;
    let mut failures = Vec::new();
    for requirement in &arguments.require {
        failures.extend(requirement.failures(&cards)?);
    }
    if arguments.format.json || arguments.format.csv {
        score::ensure_room_to_write(&cards, arguments.format.json)?;
    }
    let gaps = Gaps::among(&cards, BARS)?;
    let sections = gaps.iter().map(Section::of_gaps).chain(cards.iter().map(Section::of_card));
    arguments.report.write("score", sections)?;
    match arguments.format {
        Format { json: true, .. } => output::print(format!("{:#}\n", score::json(&cards, &gaps))),
        Format { csv: true, .. } => output::print(score::csv(&cards, &gaps)?),
        _ => output::print(score::text(&cards, &gaps)),
    }?;
    let notes = cards.iter().filter(|_| arguments.format.csv).flat_map(|card| {
        score::notes(card).into_iter().map(|note| format!("{}: {note}", card.title()))
    });
    let gap_notes = gaps.iter().filter(|_| arguments.format.csv).flat_map(|gaps| {
        subgroups::notes(gaps)
            .into_iter()
            .map(|note| format!("{}: {note}", gaps.cards[0].columns()))
    });
    for line in notes.chain(gap_notes).chain(failures.iter().cloned()) {
        writeln!(io::stderr(), "{}", printable(&line)).ok();
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(UNMET) })
}
