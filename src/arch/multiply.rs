//! Integer products in the form that each CPU is quickest at, and two hints to the compiler.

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
    if cfg!(vectors) {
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

/// The square of `value`, times a `change` of 1 or -1.
#[inline(always)]
pub(crate) fn signed_square(value: i32, change: i32) -> i64 {
    if cfg!(any(vectors, narrow_multiply)) {
        with_sign(square(value), change)
    } else {
        i64::from(value) * i64::from(value * change)
    }
}

/// The high half of a 64-bit product.
#[inline(always)]
pub(crate) fn high_product(a: u32, b: u32) -> u32 {
    if cfg!(narrow_multiply) {
        high_product_by_halves(a, b)
    } else {
        ((u64::from(a) * u64::from(b)) >> 32) as u32
    }
}

/// Four 32-bit products, in half the instructions of the C runtime's 64-bit one.
#[inline(always)]
fn high_product_by_halves(left: u32, right: u32) -> u32 {
    let ([a, b], [c, d]) = ([left >> 16, left & 0xFFFF], [right >> 16, right & 0xFFFF]);
    let low = a * d + ((b * d) >> 16);
    let middle = b * c + (low & 0xFFFF);
    a * c + (low >> 16) + (middle >> 16)
}

/// Products of counts outgrow 64 bits.
#[inline(always)]
pub(crate) fn product(a: u64, b: u64) -> i128 {
    (u128::from(a) * u128::from(b)) as i128
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_give_the_high_product() {
        let values = || (0..=u32::MAX).step_by(9_999_991).chain([65_535, 65_536, u32::MAX]);
        for (a, b) in values().flat_map(|a| values().map(move |b| (a, b))) {
            assert_eq!(
                u64::from(high_product_by_halves(a, b)),
                (u64::from(a) * u64::from(b)) >> 32
            );
        }
    }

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
