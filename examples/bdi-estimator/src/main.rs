//! The `bdi-estimator` command.

use std::io::{ErrorKind, Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use bdi_estimator::corpus::{self, Subject};
use bdi_estimator::hints::{self, Hints};
use bdi_estimator::level::{Level, Positive};
use bdi_estimator::runs::{Estimate, Run};
use bdi_estimator::ss3::{Model, Parameters};
use bdi_estimator::{Random, experiment, figure, sheet, synthetic};
use clap::{Args, Parser, value_parser};
use cpu_time::ProcessTime;
use rand::SeedableRng;

const NOTICE: &str = "This is research code, not a diagnosis.";

/// Estimates BDI answers from people's posts, as UNSL did in eRisk 2019
#[derive(Parser)]
#[command(version, after_help = NOTICE)]
enum Command {
    /// Generate a synthetic corpus, then train, estimate and score on it
    Demo {
        /// The folder for the corpus, model, answers and figure
        out: PathBuf,
        #[command(flatten)]
        sampling: Sampling,
    },
    /// Train SS3 and save the model
    Train {
        /// A folder that holds a folder of .txt files for each category
        corpus: PathBuf,
        /// The model file to write
        model: PathBuf,
    },
    /// Print each subject's level and write the answers of runs A to E
    Estimate(Estimation),
    /// Follow one subject's confidence post by post, and list the words behind it
    Explain {
        /// A model from `train`
        model: PathBuf,
        /// A .txt file with a post on each line, or a folder of them
        subject: PathBuf,
        /// The category that stands for depression
        #[arg(long, value_name = "CATEGORY", default_value = synthetic::POSITIVE)]
        positive: String,
        /// How many words to list for each category
        #[arg(long, value_name = "N", default_value_t = 10)]
        words: usize,
    },
    /// Train and classify, and print the confidence vectors and the processor time as JSON
    Time {
        /// As for `train`
        corpus: PathBuf,
        /// As for `estimate`
        subjects: PathBuf,
    },
}

#[derive(Args)]
struct Estimation {
    /// A model from `train`
    model: PathBuf,
    /// A folder with a .txt file (a post on each line), or a folder of them, for each subject
    subjects: PathBuf,
    /// The folder for the answers and the figure
    out: PathBuf,
    /// True answers in eRisk's layout: score the runs against them, and draw the box plots
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Run C's patterns, in place of the built-in hints.txt
    #[arg(long, value_name = "FILE")]
    hints: Option<PathBuf>,
    /// The category that stands for depression
    #[arg(long, value_name = "CATEGORY", default_value = synthetic::POSITIVE)]
    positive: String,
    #[command(flatten)]
    sampling: Sampling,
}

#[derive(Args)]
struct Sampling {
    /// How often to repeat each run when scoring
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    repeats: u32,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 2019)]
    seed: u64,
}

