//! Scores each subset of one column's subjects.

use std::ops::Range;

use anyhow::{Result, ensure};
use ordeval::Measure::{self, *};
use ordeval::measure::error;
use ordeval::summary::Errors;
use ordeval::{CccVariant, Scale, Status, Summaries};

use super::classes::{self, Confusion};
use super::matrix::{MEASURES, Matrix};
use super::subsets::Subsets;
use crate::dataset::{Dataset, System};
use crate::format::counted;
use crate::progress::Progress;
use crate::readings::Scorer;

const REGRESSION: [Measure; MEASURES] = [Rmse, Nrmse, Mae, Pearson, Spearman, KendallTauB];
const CLASSIFICATION: [Measure; MEASURES] =
    [Accuracy, Uar, Kappa, KappaLinear, Spearman, KendallTauB];
/// The default limit on subsets keeps the work near this many rows: a few seconds.
const ROW_BUDGET: usize = 40_000_000;
/// Progress is reported after this many rows.
const STRIDE: usize = 1 << 16;

/// Which subsets to score.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The number of subjects in each, at least one.
    pub size: usize,
    /// Take every subset up to this many, or else draw this many. By default it suits the data.
    pub most: Option<u64>,
    /// The seed for drawing them.
    pub seed: u64,
}

/// Both tables for one column of truth.
pub struct Study<'a> {
    pub(super) data: &'a Dataset<'a>,
    pub(super) system: &'a System<'a>,
    /// What a subject is.
    pub(super) noun: &'static str,
    pub(super) subsets: Subsets,
    pub(super) regression: Matrix,
    /// The scale that gave the classes, and their table.
    pub(super) classification: Option<(Scale, Matrix)>,
}

impl<'a> Study<'a> {
    /// Scores `system`, which is one of those in `data`, on each subset.
    pub fn new(
        data: &'a Dataset,
        system: &'a System,
        sampling: &Sampling,
        progress: Progress,
    ) -> Result<Self> {
        data.check(system)?;
        let (truth, prediction) = (data.truth, system.values);
        let (span, scale) = span_and_classes(data);
        let (subjects, noun) = subjects(data);
        let count = if subjects.is_empty() { truth.len() } else { subjects.len() };
        let mut study = Self {
            data,
            system,
            noun,
            subsets: choose_subsets(data, (count, noun), scale.as_ref(), sampling)?,
            regression: Matrix::new(REGRESSION),
            classification: scale.map(|scale| (scale, Matrix::new(CLASSIFICATION))),
        };
        let mut confusion =
            scale.map(|scale| Confusion::new(scale, truth, prediction)).transpose()?;
        let mut scorer = Scorer::new(None, CccVariant::Lin);
        let (mut rows, mut columns) = (Vec::new(), [Vec::new(), Vec::new()]);
        let advance = progress.start("Scoring subsets", study.subsets.taken as usize);
        let mut unreported = 0;

        study.subsets.try_for_each(|members| {
            rows.clear();
            if subjects.is_empty() {
                rows.extend_from_slice(members);
            } else {
                rows.extend(
                    members.iter().flat_map(|&member| subjects[member].iter().cloned().flatten()),
                );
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
                advance(std::mem::take(&mut unreported) as u64);
            }
            Ok::<_, Status>(())
        })?;
        study.regression.flush()?;
        study.classification.iter_mut().try_for_each(|(_, matrix)| matrix.flush())?;
        Ok(study)
    }
}

/// NRMSE's divisor, and a scale with few enough classes. Undeclared, both come from the truth.
fn span_and_classes(data: &Dataset) -> (f64, Option<Scale>) {
    let low = data.truth.iter().copied().fold(f64::INFINITY, f64::min);
    let high = data.truth.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let is_whole = || data.truth.iter().all(|&truth| f64::from(truth as i32) == truth);
    let scale = data.scale.or_else(|| is_whole().then(|| Scale::ordinal(low as i32, high as i32)));
    (
        data.scale.map_or(high - low, |scale| scale.span()),
        scale.filter(|scale| scale.check().is_ok() && classes::count(scale) <= classes::MOST),
    )
}

/// The runs of rows of each person, or else of each group, and what one is called. There are none
/// if each row is a subject.
fn subjects(data: &Dataset) -> (Vec<Vec<Range<usize>>>, &'static str) {
    let Some(people) = data.people.filter(|people| people.count() > 1) else {
        let groups = data.groups.iter().map(|group| vec![group.rows.clone()]).collect();
        return (groups, if data.groups.is_empty() { "row" } else { "group" });
    };
    let mut subjects = vec![Vec::<Range<usize>>::new(); people.count()];
    for (row, person) in people.of_each_row().enumerate() {
        match subjects[person].last_mut() {
            Some(run) if run.end == row => run.end += 1,
            _ => subjects[person].push(row..row + 1),
        }
    }
    (subjects, "person")
}

fn choose_subsets(
    data: &Dataset,
    (subjects, noun): (usize, &str),
    scale: Option<&Scale>,
    sampling: &Sampling,
) -> Result<Subsets> {
    let (rows, size) = (data.truth.len(), sampling.size);
    ensure!(
        size < subjects,
        "--subset {size} leaves no subject out: '{}' has {}",
        data.name,
        counted(subjects, noun)
    );
    // Eight cells of a confusion matrix take about as long as a row.
    let cells = scale.map_or(0, |scale| classes::count(scale).pow(2)) as usize;
    let work = rows.div_ceil(subjects) * size + cells / 8;
    let most = sampling.most.unwrap_or((ROW_BUDGET / work).clamp(200, 200_000) as u64);
    Ok(Subsets::new(subjects, size, most, sampling.seed))
}
