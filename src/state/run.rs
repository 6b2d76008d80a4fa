//! A short run of converted samples, one array a field, so that vectors can fill them.

use super::sums::Sums;
use crate::Counters;
use crate::arch::sizes::RUN;
use crate::arch::widest;
use crate::bins::{Intake, Sample};

#[derive(zerocopy::FromZeros)]
pub(crate) struct Run {
    truth: [i32; RUN],
    prediction: [i32; RUN],
    /// The floats that the predictions were converted from.
    raw: [f32; RUN],
    /// Whether each prediction is exactly an ordinal level.
    is_level: [u32; RUN],
    /// By the place that each sample came in: whether it is good and not wild, and after
    /// [`Run::mend`] whether it is good.
    usual: [u32; RUN],
    length: usize,
}

impl Run {
    pub fn new() -> Self {
        zerocopy::FromZeros::new_zeroed()
    }

    /// Converts up to [`RUN`] samples, limits the wild ones and drops the bad. Gives counts of both.
    #[inline(never)]
    pub fn fill(&mut self, intake: &Intake, truth: &[f32], prediction: &[f32]) -> Counters {
        let all_usual = widest(
            #[inline(always)]
            || match intake.is_direct() {
                true => self.convert::<false>(*intake, truth, prediction),
                false => self.convert::<true>(*intake, truth, prediction),
            },
        );
        if all_usual { Counters::default() } else { self.mend(intake, truth, prediction) }
    }

    #[inline(always)]
    fn convert<const ANY: bool>(
        &mut self,
        intake: Intake,
        truth: &[f32],
        prediction: &[f32],
    ) -> bool {
        let mut unusual = 0;
        self.length = truth.len().min(prediction.len()).min(RUN);
        for index in 0..self.length {
            let (sample, usual, is_level) = intake.convert::<ANY>(truth[index], prediction[index]);
            (self.truth[index], self.prediction[index]) = (sample.truth, sample.prediction);
            (self.raw[index], self.is_level[index]) = (prediction[index], is_level.into());
            self.usual[index] = u32::from(usual);
            unusual |= u32::from(!usual);
        }
        unusual == 0
    }

    #[cold]
    fn mend(&mut self, intake: &Intake, truth: &[f32], prediction: &[f32]) -> Counters {
        let (mut counters, mut kept) = (Counters::default(), 0);
        for (index, (&truth, &prediction)) in self.indices().zip(truth.iter().zip(prediction)) {
            let (index, mut sample) = (index % RUN, self.sample(index % RUN));
            if self.usual[index] == 0 {
                let admitted = intake.admit(truth, prediction);
                counters.record(admitted.map(|(_, taken)| taken));
                let Ok((limited, _)) = admitted else { continue };
                (sample, self.usual[index]) = (limited, 1);
            }
            (self.truth[kept % RUN], self.prediction[kept % RUN]) =
                (sample.truth, sample.prediction);
            (self.raw[kept % RUN], self.is_level[kept % RUN]) = (prediction, self.is_level[index]);
            kept += 1;
        }
        self.length = kept;
        counters
    }

    /// Copies those of the converted `values` whose samples were good.
    #[inline(always)]
    pub fn kept<'a>(&self, values: &[f32], buffer: &'a mut [f32; RUN]) -> &'a mut [f32] {
        let kept = &mut buffer[self.indices()];
        if kept.len() == values.len() {
            kept.copy_from_slice(values);
        } else {
            let good = values.iter().zip(self.usual).filter(|&(_, good)| good != 0);
            kept.iter_mut().zip(good).for_each(|(place, (value, _))| *place = *value);
        }
        kept
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.min(RUN)
    }

    #[inline(always)]
    pub fn raw(&self, index: usize) -> f32 {
        self.raw[index]
    }

    #[inline(always)]
    pub fn is_level(&self, index: usize) -> bool {
        self.is_level[index] != 0
    }

    #[inline(always)]
    fn indices(&self) -> core::ops::Range<usize> {
        0..self.len()
    }

    #[inline(always)]
    pub fn sample(&self, index: usize) -> Sample {
        Sample { truth: self.truth[index], prediction: self.prediction[index] }
    }

    #[inline(always)]
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.indices().map(|index| self.sample(index))
    }

    #[inline(never)]
    pub fn sums(&self) -> Sums {
        widest(
            #[inline(always)]
            || Sums::of_run(self.samples()),
        )
    }
}
