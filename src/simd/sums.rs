//! The eight sums behind `Moments`, for one sample and for whole arrays.

#[cfg(simd)]
use fearless_simd::{Simd, SimdBase, SimdFloat, f64x2};
use zerocopy::FromBytes;

/// With x and y the shifted truth and prediction, and e the error. They are kept in pairs, each of
/// which one instruction updates.
#[derive(Clone, Copy, Debug, FromBytes)]
#[repr(C)]
pub(crate) struct Sums {
    /// x, y
    pub(crate) shifted: [f64; 2],
    /// x^2, y^2
    pub(crate) squares: [f64; 2],
    /// xy, e^2
    pub(crate) products: [f64; 2],
    /// e, |e|
    pub(crate) errors: [f64; 2],
}

impl Sums {
    pub(crate) const ZERO: Self =
        Self { shifted: [0.0; 2], squares: [0.0; 2], products: [0.0; 2], errors: [0.0; 2] };

    #[inline(always)]
    pub(crate) fn push(&mut self, shift: [f64; 2], truth: f64, prediction: f64) {
        let (x, y, error) = (truth - shift[0], prediction - shift[1], prediction - truth);
        self.merge(&Self {
            shifted: [x, y],
            squares: [x * x, y * y],
            products: [x * y, error * error],
            errors: [error, error.abs()],
        });
    }

    #[inline(always)]
    pub(crate) fn merge(&mut self, other: &Self) {
        add(&mut self.shifted, other.shifted);
        add(&mut self.squares, other.squares);
        add(&mut self.products, other.products);
        add(&mut self.errors, other.errors);
    }

    /// The sums of two arrays of one length.
    pub(crate) fn of<T: Copy + Into<f64>>(shift: [f64; 2], truth: &[T], prediction: &[T]) -> Self {
        #[cfg(simd)]
        return super::dispatch!(simd => Self::on_vectors(simd, shift, truth, prediction));
        #[cfg(not(simd))]
        Self::ZERO.with_each(shift, truth, prediction)
    }

    #[inline(always)]
    fn with_each<T: Copy + Into<f64>>(
        mut self,
        shift: [f64; 2],
        truth: &[T],
        prediction: &[T],
    ) -> Self {
        for (&truth, &prediction) in truth.iter().zip(prediction) {
            self.push(shift, truth.into(), prediction.into());
        }
        self
    }

    #[cfg(simd)]
    #[inline(always)]
    fn on_vectors<S: Simd, T: Copy + Into<f64>>(
        simd: S,
        shift: [f64; 2],
        truth: &[T],
        prediction: &[T],
    ) -> Self {
        let truth = truth.chunks_exact(S::f64s::LEN);
        let prediction = prediction.chunks_exact(S::f64s::LEN);
        let rest = (truth.remainder(), prediction.remainder());
        let [mut x_sum, mut y_sum, mut xx, mut yy, mut xy, mut squared, mut signed, mut absolute] =
            [S::f64s::splat(simd, 0.0); 8];
        for (truth, prediction) in truth.zip(prediction) {
            let truth = S::f64s::from_fn(simd, |lane| truth[lane].into());
            let prediction = S::f64s::from_fn(simd, |lane| prediction[lane].into());
            let (x, y, error) = (truth - shift[0], prediction - shift[1], prediction - truth);
            x_sum += x;
            y_sum += y;
            xx = x.mul_add(x, xx);
            yy = y.mul_add(y, yy);
            xy = x.mul_add(y, xy);
            squared = error.mul_add(error, squared);
            signed += error;
            absolute += error.abs();
        }
        let sums = Self {
            shifted: [x_sum.reduce_sum(), y_sum.reduce_sum()],
            squares: [xx.reduce_sum(), yy.reduce_sum()],
            products: [xy.reduce_sum(), squared.reduce_sum()],
            errors: [signed.reduce_sum(), absolute.reduce_sum()],
        };
        sums.with_each(shift, rest.0, rest.1)
    }
}

#[inline(always)]
fn add(sums: &mut [f64; 2], terms: [f64; 2]) {
    #[cfg(simd)]
    {
        let vector = |pair| f64x2::load_array(super::baseline(), pair);
        (vector(*sums) + vector(terms)).store_array(sums);
    }
    #[cfg(not(simd))]
    {
        *sums = [sums[0] + terms[0], sums[1] + terms[1]];
    }
}

#[cfg(all(test, simd))]
mod tests {
    use super::*;

    /// Small integers sum exactly in any order, so every instruction set must give the same bits.
    fn matches_one_by_one<S: Simd>(simd: S) {
        let truth: Vec<f32> = (0..70).map(|i| (i * 7 % 23) as f32).collect();
        let prediction: Vec<f32> = (0..70).map(|i| (i * 5 % 19) as f32).collect();
        for length in 0..=truth.len() {
            let (x, y, shift) = (&truth[..length], &prediction[..length], [3.0, -2.0]);
            let fast = simd.vectorize(|| Sums::on_vectors(simd, shift, x, y));
            assert_eq!(format!("{fast:?}"), format!("{:?}", Sums::ZERO.with_each(shift, x, y)));
        }
    }

    #[test]
    fn every_instruction_set_of_this_cpu_gives_the_same_sums() {
        matches_one_by_one(crate::simd::baseline());
        #[cfg(target_arch = "x86_64")]
        {
            crate::simd::x86::avx2().map(matches_one_by_one);
            crate::simd::x86::avx512().map(matches_one_by_one);
        }
    }
}
