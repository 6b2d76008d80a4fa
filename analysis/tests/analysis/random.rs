//! Seeded data for simulations.

use ordeval_analysis::{Dataset, Group, People, System};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Owns what a [`Dataset`] borrows.
#[derive(Default)]
pub struct Rows {
    pub truth: Vec<f64>,
    pub systems: Vec<Vec<f64>>,
    pub groups: Vec<Group>,
    /// Each row's person, or none.
    pub people: Vec<u32>,
}

impl Rows {
    pub fn dataset(&self) -> Dataset<'_> {
        let systems = self.systems.iter().map(|values| System { values, ..System::default() });
        let (truth, groups) = (&self.truth, &self.groups);
        let people = (!self.people.is_empty()).then(|| People::new("speaker", &self.people));
        Dataset { truth, systems: systems.collect(), groups, people, ..Dataset::default() }
    }
}

/// How a model errs.
#[derive(Clone, Copy, Debug)]
pub enum Errors {
    Even,
    /// More on higher scores.
    Growing,
    /// Little, but it knows nothing of one person in ten.
    Gross,
}

pub const ERRORS: [Errors; 3] = [Errors::Even, Errors::Growing, Errors::Gross];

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

    /// A PHQ-8 total: often zero, and otherwise skewed.
    pub fn total(&mut self) -> f64 {
        if self.uniform() < 0.3 { 0.0 } else { (5.0 * self.skewed()).round().min(24.0) }
    }

    /// A model's estimate of a total.
    pub fn estimate(&mut self, truth: f64, errors: Errors) -> f64 {
        match errors {
            Errors::Even => 3.0 + 0.5 * truth + 2.5 * self.normal(),
            Errors::Growing => 2.0 + 0.6 * truth + (1.0 + 0.3 * truth) * self.normal(),
            Errors::Gross if self.uniform() < 0.1 => 3.0 * self.skewed(),
            Errors::Gross => truth + 1.5 * self.normal(),
        }
    }

    /// A gamma variate of shape 1.5.
    fn skewed(&mut self) -> f64 {
        0.5 * self.normal().powi(2) - self.uniform().ln()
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
