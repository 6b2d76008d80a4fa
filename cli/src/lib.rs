//! The inside of the `ordeval` command: one module a subcommand, over shared [`input`] and
//! [`output`]. It is not a stable interface; programs should use the `ordeval` crate.

#![forbid(unsafe_code)]

mod agreement;
mod compare;
mod dataset;
pub mod input;
mod memory;
mod method;
pub mod output;
pub mod progress;
mod questionnaire;
mod replace;
mod report;
pub mod scale;
mod score;
mod snapshots;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use ordeval_analysis::with_threads;

const EXAMPLES: &str = "\
Examples:
  ordeval score results.csv
  ordeval score truth.csv predictions.csv --json
  ordeval compare truth.csv a.csv b.csv --report report.html
  ordeval questionnaire truth.txt answers.txt

Exit status: 0 done, 1 bad input, 2 bad usage, 3 a requirement was not met.";

/// Scores emotion and depression models against ground truth.
#[derive(Parser)]
#[command(name = "ordeval", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Score predictions against truth: one file, two files or two folders
    Score(Box<score::Arguments>),
    /// Rank several systems on the same truth, and test their differences
    Compare(Box<compare::Arguments>),
    /// Score predicted questionnaire answers, as in eRisk
    Questionnaire(questionnaire::Arguments),
    /// Show how closely the measures follow one another, over subsets of the subjects
    Agreement(Box<agreement::Arguments>),
    /// Follow a pipe or a growing file, with windows, alarms and metrics for Prometheus
    Watch(Box<watch::Arguments>),
    /// Pool the snapshots that devices upload
    Merge(snapshots::merge::Arguments),
    /// Show what each device's latest snapshot holds
    Inspect(snapshots::inspect::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(ordeval completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Arguments {
    /// Runs the subcommand, which prints its results.
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Score(arguments) => with_threads(|| score::run(&arguments)),
            Command::Compare(arguments) => with_threads(|| compare::run(&arguments)),
            Command::Questionnaire(arguments) => with_threads(|| questionnaire::run(&arguments)),
            Command::Agreement(arguments) => with_threads(|| agreement::run(&arguments)),
            Command::Watch(arguments) => watch::run(&arguments),
            Command::Merge(arguments) => with_threads(|| snapshots::merge::run(&arguments)),
            Command::Inspect(arguments) => with_threads(|| snapshots::inspect::run(&arguments)),
            Command::Completions { shell } => completions(shell),
        }
    }
}

/// Runs the command on the process's arguments.
pub fn main() -> ExitCode {
    main_with(std::env::args_os())
}

/// Runs the command on these arguments, of which the first is its own name.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    Arguments::parse_from(arguments).run().unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        // With standard error closed too, only the status is left to tell.
        writeln!(io::stderr(), "error: {}", output::printable(&format!("{error:#}"))).ok();
        ExitCode::FAILURE
    })
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ordeval", &mut script);
    output::print(script)?;
    Ok(ExitCode::SUCCESS)
}
