//! `ordeval questionnaire`: predicted answers against true ones, joined by subject.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use ordeval::questionnaire::{Answer, Form, Questionnaire, Scores};
use serde_json::{Map, json};

use crate::input::{Cell, Hints, Source, Table, check_one_standard_input, quoted};
use crate::output::{self, Format, counted, printable};

const EXAMPLES: &str = "\
Each line holds a subject's identifier and then the answers. Lines may come in any order.

Examples:
  ordeval questionnaire truth.txt answers.txt
  ordeval questionnaire truth.csv answers.csv --form phq8 --json";

/// Each measure's key, and what it compares.
const MEASURES: [(&str, &str); 4] = [
    ("ahr", "same answer"),
    ("acr", "close answer"),
    ("adodl", "close total"),
    ("dchr", "same category"),
];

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

struct Subject {
    place: String,
    /// `None` if one was unknown.
    answers: Option<Vec<Answer>>,
}

/// The subjects by identifier, and the number of repeated lines.
fn read(path: &Path, form: &Form, skip_bad: bool) -> Result<(BTreeMap<Vec<u8>, Subject>, usize)> {
    let mut table =
        Table::new(Source::open(path)?, Hints { header: Some(false), mixed_spaces: true })?;
    let first =
        usize::from(table.names()[0].is_empty() && table.names().len() == form.items().len() + 2);
    let (items, found) = (form.items().len(), table.names().len() - first - 1);
    let (mut subjects, mut duplicates) = (BTreeMap::<_, Subject>::new(), 0);
    while table.advance()? {
        if found != items {
            return Err(table.fault(format_args!(
                "expected an identifier and {items} answers, but found {found}; choose another questionnaire with --form"
            )));
        }
        let answer = |item: usize| {
            let token = table.text(first + 1 + item);
            // A spreadsheet may have written 2 as 2.0.
            let whole = Cell::parse(token).number().map(|number| number.to_string());
            form.parse_answer(item, whole.as_ref().map_or(token, String::as_bytes)).map_err(|_| {
                table.fault(format_args!(
                    "{} is not an answer to question {}",
                    quoted(token),
                    item + 1
                ))
            })
        };
        let answers = match (0..items).map(answer).collect() {
            Err(error) if !skip_bad => return Err(error),
            answers => answers.ok(),
        };
        let name = table.text(first);
        match subjects.get(name) {
            None => drop(subjects.insert(
                name.into(),
                Subject { place: format!("{}:{}", table.name(), table.line()), answers },
            )),
            Some(_) if skip_bad => duplicates += 1,
            Some(earlier) => {
                return Err(table.fault(format_args!(
                    "duplicate subject {}, first seen at {}",
                    quoted(name),
                    earlier.place
                )));
            }
        }
    }
    Ok((subjects, duplicates))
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
    let (subjects, true_duplicates) = read(truth, &form, *skip_bad)?;
    let (mut predicted, duplicates) = read(predictions, &form, *skip_bad)?;
    let (mut questionnaire, mut skipped) = (Questionnaire::new(&form), 0);
    for (name, subject) in &subjects {
        match (&subject.answers, predicted.remove(name).and_then(|subject| subject.answers)) {
            (Some(truth), Some(prediction)) => questionnaire.push(truth, &prediction)?,
            _ if *skip_bad => skipped += 1,
            _ => bail!(
                "{}: {} has no prediction in {}. Leave such subjects out with --skip-bad",
                subject.place,
                quoted(name),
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
        duplicates: true_duplicates + duplicates,
        without_truth: predicted.len(),
    };
    match format {
        Format { json: true, .. } => output::print(outcome.json()),
        Format { csv: true, .. } => output::print(outcome.csv()?),
        _ => output::print(outcome.text()),
    }?;
    Ok(ExitCode::SUCCESS)
}

struct Outcome {
    files: [String; 2],
    subjects: usize,
    /// For each of [`MEASURES`]: the model's, that of random answers, and the best constant's.
    scores: [[f64; 3]; 4],
    skipped: usize,
    duplicates: usize,
    without_truth: usize,
}

impl Outcome {
    fn rows(&self) -> impl Iterator<Item = ((&str, &str), [f64; 3])> {
        MEASURES.into_iter().zip(self.scores)
    }

    fn json(&self) -> String {
        let measures = self.rows().map(|((key, _), [value, random, chance])| {
            (key.to_owned(), json!({"value": value, "random": random, "chance": chance}))
        });
        let result = json!({
            "truth": self.files[0],
            "prediction": self.files[1],
            "n": self.subjects,
            "measures": measures.collect::<Map<_, _>>(),
            "counts": {"skipped": self.skipped, "duplicates": self.duplicates, "without_truth": self.without_truth},
        });
        format!("{:#}\n", json!({"schema": 1, "results": [result]}))
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let heading =
            ["measure", "n", "value", "random", "chance", "skipped", "duplicates", "without_truth"];
        let rows = self.rows().map(|((key, _), scores)| {
            let counts =
                [self.skipped, self.duplicates, self.without_truth].map(|count| count.to_string());
            [
                &[key.into(), self.subjects.to_string()][..],
                &scores.map(|score| score.to_string()),
                &counts,
            ]
            .concat()
        });
        output::csv_text([heading.map(String::from).into()].into_iter().chain(rows))
    }

    fn text(&self) -> String {
        let mut rows = vec![["", "model", "random", "best constant"].map(String::from).to_vec()];
        let mut beaten = Vec::new();
        for ((key, meaning), scores) in self.rows() {
            let name = format!("{:5}  {meaning}", key.to_uppercase());
            rows.push(
                [name]
                    .into_iter()
                    .chain(scores.map(|score| format!("{:.2}%", 100.0 * score)))
                    .collect(),
            );
            beaten.extend((scores[0] <= scores[2] + 1e-12).then(|| key.to_uppercase()));
        }
        let title = format!("{}: {}", printable(&self.files[1]), counted(self.subjects, "subject"));
        let mut text = format!("{title}\n\n{}", output::aligned(&rows));
        let counts = [
            (self.skipped, "Skipped", "subject", "with an unknown answer or no prediction"),
            (self.duplicates, "Skipped", "line", "with a repeated subject"),
            (self.without_truth, "Ignored", "prediction", "with no truth"),
        ];
        let mut notes = output::count_notes(&counts);
        if !beaten.is_empty() {
            notes.insert(
                0,
                format!(
                    "No better than giving everyone the same answers, by {}.",
                    beaten.join(", ")
                ),
            );
        }
        text += &output::notes(&notes);
        text
    }
}
