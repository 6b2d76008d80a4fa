//! Everything that is reported about one column of predictions.

use anyhow::{Context, ensure};
use ordeval::measure::interval::Estimate;
use ordeval::{Bounds, CccVariant, Config, GroupMean, Groups, Measure, Result, Screening, Status};
use rayon::prelude::*;

use super::chance::chance;
use super::confusion::Confusion;
use super::intervals::Evidence;
use super::lag::{self, Lag};
use crate::dataset::{Dataset, Group, System};
use crate::format::counted;
use crate::memory::ensure_room;
use crate::parallel::in_order;
use crate::progress::Progress;
use crate::readings::{Readings, Scorer};
use crate::unit::{Intervals, Unit};

/// Groups are read in batches of this many, which bounds the memory for their readings.
const GROUPS_AT_ONCE: usize = 1024;

/// What to work out.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The measures, in the order in which to show them.
    pub measures: Vec<Measure>,
    /// The definition of CCC.
    pub ccc: CccVariant,
    /// The kind of interval.
    pub intervals: Intervals,
    /// How far to search for lag.
    pub search_lag: Option<f64>,
    /// Whether to keep each group's own values.
    pub each_group: bool,
    /// Whom to tell of progress.
    pub progress: Progress,
}

/// One measure. A part that does not apply to it is `None`.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Which measure.
    pub measure: Measure,
    /// Its value over all rows.
    pub value: Result<f64>,
    /// Its 95% interval.
    pub interval: Option<Result<Bounds>>,
    /// What gives its interval at any level, for a measure from the jackknife.
    pub(crate) estimate: Option<Result<Estimate>>,
    /// What the best constant prediction scores.
    pub chance: Option<f64>,
    /// The model's gain over that, as a share of the most there is to gain.
    pub skill: Option<f64>,
    /// The mean of the groups' values.
    pub mean: Option<Result<GroupMean>>,
    /// Its value with each group centred on its own means.
    pub within: Option<Result<f64>>,
}

/// One system's results on one column of truth.
#[derive(Clone)]
pub struct Card<'a> {
    /// The rows.
    pub data: &'a Dataset<'a>,
    /// The predictions.
    pub system: &'a System<'a>,
    /// The measures.
    pub entries: Vec<Entry>,
    /// The definition of CCC.
    pub ccc: CccVariant,
    /// What the intervals take to be independent, unless they are off.
    pub unit: Option<Unit>,
    /// How many blocks of those units were left out in turn.
    pub blocks: usize,
    /// Each group's own values, if they were asked for.
    pub groups: Vec<Readings>,
    /// The confusion matrix, if there is a scale with few enough classes.
    pub confusion: Option<Confusion>,
    /// The counts at the scale's cut-off, if a screening measure was asked for.
    pub screening: Option<Screening>,
    /// Predictions more than four spans off the scale.
    pub wild_predictions: u64,
    /// The outcome of the search for lag.
    pub lag: Option<Lag>,
}

impl<'a> Card<'a> {
    /// Scores `system`, which is one of those in `data`.
    pub fn new(
        data: &'a Dataset<'a>,
        system: &'a System<'a>,
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        data.check(system)?;
        let (truth, prediction, measures) = (data.truth, system.values, &settings.measures);
        let (unit, progress) = (settings.intervals.unit(data)?, settings.progress);
        let (bytes_a_row, job) = match unit {
            None => (20, "scoring"),
            Some(Unit::Row | Unit::Person) => (84, "intervals on"),
            Some(_) => (68, "intervals on"),
        };
        ensure_room(bytes_a_row * truth.len(), format!("{job} {}", counted(truth.len(), "row")))?;
        let lag = settings
            .search_lag
            .map(|most| lag::search(data, prediction, most, settings.ccc, progress))
            .transpose()?;
        let config = data.scale.map(Config::new);
        let config = config.map(|config| {
            if unit == Some(Unit::Row) { config.with_independent_intervals() } else { config }
        });
        let mut scorer = Scorer::new(config, settings.ccc);

        let context = || format!("cannot score '{}'", system.name);
        let stage = progress.start("Ranking", 1);
        let (pooled, by_group) = rayon::join(
            || scorer.read(measures, truth, prediction),
            || read_groups(data, prediction, settings),
        );
        drop(stage);
        let (pooled, (over_groups, groups)) =
            (pooled.with_context(context)?, by_group.with_context(context)?);
        ensure!(pooled.moments.count() == truth.len() as u64, "a value is not a finite number");
        let evidence = unit
            .map(|unit| Evidence::gather(data, prediction, unit, measures, &mut scorer, progress));
        let evidence = evidence.transpose().with_context(context)?;

        let mut entries = Vec::new();
        for &measure in measures {
            let (chance, skill) = chance(measure, data, prediction, &pooled, &mut scorer);
            let over_groups = Some(&over_groups).filter(|groups| groups.count() > 0);
            entries.push(Entry {
                measure,
                value: pooled.get(measure),
                interval: evidence.as_ref().and_then(|own| own.interval(measure, &pooled, &scorer)),
                estimate: evidence.as_ref().and_then(|own| own.estimate(measure, &pooled)),
                chance,
                skill,
                mean: over_groups.map(|groups| groups.mean(measure)),
                within: over_groups
                    .map(|groups| groups.within(measure))
                    .filter(|&within| within != Err(Status::NotKept)),
            });
        }
        let wild_predictions =
            scorer.evaluator().map_or(0, |evaluator| evaluator.counters().wild_predictions);
        Ok(Self {
            data,
            system,
            entries,
            ccc: settings.ccc,
            unit,
            blocks: evidence.map_or(0, |evidence| evidence.blocks()),
            groups,
            confusion: scorer.evaluator().ok().and_then(Confusion::of),
            screening: pooled.screening,
            wild_predictions,
            lag,
        })
    }

    /// The columns' names, and the subset.
    pub fn title(&self) -> String {
        self.data.title(&self.columns())
    }

    /// The columns' name, or both names if they differ.
    pub fn columns(&self) -> String {
        let (truth, prediction) = (self.data.name, self.system.name);
        let are_alike = truth.to_lowercase() == prediction.to_lowercase();
        if are_alike { truth.into() } else { format!("{prediction} against {truth}") }
    }

    /// One measure, if it was asked for.
    pub fn entry(&self, measure: Measure) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.measure == measure)
    }

    /// The measures by which the best constant does at least as well as the model.
    pub fn no_better_than_constant(&self) -> Vec<Measure> {
        // The margin keeps rounding from giving a constant model some skill. Bias is left out,
        // since the mean has none and so could never be beaten.
        let is_beaten = |entry: &&Entry| {
            entry.measure != Measure::Bias && entry.skill.is_some_and(|skill| skill <= 1e-9)
        };
        self.entries.iter().filter(is_beaten).map(|entry| entry.measure).collect()
    }
}

fn read_groups(
    data: &Dataset,
    prediction: &[f64],
    settings: &Settings,
) -> Result<(Groups, Vec<Readings>)> {
    let (mut all, mut each) = (Groups::new(), Vec::new());
    let start = || Scorer::new(data.scale.map(Config::new), settings.ccc);
    for groups in data.groups.chunks(GROUPS_AT_ONCE) {
        let read = groups.par_iter().map_init(start, |scorer, Group { rows, .. }| {
            scorer.read(&settings.measures, &data.truth[rows.clone()], &prediction[rows.clone()])
        });
        for readings in in_order(read)? {
            all.add(&readings)?;
            each.extend(settings.each_group.then_some(readings));
        }
    }
    Ok((all, each))
}
