//! 95-bit sums, at nearly the cost of 64-bit ones.

const LOW_BITS: u32 = 63;

/// A sum kept in two fields, so that arrays of them need no padding.
///
/// The low word's top bit is clear between additions. It catches a carry, so that an addition is
/// one multiply-accumulate, and one test of a sign serves several sums.
pub(crate) struct Wide<'a> {
    pub low: &'a mut u64,
    pub high: &'a mut u32,
}

impl Wide<'_> {
    /// The low and high words of a sum. They split at bit 63, not 64.
    #[inline(always)]
    pub fn split(sum: i128) -> (u64, u32) {
        (sum as u64 & u64::MAX >> 1, (sum >> LOW_BITS) as u32)
    }

    /// The inverse of [`Wide::split`].
    #[inline(always)]
    pub fn unsplit(low: u64, high: u32) -> i128 {
        (i128::from(high) << LOW_BITS) + i128::from(low)
    }

    /// Adds the square of `value`, or takes it out again if `change` is -1. If that gives a
    /// negative number, [`Wide::carry`] must follow.
    #[inline(always)]
    #[must_use]
    pub fn change(&mut self, value: i32, change: i32) -> i32 {
        one_at_a_time();
        let term = if cfg!(any(simd, narrow_multiply)) {
            with_sign(square(value), change)
        } else {
            i64::from(value) * i64::from(value * change)
        };
        *self.low = self.low.wrapping_add_signed(term);
        (*self.low >> 32) as i32
    }

    /// Moves the carry or the borrow, if any, of the last [`Wide::change`] to the high word.
    #[inline(always)]
    pub fn carry(self, change: i32) {
        one_at_a_time();
        let halves: &mut [u32; 2] = zerocopy::transmute_mut!(self.low);
        let top = &mut halves[usize::from(cfg!(target_endian = "little"))];
        *self.high = self.high.wrapping_add_signed((*top >> 31) as i32 * change);
        *top &= u32::MAX >> 1;
    }

    #[inline(always)]
    pub fn add_wide(self, term: i128) {
        (*self.low, *self.high) = Self::split(Self::unsplit(*self.low, *self.high) + term);
    }
}

/// Stops the compiler from interleaving the sums before and after it. On a microcontroller that
/// would take more registers and split each 64-bit load and store in two; on a host it would
/// gather them into vectors, which costs more than it saves.
#[inline(always)]
pub(crate) fn one_at_a_time() {
    core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::AcqRel);
}

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline(always)]
pub(crate) fn rarely() {}

/// The magnitude of `value` times `change`, in a form that Arm adds to a sum in one instruction.
#[inline(always)]
pub(crate) fn magnitude(value: i32, change: i32) -> i64 {
    if cfg!(simd) {
        i64::from(value.unsigned_abs()) * i64::from(change)
    } else if cfg!(narrow_multiply) {
        with_sign(value.unsigned_abs().into(), change)
    } else {
        magnitude_by_sign(value, change)
    }
}

/// `value` times a `sign` of 1 or -1.
#[inline(always)]
pub(crate) fn signed(value: i32, sign: i32) -> i64 {
    if cfg!(narrow_multiply) { i64::from(value * sign) } else { i64::from(value) * i64::from(sign) }
}

#[inline(always)]
fn magnitude_by_sign(value: i32, change: i32) -> i64 {
    i64::from(value) * i64::from((value >> 31 | 1) * change)
}

/// `term` times a `change` of 1 or -1, with no multiplication.
#[inline(always)]
pub(crate) fn with_sign(term: u64, change: i32) -> i64 {
    if change < 0 { -(term as i64) } else { term as i64 }
}

#[inline(always)]
pub(crate) fn square(value: i32) -> u64 {
    if cfg!(narrow_multiply) {
        square_by_halves(value)
    } else {
        (i64::from(value) * i64::from(value)) as u64
    }
}

/// Three 32-bit products, in a third of the instructions of the C runtime's 64-bit one.
#[inline(always)]
fn square_by_halves(value: i32) -> u64 {
    let (high, low) = (value.unsigned_abs() >> 16, value.unsigned_abs() & 0xFFFF);
    (u64::from(high * high) << 32 | u64::from(low * low)) + (u64::from(high * low) << 17)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_finds_the_same_magnitude() {
        for (value, change) in [0, 6, -7, -i32::MAX].into_iter().flat_map(|at| [(at, 1), (at, -1)])
        {
            let expected = i64::from(value.abs() * change);
            assert_eq!(magnitude_by_sign(value, change), expected);
            assert_eq!(with_sign(value.unsigned_abs().into(), change), expected);
        }
    }

    #[test]
    fn halves_give_the_whole_square() {
        for value in (i32::MIN..=i32::MAX).step_by(65_521).chain([-1, 0, 65_535, i32::MAX]) {
            assert_eq!(square_by_halves(value), i64::from(value).pow(2) as u64);
        }
    }
}
