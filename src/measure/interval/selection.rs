//! The samples of a window that each one is compared with, to find its influence on ranks.

const MOST: usize = 1024;

/// Slots of a window that lie a step apart, from the oldest sample's round the ring. They depend
/// on the samples' ages alone, so a window that was loaded gives the same samples.
#[derive(Clone)]
struct Slots {
    slot: u32,
    step: u32,
    count: u32,
    left: u32,
}

impl Slots {
    /// All `count` slots in use. `next` is the slot that the next sample takes.
    #[inline]
    fn oldest_first(next: u32, count: u32) -> Self {
        Self { slot: if next < count { next } else { 0 }, step: 1, count, left: count }
    }

    /// At most [`MOST`] of them. A step near the golden section spreads them over the window, and
    /// one with no factor of the count neither repeats nor keeps time with periodic data.
    #[inline]
    fn thinned(self) -> Self {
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

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let (slot, next) = (self.slot, self.slot + self.step);
        self.slot = next.checked_sub(self.count).unwrap_or(next);
        Some(slot as usize)
    }
}

/// Two numbers for each sample of a window, such as its keys or its ranks.
#[derive(Clone, Copy)]
pub(crate) struct Ring<'a> {
    /// By slot.
    pub values: [&'a [i32]; 2],
    /// To be added to every number.
    pub offset: i32,
    /// The slot that the next sample takes.
    pub next: u32,
    pub count: u32,
}

impl<'a> Ring<'a> {
    pub fn oldest_first(self) -> impl Iterator<Item = (i32, i32)> + Clone + use<'a> {
        self.at(Slots::oldest_first(self.next, self.count))
    }

    fn at(self, slots: Slots) -> impl Iterator<Item = (i32, i32)> + Clone + use<'a> {
        let Self { values: [first, second], offset, .. } = self;
        let value = move |values: &[i32], slot| values.get(slot).map_or(0, |at: &i32| at + offset);
        slots.map(move |slot| (value(first, slot), value(second, slot)))
    }

    pub(super) fn selection(self) -> Selection<impl Iterator<Item = (i32, i32)> + Clone + use<'a>> {
        Selection::of(self.at(Slots::oldest_first(self.next, self.count).thinned()))
    }
}

/// The samples in some [thinned](Slots::thinned) slots. They are gathered where there is room, so
/// that vectors can compare them.
pub(super) struct Selection<I> {
    #[cfg_attr(large_stack, expect(dead_code))]
    samples: I,
    #[cfg(large_stack)]
    gathered: ([[i32; MOST]; 2], usize),
}

impl<I: Iterator<Item = (i32, i32)> + Clone> Selection<I> {
    fn of(samples: I) -> Self {
        #[cfg(large_stack)]
        let mut gathered = ([[0; MOST]; 2], 0);
        #[cfg(large_stack)]
        for (at, sample) in (0..MOST).zip(samples.clone()) {
            (gathered.0[0][at], gathered.0[1][at], gathered.1) = (sample.0, sample.1, at + 1);
        }
        Self {
            samples,
            #[cfg(large_stack)]
            gathered,
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (i32, i32)> + Clone {
        #[cfg(large_stack)]
        {
            let ([truths, predictions], length) = &self.gathered;
            truths[..MOST.min(*length)].iter().copied().zip(predictions.iter().copied())
        }
        #[cfg(not(large_stack))]
        self.samples.clone()
    }
}
