//! The sums behind the class measures, and each one's formula.
//!
//! Kappa is 1 less the disagreement seen over the disagreement that the margins would give. Its
//! weights follow the declared classes, not those that happen to occur.

use super::class::Classes;
use super::table::{columns_per_level, confusion};
use crate::simd::widest;
use crate::summary::{STRIP, Table, product, to_f64};
use crate::{Bands, Measure, Result, Status, Summaries};

/// The class measures whose sums are to be found. They are part of the type, so that a program
/// links only the sums of those that it reads.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<const SET: u8>;

pub(crate) const ALL: u8 = u8::MAX;
pub(super) const ACCURACY: u8 = 1;
pub(super) const WITHIN_ONE: u8 = 2;
pub(super) const AWA: u8 = 4;
pub(super) const UAR: u8 = 8;
pub(super) const KAPPA: u8 = 16;
pub(super) const LINEAR: u8 = 32;
pub(super) const QUADRATIC: u8 = 64;

const WEIGHTED: u8 = LINEAR | QUADRATIC;
const PREDICTIONS: u8 = AWA | KAPPA | WEIGHTED;
const TRUTHS: u8 = PREDICTIONS | UAR;
const HITS: u8 = ACCURACY | AWA | UAR | KAPPA;

impl<const SET: u8> Wanted<SET> {
    #[inline(always)]
    fn has(self, any: u8) -> bool {
        SET & any != 0
    }
}

