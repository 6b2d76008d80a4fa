//! The experiments of "Evaluation measures for depression prediction and affective computing", by
//! Jayawardena, Epps and Ambikairajah. Every measure is ordeval's, and all made-up data is seeded.

pub mod constants;
pub mod draw;
mod random;
pub mod signals;
pub mod swaps;
pub mod systems;

use ordeval::{Config, Evaluator, Moments, Result, Scale, slice};

/// An error or an accuracy, and the rank correlation of the same predictions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// RMSE or accuracy.
    pub score: f64,
    /// Spearman's rho.
    pub rho: f64,
}

impl Point {
    fn rmse(truth: &[f64], prediction: &[f64]) -> Result<Self> {
        let mut moments = Moments::new();
        moments.push_many_f64(truth, prediction)?;
        let scratch = &mut vec![0; slice::scratch_words(truth.len())];
        Ok(Self { score: moments.rmse()?, rho: slice::spearman(truth, prediction, scratch)? })
    }

    /// Both arrays hold classes from 0 to 4.
    fn accuracy(truth: &[f64], prediction: &[f64]) -> Result<Self> {
        evaluate(Scale::ordinal(0, 4), truth, prediction, |evaluator| {
            Ok(Self { score: evaluator.accuracy()?, rho: evaluator.spearman()? })
        })
    }
}

fn evaluate<T>(
    scale: Scale,
    truth: &[f64],
    prediction: &[f64],
    read: impl FnOnce(&Evaluator) -> Result<T>,
) -> Result<T> {
    let config = Config::new(scale);
    let mut memory = vec![0; config.words()];
    let evaluator = Evaluator::init(&mut memory, &config)?;
    evaluator.push_many(truth, prediction)?;
    read(evaluator)
}

/// The least and the greatest of some values.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let none = (f64::INFINITY, f64::NEG_INFINITY);
    values.into_iter().fold(none, |(low, high), value| (low.min(value), high.max(value)))
}
