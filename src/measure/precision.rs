//! Precision@k: how many of the samples that a model puts at one end belong there.

use crate::arch::float::larger;
use crate::{Result, Status};

/// Which end of the predictions to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The k highest. A hit is a truth strictly above the threshold.
    Highest,
    /// The k lowest. A hit is a truth strictly below the threshold.
    Lowest,
}

impl End {
    /// Whether `value` lies strictly further towards this end than `mark`.
    #[inline]
    pub fn is_beyond<T: PartialOrd>(self, value: T, mark: T) -> bool {
        match self {
            Self::Highest => value > mark,
            Self::Lowest => value < mark,
        }
    }

    /// The index, among `count` values in rising order, of the `k`th from this end (from 1).
    #[inline]
    pub fn cut_index(self, k: u64, count: u64) -> u64 {
        match self {
            Self::Highest => count.saturating_sub(k),
            Self::Lowest => k.saturating_sub(1),
        }
    }

    /// The index, among `count` truths in rising order, of one that can stand in for their median.
    ///
    /// Of two middle values it is the one further from this end: the same truths lie beyond it
    /// as beyond the mean of the two, and nothing is rounded.
    #[inline]
    pub fn median_index(self, count: u64) -> u64 {
        match self {
            Self::Highest => count.saturating_sub(1) / 2,
            Self::Lowest => count / 2,
        }
    }
}

/// How many predictions to judge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum K {
    /// This many, from 1 to the number of samples.
    Count(u64),
    /// This share of the samples, above 0 and up to 1: the nearest count, and at least one.
    Share(f64),
}

impl K {
    /// The number of places among `count` samples.
    #[inline]
    pub fn places(self, count: u64) -> Result<u64> {
        let places = match self {
            _ if count == 0 => return Err(Status::NoSamples),
            Self::Count(places) => places,
            Self::Share(share) if share > 0.0 && share <= 1.0 => {
                ((share * count as f64 + 0.5) as u64).max(1).min(count)
            }
            Self::Share(_) => 0,
        };
        if (1..=count).contains(&places) { Ok(places) } else { Err(Status::InvalidK) }
    }
}

/// What a truth must lie beyond to be a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Threshold {
    /// The median of the truth.
    #[default]
    Median,
    /// A value in the truth's units.
    Value(f64),
}

/// Which precision@k to compute.
///
/// ```
/// use ordeval::measure::precision::{K, PrecisionAt};
///
/// let top_tenth = PrecisionAt::highest(K::Share(0.1)).with_threshold(9.5);
/// assert_eq!(top_tenth.places(30), Ok(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrecisionAt {
    /// Which end.
    pub end: End,
    /// How many predictions.
    pub k: K,
    /// What makes a hit.
    pub threshold: Threshold,
}

impl PrecisionAt {
    /// The `k` highest predictions, against the truth's median.
    pub const fn highest(k: K) -> Self {
        Self { end: End::Highest, k, threshold: Threshold::Median }
    }

    /// The `k` lowest predictions, against the truth's median.
    pub const fn lowest(k: K) -> Self {
        Self { end: End::Lowest, k, threshold: Threshold::Median }
    }

    /// The same, against `threshold`.
    pub const fn with_threshold(self, threshold: f64) -> Self {
        Self { threshold: Threshold::Value(threshold), ..self }
    }

    /// The number of places among `count` samples. Refuses a bad k and a NaN threshold.
    #[inline]
    pub fn places(&self, count: u64) -> Result<u64> {
        match self.threshold {
            Threshold::Value(value) if value.is_nan() => Err(Status::InvalidArgument),
            _ => self.k.places(count),
        }
    }
}

/// The samples at and beyond the cut, which is the kth prediction from the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cut {
    /// k.
    pub places: f64,
    /// Samples predicted strictly beyond the cut: fewer than k.
    pub beyond: f64,
    /// The hits among them.
    pub hits_beyond: f64,
    /// Samples predicted at the cut: enough to fill the places left.
    pub tied: f64,
    /// The hits among them.
    pub hits_tied: f64,
}

/// The share of hits in the k places. Predictions tied at the cut share the places left.
#[inline]
pub fn precision_at_k(cut: &Cut) -> Result<f64> {
    if cut.places < 1.0 || cut.tied < 1.0 {
        return Err(Status::InvalidK);
    }
    let places_left = cut.places - cut.beyond;
    Ok((cut.hits_beyond + places_left * (cut.hits_tied / cut.tied)) / cut.places)
}

impl Cut {
    /// About how many hits are misjudged, if the tied predictions differ after all: one standard
    /// deviation of the hits among those picked, and their lean towards the rate beyond the cut.
    pub(crate) fn doubtful_hits(&self) -> f64 {
        let (picked, rate) = (self.places - self.beyond, self.hits_tied / self.tied);
        let exposed = picked * (1.0 - picked / self.tied);
        // With nothing beyond the cut, the very last places may all be hits.
        let rate_beyond = (self.hits_beyond + 1.0) / (self.beyond + 1.0);
        let variance = rate * (1.0 - rate);
        let lean = larger((rate_beyond - rate).abs(), 0.5 * variance);
        crate::arch::sqrt(larger(exposed * variance, 0.0)) + exposed * lean
    }
}
