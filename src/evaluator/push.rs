//! One sample at a time: a short path for usual samples, and a general one.

use super::{Evaluator, Header};
use crate::arch::dispatched;
use crate::arch::tree_walk::Updater;
use crate::bins::{Entry, Sample, key_value};
use crate::measure::counts::Side;
use crate::state::sums::Sums;
use crate::state::table::moves::Samples;
use crate::state::table::rank_table::{self, RankTableMut};
use crate::state::window::ring::WindowRef;
use crate::{Result, Status, Taken};

impl Evaluator {
    /// Scores one sample. A refused one changes only the [counters](Self::counters).
    ///
    /// A prediction up to four spans past either end of the scale counts at face value. One
    /// further out is [`Taken::Wild`], and counts as four spans out.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale, Status, Taken};
    /// # let mut memory = Memory::<8192>::new();
    /// let evaluator = memory.init(&Config::new(Scale::PHQ8))?;
    /// assert_eq!(evaluator.push(7.0, 8.4), Ok(Taken::AtFaceValue));
    /// assert_eq!(evaluator.push(7.0, 1e9), Ok(Taken::Wild));
    /// assert_eq!(evaluator.push(25.0, 8.4), Err(Status::TruthOffScale));
    /// # Ok::<(), Status>(())
    /// ```
    #[inline(always)]
    pub fn push(&mut self, truth: f32, prediction: f32) -> Result<Taken> {
        outcome(self.push_status(truth, prediction))
    }

    /// Scores two integers, with the same result as [pushing](Self::push) the nearest floats. On
    /// an ordinal scale it is quicker where there is no FPU.
    ///
    /// ```
    /// # use ordeval::{Config, Memory, Scale};
    /// # let mut memory = Memory::<8192>::new();
    /// // An int8 model, whose outputs from -128 to 127 stand for 0 to 24.
    /// let evaluator = memory.init(&Config::new(Scale::PHQ8.with_output_range(-128.0, 127.0)))?;
    /// evaluator.push_integers(21, 127)?;
    /// assert_eq!(evaluator.mae()?, 3.0);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    #[doc(alias = "push_i32")]
    #[inline]
    pub fn push_integers(&mut self, truth: i32, prediction: i32) -> Result<Taken> {
        outcome(self.push_integers_status(truth, prediction))
    }

    /// [`Evaluator::push_integers`] for a real-valued truth and a quantised model's output.
    #[inline]
    pub fn push_quantised(&mut self, truth: f32, prediction: i32) -> Result<Taken> {
        outcome(self.push_quantised_status(truth, prediction))
    }

