//! `ordeval questionnaire`: predicted answers against true ones, joined by subject.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use ordeval::questionnaire::{Answer, Form, Questionnaire, Scores};
use serde_json::{Map, json};

use crate::input::{Cell, Hints, Source, Table, check_one_standard_input, quoted};
use crate::output::{self, Format, counted, printable};

const EXAMPLES: &str = "\
Each line holds a subject's identifier and then the answers. Lines may come in any order,
and so may items under a header.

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

/// A file of answers, and where they stand in it.
struct Sheet {
    table: Table,
    identifier: usize,
    /// Each item's column.
    columns: Vec<usize>,
    /// Whether the header gives the items' numbers.
    is_numbered: bool,
}

/// The columns in the order of the numbers in their names, if those count from 0 or 1.
fn by_number(names: &[String], columns: &[usize]) -> Option<Vec<usize>> {
    let number = |column: usize, run: usize| -> Option<usize> {
        let runs = names[column].split(|character: char| !character.is_ascii_digit());
        runs.filter(|digits| !digits.is_empty()).nth(run)?.parse().ok()
    };
    // A name may hold other numbers too, as `phq8_3` and `q3_week2` do.
    (0..3).find_map(|run| {
        let mut sorted = columns.to_vec();
        sorted.sort_by_key(|&column| number(column, run));
        let least = number(*sorted.first()?, run).filter(|&least| least <= 1)?;
        let counts_up =
            sorted.iter().zip(least..).all(|(&column, item)| number(column, run) == Some(item));
        counts_up.then_some(sorted)
    })
}

impl Sheet {
    fn open(path: &Path, items: usize) -> Result<Self> {
        let hints = Hints { header: None, prefers_data: true, mixed_spaces: true };
        let mut table = Table::new(Source::open(path)?, hints)?;
        let width = table.names().len();
        // No answers count up to the number of items.
        let last: Vec<_> = (width.saturating_sub(items)..width).collect();
        table.promote_header(|row| width > items && by_number(row, &last).is_some())?;
        let first = usize::from(table.names()[0].is_empty() && width == items + 2);
        if width - first - 1 != items {
            table.advance()?;
            return Err(table.fault(format_args!(
                "expected an identifier and {items} answers, but found {}; choose another questionnaire with --form",
                width - first - 1
            )));
        }
        let others =
            |identifier| (first..width).filter(|&column| column != identifier).collect::<Vec<_>>();
        let numbered = (first..width).filter(|_| table.has_header()).find_map(|identifier| {
            Some((identifier, by_number(table.names(), &others(identifier))?))
        });
        let is_numbered = numbered.is_some();
        let (identifier, columns) = numbered.unwrap_or_else(|| (first, others(first)));
        let sheet = Self { table, identifier, columns, is_numbered };
        let names = sheet.item_names();
        if let Some(item) = (0..names.len()).find(|&item| names[..item].contains(&names[item])) {
            bail!("{} has several columns like {}", sheet.table.name(), sheet.quoted_name(item));
        }
        Ok(sheet)
    }

    /// Empty if there is no header.
    fn item_names(&self) -> Vec<String> {
        let stems = self.table.stems();
        let columns = self.columns.iter().filter(|_| self.table.has_header());
        columns.map(|&column| stems[column].clone()).collect()
    }

    fn quoted_name(&self, item: usize) -> String {
        quoted(self.table.names()[self.columns[item]].as_bytes())
    }

    /// Puts items with no numbers in the truth's order, if the two headers share any names.
    fn follow(&mut self, truth: &Self) -> Result<()> {
        let (own, wanted) = (self.item_names(), truth.item_names());
        if (self.is_numbered && truth.is_numbered) || !own.iter().any(|name| wanted.contains(name))
        {
            return Ok(());
        }
        let column = |(item, name): (usize, &String)| {
            let place = own.iter().position(|other| other == name).with_context(|| {
                let (file, name) = (truth.table.name(), truth.quoted_name(item));
                format!("{file} has the item {name}, but {} does not", self.table.name())
            })?;
            Ok(self.columns[place])
        };
        self.columns = wanted.iter().enumerate().map(column).collect::<Result<_>>()?;
        Ok(())
    }
}

/// The subjects by identifier, and the number of repeated lines.
fn read(sheet: Sheet, form: &Form, skip_bad: bool) -> Result<(BTreeMap<Vec<u8>, Subject>, usize)> {
    let Sheet { mut table, identifier, columns, .. } = sheet;
    let (mut subjects, mut duplicates) = (BTreeMap::<_, Subject>::new(), 0);
    while table.advance()? {
        let answer = |item: usize| {
            let token = table.text(columns[item]);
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
        let answers = match (0..columns.len()).map(answer).collect() {
            Err(error) if !skip_bad => return Err(error),
            answers => answers.ok(),
        };
        let name = table.text(identifier);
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
    let true_sheet = Sheet::open(truth, form.items().len())?;
    let mut sheet = Sheet::open(predictions, form.items().len())?;
    sheet.follow(&true_sheet)?;
    let (subjects, true_duplicates) = read(true_sheet, &form, *skip_bad)?;
    let (mut predicted, duplicates) = read(sheet, &form, *skip_bad)?;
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
