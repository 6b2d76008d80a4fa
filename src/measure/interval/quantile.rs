//! Two-sided quantiles of the normal and t distributions. `statrs` has them, with panics and 18 KB.

use core::f64::consts::FRAC_2_PI;

use crate::{Result, Status};

/// Past this many degrees of freedom, an expansion about the normal replaces the exact sum.
const MOST_SUMMED: u32 = 200;

/// The terms of a numerator and of its denominator, from the highest power down.
type Ratio = [[f64; 2]; 8];

// Wichura's approximations to the normal quantile (Algorithm AS 241, 1988).
const CENTRE: Ratio = [
    [2509.0809287301227, 5226.495278852854],
    [33430.57558358813, 28729.085735721943],
    [67265.7709270087, 39307.89580009271],
    [45921.95393154987, 21213.794301586597],
    [13731.69376550946, 5394.196021424751],
    [1971.5909503065513, 687.1870074920579],
    [133.14166789178438, 42.31333070160091],
    [3.3871328727963665, 1.0],
];
const TAIL: Ratio = [
    [0.0007745450142783414, 1.0507500716444169e-09],
    [0.022723844989269184, 0.0005475938084995345],
    [0.2417807251774506, 0.015198666563616457],
    [1.2704582524523684, 0.14810397642748008],
    [3.6478483247632045, 0.6897673349851],
    [5.769497221460691, 1.6763848301838038],
    [4.630337846156546, 2.053191626637759],
    [1.4234371107496835, 1.0],
];
const FAR_TAIL: Ratio = [
    [2.0103343992922881e-07, 2.0442631033899397e-15],
    [2.7115555687434876e-05, 1.421511758316446e-07],
    [0.0012426609473880784, 1.8463183175100548e-05],
    [0.026532189526576124, 0.0007868691311456133],
    [0.29656057182850487, 0.014875361290850615],
    [1.7848265399172913, 0.1369298809227358],
    [5.463784911164114, 0.599832206555888],
    [6.657904643501103, 1.0],
];

/// The z for which a standard normal variable lies within ±z with probability `level`.
///
/// ```
/// let z = ordeval::measure::interval::normal_quantile(0.95)?;
/// assert!((z - 1.959963984540054).abs() < 1e-12);
/// # Ok::<(), ordeval::Status>(())
/// ```
pub fn normal_quantile(level: f64) -> Result<f64> {
    check_level(level)?;
    if level <= 0.85 {
        return Ok(0.5 * level * ratio(&CENTRE, 0.180625 - 0.25 * level * level));
    }
    let depth = crate::arch::sqrt(-libm::log(0.5 - 0.5 * level));
    Ok(if depth <= 5.0 { ratio(&TAIL, depth - 1.6) } else { ratio(&FAR_TAIL, depth - 5.0) })
}

fn ratio(terms: &Ratio, at: f64) -> f64 {
    let next = |sums: [f64; 2], term: &[f64; 2]| [sums[0] * at + term[0], sums[1] * at + term[1]];
    let [above, below] = terms.iter().fold([0.0; 2], next);
    above / below
}

/// The t for which Student's variable lies within ±t with probability `level`.
pub fn student_quantile(level: f64, degrees_of_freedom: u32) -> Result<f64> {
    let z = normal_quantile(level)?;
    match degrees_of_freedom {
        0 => Err(Status::InvalidArgument),
        degrees @ 1..=MOST_SUMMED => Ok(solve(level, expansion(z, degrees), degrees)),
        degrees => Ok(expansion(z, degrees)),
    }
}

/// Fisher's expansion of t in powers of 1 / degrees.
fn expansion(z: f64, degrees: u32) -> f64 {
    let (square, degrees) = (z * z, f64::from(degrees));
    let first = (square + 1.0) / 4.0;
    let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
    let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
    z * (1.0 + (first + (second + third / degrees) / degrees) / degrees)
}

/// The probability within ±t and its slope, built up two degrees of freedom at a time as
/// functions of the angle whose tangent is t over the root of the degrees.
pub(super) fn student(t: f64, degrees: u32) -> (f64, f64) {
    let root = crate::arch::sqrt(f64::from(degrees));
    let tangent = t / root;
    let cosine_squared = 1.0 / (1.0 + tangent * tangent);
    let (mut reached, mut within, mut slope) = if degrees % 2 == 1 {
        (1, FRAC_2_PI * libm::atan(tangent), FRAC_2_PI)
    } else {
        let cosine = crate::arch::sqrt(cosine_squared);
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

/// Newton's method. The probability is concave, so no step ends above the quantile.
fn solve(level: f64, mut point: f64, degrees: u32) -> f64 {
    for _ in 0..100 {
        let (probability, slope) = student(point, degrees);
        // What is left below this is rounding, which a flat tail would magnify. So is any excess
        // in the tail, where the expansion falls short.
        let gap = if point < 2.0 { (level - probability).abs() } else { level - probability };
        if gap <= 8.0 * f64::EPSILON * level {
            break;
        }
        let step = (level - probability) / slope;
        point += step;
        // The next would be about its square.
        if step.abs() <= 1e-8 * point {
            break;
        }
    }
    point
}

/// Refuses a confidence level that is not strictly between 0 and 1.
pub(crate) fn check_level(level: f64) -> Result<()> {
    if level > 0.0 && level < 1.0 { Ok(()) } else { Err(Status::InvalidArgument) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_starts_beside_the_quantile() {
        let start = expansion(normal_quantile(0.95).unwrap(), 14);
        assert!((0.9999..1.0).contains(&(start / student_quantile(0.95, 14).unwrap())));
    }

    #[test]
    fn each_part_of_the_normal_quantile_inverts_the_error_function() {
        for level in [1e-9, 0.3, 0.85, 0.86, 0.99, 1.0 - 1e-10, 1.0 - 1e-12, 1f64.next_down()] {
            let point = normal_quantile(level).unwrap() / core::f64::consts::SQRT_2;
            assert!((libm::erf(point) / level - 1.0).abs() < 1e-15, "{level}");
            assert!((libm::erfc(point) / (1.0 - level) - 1.0).abs() < 1e-13, "{level}");
        }
    }
}
