//! Slides a window: the oldest sample leaves every part of the evaluator as it entered.

use super::Evaluator;
use crate::accumulate::window::{Keys, WindowMut, WindowRef};
use crate::accumulate::window_ranks::{RanksMut, RanksRef};
use crate::scale::Sample;

impl Evaluator {
    /// The truth and prediction of each sample in the window, oldest first. A whole-stream
    /// evaluator keeps none.
    pub fn window_samples(&self) -> impl Iterator<Item = (f32, f32)> + Clone + '_ {
        self.window().map(|window| window.samples()).into_iter().flatten().map(Keys::values)
    }

    #[inline]
    pub(super) fn window(&self) -> Option<WindowRef<'_>> {
        WindowRef::new(self.cells.get(self.header.layout.window())?)
    }

    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline)]
    pub(super) fn window_ranks(&self) -> Option<RanksRef<'_>> {
        let words = self.cells.get(self.header.layout.window_ranks())?;
        RanksRef::new(words, self.config().scale().levels())
    }

    /// Puts a good sample in place of the oldest, which also leaves the sums and the table.
    #[inline(always)]
    pub(super) fn make_room(&mut self, truth: f32, prediction: f32) {
        let mut keys = Keys::new(truth, prediction);
        if self.swap_with_oldest(&mut keys).is_none() {
            return;
        }
        let (truth, prediction) = keys.values();
        self.forget(truth, prediction);
    }

    #[cfg_attr(simd, inline(never))]
    #[cfg_attr(not(simd), inline(always))]
    pub(super) fn forget(&mut self, truth: f32, prediction: f32) {
        // An unused slot holds NaN, which is refused.
        if let Ok((leaving, _)) = self.header.intake.admit(truth, prediction) {
            self.change::<-1>(leaving, prediction);
        }
    }

    /// Changes the window and its ranks, and leaves in `keys` the sample that left.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    pub(super) fn swap_with_oldest(&mut self, keys: &mut Keys) -> Option<()> {
        let (header, layout) = (&self.header, &self.header.layout);
        let (before, rest) = self.cells.split_at_mut_checked(layout.window_ranks().start)?;
        let mut window = WindowMut::new(before.get_mut(layout.window())?)?;
        if let Some(mut ranks) = RanksMut::new(rest, header.config.scale().levels()) {
            ranks.exchange(&window, keys);
        }
        let (_, old) = window.oldest()?;
        window.replace_oldest(core::mem::replace(keys, old));
        Some(())
    }

    /// Counts a sample into the classes of a window that has no table, or out of them.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    pub(super) fn classify(&mut self, sample: Sample, change: i32) -> Option<()> {
        let Self { header, cells } = self;
        let words = cells.get_mut(header.layout.window_ranks())?;
        let mut ranks = RanksMut::new(words, header.config.scale().levels())?;
        let level = |steps| header.leveller.level(steps);
        ranks.classify(level(sample.truth), level(sample.prediction), sample.error(), change);
        Some(())
    }
}
