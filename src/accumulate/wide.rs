//! 96-bit sums, at nearly the cost of 64-bit ones.

/// A sum kept in two fields, so that arrays of them need no padding.
pub(crate) struct Wide<'a> {
    pub low: &'a mut u64,
    pub high: &'a mut u32,
}

impl Wide<'_> {
    #[inline(always)]
    pub fn join(low: u64, high: u32) -> i128 {
        i128::from(high) << 64 | i128::from(low)
    }

    #[inline(always)]
    pub fn add(self, term: u64) {
        let carried;
        (*self.low, carried) = self.low.overflowing_add(term);
        if carried {
            rarely();
            *self.high += 1;
        }
    }

    /// Adds a term, or takes it out again if `change` is -1.
    #[inline(always)]
    pub fn change(self, term: u64, change: i32) {
        if change > 0 { self.add(term) } else { self.add_wide(-i128::from(term)) }
    }

    /// Adds a term of either sign.
    #[inline(always)]
    pub fn add_wide(self, term: i128) {
        let sum = Self::join(*self.low, *self.high) + term;
        (*self.low, *self.high) = (sum as u64, (sum >> 64) as u32);
    }
}

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline(always)]
fn rarely() {}

#[inline(always)]
pub(crate) fn square(value: i32) -> u64 {
    (i64::from(value) * i64::from(value)) as u64
}

/// Converts by halves, since 32-bit C runtimes have no 128-bit conversion.
#[inline]
pub(crate) fn to_f64(value: i128) -> f64 {
    const TWO_TO_64: f64 = 18_446_744_073_709_551_616.0;
    let magnitude = value.unsigned_abs();
    let converted = (magnitude >> 64) as u64 as f64 * TWO_TO_64 + magnitude as u64 as f64;
    if value < 0 { -converted } else { converted }
}
