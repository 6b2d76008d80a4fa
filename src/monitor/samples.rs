//! The latest labelled samples, summed apart from the evaluator. So a recent fault shows whether
//! that holds a window, time buckets or the whole stream.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::learned::{self, BLOCKS, Baseline, Grain, QUARANTINE, UNIT_SHIFT, covariance};
use crate::bins::Sample;
use crate::measure::error;
use crate::measure::summary::Errors;

#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct SampleBlock {
    labels: u32,
    /// The labels that were not scored.
    lost: u32,
    /// Of the truth t and the prediction p, held to the scale: t, p, t^2, p^2 and tp.
    sums: [u64; 5],
}

#[derive(Clone, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Samples {
    /// The exponentially weighted means of the squared error and of the error, in steps.
    recent_square: i64,
    recent_error: i32,
    /// How many blocks must end before the baselines learn again.
    pub quarantine: u16,
    oldest: u16,
    /// The current one first.
    blocks: [SampleBlock; BLOCKS],
}

impl Samples {
    /// Counts a sample on a scale of `span` steps. In the recent errors, it has a weight of 2 to
    /// the minus `shift`.
    #[inline]
    pub fn add(&mut self, sample: Sample, span: i32, shift: u32) {
        let error = sample.error();
        self.recent_error += (error - self.recent_error) >> shift;
        self.recent_square += (i64::from(error) * i64::from(error) - self.recent_square) >> shift;

        // Held to the scale, one wild prediction does not pass for a change in the model.
        let prediction = sample.prediction.min(span).max(0) as u32 >> UNIT_SHIFT;
        let truth = sample.truth as u32 >> UNIT_SHIFT;
        let [SampleBlock { labels, sums, .. }, ..] = &mut self.blocks;
        *labels += 1;
        sums[0] += u64::from(truth);
        sums[1] += u64::from(prediction);
        sums[2] += u64::from(truth * truth);
        sums[3] += u64::from(prediction * prediction);
        sums[4] += u64::from(truth * prediction);
    }

    /// Counts a label that was not scored.
    pub fn add_lost(&mut self) {
        self.blocks[0].labels += 1;
        self.blocks[0].lost += 1;
    }

    pub fn is_block_full(&self, length: u32) -> bool {
        self.blocks[0].labels >= length
    }

    /// Gives the baselines the horizon's RMSE, bias and correlation, and then drops its oldest block.
    pub fn end_block(
        &mut self,
        length: u32,
        level: f32,
        [rmse, bias, pearson]: [&mut Baseline; 3],
    ) {
        let [lost, labels] = self.lost_of_all();
        let is_full = labels == length * BLOCKS as u32 && lost <= 2 * length;
        let count = if is_full { (labels - lost) as f32 } else { f32::NAN };
        let [t, p, tt, pp, tp] = learned::total(self.blocks.each_ref().map(|block| &block.sums));
        let (grain, noise) = (Grain::new(level, count).variance, 1.0 / count);
        let mse = (tt + pp - tp - tp) as f32 * noise + grain;

        // Fisher's z of the correlation, which is undefined while the truth is flat.
        let (of_truth, shared) = (covariance(count, t, t, tt), covariance(count, t, p, tp));
        let most = learned::sqrt((of_truth + grain) * (covariance(count, p, p, pp) + grain));
        let odds = if of_truth > grain { (most + shared) / (most - shared) } else { f32::NAN };

        self.quarantine = self.quarantine.saturating_sub(1);
        let may_learn = self.quarantine == 0;
        rmse.take(learned::log_of_root(mse), noise, may_learn);
        bias.take((p - t) as f32 * noise, mse * noise, may_learn);
        pearson.take(learned::log_of_root(odds), noise, may_learn);
        learned::rotate(&mut self.blocks, &mut self.oldest, |_| ());
    }

    /// Starts a new recording.
    pub fn restart(&mut self) {
        zerocopy::FromZeros::zero(self);
        self.quarantine = QUARANTINE;
    }

    /// Whether blocks of this length could hold these counts and sums.
    pub fn is_possible(&self, length: u32) -> bool {
        self.recent_error.unsigned_abs() >> 29 == 0
            && self.recent_square >> 58 == 0
            && self.blocks.iter().all(|block| {
                (block.lost..=length).contains(&block.labels)
                    && block.sums.iter().all(|&sum| sum <= u64::from(block.labels) << 32)
            })
    }

    /// The recent labels that were not scored, and all the recent labels.
    pub fn lost_of_all(&self) -> [u32; 2] {
        let blocks = self.blocks.iter();
        blocks.fold([0; 2], |[lost, all], block| [lost + block.lost, all + block.labels])
    }

    pub fn recent_bias(&self, step: f64) -> f64 {
        f64::from(self.recent_error) * step
    }

    pub fn recent_rmse(&self, step: f64) -> crate::Result<f64> {
        let squared = self.recent_square as f64 * (step * step);
        error::rmse(&Errors { count: 1.0, squared, ..Errors::default() })
    }
}
