//! `ordeval questionnaire`: predicted answers against true ones, joined by subject.

mod layout;
mod outcome;
mod subjects;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use layout::Wanted;
use ordeval::questionnaire::{Form, Questionnaire, Scores};
use ordeval_analysis::in_order;
use outcome::Outcome;
use rayon::prelude::*;
use subjects::Subjects;

use crate::input::{FileOptions, check_one_standard_input, quoted};
use crate::output::{self, Format};

const SUBJECTS_AT_ONCE: usize = 4096;

const EXAMPLES: &str = "\
Each line holds a subject's identifier and then the answers. Lines may come in any order,
and so may items under a header.

Examples:
  ordeval questionnaire truth.txt answers.txt
  ordeval questionnaire truth.csv answers.csv --form phq8 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The true answers, or - for standard input
    truth: PathBuf,
    /// The predicted answers
    predictions: PathBuf,
    /// The questionnaire
    #[arg(long, default_value = "bdi")]
    form: FormName,
    /// The columns of answers in the form's order, such as q1,q2,q3 or q1..q8, if there are others.
    /// Give it twice if the predictions' differ from the truth's
    #[arg(long, value_name = "COLUMNS")]
    items: Vec<String>,
    /// The columns that identify a subject; subject=id if the predictions' name differs
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    key: Vec<String>,
    /// Skip and count subjects with no prediction, an unknown answer or a second line
    #[arg(long)]
    skip_bad: bool,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormName {
    Bdi,
    Bdi2,
    Phq8,
    Phq9,
}

/// Scores each subject whose answers are known on both sides.
fn tally(
    form: &Form,
    subjects: &Subjects,
    predicted: &Subjects,
    partners: &[u32],
) -> ordeval::Result<Questionnaire> {
    let parts = partners.par_chunks(SUBJECTS_AT_ONCE).enumerate().map(|(part, partners)| {
        // Gathered first, so that the cache misses overlap.
        let truths: Vec<_> = partners.iter().map(|&partner| subjects.answers(partner)).collect();
        let mut scored = Questionnaire::new(form);
        for (truth, own) in truths.into_iter().zip((part * SUBJECTS_AT_ONCE) as u32..) {
            if let Some((truth, prediction)) = truth.zip(predicted.answers(own)) {
                scored.push(truth, prediction)?;
            }
        }
        ordeval::Result::Ok(Box::new(scored))
    });
    let mut all = Questionnaire::new(form);
    in_order(parts)?.iter().try_for_each(|part| all.merge(part))?;
    Ok(all)
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { truth, predictions, form, items, key, skip_bad, files, format } = arguments;
    check_one_standard_input(&[truth, predictions])?;
    let form = match form {
        FormName::Bdi => Form::BDI,
        FormName::Bdi2 => Form::BDI2,
        FormName::Phq8 => Form::PHQ8,
        FormName::Phq9 => Form::PHQ9,
    };
    let wanted = Wanted { count: form.items().len(), items, key };
    let [true_layout, layout] = wanted.open([truth, predictions], files)?;
    let mut unused = [true_layout.unused(), layout.unused()].concat();
    unused.sort_unstable();
    unused.dedup();
    let read = |layout, is_truth| Subjects::read(layout, &form, is_truth, *skip_bad);
    let (subjects, predicted) = rayon::join(|| read(true_layout, true), || read(layout, false));
    let (subjects, mut predicted) = (subjects?, predicted?);
    let matches = predicted.matched_to(&subjects, *skip_bad)?;
    if let Some(lone) = matches.lone.filter(|_| !skip_bad) {
        bail!(
            "{}: {} has no prediction in {}. Leave such subjects out with --skip-bad",
            subjects.place(lone),
            quoted(subjects.names.name(lone)),
            predictions.display()
        );
    }
    let questionnaire = tally(&form, &subjects, &predicted, &matches.subjects)?;
    ensure!(questionnaire.count() > 0, "{}: no subjects are left to score", truth.display());
    let scores = [
        questionnaire.scores()?,
        questionnaire.random_scores()?,
        questionnaire.best_constant_scores()?,
    ];
    let [model, random, constant] =
        scores.map(|Scores { ahr, acr, adodl, dchr }| [ahr, acr, adodl, dchr]);
    let outcome = Outcome {
        files: [truth, predictions].map(|path| path.display().to_string()),
        subjects: questionnaire.count() as usize,
        scores: std::array::from_fn(|measure| [model[measure], random[measure], constant[measure]]),
        skipped: subjects.names.count() as usize - questionnaire.count() as usize,
        duplicates: subjects.duplicates + predicted.duplicates,
        without_truth: matches.without_truth,
        skipped_lines: subjects.skipped_lines + predicted.skipped_lines,
        unused,
    };
    match format {
        Format { json: true, .. } => output::print(outcome.json()),
        Format { csv: true, .. } => output::print(outcome.csv()?),
        _ => output::print(outcome.text()),
    }?;
    Ok(ExitCode::SUCCESS)
}
