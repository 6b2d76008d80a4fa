//! The mean and variance of healthy readings, for learned rules and for fits alike.

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// Plain sums, since a division costs firmware ten times what a product does.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Tally {
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

impl Tally {
    #[inline(never)]
    pub fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// The variance times the count squared.
    pub fn scatter(&self) -> f64 {
        (self.count * self.squares - self.sum * self.sum).abs()
    }
}
