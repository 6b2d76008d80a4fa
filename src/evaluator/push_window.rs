//! A host's short path to a window. It finds the window's parts once, where the general path finds
//! them at each step to spare firmware's stack.

use super::{Evaluator, MAGIC};
use crate::Status;
use crate::accumulate::window::Keys;
use crate::accumulate::window_ranks::RanksMut;

impl Evaluator {
    /// The copy without `RANKS` makes no call for a usual sample, and so saves few registers.
    #[inline(never)]
    pub(super) fn slide<const RANKS: bool>(&mut self, truth: f32, prediction: f32) -> Status {
        match self.slide_usual::<RANKS>(truth, prediction) {
            Some(()) => Status::Ok,
            None => self.push_any(truth, prediction),
        }
    }

    /// Changes nothing unless there is a window, and both the sample that enters and the one that
    /// leaves are good and not wild.
    #[inline(always)]
    fn slide_usual<const RANKS: bool>(&mut self, truth: f32, prediction: f32) -> Option<()> {
        if !(self.header.intake.is_direct() && self.header.magic == MAGIC) {
            return None;
        }
        let entering = self.header.intake.usual(truth, prediction)?;
        let (header, mut window, ranks) = self.window_and_ranks()?;
        let (old_truth, old_prediction) = window.oldest()?.1.values();
        let leaving = header.intake.with_good_truth(old_truth, old_prediction);
        if leaving.is_none() && !old_truth.is_nan() {
            return None;
        }
        let keys = Keys::new(truth, prediction);
        if RANKS && let Some(mut ranks) = RanksMut::new(ranks, header.config.scale().levels()) {
            if header.may_rank_otherwise(&window, &ranks, prediction) {
                return None;
            }
            ranks.exchange(&window, &keys);
            window.replace_oldest(keys);
            if let Some(leaving) = leaving {
                header.sums.change(leaving, -1);
                header.classify(&mut ranks, leaving, -1);
            }
            header.sums.change(entering, 1);
            header.classify(&mut ranks, entering, 1);
            return Some(());
        }
        window.replace_oldest(keys);
        if let Some(leaving) = leaving {
            self.header.sums.change(leaving, -1);
            if RANKS {
                self.change_table::<-1>(leaving, old_prediction);
            }
        }
        self.header.sums.change(entering, 1);
        if RANKS {
            self.change_table::<1>(entering, prediction);
        }
        Some(())
    }
}
