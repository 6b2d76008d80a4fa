//! Counts a batch whose predictions are all levels of a short ordinal scale. Such a sample costs
//! one increment, since its cell says everything about it.

use crate::arch::sizes::RUN;
use crate::bins::{Intake, Sample};

const LEVELS: usize = 64;

pub(crate) struct LevelTally {
    intake: Intake,
    counts: [u32; LEVELS * LEVELS],
}

impl LevelTally {
    /// Below this many samples, clearing and reading the counts costs more than they save.
    const FEWEST_SAMPLES: usize = 1024;

    pub fn suits(intake: &Intake, samples: usize) -> bool {
        intake.has_plain_levels()
            && samples >= Self::FEWEST_SAMPLES
            && intake.ruler.span >> intake.ruler.shift() < LEVELS as i32
    }

    #[inline(always)]
    pub fn new(intake: &Intake) -> Self {
        Self { intake: *intake, counts: [0; LEVELS * LEVELS] }
    }

    /// Counts up to [`RUN`] samples if each truth and prediction is a level, and otherwise none.
    #[inline(always)]
    pub fn add(&mut self, truth: &[f32], prediction: &[f32]) -> bool {
        let (intake, mut cells, mut off_level) = (self.intake, [0u32; RUN], 0);
        for (cell, (&truth, &prediction)) in cells.iter_mut().zip(truth.iter().zip(prediction)) {
            let ((row, row_fits), (column, column_fits)) =
                (intake.level(truth), intake.level(prediction));
            *cell = row.wrapping_mul(LEVELS as u32).wrapping_add(column);
            off_level |= u32::from(!(row_fits & column_fits));
        }
        if off_level == 0 {
            for &cell in cells.iter().take(truth.len().min(prediction.len())) {
                self.counts[cell as usize % (LEVELS * LEVELS)] += 1;
            }
        }
        off_level == 0
    }

    /// Each sample that was counted, and how often.
    pub fn samples(&self) -> impl Iterator<Item = (Sample, u32)> {
        let shift = self.intake.ruler.shift();
        let levels = (self.intake.ruler.span >> shift) as usize + 1;
        let rows = self.counts.as_chunks::<LEVELS>().0.iter().take(levels).zip(0..);
        rows.flat_map(move |(counts, row): (_, i32)| {
            let cells = counts.iter().take(levels).zip(0..).filter(|&(&count, _)| count != 0);
            cells.map(move |(&count, column): (_, i32)| {
                (Sample { truth: row << shift, prediction: column << shift }, count)
            })
        })
    }
}