fn main() -> ExitCode {
    let report = match Command::parse() {
        Command::Demo { out, sampling } => demo(out, sampling),
        Command::Train { corpus, model } => train(&corpus, &model),
        Command::Estimate(estimation) => estimate(&estimation, "subjects"),
        Command::Explain { model, subject, positive, words } => {
            explain(&model, &subject, &positive, words)
        }
        Command::Time { corpus, subjects } => time(&corpus, &subjects),
    };
    let printed = report.and_then(|report| match stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    });
    if let Err(error) = printed {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn demo(out: PathBuf, sampling: Sampling) -> Result<String> {
    // A stream of its own, so that the runs' choices do not echo the corpus's.
    synthetic::Corpus::generate(&mut Random::seed_from_u64(!sampling.seed)).write(&out)?;
    let estimation = Estimation {
        model: out.join("model.json"),
        subjects: out.join("subjects"),
        truth: Some(out.join("truth.txt")),
        hints: None,
        positive: synthetic::POSITIVE.into(),
        sampling,
        out,
    };
    let trained = train(&estimation.out.join("training"), &estimation.model)?;
    Ok(trained + "\n" + &estimate(&estimation, "synthetic subjects")?)
}

fn train(folder: &Path, path: &Path) -> Result<String> {
    let model = Model::train(&corpus::read_categories(folder)?, Parameters::default())?;
    model.save(path)?;
    let (words, categories) = (model.vocabulary(), model.categories().join(", "));
    Ok(format!("Wrote {}: {words} different words in {categories}\n", path.display()))
}

fn estimate(options: &Estimation, who: &str) -> Result<String> {
    let Estimation { out, sampling: Sampling { repeats, seed }, .. } = options;
    let model = Model::load(&options.model)?;
    let positive = Positive::find(&model, &options.positive)?;
    let hints =
        options.hints.as_deref().map_or_else(|| Hints::parse(hints::DEFAULT), Hints::load)?;
    let subjects = corpus::read_subjects(&options.subjects)?;
    let truths = options.truth.as_deref().map(|path| sheet::read(path, &subjects)).transpose()?;

    let width = subjects.iter().map(|subject| subject.name.chars().count()).fold(7, usize::max);
    let mut report = format!("{:width$}  Posts  Hints  {LEVEL_HEADING}\n", "Subject");
    let mut estimates = Vec::new();
    for Subject { name, posts } in &subjects {
        let (vector, hinted) = (model.classify(posts), hints.find(posts));
        let (found, cells) =
            (hinted.iter().filter(|&&h| h).count(), level_cells(positive, &vector));
        report += &format!("{name:width$}  {:5}  {found:5}  {cells}\n", posts.len());
        let level = Level::from_confidence(positive.confidence(&vector));
        estimates.push(Estimate { level, hinted });
    }

    let random = &mut Random::seed_from_u64(*seed);
    for run in Run::ALL {
        let answers: Vec<_> = estimates.iter().map(|one| run.answer(one, random)).collect();
        sheet::write(&out.join(format!("run-{run:?}.txt")), &subjects, &answers)?;
    }
    report += &format!("\nWrote run-A.txt to run-E.txt in {}\n", out.display());
    if let Some(truths) = truths {
        let all = experiment::repeat(&estimates, &truths, *repeats, random)?;
        let title = format!("Scores over {repeats} repeats on {} {who}", subjects.len());
        let path = out.join("runs.svg");
        corpus::write_text(&path, &figure::draw(&all, &title)?)?;
        let table = experiment::table(&all);
        report += &format!("\n{title}: median (range)\n{table}\nWrote {}\n", path.display());
    }
    Ok(report + NOTICE + "\n")
}

const LEVEL_HEADING: &str = "Confidence  Level  Category";

fn level_cells(positive: Positive, vector: &[f64]) -> String {
    let confidence = positive.confidence(vector);
    let level = Level::from_confidence(confidence);
    let name = if vector.iter().all(|&sum| sum == 0.0) { "no evidence" } else { level.band_name() };
    format!("{confidence:10.3}  {:5}  {name}", level.total())
}

fn explain(model: &Path, subject: &Path, positive: &str, words: usize) -> Result<String> {
    let model = Model::load(model)?;
    let positive = Positive::find(&model, positive)?;
    let posts = corpus::read_subject(subject)?.posts;
    let mut vector = vec![0.0; model.categories().len()];
    let mut report = format!(" Post  {LEVEL_HEADING}\n");
    for (number, post) in (1..).zip(&posts) {
        model.update(&mut vector, post);
        report += &format!("{number:5}  {}\n", level_cells(positive, &vector));
    }
    for (column, (category, sum)) in model.categories().iter().zip(vector).enumerate() {
        report += &format!("\nEvidence for {category}: {sum:.3}\n   Weight   Uses  Word\n");
        for evidence in model.evidence(&posts, column).iter().take(words) {
            report += &format!("{:9.3}  {:5}  {}\n", evidence.weight, evidence.uses, evidence.word);
        }
    }
    Ok(format!("{report}\n{NOTICE}\n"))
}

fn time(folder: &Path, subjects: &Path) -> Result<String> {
    let (corpus, subjects) = (corpus::read_categories(folder)?, corpus::read_subjects(subjects)?);
    let start = ProcessTime::now();
    let model = Model::train(&corpus, Parameters::default())?;
    let trained = ProcessTime::now();
    let vectors: Vec<_> = subjects.iter().map(|subject| model.classify(&subject.posts)).collect();
    let classifying = trained.elapsed();
    let report = serde_json::json!({
        "training_seconds": trained.duration_since(start).as_secs_f64(),
        "classifying_seconds": classifying.as_secs_f64(),
        "categories": model.categories(),
        "subjects": subjects.iter().map(|subject| &subject.name).collect::<Vec<_>>(),
        "vectors": vectors,
    });
    Ok(format!("{report}\n"))
}
