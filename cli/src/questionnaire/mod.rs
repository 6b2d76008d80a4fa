//! `ordeval questionnaire`: predicted answers against true ones, joined by subject.

mod layout;
mod outcome;
mod subjects;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use layout::Layout;
use ordeval::questionnaire::{Form, Questionnaire, Scores};
use outcome::Outcome;
use subjects::Subjects;

use crate::input::{check_one_standard_input, quoted};
use crate::output::{self, Format};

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
    /// Skip and count subjects with no prediction, an unknown answer or a second line
    #[arg(long)]
    skip_bad: bool,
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

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { truth, predictions, form, skip_bad, format } = arguments;
    check_one_standard_input(&[truth, predictions])?;
    let form = match form {
        FormName::Bdi => Form::BDI,
        FormName::Bdi2 => Form::BDI2,
        FormName::Phq8 => Form::PHQ8,
        FormName::Phq9 => Form::PHQ9,
    };
    let true_layout = Layout::open(truth, form.items().len())?;
    let mut layout = Layout::open(predictions, form.items().len())?;
    layout.follow(&true_layout)?;
    let read = |layout| Subjects::read(layout, &form, *skip_bad);
    let (subjects, predicted) = rayon::join(|| read(true_layout), || read(layout));
    let (subjects, predicted) = (subjects?, predicted?);
    let (mut questionnaire, mut skipped, mut matched) = (Questionnaire::new(&form), 0, 0);
    for (partner, subject) in predicted.names.numbers_of(&subjects.names).into_iter().zip(0..) {
        matched += u32::from(partner.is_some());
        match (subjects.answers(subject), partner.and_then(|partner| predicted.answers(partner))) {
            (Some(truth), Some(prediction)) => questionnaire.push(truth, prediction)?,
            _ if *skip_bad => skipped += 1,
            _ => bail!(
                "{}: {} has no prediction in {}. Leave such subjects out with --skip-bad",
                subjects.place(subject),
                quoted(subjects.names.name(subject)),
                predictions.display()
            ),
        }
    }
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
        skipped,
        duplicates: subjects.duplicates + predicted.duplicates,
        without_truth: (predicted.names.count() - matched) as usize,
    };
    match format {
        Format { json: true, .. } => output::print(outcome.json()),
        Format { csv: true, .. } => output::print(outcome.csv()?),
        _ => output::print(outcome.text()),
    }?;
    Ok(ExitCode::SUCCESS)
}
