//! Notices samples that are finer than a scale can tell apart.

use ordeval_analysis::scale::FEWEST_STEPS;

/// Sums over the raw samples, since the evaluator has only their whole steps.
pub(super) struct Resolution {
    step: f64,
    count: f64,
    errors: f64,
    /// At each truth, the scale's step or a float's, whichever is wider.
    steps: f64,
    has_told: bool,
}

impl Resolution {
    pub fn new(step: f64) -> Self {
        Self { step, count: 0.0, errors: 0.0, steps: 0.0, has_told: false }
    }

    pub fn add(&mut self, truth: &[f32], prediction: &[f32]) {
        for (truth, prediction) in truth.iter().zip(prediction) {
            let error = (prediction - truth).abs();
            if error.is_finite() {
                self.count += 1.0;
                self.errors += f64::from(error);
                self.steps += self.step.max((truth.abs() * f32::EPSILON).into());
            }
        }
    }

    /// The mean error and step, the first time that they are too close.
    pub fn take_fault(&mut self) -> Option<[f64; 2]> {
        let is_new = !self.has_told && self.errors > 0.0 && self.errors < FEWEST_STEPS * self.steps;
        self.has_told |= is_new;
        is_new.then(|| [self.errors / self.count, self.steps / self.count])
    }
}
