//! Two-sided quantiles of the normal and t distributions. `statrs` has them, with panics and 18 KB.

use core::f64::consts::{FRAC_2_PI, FRAC_2_SQRT_PI, FRAC_PI_2, SQRT_2};

use super::check_level;
use crate::{Result, Status};

/// Past this many degrees of freedom, an expansion about the normal replaces the exact sum.
const MOST_SUMMED: u32 = 200;

/// The z for which a standard normal variable lies within ±z with probability `level`.
///
/// ```
/// let z = ordeval::measure::interval::normal_quantile(0.95)?;
/// assert!((z - 1.959963984540054).abs() < 1e-12);
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn normal_quantile(level: f64) -> Result<f64> {
    solve(level, 0.0, |z| {
        let slope = FRAC_2_SQRT_PI / SQRT_2 * libm::exp(-0.5 * z * z);
        let (mut sum, mut term, mut divisor) = (0.0, z, 1.0);
        while sum + term > sum {
            sum += term;
            divisor += 2.0;
            term *= z * z / divisor;
        }
        (slope * sum, slope)
    })
}

/// The t for which Student's variable lies within ±t with probability `level`.
pub fn student_quantile(level: f64, degrees_of_freedom: u32) -> Result<f64> {
    let degrees = f64::from(degrees_of_freedom);
    match degrees_of_freedom {
        0 => Err(Status::InvalidArgument),
        1..=MOST_SUMMED => solve(level, 1.0 / degrees, |t| student(t, degrees_of_freedom)),
        super::NORMAL => normal_quantile(level),
        _ => normal_quantile(level).map(|z| {
            // Fisher's expansion in powers of 1 / degrees.
            let square = z * z;
            let first = (square + 1.0) / 4.0;
            let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
            let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
            z * (1.0 + (first + (second + third / degrees) / degrees) / degrees)
        }),
    }
}

/// The probability within ±t and its slope, built up two degrees of freedom at a time as
/// functions of the angle whose tangent is t over the root of the degrees.
pub(super) fn student(t: f64, degrees: u32) -> (f64, f64) {
    let root = crate::sqrt(f64::from(degrees));
    let tangent = t / root;
    let cosine_squared = 1.0 / (1.0 + tangent * tangent);
    let (mut reached, mut within, mut slope) = if degrees % 2 == 1 {
        (1, FRAC_2_PI * libm::atan(tangent), FRAC_2_PI)
    } else {
        let cosine = crate::sqrt(cosine_squared);
        (2, tangent * cosine, cosine)
    };
    while reached < degrees {
        // Neither factor waits for the step before.
        let shrink = cosine_squared / f64::from(reached);
        within += slope * (shrink * tangent);
        slope *= shrink * f64::from(reached + 1);
        reached += 2;
    }
    (within, slope * cosine_squared / root)
}

/// Newton's method from below. The probability is concave, so no step overshoots.
fn solve(level: f64, per_degree: f64, within: impl Fn(f64) -> (f64, f64)) -> Result<f64> {
    check_level(level)?;
    let mut point = 0.0;
    if level > 0.5 {
        // Polya's bound on the normal quantile, and the first term of Fisher's expansion.
        let square = -FRAC_PI_2 * libm::log((1.0 - level) * (1.0 + level));
        point = crate::sqrt(square) * (1.0 + 0.25 * (square + 1.0) * per_degree);
    }
    for _ in 0..100 {
        let (probability, slope) = within(point);
        // What is left below this is rounding, which a flat tail would magnify.
        if level - probability <= 8.0 * f64::EPSILON * level {
            break;
        }
        point += (level - probability) / slope;
    }
    Ok(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_starts_just_below_the_quantile() {
        let first = core::cell::OnceCell::new();
        let found = solve(0.95, 1.0 / 14.0, |t| {
            first.get_or_init(|| t);
            student(t, 14)
        });
        assert!((0.96..1.0).contains(&(first.get().unwrap() / found.unwrap())));
    }
}
