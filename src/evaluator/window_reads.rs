//! Passes over the samples in a window, for reads.

use core::ops::Range;

use super::Evaluator;
use crate::arch::sizes::RUN;
use crate::arch::widest;
use crate::bins::{Sample, key_value, order_key};
use crate::measure::table::first_where;
use crate::state::run::Run;
use crate::state::sums::Sums;

impl Evaluator {
    /// Visits the samples at some places in the window, oldest first.
    #[inline(never)]
    fn for_each_run(&self, places: Range<u32>, visit: &mut dyn FnMut(&Run)) {
        let (Some(window), count) = (self.window(), self.header.sums.count) else { return };
        let (mut run, mut values, mut place) = (Run::new(), [[0.0; RUN]; 2], places.start);
        while let Some(left @ 1..) = places.end.min(count).checked_sub(place)
            && let Some(keys @ ([_, ..], _)) = window.run(count, place, RUN.min(left as usize))
        {
            let (length, [truth, prediction]) = (keys.0.len().min(RUN), &mut values);
            truth.iter_mut().zip(keys.0).for_each(|(value, &key)| *value = key_value(key));
            prediction.iter_mut().zip(keys.1).for_each(|(value, &key)| *value = key_value(key));
            run.fill(&self.header.intake, &truth[..length], &prediction[..length]);
            visit(&run);
            place += length as u32;
        }
    }

    /// Visits the true and the predicted level of each sample in the window, oldest first.
    pub(super) fn visit_window_levels(&self, mut visit: impl FnMut(u32, u32)) {
        let level = |steps| self.header.finder.level(steps);
        self.for_each_run(0..u32::MAX, &mut |run| {
            run.samples().for_each(|sample| visit(level(sample.truth), level(sample.prediction)));
        });
    }

    /// Adds the samples at some places in the window to `sums`.
    pub(super) fn add_window_samples(&self, places: Range<u32>, sums: &mut Sums) {
        self.for_each_run(places, &mut |run| sums.merge(&run.sums()));
    }

    /// The lower median of the truths in the window, and their distances from it, in steps.
    pub(super) fn window_median(&self) -> Option<(i32, u64)> {
        let (window, count) = (self.window()?, self.header.sums.count);
        let scale = self.config().scale();
        let (lowest, highest) = (order_key(scale.min()), order_key(scale.max()));
        let key = |offset: usize| lowest.wrapping_add(offset as i32);
        // An unused slot's key is above all others.
        let holds_half = |offset| {
            let at_most = widest(
                #[inline(always)]
                || window.truth.iter().map(|&truth| u32::from(truth <= key(offset))).sum::<u32>(),
            );
            2 * at_most >= count
        };
        let median = key_value(key(first_where(highest.abs_diff(lowest) as usize, holds_half)));
        let (Sample { truth: median, .. }, _) = self.header.intake.admit(median, median).ok()?;
        let mut distance = 0;
        self.for_each_run(0..count, &mut |run| {
            distance +=
                run.samples().map(|sample| u64::from(sample.truth.abs_diff(median))).sum::<u64>();
        });
        (count != 0).then_some((median, distance))
    }
}
