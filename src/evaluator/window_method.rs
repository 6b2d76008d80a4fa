//! Chooses how a host ranks an exact window: by level while every prediction in it is one, and
//! otherwise slot by slot. No reading depends on the choice.

use super::{Evaluator, Header};
use crate::accumulate::window::WindowMut;
use crate::accumulate::window_afresh::{classify_afresh, rank_by_slot};
use crate::accumulate::window_ranks::RanksMut;
use crate::simd::dispatched;

dispatched! {
    fn change(simd, ranks: &mut RanksMut<'_>, levels: [usize; 2], count: u32, by: i32) -> () {
        ranks.change_by_level(simd, levels, count, by);
    }
}

/// Counts a sample's pairs in or out, if the window is ranked by level.
#[inline(always)]
pub(super) fn change_if_by_level(ranks: &mut RanksMut<'_>, levels: [u32; 2], count: u32, by: i32) {
    if ranks.is_by_level() {
        change(ranks, levels.map(|level| level as usize), count, by);
    }
}

impl Header {
    /// Whether a prediction ends the ranking by level, or it is time to look for a way back to it.
    /// Looking once in each turn of the ring keeps the mean cost of both changes small.
    #[inline(always)]
    pub(super) fn may_rank_otherwise(
        &self,
        window: &WindowMut<'_>,
        ranks: &RanksMut<'_>,
        prediction: f32,
    ) -> bool {
        if ranks.is_by_level() {
            !self.intake.level(prediction).1
        } else {
            window.is_at_start()
                && self.intake.has_plain_levels()
                && self.intake.level(prediction).1
        }
    }
}

impl Evaluator {
    /// Makes the ranks fit to take a prediction.
    pub(super) fn rank_to_suit(&mut self, prediction: f32) -> Option<()> {
        let (header, window, mut ranks) = self.exact_window()?;
        header.may_rank_otherwise(&window, &ranks, prediction).then_some(())?;
        if ranks.is_by_level() {
            self.rank_by_slot()
        } else {
            ranks.suits_levels(&window, &header.intake).then_some(())?;
            ranks.rank_by_level(&window, &header.intake)
        }
    }

    /// Rewrites the ranks for the samples that the window holds.
    pub(super) fn rank_window_afresh(&mut self) -> Option<()> {
        let (header, window, mut ranks) = self.exact_window()?;
        classify_afresh(&window, &mut ranks, &header.intake, &header.leveller);
        if ranks.suits_levels(&window, &header.intake) {
            ranks.rank_by_level(&window, &header.intake)
        } else {
            self.rank_by_slot()
        }
    }

    fn rank_by_slot(&mut self) -> Option<()> {
        let (header, window, words) = self.window_and_ranks()?;
        rank_by_slot(window, words, header.config.scale().levels())
    }

    #[inline(always)]
    fn exact_window(&mut self) -> Option<(&Header, WindowMut<'_>, RanksMut<'_>)> {
        let (header, window, words) = self.window_and_ranks()?;
        Some((header, window, RanksMut::new(words, header.config.scale().levels())?))
    }
}

#[cfg(all(test, feature = "windows"))]
mod tests {
    use crate::{Config, Evaluator, Scale};

    #[test]
    fn levels_are_ranked_by_level_whenever_their_tree_fits() {
        for (levels, length, fits) in [(5, 100, true), (5, 48, false), (25, 600, false)] {
            let config = Config::new(Scale::ordinal(1, levels)).with_window(length);
            let mut memory = vec![0; config.words()];
            let window = Evaluator::init(&mut memory, &config).unwrap();
            let mut is_by_level_after = |prediction, pushes| {
                (0..pushes).for_each(|_| _ = window.push(2.0, prediction));
                window.window_tree().is_some()
            };
            assert_eq!(is_by_level_after(3.0, 1), fits);
            assert!(!is_by_level_after(3.5, 1) && !is_by_level_after(3.0, length));
            assert_eq!(is_by_level_after(3.0, length), fits);
        }
    }

    #[test]
    fn a_long_batch_chooses_at_once() {
        let config = Config::new(Scale::ordinal(1, 5)).with_window(700);
        let mut memory = vec![0; config.words()];
        let window = Evaluator::init(&mut memory, &config).unwrap();
        for (prediction, is_level) in [(3.0, true), (3.5, false), (3.0, true)] {
            window.push_many(&[2.0; 700], &[prediction; 700]).unwrap();
            assert_eq!(window.window_tree().is_some(), is_level);
        }
    }
}
