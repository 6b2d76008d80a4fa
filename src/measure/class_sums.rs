//! The sums behind the class measures, and each one's formula.
//!
//! Kappa is 1 less the disagreement seen over the disagreement that the margins would give. Its
//! weights follow the declared classes, not those that happen to occur.

use super::class::Classes;
use super::statistics::Statistics;
use crate::arch::float::to_f64;
use crate::arch::multiply::product;
use crate::{Bands, Measure, Result, Status};

/// The class measures whose sums are to be found. They are part of the type, so that a program
/// links only the sums of those that it reads.
#[derive(Clone, Copy)]
pub(crate) struct WantedSums<const SET: u8>;

pub(crate) const ALL: u8 = u8::MAX;
const ACCURACY: u8 = 1;
const WITHIN_ONE: u8 = 2;
const AWA: u8 = 4;
const UAR: u8 = 8;
const KAPPA: u8 = 16;
const LINEAR: u8 = 32;
const QUADRATIC: u8 = 64;

const WEIGHTED: u8 = LINEAR | QUADRATIC;
const MARGINS: u8 = AWA | UAR | KAPPA | WEIGHTED;

impl<const SET: u8> WantedSums<SET> {
    #[inline(always)]
    fn has(self, any: u8) -> bool {
        SET & any != 0
    }
}

/// Only the fields that the [`WantedSums`] measures need are right.
#[derive(Default)]
pub(crate) struct ClassSums {
    pub samples: u64,
    pub classes: u32,
    /// The classes that occur in the truth, and the sum of their recalls.
    occurring: u32,
    recalls: f64,
    pub hits: u64,
    /// The samples at most one class out.
    near: u64,
    /// The samples that each class's accuracy against the rest has right, times its size.
    right: i128,
    /// The misses, if every truth were paired with every prediction.
    misses_by_chance: i128,
    /// The sums of the distances in classes, and of their squares.
    distance: u64,
    squared_distance: i128,
    /// [`Self::distance`], if every truth were paired with every prediction.
    distance_by_chance: i128,
    /// The sums of the true and of the predicted classes, counted down from the last.
    from_last: [u64; 2],
    /// The sum of the squares of both.
    squares: i128,
}

impl ClassSums {
    /// A measure and its band version mean the same here.
    #[inline(never)]
    pub fn measure<const SET: u8>(&self, wanted: WantedSums<SET>, measure: Measure) -> Result<f64> {
        use Measure::*;
        let samples = self.samples;
        match measure {
            _ if samples == 0 => Err(Status::NoSamples),
            Accuracy | BandAccuracy if wanted.has(ACCURACY) => {
                Ok(self.hits as i64 as f64 / samples as i64 as f64)
            }
            AccuracyWithinOne | BandAccuracyWithinOne if wanted.has(WITHIN_ONE) => {
                Ok(self.near as i64 as f64 / samples as i64 as f64)
            }
            MacroAccuracy | BandMacroAccuracy if wanted.has(ACCURACY) => {
                Ok(macro_accuracy(self.hits, samples, self.classes))
            }
            Awa | BandAwa if wanted.has(AWA) => {
                Ok(to_f64(self.right) / to_f64(product(samples, samples)))
            }
            Uar | BandUar if wanted.has(UAR) => Ok(self.recalls / f64::from(self.occurring)),
            Kappa | BandKappa if wanted.has(KAPPA) => {
                self.beyond_chance((samples - self.hits).into(), self.misses_by_chance)
            }
            KappaLinear | BandKappaLinear if wanted.has(LINEAR) => {
                self.beyond_chance(self.distance.into(), self.distance_by_chance)
            }
            KappaQuadratic | BandKappaQuadratic if wanted.has(QUADRATIC) => {
                let shared = product(self.from_last[0], self.from_last[1]);
                self.beyond_chance(
                    self.squared_distance,
                    i128::from(samples) * self.squares - 2 * shared,
                )
            }
            _ => Err(Status::InvalidArgument),
        }
    }

    #[inline(never)]
    fn beyond_chance(&self, seen: i128, by_chance: i128) -> Result<f64> {
        if by_chance == 0 {
            return Err(Status::ConstantTruth);
        }
        Ok(to_f64(by_chance - i128::from(self.samples) * seen) / to_f64(by_chance))
    }

    /// Adds the next class. `so_far` is the truths and the predictions in the earlier ones.
    fn add_class<const SET: u8>(
        &mut self,
        wanted: WantedSums<SET>,
        class: u32,
        counts: &[u64; 3],
        so_far: &mut [u64; 2],
    ) {
        let (samples, [truths, predictions, hits]) = (self.samples, *counts);
        self.hits += hits;
        if wanted.has(UAR) && truths != 0 {
            self.recalls += hits as i64 as f64 / truths as i64 as f64;
            self.occurring += 1;
        }
        if wanted.has(AWA) {
            self.right += product(truths, samples + 2 * hits - truths - predictions);
        }
        if wanted.has(KAPPA) {
            self.misses_by_chance += product(truths, samples - predictions);
        }
        if wanted.has(LINEAR) {
            // A distance is the number of edges between classes that it crosses.
            self.distance_by_chance += product(so_far[0], samples - so_far[1]);
            self.distance_by_chance += product(so_far[1], samples - so_far[0]);
            *so_far = [so_far[0] + truths, so_far[1] + predictions];
        }
        if wanted.has(WEIGHTED) {
            let from_last = u64::from(self.classes - 1 - class);
            self.from_last[0] += from_last * truths;
            self.from_last[1] += from_last * predictions;
            self.squares += product(from_last * from_last, truths + predictions);
        }
    }
}