/// Only the fields that the [`Wanted`] measures need are right.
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
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    pub fn measure<const SET: u8>(&self, wanted: Wanted<SET>, measure: Measure) -> Result<f64> {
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

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn beyond_chance(&self, seen: i128, by_chance: i128) -> Result<f64> {
        if by_chance == 0 {
            return Err(Status::ConstantTruth);
        }
        Ok(to_f64(by_chance - i128::from(self.samples) * seen) / to_f64(by_chance))
    }

    /// Adds the next class. `so_far` is the truths and the predictions in the earlier ones.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn add_class<const SET: u8>(
        &mut self,
        wanted: Wanted<SET>,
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

impl<S: Summaries + ?Sized> Classes<'_, S> {
    /// Finds the `sums`, which start as their default.
    #[inline(always)]
    pub(crate) fn find_sums<const SET: u8>(&self, wanted: Wanted<SET>, sums: &mut ClassSums) {
        (sums.samples, sums.classes) = (self.samples(), self.classes());
        if self.has_table() {
            self.sum_table(wanted, sums);
            if wanted.has(QUADRATIC) {
                self.sum_squared_distances(sums);
            }
        } else {
            self.sum_samples(wanted, sums);
        }
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn sum_table<const SET: u8>(&self, wanted: Wanted<SET>, sums: &mut ClassSums) {
        let Some(table) = self.source.rank_table() else { return };
        let (mut so_far, mut both_below, mut diagonal) = ([0; 2], 0, None);
        for class in 0..self.classes() {
            let (levels, mut counts) = (self.levels(class..class + 1), [0; 3]);
            if wanted.has(TRUTHS) {
                counts[0] = table.in_rows(super::table::rows_of(levels.clone()));
            }
            if wanted.has(PREDICTIONS) {
                counts[1] = table.in_columns(super::table::columns_of(&table, levels.clone()));
            }
            if wanted.has(HITS) {
                let at = class as usize % STRIP;
                if at == 0 && self.bands.is_none() {
                    diagonal = table.diagonal(class as usize / STRIP);
                }
                counts[2] = match &diagonal {
                    Some(hits) => hits[at],
                    None => confusion(&table, levels.clone(), levels.clone()),
                };
            }
            if wanted.has(WITHIN_ONE) {
                sums.near += confusion(&table, levels.clone(), self.levels(self.around(class)));
            }
            if wanted.has(LINEAR) {
                both_below += confusion(&table, 0..levels.start, 0..levels.start);
            }
            sums.add_class(wanted, class, &counts, &mut so_far);
        }
        // A sample crosses an edge if just one of its two classes lies below it.
        sums.distance = sums.from_last[0] + sums.from_last[1] - 2 * both_below;
    }

    /// (a - b)^2 is a^2 + b^2 - 2ab.
    #[inline(never)]
    fn sum_squared_distances(&self, sums: &mut ClassSums) {
        sums.squared_distance = sums.squares - 2 * self.products_from_last();
    }

    /// The sum over a table's samples of their two classes' product, counted down from the last.
    #[inline(always)]
    fn products_from_last(&self) -> i128 {
        let Some(table) = self.source.rank_table() else { return 0 };
        if self.bands.is_none() {
            let (from_last, finer) =
                ((0..u64::from(self.classes())).rev(), columns_per_level(&table));
            let (mut level, mut left) = (u64::from(self.classes()), 0);
            let columns = (0..table.columns()).map(move |_| {
                (level, left) = if left == 0 { (level - 1, finer - 1) } else { (level, left - 1) };
                level
            });
            return table.weighted_sum(from_last, columns);
        }
        // A class counted from the last is the number of edges above it.
        let mut sum = 0;
        for truth in 1..self.classes() {
            for predicted in 1..self.classes() {
                sum += confusion(&table, self.levels(0..truth), self.levels(0..predicted));
            }
        }
        sum.into()
    }

    /// With no table, each level's counts are at hand, and the rest takes one pass.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn sum_samples<const SET: u8>(&self, wanted: Wanted<SET>, sums: &mut ClassSums) {
        let (banded, mut band_hits) = (!self.bands.is_none(), [0; Bands::MAX]);
        if banded || wanted.has(WITHIN_ONE | WEIGHTED) {
            self.sum_distances(wanted, sums, &mut band_hits);
        }
        let mut so_far = [0; 2];
        for class in (0..self.classes()).filter(|_| wanted.has(!WITHIN_ONE)) {
            let mut counts = self.level_counts(class);
            if banded {
                counts[2] = band_hits.get(class as usize).copied().unwrap_or(0);
            }
            sums.add_class(wanted, class, &counts, &mut so_far);
        }
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn sum_distances<const SET: u8>(
        &self,
        wanted: Wanted<SET>,
        sums: &mut ClassSums,
        band_hits: &mut [u64; Bands::MAX],
    ) {
        widest(
            #[inline(always)]
            || {
                // A host's vectors need sums that nothing else can refer to.
                let mut own_hits = [0; Bands::MAX];
                let hits = if cfg!(simd) { &mut own_hits } else { &mut *band_hits };
                let (mut near, mut distances, mut squares) = (0, 0, [0; 2]);
                let banded = !self.bands.is_none();
                self.for_each_sample(
                    #[inline(always)]
                    |truth, predicted, count| {
                        let distance = truth.abs_diff(predicted);
                        if wanted.has(WITHIN_ONE) {
                            near += u64::from(distance <= 1) * count;
                        }
                        if wanted.has(LINEAR) {
                            distances += u64::from(distance) * count;
                        }
                        if wanted.has(QUADRATIC) {
                            // Each half's sum fits 64 bits.
                            squares[0] += u64::from((distance * distance) & 0xFFF) * count;
                            squares[1] += u64::from((distance * distance) >> 12) * count;
                        }
                        if banded && wanted.has(HITS) {
                            // Only these two ask which band a hit is in.
                            let band = if wanted.has(AWA | UAR) { truth } else { 0 };
                            add_at(hits, band, u64::from(distance == 0) * count);
                        }
                    },
                );
                if cfg!(simd) {
                    *band_hits = own_hits;
                }
                (sums.near, sums.distance) = (near, distances);
                sums.squared_distance = i128::from(squares[0]) + (i128::from(squares[1]) << 12);
            },
        );
    }
}

/// Vectors cannot choose a sum for each lane, so a host adds to them all, and mostly zero.
#[inline(always)]
fn add_at(sums: &mut [u64; Bands::MAX], index: u32, term: u64) {
    if cfg!(simd) {
        (0..).zip(sums).for_each(|(at, sum): (u32, _)| *sum += u64::from(at == index) * term);
    } else if let Some(sum) = sums.get_mut(index as usize) {
        *sum += term;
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
                    && sums.measure(Wanted::<SET>, measure) != Err(Status::InvalidArgument)
            })
        }
        assert!(given::<0>().eq([]));
        assert!(given::<ACCURACY>().eq([Measure::Accuracy, Measure::MacroAccuracy]));
        assert!(given::<{ KAPPA | UAR }>().eq([Measure::Uar, Measure::Kappa]));
    }
}
