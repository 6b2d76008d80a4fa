//! Everything that is reported about one column of predictions.

use anyhow::{Context, ensure};
use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::{
    Bounds, CccVariant, Chance, Config, GroupMean, Groups, Measure, Result, Status, slice,
};

use rayon::prelude::*;

use super::intervals::{Intervals, LEVEL, intervals};
use super::lag::{self, Lag};
use super::readings::{Readings, Scorer, applies, is_from_moments, tenth};
use crate::input::{Group, Series, System};
use crate::memory::ensure_room;
use crate::output::counted;
use crate::parallel::in_order;
use crate::progress::Progress;

/// Bounds the memory for readings that are not kept.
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
pub struct Card<'a> {
    /// The rows.
    pub series: &'a Series,
    /// The predictions.
    pub system: &'a System,
    /// The measures.
    pub entries: Vec<Entry>,
    /// The definition of CCC.
    pub ccc: CccVariant,
    /// The kind of interval, never `Auto`.
    pub intervals: Intervals,
    /// Each group's own values, if they were asked for.
    pub groups: Vec<Readings>,
    /// Predictions more than four spans off the scale.
    pub wild_predictions: u64,
    /// The outcome of the search for lag.
    pub lag: Option<Lag>,
}

impl<'a> Card<'a> {
    /// Scores `system`, which is one of those in `series`.
    pub fn new(
        series: &'a Series,
        system: &'a System,
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        let (truth, prediction, measures) = (&series.truth, &system.values, &settings.measures);
        let kind = settings.intervals.for_series(series);
        ensure!(
            kind != Intervals::Groups || !series.groups.is_empty(),
            "--intervals groups needs two or more groups; name them with --group"
        );
        let (bytes_a_row, job) = match kind {
            Intervals::Off => (20, "scoring"),
            Intervals::Independent => (84, "intervals on"),
            _ => (68, "intervals on"),
        };
        ensure_room(bytes_a_row * truth.len(), format!("{job} {}", counted(truth.len(), "row")))?;
        let lag = settings
            .search_lag
            .map(|most| lag::search(series, prediction, most, settings.ccc))
            .transpose()?;
        let config = series.scale.map(Config::new);
        let config = config.map(|config| {
            if kind == Intervals::Independent {
                config.with_independent_intervals()
            } else {
                config
            }
        });
        let mut scorer = Scorer::new(config, settings.ccc);

        let context = || format!("cannot score '{}'", system.name);
        let progress = Progress::new("Ranking", Some(1));
        let (pooled, by_group) = rayon::join(
            || scorer.read(measures, truth, prediction),
            || read_groups(series, prediction, settings),
        );
        drop(progress);
        let (pooled, (over_groups, groups)) =
            (pooled.with_context(context)?, by_group.with_context(context)?);
        let bounds =
            intervals(kind, series, prediction, (measures, &pooled)).with_context(context)?;

        let mut entries = Vec::new();
        for &measure in measures {
            let (chance, skill) = chance(measure, series, prediction, &pooled, &mut scorer);
            let is_kappa = measure.key().contains("kappa") && kind == Intervals::Independent;
            let from_table = is_kappa.then(|| scorer.evaluator()?.interval(measure, LEVEL));
            let from_blocks =
                bounds.iter().find(|(other, _)| *other == measure).map(|&(_, bounds)| bounds);
            let over_groups = Some(&over_groups).filter(|groups| groups.count() > 0);
            entries.push(Entry {
                measure,
                value: pooled.get(measure),
                interval: from_blocks.or(from_table).filter(|_| pooled.get(measure).is_ok()),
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
            series,
            system,
            entries,
            ccc: settings.ccc,
            intervals: kind,
            groups,
            wild_predictions,
            lag,
        })
    }

    /// The columns' name, or both names if they differ.
    pub fn title(&self) -> String {
        let (truth, prediction) = (&self.series.name, &self.system.name);
        if truth.to_lowercase() == prediction.to_lowercase() {
            truth.clone()
        } else {
            format!("{prediction} against {truth}")
        }
    }

    /// One measure, if it was asked for.
    pub fn entry(&self, measure: Measure) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.measure == measure)
    }

    /// The measures by which the best constant does at least as well as the model.
    pub fn no_better_than_constant(&self) -> Vec<Measure> {
        // Rounding must not lift a constant above itself. No model beats a constant's bias.
        let is_beaten = |entry: &&Entry| {
            entry.measure != Measure::Bias && entry.skill.is_some_and(|skill| skill <= 1e-9)
        };
        self.entries.iter().filter(is_beaten).map(|entry| entry.measure).collect()
    }
}

/// Each measure's mean over several columns of truth, such as arousal and valence.
pub(super) fn mean_of_columns(cards: &[Card]) -> Vec<(Measure, Result<f64>)> {
    let are_distinct = cards.windows(2).all(|pair| pair[0].series.name != pair[1].series.name);
    let [first, _, ..] = cards else { return Vec::new() };
    let mean = |measure| {
        let values = cards
            .iter()
            .map(|card| card.entry(measure).map_or(Err(Status::NotKept), |entry| entry.value));
        values.sum::<Result<f64>>().map(|sum| sum / cards.len() as f64)
    };
    first
        .entries
        .iter()
        .filter(|_| are_distinct)
        .map(|entry| (entry.measure, mean(entry.measure)))
        .collect()
}

fn read_groups(
    series: &Series,
    prediction: &[f64],
    settings: &Settings,
) -> Result<(Groups, Vec<Readings>)> {
    let (mut all, mut each) = (Groups::new(), Vec::new());
    let start = || Scorer::new(series.scale.map(Config::new), settings.ccc);
    for groups in series.groups.chunks(GROUPS_AT_ONCE) {
        let read = groups.par_iter().map_init(start, |scorer, Group { rows, .. }| {
            scorer.read(&settings.measures, &series.truth[rows.clone()], &prediction[rows.clone()])
        });
        for readings in in_order(read)? {
            all.add(&readings)?;
            each.extend(settings.each_group.then_some(readings));
        }
    }
    Ok((all, each))
}

/// The chance level and the skill.
fn chance(
    measure: Measure,
    series: &Series,
    prediction: &[f64],
    pooled: &Readings,
    scorer: &mut Scorer,
) -> (Option<f64>, Option<f64>) {
    let truth = &series.truth;
    if let Some(at) = tenth(measure) {
        // A constant ties every row, and so picks them all.
        let all = PrecisionAt { k: K::Share(1.0), ..at };
        return (
            slice::precision_at_k(truth, prediction, all, scorer.scratch(truth.len())).ok(),
            None,
        );
    }
    // On an ordinal scale the constant must be a level, which only the evaluator knows.
    let is_ordinal = series.scale.is_some_and(|scale| scale.is_ordinal());
    let chance = if is_from_moments(measure) && !is_ordinal {
        slice::chance(measure, &pooled.moments, truth, scorer.scratch(truth.len()))
    } else if is_from_moments(measure) || !applies(measure, None) {
        scorer.evaluator().and_then(|evaluator| evaluator.chance(measure))
    } else {
        return (None, None);
    };
    (chance.ok().map(|chance| chance.score), chance.and_then(|chance: Chance| chance.skill()).ok())
}
