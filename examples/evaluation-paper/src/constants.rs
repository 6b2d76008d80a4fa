//! Figure 1: what a constant prediction scores.

use anyhow::{Context, Result, ensure};
use ordeval::{Chance, Measure, Scale};

use crate::evaluate;

const MOST_SUBJECTS: usize = 1_000_000;

/// Reads lines of `score,count`, under an optional header, as one score for each subject.
pub fn read_histogram(text: &str) -> Result<Vec<f64>> {
    let mut truth = Vec::new();
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        if line.trim().is_empty() || (number == 1 && line.starts_with(char::is_alphabetic)) {
            continue;
        }
        let parse = |(score, count): (&str, &str)| {
            let score = f64::from(score.trim().parse::<u8>().ok()?);
            (score <= Scale::PHQ9.max().into()).then_some((score, count.trim().parse().ok()?))
        };
        let (score, count): (f64, usize) =
            line.split_once(',').and_then(parse).with_context(|| {
                format!("line {number}: expected a score from 0 to 27, a comma and a count")
            })?;
        ensure!(count <= MOST_SUBJECTS - truth.len(), "more than {MOST_SUBJECTS} subjects");
        truth.resize(truth.len() + count, score);
    }
    ensure!(!truth.is_empty(), "the histogram has no subjects");
    Ok(truth)
}

/// Every constant prediction's score on one truth.
pub struct Constants {
    /// The RMSE of always predicting each score, from 0.
    pub rmse: Vec<f64>,
    /// Each severity band's name, and the accuracy of always predicting it.
    pub accuracy: Vec<(String, f64)>,
    /// The whole number with the lowest RMSE, which the paper takes as chance. The library's
    /// chance level is that of the mean, which can be lower.
    pub best_score: usize,
    /// The library's chance level for accuracy over bands.
    pub best_accuracy: Chance,
}

impl Constants {
    /// The scale is PHQ-8, unless a score needs PHQ-9.
    pub fn new(truth: &[f64]) -> ordeval::Result<Self> {
        let is_phq8 = truth.iter().all(|&score| score <= Scale::PHQ8.max().into());
        let scale = if is_phq8 { Scale::PHQ8 } else { Scale::PHQ9 };
        let always = |level: u32, measure| {
            evaluate(scale, truth, &vec![level.into(); truth.len()], |all| all.measure(measure))
        };
        let bands = scale.bands().ranges(scale.levels()).into_iter().map(|band| {
            let name = format!("{}–{}", band.start, band.end - 1);
            always(band.start, Measure::BandAccuracy).map(|accuracy| (name, accuracy))
        });
        let levels = (0..scale.levels()).map(|level| always(level, Measure::Rmse));
        let rmse: Vec<f64> = levels.collect::<Result<_, _>>()?;
        Ok(Self {
            best_score: (0..rmse.len()).min_by(|&a, &b| rmse[a].total_cmp(&rmse[b])).unwrap_or(0),
            rmse,
            accuracy: bands.collect::<Result<_, _>>()?,
            best_accuracy: evaluate(scale, truth, truth, |all| all.chance(Measure::BandAccuracy))?,
        })
    }
}
