//! The samples of a window that each one is compared with, to find its influence on ranks.

pub(super) const MOST: usize = 1024;

/// Slots of a window that lie a step apart, from the oldest sample's round the ring. They depend
/// on the samples' ages alone, so a window that was loaded gives the same samples.
#[derive(Clone)]
pub(super) struct Slots {
    slot: u32,
    step: u32,
    count: u32,
    left: u32,
}

impl Slots {
    /// All `count` slots in use. `next` is the slot that the next sample takes.
    #[inline(always)]
    pub fn oldest_first(next: u32, count: u32) -> Self {
        Self { slot: if next < count { next } else { 0 }, step: 1, count, left: count }
    }

    /// At most [`MOST`] of them. A step near the golden section spreads them over the window, and
    /// one with no factor of the count neither repeats nor keeps time with periodic data.
    #[inline(always)]
    pub fn thinned(self) -> Self {
        if self.count <= MOST as u32 {
            return self;
        }
        Self { step: golden_step(self.count), left: MOST as u32, ..self }
    }
}

#[inline(never)]
fn golden_step(count: u32) -> u32 {
    let mut step = ((u64::from(count) * 0x9E37_79B9) >> 32) as u32;
    loop {
        let (mut factor, mut rest) = (count, step);
        while let Some(next) = factor.checked_rem(rest) {
            (factor, rest) = (rest, next);
        }
        if factor == 1 {
            return step;
        }
        step += 1;
    }
}

impl Iterator for Slots {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let (slot, next) = (self.slot, self.slot + self.step);
        self.slot = next.checked_sub(self.count).unwrap_or(next);
        Some(slot as usize)
    }
}

/// The samples in some [thinned](Slots::thinned) slots. A host gathers them, so that vectors can
/// compare them.
pub(super) struct Selection<I> {
    samples: I,
    #[cfg(simd)]
    gathered: ([[i32; MOST]; 2], usize),
}

impl<I: Iterator<Item = (i32, i32)> + Clone> Selection<I> {
    #[inline(always)]
    pub fn of(samples: I) -> Self {
        let selection = Self {
            samples,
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
