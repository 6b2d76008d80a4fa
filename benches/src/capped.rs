//! A limit on the passes of contestants that take seconds.

use std::time::Duration;

use crate::Contestant;

impl Contestant<'_> {
    /// Times only `passes` passes. Criterion insists on a dozen, so it is then given the best
    /// of them again, which leaves the table's best time as it is.
    #[must_use]
    pub fn at_most(self, passes: u32) -> Self {
        let (mut run, mut left, mut best) = (self.run, passes, (f64::NAN, Duration::MAX));
        let run = move |times| {
            if left > 0 {
                let (answer, time) = run(1);
                (best, left) = ((answer, time.min(best.1)), left - 1);
            }
            (best.0, best.1.mul_f64(times as f64))
        };
        Self { run: Box::new(run), ..self }
    }
}
