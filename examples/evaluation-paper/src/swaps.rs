//! Figure 4: five equal classes, with mistakes of growing severity.

use ordeval::Result;

use crate::Point;
use crate::random::Random;

const CLASSES: usize = 5;
const SUBJECTS: usize = 100;
const TRIALS: usize = 500;

/// The accuracy and rho of each trial, for each severity from 1 to 4. A trial swaps a random 20%
/// to 80% of the labels for another that is at most the severity away.
pub fn by_severity(seed: u64) -> Result<Vec<Vec<Point>>> {
    let mut random = Random::new(seed);
    let truth: Vec<_> = (0..SUBJECTS).map(|subject| (subject % CLASSES) as f64).collect();
    let mut trial = |severity: usize| {
        let rate = 0.2 + 0.6 * random.uniform();
        let predict = |&class: &f64| {
            let is_near = |other: &usize| (1..=severity).contains(&other.abs_diff(class as usize));
            let near: Vec<_> = (0..CLASSES).filter(is_near).collect();
            if random.uniform() < rate { near[random.below(near.len())] as f64 } else { class }
        };
        Point::accuracy(&truth, &truth.iter().map(predict).collect::<Vec<_>>())
    };
    (1..CLASSES).map(|severity| (0..TRIALS).map(|_| trial(severity)).collect()).collect()
}

/// The least value, the quartiles and the greatest, each by nearest rank.
pub fn five_numbers(trials: &[Point], value: impl Fn(&Point) -> f64) -> [f64; 5] {
    let mut values: Vec<_> = trials.iter().map(value).collect();
    values.sort_by(f64::total_cmp);
    [0, 1, 2, 3, 4].map(|quarter| values[((values.len() - 1) * quarter + 2) / 4])
}
