//! Seeded streams that are shaped like a model's output.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::common::Samples;

pub struct Draws(Xoshiro256PlusPlus);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        ((self.0.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64
    }

    fn normals(&mut self) -> (f64, f64) {
        let radius = libm::sqrt(-2.0 * libm::log(self.uniform()));
        let (sine, cosine) = libm::sincos(std::f64::consts::TAU * self.uniform());
        (radius * sine, radius * cosine)
    }

    pub fn normal(&mut self) -> f64 {
        self.normals().1
    }
}

/// Noise of unit variance through two AR(1) filters in turn. It starts in its steady state.
fn smooth(seed: u64, [a, b]: [f64; 2]) -> impl Iterator<Item = f64> {
    let (mut draws, mut once, mut twice) = (Draws::new(seed), 0.0, 0.0);
    let variance = (1.0 + a * b) / ((1.0 - a * a) * (1.0 - b * b) * (1.0 - a * b));
    let values = std::iter::repeat_with(move || {
        once = a * once + draws.normal();
        twice = b * twice + once;
        twice / variance.sqrt()
    });
    values.skip(600)
}

/// On -4..4: AR(1) truth of unit variance, and a like error that brings CCC to 0.85.
pub fn ar1(seed: u64, length: usize, p: f64) -> Samples {
    let mut draws = Draws::new(seed);
    let (mut truth, mut error) = draws.normals();
    let (fresh, error_sd) = ((1.0 - p * p).sqrt(), (2.0f64 / 0.85 - 2.0).sqrt());
    let sample = |_| {
        let (a, b) = draws.normals();
        (truth, error) = (p * truth + fresh * a, p * error + fresh * b);
        (truth.clamp(-4.0, 4.0) as f32, (truth + error_sd * error) as f32)
    };
    (0..length).map(sample).collect()
}

/// Arousal on -1..1, in recordings of 500 to 1,800 samples that each have their own level and
/// swing. A good model's CCC is about 0.93. A weak one is timid, and reaches about 0.6.
pub fn recordings(seed: u64, length: usize, is_good: bool) -> Samples {
    let mut draws = Draws::new(3 * seed);
    let moves = smooth(3 * seed + 1, [0.985, 0.8]);
    let errors = smooth(3 * seed + 2, [if is_good { 0.95 } else { 0.98 }, 0.8]);
    let settings = std::iter::repeat_with(|| {
        let own = [0.06, 0.3, 0.04].map(|deviation| deviation * draws.normal());
        std::iter::repeat_n(own, 500 + (1300.0 * draws.uniform()) as usize)
    });
    let sample = |((z, error), [level, log_swing, offset]): ((f64, f64), [f64; 3])| {
        let skewed = z + 0.2 * (z * z - 1.0);
        let truth = (0.13 + level + 0.1 * libm::exp(log_swing) * skewed).clamp(-1.0, 1.0);
        let timid = 0.125 + 0.44 * (truth - 0.13) + offset + 0.052 * error;
        (truth as f32, if is_good { truth + 0.05 * error } else { timid } as f32)
    };
    moves.zip(errors).zip(settings.flatten()).map(sample).take(length).collect()
}
