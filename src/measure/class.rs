//! The confusion matrix by level or by band, and the measures that count its hits.

use core::ops::Range;

use super::counts::Side;
use super::statistics::Statistics;
use crate::{Bands, Result, Status};

/// A view of samples by class, where a class is a level or a band, counted from zero.
///
/// A prediction's class is that of its nearest level, so no measure here depends on binning.
///
/// ```
/// # use ordeval::{Config, Memory, Scale};
/// # let mut memory = Memory::<8192>::new();
/// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
/// evaluator.push_many(&[2, 3, 12, 13], &[4.0, 6.2, 11.0, 9.6])?;
/// let bands = evaluator.by_band()?;
/// assert_eq!((bands.accuracy()?, bands.recall(0)?, bands.cell(0, 1)?), (0.75, 0.5, 1));
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Debug)]
pub struct Classes<'a, S: ?Sized> {
    pub(super) source: &'a S,
    /// With no bands, each level is a class.
    pub(super) bands: Bands,
    classes: u32,
    samples: u64,
}

impl<'a, S: Statistics + ?Sized> Classes<'a, S> {
    pub(crate) fn by_level(source: &'a S) -> Result<Self> {
        Self::new(source, Bands::NONE)
    }

    pub(crate) fn by_band(source: &'a S) -> Result<Self> {
        let bands = *source.scale().bands();
        if bands.is_none() { Err(Status::NotKept) } else { Self::new(source, bands) }
    }

    pub(crate) fn by_bands(source: &'a S, bands: &Bands) -> Result<Self> {
        bands.check(source.scale().levels())?;
        if bands.is_none() { Err(Status::InvalidBands) } else { Self::new(source, *bands) }
    }

    #[inline(never)]
    fn new(source: &'a S, bands: Bands) -> Result<Self> {
        source.binning()?;
        let levels = source.scale().levels();
        let classes = if bands.is_none() { levels } else { bands.count() };
        let samples = source.count();
        Ok(Self { source, bands, classes, samples })
    }

    /// The number of classes, whether or not they occur.
    pub fn classes(&self) -> u32 {
        self.classes
    }

    /// The number of samples.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// The samples of one true class that were predicted as another, or the same.
    pub fn cell(&self, truth: u32, predicted: u32) -> Result<u64> {
        Ok(self.count(self.only(truth)?, self.only(predicted)?))
    }

    /// Writes the confusion matrix, one row for each true class, to the start of `cells`.
    pub fn matrix(&self, cells: &mut [u64]) -> Result<()> {
        let classes = self.classes as usize;
        let cells = cells.get_mut(..classes * classes).ok_or(Status::ShortBuffer)?;
        cells.fill(0);
        self.for_each(|truth, predicted, count| {
            if let Some(cell) = cells.get_mut(truth as usize * classes + predicted as usize) {
                *cell += count;
            }
        });
        Ok(())
    }

    /// The share of a class's samples that were predicted as it.
    pub fn recall(&self, class: u32) -> Result<f64> {
        self.only(class)?;
        self.hit_rate(class, self.truths(class))
    }

    /// The share of the samples predicted as a class that belong to it.
    pub fn precision(&self, class: u32) -> Result<f64> {
        self.only(class)?;
        self.hit_rate(class, self.predictions(class))
    }

    fn hit_rate(&self, class: u32, among: u64) -> Result<f64> {
        self.need_samples()?;
        if among == 0 {
            Err(Status::EmptyClass)
        } else {
            Ok(self.count(class..class + 1, class..class + 1) as f64 / among as f64)
        }
    }

    pub(super) fn need_samples(&self) -> Result<()> {
        if self.samples == 0 { Err(Status::NoSamples) } else { Ok(()) }
    }

    fn only(&self, class: u32) -> Result<Range<u32>> {
        if class < self.classes { Ok(class..class + 1) } else { Err(Status::LevelOffScale) }
    }

    /// A class and its neighbours.
    #[inline]
    pub(super) fn around(&self, class: u32) -> Range<u32> {
        class.saturating_sub(1)..(class + 2).min(self.classes)
    }

    /// The value of a class's lowest level.
    pub(super) fn lowest_value(&self, class: u32) -> f64 {
        self.source.scale().level_value(self.first_level(class))
    }

    /// The level at which a class starts, or the number of levels for one past the last class.
    #[inline]
    fn first_level(&self, class: u32) -> u32 {
        if self.bands.is_none() || class == 0 {
            return class;
        }
        let cut = self.bands.cuts.get(class as usize - 1).filter(|&&cut| cut != 0);
        cut.map_or(self.source.scale().levels(), |&cut| cut.into())
    }

    #[inline]
    pub(super) fn levels(&self, classes: Range<u32>) -> Range<u32> {
        if self.bands.is_none() {
            return classes;
        }
        self.first_level(classes.start)..self.first_level(classes.end)
    }

    #[inline(never)]
    pub(super) fn count(&self, truth: Range<u32>, predicted: Range<u32>) -> u64 {
        self.source.confusion(self.levels(truth), self.levels(predicted))
    }

    #[inline]
    pub(super) fn truths(&self, class: u32) -> u64 {
        self.source.margin(Side::Truth, self.levels(class..class + 1))
    }

    #[inline]
    pub(super) fn predictions(&self, class: u32) -> u64 {
        self.source.margin(Side::Prediction, self.levels(class..class + 1))
    }

    /// Visits each class that occurs in the truth, and says how often.
    #[inline]
    pub(super) fn for_each_occurring(&self, mut visit: impl FnMut(u32, u64)) {
        for class in 0..self.classes {
            let truths = self.truths(class);
            if truths != 0 {
                visit(class, truths);
            }
        }
    }

    /// Whether [`Self::count`] is quick for any rectangle.
    #[inline]
    pub(super) fn has_table(&self) -> bool {
        self.source.rank_table().is_some()
    }

    /// Visits all samples as a true class, a predicted class and a count, in no fixed order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32, u32, u64)) {
        if self.bands.is_none() || !self.has_table() {
            return self.for_each_sample(visit);
        }
        for truth in 0..self.classes {
            for predicted in 0..self.classes {
                visit(truth, predicted, self.count(truth..truth + 1, predicted..predicted + 1));
            }
        }
    }

    fn for_each_sample(&self, mut visit: impl FnMut(u32, u32, u64)) {
        let class = |level| if self.bands.is_none() { level } else { self.bands.band_of(level) };
        self.source.for_each_level_pair(|truth, predicted, count| {
            visit(class(truth), class(predicted), count)
        });
    }
}
