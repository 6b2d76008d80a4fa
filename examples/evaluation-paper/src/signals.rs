//! Figures 2 and 3: low-passed noise.

use std::f64::consts::FRAC_PI_2;

use ordeval::Result;

use crate::Point;
use crate::random::Random;

const SAMPLES: usize = 1000;

/// Cutoffs from 10^-4 to 1, the Nyquist frequency, evenly spaced in their logarithm.
fn cutoffs(per_decade: u8) -> impl Iterator<Item = f64> {
    (0..=4 * per_decade).map(move |step| 10f64.powf(f64::from(step) / f64::from(per_decade) - 4.0))
}

fn noise(random: &mut Random) -> Vec<f64> {
    (0..SAMPLES).map(|_| random.normal()).collect()
}

/// A first-order Butterworth filter, from rest. A cutoff of 1 passes everything.
fn low_pass(signal: &[f64], cutoff: f64) -> Vec<f64> {
    let warped = (FRAC_PI_2 * cutoff).tan();
    let gain = warped / (1.0 + warped);
    let (mut last, mut output) = (0.0, 0.0);
    let step = |&input: &f64| {
        output += gain * (input + last - 2.0 * output);
        last = input;
        output
    };
    signal.iter().map(step).collect()
}

/// Two signals after filtering, scaled to an RMSE of 1.
pub struct Filtered {
    /// The filter's cutoff.
    pub cutoff: f64,
    /// The truth and the prediction.
    pub signals: [Vec<f64>; 2],
    /// Their RMSE and rho.
    pub point: Point,
}

/// Figure 2: twelve pairs of independent noises, each filtered twice at every cutoff.
pub fn constant_rmse(seed: u64) -> Result<Vec<Vec<Filtered>>> {
    let mut random = Random::new(seed);
    let pair = |_| {
        let noises = [noise(&mut random), noise(&mut random)];
        let filter = |cutoff| {
            let mut signals =
                noises.each_ref().map(|noise| low_pass(&low_pass(noise, cutoff), cutoff));
            let rmse = Point::rmse(&signals[0], &signals[1])?.score;
            signals.iter_mut().flatten().for_each(|value| *value /= rmse);
            Ok(Filtered { cutoff, point: Point::rmse(&signals[0], &signals[1])?, signals })
        };
        cutoffs(6).map(filter).collect()
    };
    (0..12).map(pair).collect()
}

/// Figure 3: for each cutoff, the RMSE and rho at offsets 0 to 5. The truth is the mean of four
/// noises, and the prediction is the truth, filtered and then offset.
pub fn cutoff_and_offset(seed: u64) -> Result<Vec<(f64, Vec<Point>)>> {
    let mut random = Random::new(seed);
    let sample = |_| (0..4).map(|_| 4.0 * random.normal()).sum::<f64>() / 4.0;
    let truth: Vec<_> = (0..SAMPLES).map(sample).collect();
    let column = |cutoff| {
        let filtered = low_pass(&truth, cutoff);
        let point = |offset: u8| {
            let prediction = filtered.iter().map(|value| value + f64::from(offset));
            Point::rmse(&truth, &prediction.collect::<Vec<_>>())
        };
        Ok((cutoff, (0..=5).map(point).collect::<Result<_>>()?))
    };
    cutoffs(2).map(column).collect()
}
