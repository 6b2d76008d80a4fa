//! Slides a window: the oldest sample leaves every part of the evaluator as it entered.

use super::{Evaluator, Header};
use crate::bins::Sample;
use crate::measure::summary::PairKinds;
use crate::state::window::classes::classify;
use crate::state::window::ranks::{RanksMut, RanksRef};
use crate::state::window::ring::{Keys, WindowMut, WindowRef};
use crate::state::window::sorted::{PairCounts, SortedWindow};

impl Evaluator {
    /// The truth and prediction of each sample in the window, oldest first. A whole-stream
    /// evaluator keeps none.
    pub fn window_samples(&self) -> impl Iterator<Item = (f32, f32)> + Clone + '_ {
        let count = self.header.sums.count;
        (0..count).map_while(move |place| {
            self.window().map(|window| window.sample(window.slot(count, place)).values())
        })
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

    /// The samples of a window that is ranked exactly.
    #[inline]
    pub(super) fn sorted_window(&self) -> Option<SortedWindow<'_>> {
        Some(self.window_ranks()?.sorted(&self.window()?, self.header.sums.count))
    }

    /// [`PairCounts::among`] all the pairs of a window that is ranked exactly, and their counts.
    #[inline(always)]
    pub(super) fn window_pairs(&self) -> Option<([i64; 4], &PairCounts)> {
        let (totals, count) = (&self.window_ranks()?.head.totals, self.header.sums.count);
        Some((
            totals.among((u64::from(count) * u64::from(count.wrapping_sub(1)) / 2) as i64),
            totals,
        ))
    }

    #[inline(never)]
    pub(super) fn window_pair_kinds(&self) -> Option<PairKinds> {
        let ([_, ordered, ..], &PairCounts { discordant, tied, both_tied }) =
            self.window_pairs()?;
        Some(PairKinds {
            concordant: (ordered - discordant) as f64,
            discordant: discordant as f64,
            truth_tied: (tied[0] - both_tied) as f64,
            prediction_tied: (tied[1] - both_tied) as f64,
            both_tied: both_tied as f64,
        })
    }

    /// The window, and its ranks if it is ranked exactly.
    #[inline]
    pub(super) fn window_and_ranks(
        &mut self,
    ) -> Option<(&mut Header, WindowMut<'_>, Option<RanksMut<'_>>)> {
        let Self { header, cells } = self;
        let (before, ranks) = cells.split_at_mut_checked(header.layout.window_ranks().start)?;
        let window = WindowMut::new(before.get_mut(header.layout.window())?)?;
        let ranks = RanksMut::new(ranks, header.config.scale().levels());
        Some((header, window, ranks))
    }

    /// Sets up zeroed cells as an empty window.
    #[inline(never)]
    pub(super) fn init_window(&mut self) {
        if let Some((header, mut window, ranks)) = self.window_and_ranks() {
            window.init(header.config.window());
            ranks.into_iter().for_each(|mut ranks| ranks.init(header.config.window()));
        }
    }

    /// Puts a good sample in the window and its ranks, and gives the one that left.
    #[inline(never)]
    pub(super) fn swap_with_oldest(&mut self, truth: f32, prediction: f32) -> (f32, f32) {
        let Some((_, mut window, ranks)) = self.window_and_ranks() else {
            return (f32::NAN, f32::NAN);
        };
        let (old, new) = (window.oldest(), Keys::new(truth, prediction));
        match ranks {
            Some(mut ranks) => ranks.exchange(&mut window, new),
            None => window.replace_oldest(new),
        }
        old.values()
    }

    /// Comes before so many `pushes` in a row, and [`Self::catch_up_ranks`] after them.
    #[inline(never)]
    pub(super) fn defer_ranks(&mut self, pushes: usize) {
        if let Some((.., Some(mut ranks))) = self.window_and_ranks() {
            ranks.defer_for(pushes);
        }
    }

    #[inline(never)]
    pub(super) fn catch_up_ranks(&mut self) {
        if let Some((header, window, Some(mut ranks))) = self.window_and_ranks() {
            ranks.catch_up(&window.shared(), header.sums.count);
        }
    }

    /// Counts a sample into the classes of an exact window, or out of them.
    #[inline]
    pub(super) fn classify(&mut self, sample: Sample, change: i32) {
        let Self { header, cells } = self;
        let words = cells.get_mut(header.layout.window_ranks()).unwrap_or_default();
        if let Some(ranks) = RanksMut::new(words, header.config.scale().levels()) {
            let levels =
                [header.finder.level(sample.truth), header.finder.level(sample.prediction)];
            classify(ranks.classes, levels, sample.error(), change);
        }
    }
}
