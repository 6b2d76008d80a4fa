//! Slides a window: the oldest sample leaves every part of the evaluator as it entered.

use super::{Evaluator, Header};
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

    /// The window, and the words of its ranks, which are none unless it is ranked exactly.
    #[inline(always)]
    pub(super) fn window_and_ranks(&mut self) -> Option<(&mut Header, WindowMut<'_>, &mut [u64])> {
        let Self { header, cells } = self;
        let (before, ranks) = cells.split_at_mut_checked(header.layout.window_ranks().start)?;
        let window = WindowMut::new(before.get_mut(header.layout.window())?)?;
        Some((header, window, ranks))
    }

    /// Puts a good sample in place of the oldest, which also leaves the sums and the table.
    #[inline(always)]
    pub(super) fn displace_oldest(&mut self, truth: f32, prediction: f32) {
        let mut keys = Keys::new(truth, prediction);
        if self.swap_with_oldest(&mut keys).is_none() {
            return;
        }
        let (truth, prediction) = keys.values();
        // An unused slot holds NaN, which is refused.
        if let Ok((leaving, _)) = self.header.intake.admit(truth, prediction) {
            self.change::<-1>(leaving, prediction);
        }
    }

    /// Changes the window and its ranks, and leaves in `keys` the sample that left.
    #[cfg_attr(simd, inline(always))]
    #[cfg_attr(not(simd), inline(never))]
    fn swap_with_oldest(&mut self, keys: &mut Keys) -> Option<()> {
        #[cfg(simd)]
        self.rank_to_suit(keys.values().1);
        let (header, mut window, ranks) = self.window_and_ranks()?;
        if let Some(mut ranks) = RanksMut::new(ranks, header.config.scale().levels()) {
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
        header.classify(&mut RanksMut::new(words, header.config.scale().levels())?, sample, change);
        Some(())
    }
}

impl Header {
    /// [`Evaluator::classify`], with the ranks at hand. The sums must have changed already.
    #[inline(always)]
    pub(super) fn classify(&self, ranks: &mut RanksMut<'_>, sample: Sample, change: i32) {
        let levels = [self.leveller.level(sample.truth), self.leveller.level(sample.prediction)];
        ranks.classify(levels[0], levels[1], sample.error(), change);
        #[cfg(simd)]
        super::window_method::change_if_by_level(ranks, levels, self.sums.count, change);
    }
}
