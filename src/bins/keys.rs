//! Integers that order as floats do.

/// An integer that orders as the float does, with -0.0 equal to 0.0 and NaN beyond infinity.
#[inline(always)]
pub(crate) const fn order_key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    let sign = bits >> 31;
    ((bits & i32::MAX) ^ sign) - sign
}

/// As [`order_key`], but with -0.0 just below 0.0, which takes one instruction less.
#[inline(always)]
pub(super) const fn total_key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) as u32 >> 1) as i32
}

/// The inverse of [`order_key`].
#[inline(always)]
pub(crate) const fn key_value(key: i32) -> f32 {
    f32::from_bits(key.unsigned_abs() | (key & i32::MIN) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_order_as_floats_do() {
        let values = [f32::NEG_INFINITY, -2.5, -1e-45, 0.0, 1e-45, 1.0, f32::MAX, f32::INFINITY];
        assert!(values.map(order_key).is_sorted_by(|a, b| a < b));
        assert_eq!(values.map(order_key).map(key_value), values);
        assert_eq!(order_key(-0.0), order_key(0.0));
    }
}
