//! The confusion matrix of a subset, in the form that the library's measures read.

use anyhow::Result;
use ordeval::measure::counts::Table;
use ordeval::measure::statistics::Statistics;
use ordeval::summary::{Binning, Errors, Pairs, Spread};
use ordeval::{Config, Counters, Evaluator, Scale};

/// The most classes. Each subset costs their square.
pub const MOST: u32 = 128;

/// The number of classes: the scale's bands if it has any, and otherwise its levels.
pub fn count(scale: &Scale) -> u32 {
    if scale.bands().is_none() { scale.levels() } else { scale.bands().count() }
}

/// Counts by true and predicted class. It serves class and rank measures only.
pub struct Confusion {
    /// One level for each class.
    scale: Scale,
    classes: usize,
    /// Where each row is counted in `below`.
    cells: Vec<usize>,
    /// [`Table::below`] for each row and column, up to `classes` inclusive.
    below: Vec<u64>,
}

impl Confusion {
    /// Finds each row's two classes by scoring it alone, so that the library does the rounding.
    pub fn new(scale: Scale, truth: &[f64], prediction: &[f64]) -> Result<Self> {
        let (classes, config) = (count(&scale) as usize, Config::new(scale).with_window(1));
        let mut memory = vec![0; config.words()];
        let evaluator = Evaluator::init(&mut memory, &config)?;
        let mut cells = Vec::with_capacity(truth.len());
        for (&truth, &prediction) in truth.iter().zip(prediction) {
            let prediction = prediction.clamp(scale.min().into(), scale.max().into());
            evaluator.push(truth as f32, prediction as f32)?;
            evaluator.by_band().or_else(|_| evaluator.by_level())?.for_each(|row, column, _| {
                cells.push((row as usize + 1) * (classes + 1) + column as usize + 1);
            });
        }
        let below = vec![0; (classes + 1).pow(2)];
        Ok(Self { scale: Scale::ordinal(0, classes as i32 - 1), classes, cells, below })
    }

    /// Counts these rows in place of the last.
    pub fn fill(&mut self, rows: &[usize]) {
        self.below.fill(0);
        rows.iter().for_each(|&row| self.below[self.cells[row]] += 1);
        let width = self.classes + 1;
        for start in (width..self.below.len()).step_by(width) {
            let mut in_row = 0;
            for cell in start..start + width {
                in_row += self.below[cell];
                self.below[cell] = in_row + self.below[cell - width];
            }
        }
    }
}

impl Table for &Confusion {
    fn rows(&self) -> usize {
        self.classes
    }

    fn columns(&self) -> usize {
        self.classes
    }

    fn below(&self, row: usize, column: usize) -> u64 {
        self.below[row.min(self.classes) * (self.classes + 1) + column.min(self.classes)]
    }
}

impl Statistics for Confusion {
    fn scale(&self) -> &Scale {
        &self.scale
    }

    fn counters(&self) -> Counters {
        Counters::default()
    }

    fn errors(&self) -> Errors {
        Errors { count: self.below(self.classes, self.classes) as f64, ..Errors::default() }
    }

    fn spread(&self) -> Spread {
        Spread::default()
    }

    fn truth_mean(&self) -> f64 {
        0.0
    }

    fn binning(&self) -> ordeval::Result<Binning> {
        Ok(Binning::Exact)
    }

    fn rank_table(&self) -> Option<impl Table> {
        Some(self)
    }

    fn pairs(&self) -> ordeval::Result<Pairs> {
        let (all, count) = (self.classes, self.errors().count);
        let (mut score, mut differ) = (0.0, [0.0; 2]);
        for class in 0..all {
            let own = class..class + 1;
            differ[0] += self.in_rows(own.clone()) as f64 * self.below(class, all) as f64;
            differ[1] += self.in_columns(own.clone()) as f64 * self.below(all, class) as f64;
            for column in 0..all {
                let lower = self.below(class, column) as f64;
                let higher = self.count_in(0..class, column + 1..all) as f64;
                score += self.count_in(own.clone(), column..column + 1) as f64 * (lower - higher);
            }
        }
        Ok(Pairs { count, score, truth_differs: differ[0], prediction_differs: differ[1] })
    }
}
