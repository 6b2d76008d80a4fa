//! Scores each subset of one column's subjects.

use anyhow::{Result, ensure};
use ordeval::Measure::{self, *};
use ordeval::measure::error;
use ordeval::summary::Errors;
use ordeval::{CccVariant, Scale, Status, Summaries};

use super::Arguments;
use super::classes::{self, Confusion};
use super::matrix::{MEASURES, Matrix};
use super::subsets::Subsets;
use crate::input::Series;
use crate::output::counted;
use crate::progress::Progress;
use crate::score::Scorer;

const REGRESSION: [Measure; MEASURES] = [Rmse, Nrmse, Mae, Pearson, Spearman, KendallTauB];
const CLASSIFICATION: [Measure; MEASURES] =
    [Accuracy, Uar, Kappa, KappaLinear, Spearman, KendallTauB];
/// The default limit on subsets keeps the work near this many rows: a few seconds.
const ROW_BUDGET: usize = 40_000_000;
/// Progress is reported after this many rows.
const STRIDE: usize = 1 << 16;

/// Both tables for one column of truth.
pub struct Study<'a> {
    pub series: &'a Series,
    pub subsets: Subsets,
    pub regression: Matrix,
    /// The scale that gave the classes, and their table.
    pub classification: Option<(Scale, Matrix)>,
}

impl<'a> Study<'a> {
    pub fn new(series: &'a Series, arguments: &Arguments) -> Result<Self> {
        let (truth, prediction) = (&series.truth, &series.systems[0].values);
        let (span, scale) = span_and_classes(series);
        let mut study = Self {
            series,
            subsets: choose_subsets(series, scale.as_ref(), arguments)?,
            regression: Matrix::new(REGRESSION),
            classification: scale.map(|scale| (scale, Matrix::new(CLASSIFICATION))),
        };
        let mut confusion =
            scale.map(|scale| Confusion::new(scale, truth, prediction)).transpose()?;
        let mut scorer = Scorer::new(None, CccVariant::Lin);
        let (mut rows, mut columns) = (Vec::new(), [Vec::new(), Vec::new()]);
        let progress = Progress::new("Scoring subsets", Some(study.subsets.taken));
        let mut unreported = 0;

        study.subsets.try_for_each(|members| {
            rows.clear();
            if series.groups.is_empty() {
                rows.extend_from_slice(members);
            } else {
                rows.extend(members.iter().flat_map(|&group| series.groups[group].rows.clone()));
            }
            for (column, all) in columns.iter_mut().zip([truth, prediction]) {
                column.clear();
                column.extend(rows.iter().map(|&row| all[row]));
            }
            let measures = [Mse, Rmse, Mae, Pearson, Spearman, KendallTauB];
            let readings = scorer.read(&measures, &columns[0], &columns[1])?;
            study.regression.push(|measure| match measure {
                Nrmse if span == 0.0 => Err(Status::ConstantTruth),
                Nrmse => {
                    let squared = readings.get(Mse)?;
                    error::nrmse(&Errors { count: 1.0, squared, ..Errors::default() }, span)
                }
                _ => readings.get(measure),
            })?;
            if let (Some(confusion), Some((_, matrix))) =
                (&mut confusion, &mut study.classification)
            {
                confusion.fill(&rows);
                matrix.push(|measure| confusion.measure(measure))?;
            }
            unreported += 1;
            if unreported * rows.len() >= STRIDE {
                progress.advance(std::mem::take(&mut unreported) as u64);
            }
            Ok::<_, Status>(())
        })?;
        study.regression.flush()?;
        study.classification.iter_mut().try_for_each(|(_, matrix)| matrix.flush())?;
        Ok(study)
    }
}

/// NRMSE's divisor, and a scale with few enough classes. Undeclared, both come from the truth.
fn span_and_classes(series: &Series) -> (f64, Option<Scale>) {
    let low = series.truth.iter().copied().fold(f64::INFINITY, f64::min);
    let high = series.truth.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let is_whole = || series.truth.iter().all(|&truth| f64::from(truth as i32) == truth);
    let scale =
        series.scale.or_else(|| is_whole().then(|| Scale::ordinal(low as i32, high as i32)));
    (
        series.scale.map_or(high - low, |scale| scale.span()),
        scale.filter(|scale| scale.check().is_ok() && classes::count(scale) <= classes::MOST),
    )
}

fn choose_subsets(
    series: &Series,
    scale: Option<&Scale>,
    arguments: &Arguments,
) -> Result<Subsets> {
    let (rows, size) = (series.truth.len(), arguments.subset as usize);
    let (subjects, noun) =
        if series.groups.is_empty() { (rows, "row") } else { (series.groups.len(), "group") };
    ensure!(
        size < subjects,
        "--subset {size} leaves no subject out: '{}' has {}",
        series.name,
        counted(subjects, noun)
    );
    // Eight cells of a confusion matrix take about as long as a row.
    let cells = scale.map_or(0, |scale| classes::count(scale).pow(2)) as usize;
    let work = rows.div_ceil(subjects) * size + cells / 8;
    let most = arguments.max_subsets.unwrap_or((ROW_BUDGET / work).clamp(200, 200_000) as u64);
    Ok(Subsets::new(subjects, size, most, arguments.seed))
}
