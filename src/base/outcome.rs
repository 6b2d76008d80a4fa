//! What became of the samples that were pushed.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Result, Status};

/// How a good sample was counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    /// As it came.
    AtFaceValue,
    /// The prediction lay too far off the scale, and counts as lying at the limit.
    Wild,
}

impl From<Taken> for Status {
    #[inline]
    fn from(taken: Taken) -> Self {
        match taken {
            Taken::AtFaceValue => Self::Ok,
            Taken::Wild => Self::WildPrediction,
        }
    }
}

/// Counts of the samples that were not taken as they came.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Counters {
    /// Refused for a truth that was NaN, infinite or off its scale, whatever the prediction.
    pub bad_truth: u64,
    /// Refused for a prediction that was NaN or infinite.
    pub bad_predictions: u64,
    /// Taken, with the prediction counted as lying at the limit.
    pub wild_predictions: u64,
}

impl Counters {
    /// Counts one push's outcome.
    #[inline(always)]
    pub(crate) fn record(&mut self, outcome: Result<Taken>) {
        self.count(outcome.map_or_else(|refusal| refusal, Status::from));
    }

    /// [`Counters::record`] for an outcome as one status.
    pub(crate) fn count(&mut self, status: Status) {
        let counter = match status {
            Status::WildPrediction => &mut self.wild_predictions,
            Status::TruthNan | Status::TruthInfinite | Status::TruthOffScale => &mut self.bad_truth,
            Status::PredictionNan | Status::PredictionInfinite => &mut self.bad_predictions,
            _ => return,
        };
        *counter = counter.saturating_add(1);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.bad_truth = self.bad_truth.saturating_add(other.bad_truth);
        self.bad_predictions = self.bad_predictions.saturating_add(other.bad_predictions);
        self.wild_predictions = self.wild_predictions.saturating_add(other.wild_predictions);
    }
}

/// The notice for a batch with these counters: refusals come before wild predictions.
impl From<Counters> for Status {
    #[inline]
    fn from(batch: Counters) -> Self {
        if batch.bad_truth != 0 || batch.bad_predictions != 0 {
            Self::SomeRefused
        } else if batch.wild_predictions != 0 {
            Self::WildPrediction
        } else {
            Self::Ok
        }
    }
}
