//! The confusion matrix by level or by band, and the measures that count its hits.

use core::ops::Range;

use crate::summary::to_f64;
use crate::{Bands, Measure, Result, Status, Summaries};

/// A view of samples by class, where a class is a level or a band, counted from zero.
///
/// A prediction's class is that of its nearest level, so no measure here depends on binning.
///
/// ```
/// # use ordeval::{Config, Memory, Scale};
/// # let mut memory = Memory::<4096>::new();
/// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
/// evaluator.push_many(&[2, 3, 12, 13], &[4.0, 6.2, 11.0, 9.6])?;
/// let bands = evaluator.by_band()?;
/// assert_eq!((bands.accuracy()?, bands.recall(0)?, bands.cell(0, 1)?), (0.75, 0.5, 1));
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Debug)]
pub struct Classes<'a, S: ?Sized> {
    source: &'a S,
    /// With no bands, each level is a class.
    bands: Bands,
    classes: u32,
    samples: u64,
}

impl<'a, S: Summaries + ?Sized> Classes<'a, S> {
    #[inline(never)]
    pub(super) fn new(source: &'a S, bands: Bands) -> Result<Self> {
        source.binning()?;
        let levels = source.scale().levels();
        let classes = if bands.is_none() { levels } else { bands.count() };
        Ok(Self { source, bands, classes, samples: source.confusion(0..levels, 0..levels) })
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
        self.share(self.all_hits().into(), self.samples.into())
    }

    /// The share of predictions at most one class out.
    #[inline(never)]
    pub fn accuracy_within_one(&self) -> Result<f64> {
        let mut near = 0;
        if self.has_table() {
            let around = |class: u32| self.count(class..class + 1, self.around(class));
            near = (0..self.classes).map(around).sum();
        } else {
            self.for_each_sample(|truth, predicted, count| {
                near += if truth.abs_diff(predicted) <= 1 { count } else { 0 };
            });
        }
        self.share(near.into(), self.samples.into())
    }

    /// The mean, over all the classes, of each one's accuracy against the rest.
    #[inline(never)]
    pub fn macro_accuracy(&self) -> Result<f64> {
        self.macro_accuracy_of(self.all_hits())
    }

    /// The mean of each class's accuracy against the rest, weighted by its size in the truth.
    #[inline(never)]
    pub fn awa(&self) -> Result<f64> {
        let right = |(class, truths): (u32, u64)| {
            let wrong = truths + self.predictions(class) - 2 * self.hits(class);
            product(truths, self.samples - wrong)
        };
        self.share(self.occurring().map(right).sum(), product(self.samples, self.samples))
    }

    /// Unweighted average recall: the mean recall of the classes that occur in the truth.
    #[inline(never)]
    pub fn uar(&self) -> Result<f64> {
        self.need_samples()?;
        let (mut sum, mut occurring) = (0.0, 0);
        for (class, truths) in self.occurring() {
            sum += self.hit_rate(class, truths)?;
            occurring += 1;
        }
        Ok(sum / f64::from(occurring))
    }

    /// A miss is wrong for two classes, and right for all the others.
    pub(super) fn macro_accuracy_of(&self, hits: u64) -> Result<f64> {
        let verdicts = product(self.samples, self.classes.into());
        self.share(verdicts - 2 * i128::from(self.samples - hits), verdicts)
    }

    fn hit_rate(&self, class: u32, among: u64) -> Result<f64> {
        self.need_samples()?;
        if among == 0 {
            Err(Status::EmptyClass)
        } else {
            Ok(self.hits(class) as f64 / among as f64)
        }
    }

    pub(super) fn share(&self, part: i128, whole: i128) -> Result<f64> {
        self.need_samples()?;
        Ok(to_f64(part) / to_f64(whole))
    }

    pub(super) fn need_samples(&self) -> Result<()> {
        if self.samples == 0 { Err(Status::NoSamples) } else { Ok(()) }
    }

    fn only(&self, class: u32) -> Result<Range<u32>> {
        if class < self.classes { Ok(class..class + 1) } else { Err(Status::LevelOffScale) }
    }

    /// A class and its neighbours.
    pub(super) fn around(&self, class: u32) -> Range<u32> {
        class.saturating_sub(1)..(class + 2).min(self.classes)
    }

    /// The value of a class's lowest level.
    pub(super) fn lowest_value(&self, class: u32) -> f64 {
        self.source.scale().level_value(self.first_level(class))
    }

    /// The level at which a class starts, or the number of levels for one past the last class.
    fn first_level(&self, class: u32) -> u32 {
        if self.bands.is_none() || class == 0 {
            return class;
        }
        let cut = self.bands.cuts.get(class as usize - 1).filter(|&&cut| cut != 0);
        cut.map_or(self.source.scale().levels(), |&cut| cut.into())
    }

    #[inline(never)]
    pub(super) fn count(&self, truth: Range<u32>, predicted: Range<u32>) -> u64 {
        let levels = |of: Range<u32>| self.first_level(of.start)..self.first_level(of.end);
        self.source.confusion(levels(truth), levels(predicted))
    }

    pub(super) fn truths(&self, class: u32) -> u64 {
        self.count(class..class + 1, 0..self.classes)
    }

    pub(super) fn predictions(&self, class: u32) -> u64 {
        self.count(0..self.classes, class..class + 1)
    }

    fn hits(&self, class: u32) -> u64 {
        self.count(class..class + 1, class..class + 1)
    }

    pub(super) fn all_hits(&self) -> u64 {
        (0..self.classes).map(|class| self.hits(class)).sum()
    }

    /// Each class that occurs in the truth, and how often.
    pub(super) fn occurring(&self) -> impl Iterator<Item = (u32, u64)> + Clone {
        (0..self.classes).map(|class| (class, self.truths(class))).filter(|&(_, count)| count != 0)
    }

    /// Whether [`Self::count`] is quick for any rectangle.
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

    /// Out of line, so that its frame is off the stack during other counts.
    #[inline(never)]
    pub(super) fn for_each_sample(&self, mut visit: impl FnMut(u32, u32, u64)) {
        let class = |level| if self.bands.is_none() { level } else { self.bands.band_of(level) };
        self.source.for_each_level_pair(|truth, predicted, count| {
            visit(class(truth), class(predicted), count);
        });
    }
}

/// Products of counts outgrow 64 bits.
#[inline(always)]
pub(super) fn product(a: u64, b: u64) -> i128 {
    (u128::from(a) * u128::from(b)) as i128
}
