//! Repeats each run, and scores every repeat with ordeval.

use anyhow::{Result, ensure};
use ordeval::questionnaire::{Answer, Form, Questionnaire, Scores};
use plotters::data::Quartiles;

use crate::Random;
use crate::runs::{self, Answers, Estimate, Run};

/// The names of the measures, in the order of [`Series::spreads`].
pub const MEASURES: [&str; 4] = ["AHR", "ACR", "ADODL", "DCHR"];

/// One way of answering, and its scores.
#[derive(Debug)]
pub struct Series {
    /// A run's letter, `Random`, `All 0` or `All 1`.
    pub name: String,
    /// Whether it ignores the texts.
    pub is_baseline: bool,
    /// The scores of each repeat. Constant answers have one.
    pub scores: Vec<Scores>,
}

/// A measure over the repeats, in per cent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The worst repeat.
    pub lowest: f32,
    /// The lower quartile, the median and the upper quartile.
    pub quartiles: [f32; 3],
    /// The best repeat.
    pub highest: f32,
}

impl Series {
    /// The spread of each of [`MEASURES`].
    pub fn spreads(&self) -> [Spread; 4] {
        let measures: [fn(&Scores) -> f64; 4] = [|s| s.ahr, |s| s.acr, |s| s.adodl, |s| s.dchr];
        measures.map(|measure| {
            let values: Vec<_> = self.scores.iter().map(|s| (100.0 * measure(s)) as f32).collect();
            let [_, lower, median, upper, _] = Quartiles::new(&values).values();
            Spread {
                lowest: values.iter().copied().fold(f32::INFINITY, f32::min),
                quartiles: [lower, median, upper],
                highest: values.iter().copied().fold(0.0, f32::max),
            }
        })
    }
}

/// The five runs and random answers, `repeats` times each, then the constant answers 0 and 1.
pub fn repeat(
    estimates: &[Estimate],
    truths: &[Answers],
    repeats: u32,
    random: &mut Random,
) -> Result<Vec<Series>> {
    ensure!(repeats > 0, "there must be at least one repeat");
    ensure!(estimates.len() == truths.len(), "each subject needs an estimate and true answers");
    let mut questionnaire = Questionnaire::new(&Form::BDI);
    let mut all = Vec::new();
    for run in Run::ALL.map(Some).into_iter().chain([None]) {
        let mut scores = Vec::new();
        for _ in 0..repeats {
            questionnaire.reset();
            for (estimate, truth) in estimates.iter().zip(truths) {
                let answers = match run {
                    Some(run) => run.answer(estimate, random),
                    None => runs::guess(random),
                };
                questionnaire.push(truth, &answers)?;
            }
            scores.push(questionnaire.scores()?);
        }
        let name = run.map_or("Random".into(), |run| format!("{run:?}"));
        all.push(Series { name, is_baseline: run.is_none(), scores });
    }
    for score in [0, 1] {
        let scores = vec![questionnaire.constant_scores(Answer(score))?];
        all.push(Series { name: format!("All {score}"), is_baseline: true, scores });
    }
    Ok(all)
}

/// A table of each series' median and range.
pub fn table(all: &[Series]) -> String {
    let row = |name: &str, cells: [String; 4]| {
        let cells = cells.map(|cell| format!("{cell:<24}")).concat();
        format!("{name:<8}{}\n", cells.trim_end())
    };
    let cell = |Spread { lowest, quartiles: [_, median, _], highest }| match lowest == highest {
        true => format!("{median:.2}"),
        false => format!("{median:.2} ({lowest:.1} to {highest:.1})"),
    };
    let rows = all.iter().map(|series| row(&series.name, series.spreads().map(cell)));
    row("Run", MEASURES.map(|name| format!("{name} %"))) + &rows.collect::<String>()
}
