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

    #[inline]
    pub(super) fn window_ranks(&self) -> Option<RanksRef<'_>> {
        let words = self.cells.get(self.header.layout.window_ranks())?;
        RanksRef::new(words, self.config().scale().levels())
    }

    /// Puts a good sample in place of the oldest.
    pub(super) fn slide(&mut self, sample: Sample, truth: f32, prediction: f32) {
        if let Some((leaving, its_prediction)) = self.replace_oldest(sample, truth, prediction) {
            self.change(leaving, its_prediction, -1);
        }
        self.change(sample, prediction, 1);
    }

    /// Changes the window and its ranks, and gives the sample that left, with its prediction.
    #[cfg_attr(not(simd), inline(never))]
    fn replace_oldest(
        &mut self,
        sample: Sample,
        truth: f32,
        prediction: f32,
    ) -> Option<(Sample, f32)> {
        let (header, layout) = (&self.header, self.header.layout);
        let (before, rest) = self.cells.split_at_mut_checked(layout.window_ranks().start)?;
        let mut window = WindowMut::new(before.get_mut(layout.window())?)?;
        let (new, (slot, old)) = (Keys::new(truth, prediction), window.oldest()?);
        let (old_truth, old_prediction) = old.values();
        // An unused slot holds NaN, which is refused.
        let leaving = header.intake.admit(old_truth, old_prediction).ok().map(|(sample, _)| sample);

        if let Some(mut ranks) = RanksMut::new(rest, header.config.scale().levels()) {
            ranks.exchange(&window, slot, new, old);
            for (sample, change) in [(leaving, -1), (Some(sample), 1)] {
                let Some(sample) = sample else { continue };
                let [truth, predicted] =
                    [sample.truth, sample.prediction].map(|steps| header.leveller.level(steps));
                ranks.classify(truth, predicted, sample.error(), change);
            }
        }
        window.replace_oldest(new);
        Some((leaving?, old_prediction))
    }
}
