//! Slides a window: the oldest sample leaves every part of the evaluator as it entered.

use super::{Evaluator, Header};
use crate::bins::Sample;
use crate::state::window::ranks::{RanksMut, RanksRef};
use crate::state::window::ring::{Keys, WindowMut, WindowRef};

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

    #[inline]
    pub(super) fn window_ranks(&self) -> Option<RanksRef<'_>> {
        let words = self.cells.get(self.header.layout.window_ranks())?;
        RanksRef::new(words, self.config().scale().levels())
    }

    /// The window, and the words of its ranks, which are none unless it is ranked exactly.
    #[inline]
    pub(super) fn window_and_ranks(&mut self) -> Option<(&mut Header, WindowMut<'_>, &mut [u64])> {
        let Self { header, cells } = self;
        let (before, ranks) = cells.split_at_mut_checked(header.layout.window_ranks().start)?;
        let window = WindowMut::new(before.get_mut(header.layout.window())?)?;
        Some((header, window, ranks))
    }

    /// Puts a good sample in the window and its ranks, and gives the one that left.
    #[inline]
    pub(super) fn swap_with_oldest(&mut self, truth: f32, prediction: f32) -> (f32, f32) {
        let keys = Keys::new(truth, prediction);
        let left = self.window_and_ranks().and_then(|(header, mut window, ranks)| {
            if let Some(mut ranks) = RanksMut::new(ranks, header.config.scale().levels()) {
                ranks.exchange(&window, &keys);
            }
            let (_, old) = window.oldest()?;
            window.replace_oldest(keys);
            Some(old.values())
        });
        left.unwrap_or((f32::NAN, f32::NAN))
    }

    /// Counts a sample into the classes of an exact window, or out of them.
    #[inline]
    pub(super) fn classify(&mut self, sample: Sample, change: i32) {
        let Self { header, cells } = self;
        let words = cells.get_mut(header.layout.window_ranks()).unwrap_or_default();
        if let Some(mut ranks) = RanksMut::new(words, header.config.scale().levels()) {
            let level = |steps| header.finder.level(steps);
            ranks.classify(level(sample.truth), level(sample.prediction), sample.error(), change);
        }
    }
}
