//! Seeded data that every contestant shares.

use std::f64::consts::TAU;
use std::fmt;

use ordeval::Scale;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use zerocopy::{Immutable, IntoBytes};

/// A type that Rust, C and numpy all have.
pub trait Element: Copy + Into<f64> + IntoBytes + Immutable + 'static {
    /// numpy's name for it.
    const NAME: &str;
}

macro_rules! elements {
    ($($type:ty: $name:literal),*) => {
        $(impl Element for $type { const NAME: &str = $name; })*
    };
}
elements!(f32: "float32", f64: "float64", u8: "uint8");

/// How each sample relates to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Not at all.
    Shuffled,
    /// Closely, as in a rating trace: AR(1) with a coefficient of 0.99.
    Smooth,
}

impl Shape {
    /// Both shapes.
    pub const ALL: [Self; 2] = [Self::Shuffled, Self::Smooth];
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Smooth { "smooth" } else { "shuffled" })
    }
}

/// Truth and predictions, in one or more pieces of equal length. A contestant scores each piece
/// afresh, and its answer is the mean over the pieces.
#[derive(Clone, Debug)]
pub struct Data<T> {
    /// Every piece's truth, end to end.
    pub truth: Vec<T>,
    /// Every piece's predictions.
    pub prediction: Vec<T>,
    /// The number of samples in a piece.
    pub length: usize,
}

impl Data<f64> {
    /// More samples than a branch predictor can learn by heart.
    const UNLEARNABLE: usize = 100_000;

    /// Standard normal values that correlate at 0.8. Short data comes in many pieces.
    fn normal(shape: Shape, length: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(length as u64);
        let mut uniform = move || ((random.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64;
        let memory: f64 = if shape == Shape::Smooth { 0.99 } else { 0.0 };
        let (mut signal, mut noise) = (0.0, 0.0);
        let sample = |_| {
            // Box and Muller's transform gives two independent normal draws.
            let radius = (-2.0 * uniform().ln() * (1.0 - memory * memory)).sqrt();
            let (sine, cosine) = (TAU * uniform()).sin_cos();
            signal = memory * signal + radius * sine;
            noise = memory * noise + radius * cosine;
            (signal, 0.8 * signal + 0.6 * noise)
        };
        let (truth, prediction) =
            (0..Self::UNLEARNABLE.next_multiple_of(length)).map(sample).unzip();
        Self { truth, prediction, length }
    }

    /// The same, squeezed into -1..=1.
    pub fn continuous(shape: Shape, length: usize) -> Self {
        let mut data = Self::normal(shape, length);
        data.truth.iter_mut().for_each(|z| *z = (0.6 * *z).tanh());
        data.prediction.iter_mut().for_each(|z| *z = (0.56 * *z + 0.05).tanh());
        data
    }

    /// The same, cut into the levels `0..levels`.
    pub fn ordinal(shape: Shape, length: usize, levels: u32) -> Self {
        let levels = f64::from(levels);
        let level = |value: f64| ((value + 1.0) / 2.0 * levels).floor().min(levels - 1.0);
        Self::continuous(shape, length).map(level)
    }

    /// Puts each piece's truth in rising order, and its predictions too if `both`.
    #[must_use]
    pub fn sorted(mut self, both: bool) -> Self {
        let sort = |values: &mut [f64]| {
            values.chunks_mut(self.length).for_each(|piece| piece.sort_unstable_by(f64::total_cmp));
        };
        sort(&mut self.truth);
        if both {
            sort(&mut self.prediction);
        }
        self
    }
}

impl Data<f32> {
    /// Samples on a scale that starts at 0 if it is ordinal, and is -1..1 if not. On an ordinal one
    /// the predictions are levels.
    pub fn on(scale: &Scale, shape: Shape, length: usize) -> Self {
        let data = match scale.is_ordinal() {
            true => Data::ordinal(shape, length, scale.levels()),
            false => Data::continuous(shape, length),
        };
        data.map(|value| value as f32)
    }

    /// PHQ-8 totals, mostly low, and a regressor whose output has `spread` times their deviation.
    pub fn phq8(shape: Shape, length: usize, spread: f64) -> Self {
        let Data { truth, prediction, .. } = Data::normal(shape, length);
        let total = |z: f64| (8.5 * (0.55 * z).exp() - 3.0).floor().clamp(0.0, 24.0) as f32;
        let truth = truth.into_iter().map(total).collect();
        let prediction = prediction.into_iter().map(|z| (6.5 + spread * 5.5 * z) as f32).collect();
        Self { truth, prediction, length }
    }

    /// The same for ratings of affect, which use only the middle of -1..1.
    pub fn affect(shape: Shape, length: usize, spread: f64) -> Self {
        let mut data = Data::normal(shape, length).map(|z| (0.3 * z) as f32);
        data.truth.iter_mut().for_each(|truth| *truth = truth.clamp(-1.0, 1.0));
        data.prediction.iter_mut().for_each(|prediction| *prediction *= spread as f32);
        data
    }
}

impl<T: Copy> Data<T> {
    /// Converts every value, as for a contestant that prefers another type.
    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Data<U> {
        let all = |values: &[T]| values.iter().map(|&value| convert(value)).collect();
        Data { truth: all(&self.truth), prediction: all(&self.prediction), length: self.length }
    }

    /// The mean of `score` over the pieces.
    pub fn mean_of(&self, mut score: impl FnMut(&[T], &[T]) -> f64) -> f64 {
        let pieces = self.truth.chunks(self.length).zip(self.prediction.chunks(self.length));
        let count = pieces.len() as f64;
        pieces.map(|(truth, prediction)| score(truth, prediction)).sum::<f64>() / count
    }
}
