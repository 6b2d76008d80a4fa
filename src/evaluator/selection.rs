//! The samples of a window that each one is compared with, to find its influence on ranks.

use core::iter::StepBy;

pub(super) const MOST: usize = 1024;

/// At most 1,024 samples, evenly spaced. A host gathers them, so that vectors can compare them.
pub(super) struct Selection<I> {
    samples: StepBy<I>,
    #[cfg(simd)]
    gathered: ([[i32; MOST]; 2], usize),
}

impl<I: Iterator<Item = (i32, i32)> + Clone> Selection<I> {
    #[inline(always)]
    pub fn of(samples: I, count: u32) -> Self {
        let selection = Self {
            samples: samples.step_by((count as usize).div_ceil(MOST).max(1)),
            #[cfg(simd)]
            gathered: ([[0; MOST]; 2], 0),
        };
        #[cfg(simd)]
        let selection = selection.gather();
        selection
    }

    #[cfg(simd)]
    #[inline(always)]
    fn gather(mut self) -> Self {
        let ([truths, predictions], length) = &mut self.gathered;
        for (room, sample) in truths.iter_mut().zip(predictions).zip(&mut self.samples) {
            (*room.0, *room.1) = sample;
            *length += 1;
        }
        self
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (i32, i32)> + Clone {
        #[cfg(simd)]
        {
            let ([truths, predictions], length) = &self.gathered;
            truths[..MOST.min(*length)].iter().copied().zip(predictions.iter().copied())
        }
        #[cfg(not(simd))]
        self.samples.clone()
    }
}
