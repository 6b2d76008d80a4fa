//! The test of a gap, from the two scores' own intervals: the method of variance estimates
//! recovery. Each end of the gap's interval joins the two arms that point its way, so a small or
//! skewed subgroup brings all the doubt that its own interval shows.

use ordeval::measure::interval::Estimate;
use ordeval::{Bounds, Result, Status};

use crate::significance::{LEVEL, SIGNIFICANT, Test};

const SMALLEST_P: f64 = 1e-12;
/// Each halves the range of the p-value's logarithm.
const HALVINGS: usize = 36;

/// The interval of a subgroup with n units may miss n / (n + this) times as often as the gap's.
/// Without that, 4 to 12 people or recordings showed a false gap in RMSE up to 9% of the time.
const CAUTION: f64 = 5.0;

/// `gap` is the first score less the second. Each estimate comes with its number of units.
pub(super) fn test(gap: f64, estimates: [(Estimate, usize); 2], correlation: f64) -> Result<Test> {
    let interval = |level: f64| -> Result<Bounds> {
        let arms = |(own, units): (Estimate, usize)| {
            let level = 1.0 - (1.0 - level) * units as f64 / (units as f64 + CAUTION);
            own.interval(level).map(|Bounds { low, high }| [own.value() - low, high - own.value()])
        };
        let (first, second) = (arms(estimates[0])?, arms(estimates[1])?);
        let join = |a: f64, b: f64| ((a - b).powi(2) + 2.0 * (1.0 - correlation) * a * b).sqrt();
        Ok(Bounds { low: gap - join(first[0], second[1]), high: gap + join(first[1], second[0]) })
    };
    let shown = interval(LEVEL)?;
    if gap == 0.0 {
        return Ok(Test { interval: shown, p: 1.0, p_holm: 1.0 });
    } else if shown.high - shown.low <= 1e-9 * gap.abs() {
        // Units that all agree exactly say nothing of how others would vary.
        return Err(Status::TooFewEffectiveSamples);
    }
    // The p-value is where the interval just reaches zero.
    let excludes_zero = |Bounds { low, high }| low > 0.0 || high < 0.0;
    let (mut low, mut high) =
        if excludes_zero(shown) { (SMALLEST_P, SIGNIFICANT) } else { (SIGNIFICANT, 1.0) };
    for _ in 0..HALVINGS {
        let middle = (low * high).sqrt();
        *(if excludes_zero(interval(1.0 - middle)?) { &mut high } else { &mut low }) = middle;
    }
    let p = if high == 1.0 { high } else { low };
    Ok(Test { interval: shown, p, p_holm: p })
}
