//! eRisk's layout: a line for each subject, with a name and then 21 answers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ordeval::questionnaire::{Answer, Form};

use crate::ITEMS;
use crate::corpus::{Subject, read_text, write_text};
use crate::runs::Answers;

/// Writes each subject's answers.
pub fn write(path: &Path, subjects: &[Subject], answers: &[Answers]) -> Result<()> {
    let lines = subjects.iter().zip(answers).map(|(subject, answers)| {
        format!("{} {}\n", subject.name, answers.map(|answer| answer.to_string()).join(" "))
    });
    write_text(path, &lines.collect::<String>())
}

/// Reads the answers of exactly these subjects, and returns them in the subjects' order.
pub fn read(path: &Path, subjects: &[Subject]) -> Result<Vec<Answers>> {
    join(&read_text(path)?, subjects).with_context(|| path.display().to_string())
}

fn join(text: &str, subjects: &[Subject]) -> Result<Vec<Answers>> {
    let mut rows = BTreeMap::new();
    for (number, line) in (1..).zip(text.lines()) {
        let fields: Vec<_> = line.split_whitespace().collect();
        let Some((&name, tokens)) = fields.split_first() else { continue };
        let answers = parse(tokens).with_context(|| format!("line {number}"))?;
        ensure!(rows.insert(name, answers).is_none(), "line {number}: {name} is there twice");
    }
    let names = subjects.iter().map(|subject| subject.name.as_str());
    let joined = names
        .map(|name| rows.remove(name).with_context(|| format!("{name} has texts but no answers")))
        .collect::<Result<_>>()?;
    let left: Vec<_> = rows.into_keys().collect();
    ensure!(left.is_empty(), "there are answers but no texts for {}", left.join(", "));
    Ok(joined)
}

fn parse(tokens: &[&str]) -> Result<Answers> {
    let found = tokens.len();
    ensure!(found == ITEMS, "expected a name and {ITEMS} answers split by spaces, found {found}");
    let mut answers = [Answer(0); ITEMS];
    for (index, (answer, token)) in answers.iter_mut().zip(tokens).enumerate() {
        let parsed = Form::BDI.parse_answer(index, token.as_bytes()).ok();
        *answer = parsed.with_context(|| format!("item {} has no answer `{token}`", index + 1))?;
    }
    Ok(answers)
}
