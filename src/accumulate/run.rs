//! A short run of converted samples, one array a field, so that vectors can fill them.

use super::rank_table::Entry;
use super::sums::Sums;
use crate::scale::{Intake, Leveller, Sample};

/// Samples converted at a time. Firmware has no vectors to fill and little stack, least of all on
/// a Cortex-M0.
pub(crate) const RUN: usize = match (cfg!(simd), cfg!(narrow_multiply)) {
    (true, _) => Sums::RUN,
    (false, false) => 8,
    (false, true) => 4,
};

pub(crate) struct Run {
    length: usize,
    truth: [i32; RUN],
    prediction: [i32; RUN],
    exact: [u32; RUN],
    row: [u32; RUN],
    column: [u32; RUN],
    truth_sign: [i32; RUN],
    prediction_sign: [i32; RUN],
    rounded: [u32; RUN],
}

impl Run {
    #[inline(always)]
    pub fn new() -> Self {
        let (signed, unsigned) = ([0; RUN], [0; RUN]);
        Self {
            length: 0,
            truth: signed,
            prediction: signed,
            exact: unsigned,
            row: unsigned,
            column: unsigned,
            truth_sign: signed,
            prediction_sign: signed,
            rounded: unsigned,
        }
    }

    /// Converts up to [`RUN`] samples. Returns whether every one is good and not wild.
    #[inline(always)]
    pub fn convert(&mut self, intake: &Intake, truth: &[f32], prediction: &[f32]) -> bool {
        if intake.is_direct() {
            self.convert_with::<false>(*intake, truth, prediction)
        } else {
            self.convert_with::<true>(*intake, truth, prediction)
        }
    }

    #[inline(always)]
    fn convert_with<const ANY: bool>(
        &mut self,
        intake: Intake,
        truth: &[f32],
        prediction: &[f32],
    ) -> bool {
        let mut unusual = 0;
        self.length = truth.len().min(prediction.len()).min(RUN);
        for index in 0..self.length {
            let (sample, usual) = intake.convert::<ANY>(truth[index], prediction[index]);
            (self.truth[index], self.prediction[index]) = (sample.truth, sample.prediction);
            self.exact[index] = u32::from(intake.is_exact::<ANY>(prediction[index]));
            unusual |= u32::from(!usual);
        }
        unusual == 0
    }

    /// Finds where the converted samples fall in the rank table.
    #[inline(always)]
    pub fn place(&mut self, leveller: Leveller) {
        for index in self.indices() {
            let entry = Entry::new(&leveller, self.sample(index), || self.exact[index] != 0);
            (self.row[index], self.column[index]) = (entry.row, entry.column);
            self.truth_sign[index] = entry.truth_sign;
            self.prediction_sign[index] = entry.prediction_sign;
            self.rounded[index] = u32::from(entry.rounded);
        }
    }

    #[inline(always)]
    fn indices(&self) -> core::ops::Range<usize> {
        0..self.length.min(RUN)
    }

    #[inline(always)]
    fn sample(&self, index: usize) -> Sample {
        Sample { truth: self.truth[index], prediction: self.prediction[index] }
    }

    #[inline(always)]
    pub fn sums(&self) -> Sums {
        Sums::of_run(self.indices().map(|index| self.sample(index)))
    }

    /// The samples as [`Run::place`] found them.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.indices().map(|index| Entry {
            row: self.row[index],
            column: self.column[index],
            error: self.sample(index).error(),
            truth_sign: self.truth_sign[index],
            prediction_sign: self.prediction_sign[index],
            rounded: self.rounded[index] != 0,
        })
    }
}
