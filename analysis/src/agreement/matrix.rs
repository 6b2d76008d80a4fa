//! Correlations among measures, gathered one subset at a time.

use ordeval::{Measure, Moments, Result, Status};

/// The measures in each of the two tables.
pub const MEASURES: usize = 6;
/// Subsets wait until there are this many, since batches are quicker.
const BATCH: usize = 1024;
/// A range below this share of the values is taken for rounding error.
const ROUNDING: f64 = 1e-10;

/// One measure over the subsets.
pub struct MeasureValues {
    pub measure: Measure,
    /// The subsets in which it is undefined.
    pub undefined: u64,
    /// Why it was, the first time.
    pub reason: Option<Status>,
    /// Its least and greatest value.
    pub range: Option<(f64, f64)>,
    /// Values not yet in the moments, with NaN for undefined.
    waiting: Vec<f64>,
}

impl MeasureValues {
    pub fn is_constant(&self) -> bool {
        self.range.is_some_and(|(low, high)| high - low <= ROUNDING * high.abs())
    }

    fn push(&mut self, value: Result<f64>) {
        match value {
            Ok(value) => {
                let (low, high) = self.range.unwrap_or((value, value));
                self.range = Some((low.min(value), high.max(value)));
            }
            Err(status) => {
                self.undefined += 1;
                self.reason.get_or_insert(status);
            }
        }
        self.waiting.push(value.unwrap_or(f64::NAN));
    }
}

/// Each pair of measures, over the subsets in which both are defined.
pub struct Matrix {
    pub columns: [MeasureValues; MEASURES],
    /// The lower triangle.
    pairs: [Vec<Moments>; MEASURES],
}

impl Matrix {
    pub fn new(measures: [Measure; MEASURES]) -> Self {
        let column = |measure| MeasureValues {
            measure,
            undefined: 0,
            reason: None,
            range: None,
            waiting: vec![],
        };
        let pairs = std::array::from_fn(|row| vec![Moments::new(); row + 1]);
        Self { columns: measures.map(column), pairs }
    }

    /// Adds a subset, given how to read its measures.
    pub fn push(&mut self, mut read: impl FnMut(Measure) -> Result<f64>) -> Result<()> {
        self.columns.iter_mut().for_each(|column| column.push(read(column.measure)));
        if self.columns[0].waiting.len() == BATCH { self.flush() } else { Ok(()) }
    }

    /// Takes in the waiting subsets. Call it before reading.
    pub fn flush(&mut self) -> Result<()> {
        for (first, pairs) in self.columns.iter().zip(&mut self.pairs) {
            for (second, moments) in self.columns.iter().zip(pairs) {
                // This leaves out each subset with a NaN on either side.
                moments.push_many_f64(&first.waiting, &second.waiting)?;
            }
        }
        self.columns.iter_mut().for_each(|column| column.waiting.clear());
        Ok(())
    }

    /// The number of subsets behind a correlation.
    pub fn subsets(&self, row: usize, column: usize) -> u64 {
        self.pair(row, column).count()
    }

    /// Pearson's r between two measures, or why there is none.
    pub fn correlation(&self, row: usize, column: usize) -> std::result::Result<f64, &'static str> {
        if self.subsets(row, column) < 2 {
            return Err("fewer than two subsets define both measures");
        }
        let both_vary = !self.columns[row].is_constant() && !self.columns[column].is_constant();
        let value = self.pair(row, column).pearson().ok().filter(|_| both_vary);
        value.ok_or("a measure does not vary over the subsets")
    }

    fn pair(&self, row: usize, column: usize) -> &Moments {
        &self.pairs[row.max(column)][row.min(column)]
    }
}