    /// [`Evaluator::push_integers`], with the outcome as one status.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push_integers_status(&mut self, truth: i32, prediction: i32) -> Status {
        match self.usual_integer(self.header.intake.integer_truth(truth), prediction) {
            Some(sample) => self.add_usual(sample, prediction as f32),
            None => self.push_any(truth as f32, prediction as f32),
        }
    }

    /// [`Evaluator::push_quantised`], with the outcome as one status.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push_quantised_status(&mut self, truth: f32, prediction: i32) -> Status {
        match self.usual_integer(self.header.intake.usual_truth(truth), prediction) {
            Some(sample) => self.add_usual(sample, prediction as f32),
            None => self.push_any(truth, prediction as f32),
        }
    }

    /// The sample of an integer prediction, if it can take the short path. That is open to an output
    /// range too.
    #[inline(always)]
    fn usual_integer(&self, truth_steps: Option<i32>, prediction: i32) -> Option<Sample> {
        let header = &self.header;
        let sample = Sample {
            truth: truth_steps?,
            prediction: header.intake.integer_prediction(prediction)?,
        };
        (header.sums.count < header.integer_path_until).then_some(sample)
    }

    /// [`Evaluator::push`], with the outcome as one status.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push_status(&mut self, truth: f32, prediction: f32) -> Status {
        let header = &self.header;
        if header.sums.count < header.short_path_until
            && let Some(sample) = header.intake.usual(truth, prediction)
        {
            return self.add_usual(sample, prediction);
        }
        self.push_any(truth, prediction)
    }

    #[inline(always)]
    fn add_usual(&mut self, sample: Sample, prediction: f32) -> Status {
        self.header.sums.change(sample, 1);
        if self.header.layout.table().is_empty() {
            Status::Ok
        } else {
            add_to_table(self, sample, prediction)
        }
    }

    /// The general path.
    #[inline(never)]
    fn push_any(&mut self, truth: f32, prediction: f32) -> Status {
        let (sample, taken) = match self.header.intake.admit(truth, prediction) {
            Ok(admitted) => admitted,
            Err(refusal) => {
                self.header.counters.count(refusal);
                return refusal;
            }
        };
        if self.room() == 0 {
            return Status::Full;
        }
        if taken == Taken::Wild {
            self.header.counters.count(Status::WildPrediction);
        }
        if self.config().has_window() {
            let (truth, prediction) = self.swap_with_oldest(truth, prediction);
            // An unused slot holds NaN, which is refused.
            if let Ok((leaving, _)) = self.header.intake.admit(truth, prediction) {
                self.change::<-1>(leaving, prediction);
            }
        }
        self.change::<1>(sample, prediction);
        self.end_block_if_due();
        taken.into()
    }

    /// Adds a sample to the sums, and to the table or a window's classes. A `CHANGE` of -1 takes it
    /// out again.
    #[inline(always)]
    fn change<const CHANGE: i32>(&mut self, sample: Sample, prediction: f32) {
        change_sums(&mut self.header.sums, sample, CHANGE);
        if self.header.layout.table().is_empty() {
            self.classify(sample, CHANGE);
        } else if CHANGE > 0 {
            add_to_table(self, sample, prediction);
        } else {
            take_from_table(self, sample, prediction);
        }
    }

    /// The table comes first among the cells.
    #[inline(always)]
    fn change_table(&mut self, kernel: impl Updater, entry: Entry, change: i32) {
        let total = (change > 0).then_some(&self.header.sums.count);
        let bins = match rank_table::bins_of(&self.cells, &self.header.finder, &entry, total) {
            Some(bins) => bins,
            None if change > 0 => self.move_bins(entry.places[0], entry.places[1]),
            None => return,
        };
        rank_table::change(&mut self.cells, kernel, &entry, bins, change);
    }

    /// Gives the bins for a sample that is in the sums and any window, but not yet in the table.
    #[cold]
    #[inline(never)]
    fn move_bins(&mut self, truth: i32, prediction: i32) -> [usize; 2] {
        let (header, cells) = (&self.header, &mut self.cells);
        let (table, window) =
            cells.split_at_mut_checked(header.layout.table().end).unwrap_or_default();
        let Some(mut table) = RankTableMut::new(table, header.extents()) else { return [0; 2] };
        let (window, count) = (WindowRef::new(window), header.sums.count);
        let earlier = |place: usize| {
            let (truths, predictions) = window.as_ref().filter(|_| place as u32 + 1 < count)?.run(
                count,
                place as u32,
                1,
            )?;
            let prediction = key_value(*predictions.first()?);
            let (sample, _) = header.intake.admit(key_value(*truths.first()?), prediction).ok()?;
            Some(header.entry_of(sample, prediction))
        };
        let samples = header.config.has_window().then_some(&earlier as Samples<'_>);
        table.grid.spread_out();
        let row = table.make_room(Side::Truth, truth, count, samples);
        let column = table.make_room(Side::Prediction, prediction, count, samples);
        table.end_moves();
        [row, column]
    }

    /// Takes out some of its samples again, if the config keeps nothing but sums.
    pub(crate) fn take_out_sums(&mut self, part: &Self) {
        self.header.sums.remove(&part.header.sums);
    }

    pub(crate) fn sums(&self) -> &Sums {
        &self.header.sums
    }

    /// How many more samples a whole-stream evaluator can take.
    pub(super) fn room(&self) -> u32 {
        Sums::CAPACITY.saturating_sub(self.header.sums.count)
    }

    pub(super) fn choose_push_path(&mut self) {
        // The sample that ends a block takes the general path.
        let block_end =
            self.blocks().map_or(u32::MAX, |blocks| blocks.next_end().saturating_sub(1));
        let until = if self.config().has_window() { 0 } else { block_end.min(Sums::CAPACITY) };
        let header = &mut self.header;
        header.short_path_until = if header.intake.is_direct() { until } else { 0 };
        header.integer_path_until = if header.intake.takes_integers() { until } else { 0 };
    }
}

impl Header {
    /// For a sample in a window. Firmware keeps one copy.
    #[cfg_attr(free_inlining, inline(always))]
    #[cfg_attr(not(free_inlining), inline(never))]
    fn entry_of(&self, sample: Sample, prediction: f32) -> Entry {
        Entry::new(&self.intake, &self.finder, sample, prediction)
    }
}

dispatched! {
    /// Gives a status, so that a push can end by jumping here.
    fn add_to_table(kernel, evaluator: &mut Evaluator, sample: Sample, prediction: f32) -> Status {
        let Header { intake, finder, .. } = &evaluator.header;
        let entry = Entry::new(intake, finder, sample, prediction);
        evaluator.change_table(kernel, entry, 1);
        Status::Ok
    }
}

dispatched! {
    fn take_from_table(kernel, evaluator: &mut Evaluator, sample: Sample, prediction: f32) -> () {
        evaluator.change_table(kernel, evaluator.header.entry_of(sample, prediction), -1);
    }
}

/// Firmware keeps one copy for both changes.
#[cfg_attr(free_inlining, inline(always))]
#[cfg_attr(not(free_inlining), inline(never))]
fn change_sums(sums: &mut Sums, sample: Sample, change: i32) {
    sums.change(sample, change);
}

#[inline(always)]
pub(super) fn outcome(status: Status) -> Result<Taken> {
    match status {
        Status::Ok => Ok(Taken::AtFaceValue),
        Status::WildPrediction => Ok(Taken::Wild),
        refusal => Err(refusal),
    }
}
