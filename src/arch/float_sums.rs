//! The eight sums behind `Moments`, for one sample and for whole arrays.

#[cfg(vectors)]
use fearless_simd::{Simd, SimdBase, SimdFloat};
use zerocopy::FromBytes;

/// Single samples wait in a queue and are summed together, where there are vectors to do it.
pub(crate) const QUEUE: usize = if cfg!(vectors) { 32 } else { 0 };
/// Truths, and predictions.
pub(crate) type Queue = [[f64; QUEUE]; 2];

/// With x and y the shifted truth and prediction, and e the error.
#[derive(Clone, Copy, Debug, FromBytes)]
#[repr(C)]
pub(crate) struct FloatSums {
    /// x, y
    pub(crate) shifted: [f64; 2],
    /// x^2, y^2
    pub(crate) squares: [f64; 2],
    /// xy, e^2
    pub(crate) products: [f64; 2],
    /// e, |e|
    pub(crate) errors: [f64; 2],
}

impl FloatSums {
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
        #[cfg(vectors)]
        return super::vectors::dispatch!(simd => Self::on_vectors(simd, shift, truth, prediction));
        #[cfg(not(vectors))]
        Self::ZERO.with_each(shift, truth, prediction)
    }

    /// Adds a full queue, whose fixed length leaves no loop to run.
    #[inline(always)]
    pub(crate) fn add_queue(&mut self, shift: &[f64; 2], queue: &Queue) {
        #[cfg(vectors)]
        super::dispatched! {
            fn add(simd, sums: &mut FloatSums, shift: &[f64; 2], queue: &Queue) -> () {
                sums.merge(&FloatSums::kernel::<_, _, true>(simd, *shift, &queue[0], &queue[1]))
            }
        }
        #[cfg(vectors)]
        add(self, shift, queue);
        #[cfg(not(vectors))]
        self.merge(&Self::of(*shift, &queue[0], &queue[1]));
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

    #[cfg(vectors)]
    #[inline(always)]
    fn on_vectors<S: Simd, T: Copy + Into<f64>>(
        simd: S,
        shift: [f64; 2],
        truth: &[T],
        prediction: &[T],
    ) -> Self {
        // The same kernel twice: the compiler drops the subtraction of a literal zero.
        if shift == [0.0; 2] {
            Self::kernel::<S, T, false>(simd, [0.0; 2], truth, prediction)
        } else {
            Self::kernel::<S, T, false>(simd, shift, truth, prediction)
        }
    }

    #[cfg(vectors)]
    #[inline(always)]
    fn kernel<S: Simd, T: Copy + Into<f64>, const SHORT: bool>(
        simd: S,
        shift: [f64; 2],
        truth: &[T],
        prediction: &[T],
    ) -> Self {
        let lanes = S::f64s::LEN;
        // A second set of sums hides the latency of the first, where there are 32 registers.
        let sets = if !SHORT && (lanes == 8 || cfg!(target_arch = "aarch64")) { 2 } else { 1 };
        let truth = truth.chunks_exact(sets * lanes);
        let prediction = prediction.chunks_exact(sets * lanes);
        let rest = (truth.remainder(), prediction.remainder());
        // Adding as `term * 1 + sum` moves work from the busy adders to the multipliers. The
        // narrowest vectors may have no fused instruction, so there the compiler may undo it.
        let one = S::f64s::splat(
            simd,
            if SHORT || lanes == 2 { 1.0 } else { core::hint::black_box(1.0) },
        );
        // Adding to minus zero changes nothing, so the compiler can leave it out.
        let mut sums = [[S::f64s::splat(simd, if SHORT { -0.0 } else { 0.0 }); 8]; 2];
        for (truth, prediction) in truth.zip(prediction) {
            for (set, sums) in sums.iter_mut().take(sets).enumerate() {
                let [x_sum, y_sum, xx, yy, xy, squared, signed, absolute] = sums;
                let truth = S::f64s::from_fn(simd, |i| truth[set * lanes + i].into());
                let prediction = S::f64s::from_fn(simd, |i| prediction[set * lanes + i].into());
                let (x, y, error) = (truth - shift[0], prediction - shift[1], prediction - truth);
                *x_sum = x.mul_add(one, *x_sum);
                *y_sum = y.mul_add(one, *y_sum);
                *xx = x.mul_add(x, *xx);
                *yy = y.mul_add(y, *yy);
                *xy = x.mul_add(y, *xy);
                *squared = error.mul_add(error, *squared);
                *signed = error.mul_add(one, *signed);
                *absolute += error.abs();
            }
        }
        let mut vectors: [_; 8] = core::array::from_fn(|i| sums[0][i] + sums[1][i]);
        // Each round adds neighbouring lanes and halves the vectors, until each sum has one lane.
        for round in 1..=lanes.ilog2() {
            for i in 0..8 >> round {
                let (even, odd) = vectors[2 * i].deinterleave(vectors[2 * i + 1]);
                vectors[i] = even + odd;
            }
        }
        let totals: [f64; 8] = core::array::from_fn(|i| vectors[i / lanes][i % lanes]);
        Self::with_each(zerocopy::transmute!(totals), shift, rest.0, rest.1)
    }
}

#[inline(always)]
fn add(sums: &mut [f64; 2], terms: [f64; 2]) {
    *sums = [sums[0] + terms[0], sums[1] + terms[1]];
}

#[cfg(all(test, vectors))]
mod tests {
    use super::*;

    /// Small integers sum exactly in any order, so every instruction set must give the same bits.
    fn matches_one_by_one<S: Simd>(simd: S) {
        let truth: Vec<f32> = (0..70).map(|i| (i * 7 % 23) as f32).collect();
        let prediction: Vec<f32> = (0..70).map(|i| (i * 5 % 19) as f32).collect();
        for (length, shift) in (0..=70).flat_map(|n| [(n, [3.0, -2.0]), (n, [0.0; 2])]) {
            let (x, y) = (&truth[..length], &prediction[..length]);
            let fast = simd.vectorize(|| FloatSums::on_vectors(simd, shift, x, y));
            assert_eq!(
                format!("{fast:?}"),
                format!("{:?}", FloatSums::ZERO.with_each(shift, x, y))
            );
        }
    }

    #[test]
    fn the_narrowest_and_widest_vectors_give_the_same_sums() {
        matches_one_by_one(crate::arch::vectors::baseline());
        crate::arch::vectors::dispatch!(simd => matches_one_by_one(simd));
    }
}
