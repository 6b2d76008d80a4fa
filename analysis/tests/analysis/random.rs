//! Seeded data for simulations.

use ordeval_analysis::{Dataset, Group, System};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Owns what a [`Dataset`] borrows.
#[derive(Default)]
pub struct Rows {
    pub truth: Vec<f64>,
    pub systems: Vec<Vec<f64>>,
    pub groups: Vec<Group>,
}

impl Rows {
    pub fn dataset(&self) -> Dataset<'_> {
        let systems = self.systems.iter().map(|values| System { values, ..System::default() });
        let (truth, groups) = (&self.truth, &self.groups);
        Dataset { truth, systems: systems.collect(), groups, ..Dataset::default() }
    }
}

pub struct Source(Xoshiro256PlusPlus);

impl Source {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2f64.powi(32)
    }

    pub fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }

    /// Noise with a variance of 1 and a lag-1 autocorrelation of `memory`.
    pub fn drift(&mut self, rows: usize, memory: f64) -> Vec<f64> {
        let mut value = self.normal();
        let next = |_| {
            value = memory * value + (1.0 - memory * memory).sqrt() * self.normal();
            value
        };
        (0..rows).map(next).collect()
    }
}
