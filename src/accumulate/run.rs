//! A short run of converted samples, one array a field, so that vectors can fill them.

use super::rank_table::Entry;
use super::sums::Sums;
use crate::Counters;
use crate::scale::{Intake, Leveller, Sample};

/// Samples converted at a time. Firmware has no vectors to fill and little stack, least of all on
/// a Cortex-M0.
pub(crate) const RUN: usize = match (cfg!(simd), cfg!(narrow_multiply)) {
    (true, _) => Sums::RUN,
    (false, false) => 8,
    (false, true) => 4,
};

#[derive(zerocopy::FromZeros)]
#[repr(C, align(64))]
pub(crate) struct Run {
    truth: [i32; RUN],
    prediction: [i32; RUN],
    exact: [u32; RUN],
    /// By the place that each sample came in: whether it is good and not wild, and after
    /// [`Run::mend`] whether it is good.
    usual: [u32; RUN],
    row: [u32; RUN],
    column: [u32; RUN],
    /// In the table, row by row.
    cell: [u32; RUN],
    magnitude: [u32; RUN],
    truth_sign: [i32; RUN],
    prediction_sign: [i32; RUN],
    rounded: u32,
    length: usize,
}

impl Run {
    #[inline(always)]
    pub fn new() -> Self {
        zerocopy::FromZeros::new_zeroed()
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
            self.exact[index] = u32::from(intake.is_exact::<ANY, true>(prediction[index]));
            self.usual[index] = u32::from(usual);
            unusual |= u32::from(!usual);
        }
        unusual == 0
    }

    /// After a conversion that was not all usual: limits the wild samples, drops the bad ones, and
    /// counts both.
    #[cold]
    pub fn mend(&mut self, intake: &Intake, truth: &[f32], prediction: &[f32]) -> Counters {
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
            self.exact[kept % RUN] = self.exact[index];
            kept += 1;
        }
        self.length = kept;
        counters
    }

    /// Copies those of the converted `values` whose samples were good.
    #[cfg(simd)]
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

    /// Finds where the converted samples fall in the rank table.
    #[inline(always)]
    pub fn place(&mut self, leveller: Leveller, stride: u32) {
        let mut rounded = 0;
        for index in self.indices() {
            let entry = Entry::new(&leveller, self.sample(index), || self.exact[index] != 0);
            (self.row[index], self.column[index]) = (entry.row, entry.column);
            self.cell[index] = entry.row.wrapping_mul(stride).wrapping_add(entry.column);
            self.magnitude[index] = entry.error.unsigned_abs();
            self.truth_sign[index] = entry.truth_sign;
            self.prediction_sign[index] = entry.prediction_sign;
            rounded += u32::from(entry.rounded);
        }
        self.rounded = rounded;
    }

    /// Visits the rows and columns of the placed samples, each with how many lie there. Samples in
    /// one cell share a visit, unless another cell's hash comes between them.
    #[cfg(simd)]
    #[inline(always)]
    pub fn for_each_cell(&self, mut visit: impl FnMut(usize, usize, i32)) {
        let (mut latest, mut times, mut firsts, mut cells) = ([0u8; 256], [0; RUN], [0u8; RUN], 0);
        for index in self.indices() {
            let cell = self.cell[index];
            let seen = &mut latest[(cell.wrapping_mul(0x9E37_79B1) >> 24) as usize];
            let is_met = self.cell[usize::from(*seen) % RUN] == cell;
            *seen = core::hint::select_unpredictable(is_met, *seen, index as u8);
            times[usize::from(*seen) % RUN] += 1;
            firsts[cells % RUN] = index as u8;
            cells += usize::from(usize::from(*seen) == index);
        }
        for first in firsts.iter().take(cells).map(|&first| usize::from(first) % RUN) {
            visit(self.row[first] as usize, self.column[first] as usize, times[first]);
        }
    }

    /// How many of the placed predictions were rounded.
    pub fn rounded(&self) -> u32 {
        self.rounded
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

    /// The samples as [`Run::place`] found them, each with its cell. They lack the sign of the
    /// error, which the table does not keep, and what [`Run::rounded`] tells.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (Entry, usize)> {
        self.indices().map(|index| {
            let entry = Entry {
                row: self.row[index],
                column: self.column[index],
                error: self.magnitude[index] as i32 & i32::MAX,
                truth_sign: self.truth_sign[index],
                prediction_sign: self.prediction_sign[index],
                rounded: false,
            };
            (entry, self.cell[index] as usize)
        })
    }
}
