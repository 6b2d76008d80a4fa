//! `ordeval compare`: a leaderboard, and whether its gaps are more than luck.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use ordeval::Measure;
use ordeval_analysis::Markup;
use ordeval_analysis::compare::{self, Board, MOST_SYSTEMS, Rules};
use ordeval_analysis::measures::{ranking_measure, without_repeats};
use ordeval_analysis::report::Section;

use crate::dataset::datasets;
use crate::input::{self, InputOptions};
use crate::method::MethodOptions;
use crate::output::{self, Format, printable};
use crate::progress::BARS;
use crate::report;

const EXAMPLES: &str = "\
Files are read and joined as by score. Every system is scored on the same rows.

Examples:
  ordeval compare truth.csv baseline.csv lstm.csv transformer.csv
  ordeval compare results.csv --prediction svm --prediction lstm
  ordeval compare labels/ old/ new/ --measure ccc,rmse --json
  ordeval compare truth.csv runs/*.csv --baseline svm --latex
  ordeval compare dev.csv a.csv b.csv --scale phq8 --measure mae --report report.html";

/// The arguments of `compare`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file or folder of truth, or with a column for each system too; - is standard input
    truth: PathBuf,
    /// A file or folder of predictions for each of 2 to 64 systems
    #[arg(num_args = 2..=MOST_SYSTEMS)]
    systems: Vec<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    /// The measures to test, such as ccc,rmse,kendall_tau_b; the first ranks the systems
    #[arg(long, value_name = "KEYS", default_value = "ccc", value_delimiter = ',', value_parser = ranking_measure, help_heading = "Measures")]
    measure: Vec<Measure>,
    /// Test each system against this one only, not every pair
    #[arg(long, value_name = "NAME", help_heading = "Measures")]
    baseline: Option<String>,
    #[command(flatten)]
    method: MethodOptions,
    /// Seeds the dealing of subjects or groups into blocks, when there are too many to take singly
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Measures")]
    seed: u64,
    #[command(flatten)]
    format: Format,
    /// Print a Markdown table of systems by dimensions
    #[arg(long, conflicts_with_all = ["json", "csv", "latex"], help_heading = "Output")]
    markdown: bool,
    /// Print that table in LaTeX
    #[arg(long, conflicts_with_all = ["json", "csv"], help_heading = "Output")]
    latex: bool,
    #[command(flatten)]
    report: report::Destination,
}

/// Each file's stem, or its path where stems clash, or its number too where paths do.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let name = |(number, path): (usize, &PathBuf)| {
        let is_unique =
            |same: &dyn Fn(&Path) -> bool| paths.iter().filter(|other| same(other)).count() == 1;
        match path.file_stem() {
            Some(stem) if is_unique(&|other| other.file_stem() == Some(stem) || other == stem) => {
                stem.to_string_lossy().into_owned()
            }
            _ if is_unique(&|other| other == path) => path.display().to_string(),
            _ => format!("{} ({number})", path.display()),
        }
    };
    (1..).zip(paths).map(name).collect()
}

pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    arguments.report.check(&arguments.truth, &arguments.systems)?;
    let has_systems = arguments.systems.is_empty();
    let options = InputOptions { has_systems, ..arguments.input.clone() };
    let series = input::load(&arguments.truth, &arguments.systems, &options)?;
    let tested = without_repeats(&arguments.measure);
    let (ccc, intervals) = (arguments.method.ccc(), arguments.method.intervals());
    let names =
        if has_systems { series[0].system_names.clone() } else { names(&arguments.systems) };
    let datasets = datasets(&series);
    // A system may also be named by its path.
    let baseline = arguments.baseline.as_ref().map(|name| {
        let place = arguments.systems.iter().position(|path| path == Path::new(name));
        place.filter(|_| !names.contains(name)).map_or(name, |place| &names[place]).clone()
    });
    let rules = Rules { tested, baseline, ccc, intervals, seed: arguments.seed, progress: BARS };
    let boards = datasets.iter().map(|data| data.in_subset(Board::new(data, &names, &rules)));
    let boards = boards.collect::<Result<Vec<_>>>()?;

    arguments.report.write("compare", boards.iter().map(Section::of_board))?;
    match arguments.format {
        Format { json: true, .. } => output::print(format!("{:#}\n", compare::json(&boards))),
        Format { csv: true, .. } => output::print(compare::csv(&boards)?),
        _ if arguments.markdown => output::print(compare::table(&boards, Markup::Markdown)),
        _ if arguments.latex => output::print(compare::table(&boards, Markup::Latex)),
        _ => output::print(boards.iter().map(compare::text).collect::<Vec<_>>().join("\n")),
    }?;
    let lacks_notes = arguments.format.csv || arguments.markdown || arguments.latex;
    for board in boards.iter().filter(|_| lacks_notes) {
        for note in compare::notes(board) {
            writeln!(
                io::stderr(),
                "{}",
                printable(&format!("{}: {note}", board.data.title(board.data.name)))
            )
            .ok();
        }
    }
    Ok(ExitCode::SUCCESS)
}