/// A miss is wrong for two classes, and right for all the others.
#[inline]
pub(super) fn macro_accuracy(hits: u64, samples: u64, classes: u32) -> f64 {
    let verdicts = samples * u64::from(classes);
    (verdicts - 2 * (samples - hits)) as i64 as f64 / verdicts as i64 as f64
}

impl<S: Statistics + ?Sized> Classes<'_, S> {
    /// Any class measure over these classes. A measure and its band version mean the same here,
    /// and any other is [`Status::InvalidArgument`].
    #[inline(always)]
    pub fn measure(&self, measure: Measure) -> Result<f64> {
        use Measure::*;
        match measure {
            Accuracy | BandAccuracy => self.accuracy(),
            AccuracyWithinOne | BandAccuracyWithinOne => self.accuracy_within_one(),
            MacroAccuracy | BandMacroAccuracy => self.macro_accuracy(),
            Awa | BandAwa => self.awa(),
            Uar | BandUar => self.uar(),
            Kappa | BandKappa => self.kappa(),
            KappaLinear | BandKappaLinear => self.kappa_linear(),
            KappaQuadratic | BandKappaQuadratic => self.kappa_quadratic(),
            _ => Err(Status::InvalidArgument),
        }
    }

    /// The share of predictions in the right class.
    #[inline(never)]
    pub fn accuracy(&self) -> Result<f64> {
        self.read::<ACCURACY>(Measure::Accuracy)
    }

    /// The share of predictions at most one class out.
    #[inline(never)]
    pub fn accuracy_within_one(&self) -> Result<f64> {
        self.read::<WITHIN_ONE>(Measure::AccuracyWithinOne)
    }

    /// The mean, over all the classes, of each one's accuracy against the rest.
    #[inline(never)]
    pub fn macro_accuracy(&self) -> Result<f64> {
        self.read::<ACCURACY>(Measure::MacroAccuracy)
    }

    /// The mean of each class's accuracy against the rest, weighted by its size in the truth.
    #[inline(never)]
    pub fn awa(&self) -> Result<f64> {
        self.read::<AWA>(Measure::Awa)
    }

    /// Unweighted average recall: the mean recall of the classes that occur in the truth.
    #[inline(never)]
    pub fn uar(&self) -> Result<f64> {
        self.read::<UAR>(Measure::Uar)
    }

    #[inline(always)]
    fn read<const SET: u8>(&self, measure: Measure) -> Result<f64> {
        let mut sums = ClassSums::default();
        self.find_sums(WantedSums::<SET>, &mut sums);
        sums.measure(WantedSums::<SET>, measure)
    }

    /// Cohen's kappa, for which every miss is equally bad.
    #[inline(never)]
    pub fn kappa(&self) -> Result<f64> {
        self.read::<KAPPA>(Measure::Kappa)
    }

    /// Kappa with each miss weighted by its distance in classes.
    #[inline(never)]
    pub fn kappa_linear(&self) -> Result<f64> {
        self.read::<LINEAR>(Measure::KappaLinear)
    }

    /// Kappa with each miss weighted by the square of its distance in classes.
    #[inline(never)]
    pub fn kappa_quadratic(&self) -> Result<f64> {
        self.read::<QUADRATIC>(Measure::KappaQuadratic)
    }

    /// Finds the `sums`, which start as their default. Each level's margins and hits are at hand, and
    /// a table counts any rectangle quickly. The rest takes one pass over the cells or the samples.
    #[inline(never)]
    pub(crate) fn find_sums<const SET: u8>(&self, wanted: WantedSums<SET>, sums: &mut ClassSums) {
        (sums.samples, sums.classes) = (self.samples(), self.classes());
        let (banded, mut band_hits) = (!self.bands.is_none(), [0; Bands::MAX]);
        let needs_pass =
            wanted.has(WEIGHTED) || (!self.has_table() && (banded || wanted.has(WITHIN_ONE)));
        if needs_pass {
            self.for_each(|truth, predicted, count| {
                let distance = u64::from(truth.abs_diff(predicted));
                sums.near += u64::from(distance <= 1) * count;
                sums.distance += distance * count;
                sums.squared_distance += product(distance * distance, count);
                if let Some(hits) = band_hits.get_mut(truth as usize) {
                    *hits += u64::from(distance == 0) * count;
                }
            });
        }
        let mut so_far = [0; 2];
        for class in 0..self.classes() {
            let mut counts = [0; 3];
            if wanted.has(MARGINS) {
                counts = [self.truths(class), self.predictions(class), 0];
            }
            counts[2] = match band_hits.get(class as usize) {
                _ if !banded => self.source.hits(class),
                Some(&hits) if needs_pass => hits,
                _ => self.count(class..class + 1, class..class + 1),
            };
            if wanted.has(WITHIN_ONE) && !needs_pass {
                sums.near += self.count(class..class + 1, self.around(class));
            }
            sums.add_class(wanted, class, &counts, &mut so_far);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_wanted_measures_are_given() {
        fn given<const SET: u8>() -> impl Iterator<Item = Measure> {
            let sums = ClassSums { samples: 1, classes: 2, ..ClassSums::default() };
            Measure::ALL.into_iter().filter(move |&measure| {
                !measure.is_banded()
                    && sums.measure(WantedSums::<SET>, measure) != Err(Status::InvalidArgument)
            })
        }
        assert!(given::<0>().eq([]));
        assert!(given::<ACCURACY>().eq([Measure::Accuracy, Measure::MacroAccuracy]));
        assert!(given::<{ KAPPA | UAR }>().eq([Measure::Uar, Measure::Kappa]));
    }
}
