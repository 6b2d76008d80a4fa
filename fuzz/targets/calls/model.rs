//! An evaluator as a list of samples.

use ordeval::{Config, Counters, Status};

use crate::steps::Steps;

/// Merges double the list, so they stop here.
pub const MOST_SAMPLES: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Model {
    pub config: Config,
    pub samples: Vec<(f32, f32)>,
    pub counters: Counters,
    /// Whether its bins are those that pushing `samples` afresh would leave.
    pub has_fresh_bins: bool,
}

impl Model {
    pub fn new(config: Config) -> Self {
        Self { config, samples: Vec::new(), counters: Counters::default(), has_fresh_bins: true }
    }

    pub fn push(&mut self, sample: (f32, f32)) -> Status {
        self.push_each(&[sample])[0]
    }

    pub fn push_many(&mut self, samples: &[(f32, f32)]) -> Status {
        let statuses = self.push_each(samples);
        if !statuses.iter().copied().all(is_taken) {
            Status::SomeRefused
        } else if statuses.contains(&Status::WildPrediction) {
            Status::WildPrediction
        } else {
            Status::Ok
        }
    }

    fn push_each(&mut self, samples: &[(f32, f32)]) -> Vec<Status> {
        let scale = *self.config.scale();
        let steps = Steps::new(scale);
        let push = |&(truth, prediction): &(f32, f32)| {
            let is_on_scale = (scale.min()..=scale.max()).contains(&truth)
                && (!scale.is_ordinal() || truth.fract() == 0.0);
            let Counters { bad_truth, bad_predictions, wild_predictions } = &mut self.counters;
            let (status, counter) = match () {
                _ if truth.is_nan() => (Status::TruthNan, bad_truth),
                _ if truth.is_infinite() => (Status::TruthInfinite, bad_truth),
                _ if !is_on_scale => (Status::TruthOffScale, bad_truth),
                _ if prediction.is_nan() => (Status::PredictionNan, bad_predictions),
                _ if prediction.is_infinite() => (Status::PredictionInfinite, bad_predictions),
                _ if steps.is_wild(prediction) => (Status::WildPrediction, wild_predictions),
                _ => (Status::Ok, &mut 0),
            };
            *counter += 1;
            self.samples.extend(is_taken(status).then_some((truth, prediction)));
            status
        };
        let statuses = samples.iter().map(push).collect();
        if self.config.has_window() {
            let surplus = self.samples.len().saturating_sub(self.config.window() as usize);
            self.samples.drain(..surplus);
            self.has_fresh_bins &= surplus == 0 || !self.config.has_moving_bins();
        }
        statuses
    }

    pub fn merge(&mut self, other: &Self) -> Status {
        let (own, theirs) = (self.config, other.config);
        let lacks = |kept: fn(&Config) -> bool| kept(&own) && !kept(&theirs);
        let without_columns = |config: Config| config.scale().with_prediction_levels(0);
        let is_alike = own.scale().is_like(theirs.scale())
            || (!own.has_ranks() && without_columns(own).is_like(&without_columns(theirs)));
        let has_finer_fixed_bins = own.has_table()
            && !own.has_moving_bins()
            && own.scale().prediction_levels() >= 2 * own.scale().levels();
        let is_unplaceable = has_finer_fixed_bins && theirs.has_moving_bins();
        if own.has_window() {
            return Status::MergeIntoWindow;
        } else if !is_alike {
            return Status::UnlikeScales;
        } else if !theirs.has_window()
            && (lacks(Config::has_ranks) || lacks(Config::has_intervals) || is_unplaceable)
        {
            return Status::NotKept;
        }
        self.samples.extend(&other.samples);
        let is_binned_alike =
            theirs.has_window() || (other.has_fresh_bins && !theirs.has_moving_bins());
        self.has_fresh_bins &= !own.has_ranks() || (is_binned_alike && !own.has_moving_bins());
        self.counters.bad_truth += other.counters.bad_truth;
        self.counters.bad_predictions += other.counters.bad_predictions;
        self.counters.wild_predictions += other.counters.wild_predictions;
        Status::Ok
    }

    pub fn load(&mut self, saved: &Self) -> Status {
        let parts = |config: Config| (config.window(), config.flags());
        if parts(self.config) != parts(saved.config)
            || !self.config.scale().is_like(saved.config.scale())
        {
            return Status::SnapshotUnlikeConfig;
        }
        *self = Self { config: self.config, ..saved.clone() };
        Status::Ok
    }
}

pub fn is_taken(status: Status) -> bool {
    matches!(status, Status::Ok | Status::WildPrediction)
}
