//! A host's short path to a table. The usual push is compiled whole for every instruction set,
//! so that a sample stays in registers from its floats to the tree.

use super::{Evaluator, Header, MAGIC};
use crate::Status;
use crate::accumulate::fenwick::Updater;
use crate::accumulate::rank_table::{Entry, TableMut};
use crate::accumulate::wide::rarely;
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
        let Header { sums, short_path_until, layout, .. } = &self.header;
        if sums.count < *short_path_until {
            add(self, truth, prediction)
        } else if layout.table().is_empty() && layout.window_ranks().is_empty() {
            self.slide::<false>(truth, prediction)
        } else {
            self.slide::<true>(truth, prediction)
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

    /// Changes nothing unless the sample is good and not wild.
    #[inline(always)]
    fn add_usual(&mut self, updater: impl Updater, truth: f32, prediction: f32) -> Option<()> {
        let Self { header: Header { magic, sums, intake, leveller, layout, .. }, cells } = self;
        if *magic != MAGIC {
            return None;
        }
        let sample = intake.usual(truth, prediction)?;
        // The table comes first among the cells, and knows its own length.
        if layout.table().is_empty() {
            rarely();
            sums.change(sample, 1);
        } else if intake.is_level(prediction, sample.prediction) && leveller.is_square() {
            // A second copy, in which a classifier's sample needs no bins and no signs.
            sums.change(sample, 1);
            TableMut::change(updater, cells, Entry::at_levels(intake, sample), 1);
        } else {
            sums.change(sample, 1);
            let is_exact = || intake.is_exact::<false, false>(prediction);
            TableMut::change(updater, cells, Entry::new(leveller, sample, is_exact), 1);
        }
        Some(())
    }
}
