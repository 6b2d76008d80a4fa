//! A host's short paths to a table and a window. The usual push is compiled whole for every
//! instruction set, so that a sample stays in registers from its floats to the tree.

use super::{Evaluator, MAGIC};
use crate::Status;
use crate::accumulate::fenwick::Updater;
use crate::accumulate::rank_table::{Entry, TableMut};
use crate::accumulate::window::Keys;
use crate::scale::Sample;
use crate::simd::dispatched;

dispatched! {
    fn add(simd, evaluator: &mut Evaluator, truth: f32, prediction: f32) -> Status {
        match evaluator.add_usual(simd, truth, prediction) {
            Some(()) => Status::Ok,
            None => evaluator.push_any(truth, prediction),
        }
    }
}

dispatched! {
    fn add_to_table(simd, evaluator: &mut Evaluator, sample: Sample, prediction: f32) -> Status {
        evaluator.change_table_by::<1>(simd, sample, prediction)
    }
}

dispatched! {
    fn take_from_table(simd, evaluator: &mut Evaluator, sample: Sample, prediction: f32) -> Status {
        evaluator.change_table_by::<-1>(simd, sample, prediction)
    }
}

impl Evaluator {
    #[inline(always)]
    pub(super) fn push_by_vectors(&mut self, truth: f32, prediction: f32) -> Status {
        if self.header.sums.count < self.header.short_path_until {
            add(self, truth, prediction)
        } else {
            self.slide(truth, prediction)
        }
    }

    #[inline(always)]
    pub(super) fn change_table<const CHANGE: i32>(
        &mut self,
        sample: Sample,
        prediction: f32,
    ) -> Status {
        if CHANGE > 0 {
            add_to_table(self, sample, prediction)
        } else {
            take_from_table(self, sample, prediction)
        }
    }

    #[inline(never)]
    fn slide(&mut self, truth: f32, prediction: f32) -> Status {
        match self.slide_usual(truth, prediction) {
            Some(()) => Status::Ok,
            None => self.push_any(truth, prediction),
        }
    }

    /// Changes nothing unless the sample is good and not wild.
    #[inline(always)]
    fn add_usual(&mut self, updater: impl Updater, truth: f32, prediction: f32) -> Option<()> {
        let Self { header, cells } = self;
        if header.magic != MAGIC {
            return None;
        }
        let sample = header.intake.usual(truth, prediction)?;
        let entry =
            Entry::new(&header.leveller, sample, || header.intake.is_exact::<false>(prediction));
        header.sums.change(sample, 1);
        if let Some(cells) = cells.get_mut(header.layout.table()) {
            TableMut::change(updater, cells, entry, 1);
        }
        Some(())
    }

    /// Changes nothing unless there is a window, and the sample is good and not wild.
    #[inline(always)]
    fn slide_usual(&mut self, truth: f32, prediction: f32) -> Option<()> {
        let intake = &self.header.intake;
        if !(self.config().has_window() && intake.is_direct() && self.header.magic == MAGIC) {
            return None;
        }
        let entering = intake.usual(truth, prediction)?;
        let mut keys = Keys::new(truth, prediction);
        self.swap_with_oldest(&mut keys)?;
        let (old_truth, old_prediction) = keys.values();
        match self.header.intake.usual(old_truth, old_prediction) {
            Some(leaving) => self.change::<-1>(leaving, old_prediction),
            None if old_truth.is_nan() => {}
            None => self.forget(old_truth, old_prediction),
        }
        self.change::<1>(entering, prediction);
        Some(())
    }
}
