//! Figures 5 and 6, and the data for the tables: made-up speakers, and systems that rate them.

use ordeval::{Result, Scale};

use crate::Point;
use crate::random::Random;

/// As in the paper's development set.
const SPEAKERS: usize = 35;
/// As in its training and development sets together.
const CORPUS: usize = 142;
const FOLDS: usize = 40;
const NEIGHBOURS: usize = 9;
/// About those of [`phq8`].
const MEAN: f64 = 7.0;
const DEVIATION: f64 = 6.3;

/// Each system's name, its feature's correlation with the truth, its gain and its bias.
const SYSTEMS: [(&str, f64, f64, f64); 8] = [
    ("good", 0.75, 0.7, 0.0),
    ("good, timid", 0.75, 0.08, 0.0),
    ("good, 5 too high", 0.75, 0.7, 5.0),
    ("good, overbold", 0.75, 1.9, 2.0),
    ("weak", 0.35, 0.7, 0.0),
    ("weak, 4 too high", 0.35, 0.7, 4.0),
    ("blind", 0.0, 0.7, 0.0),
    ("blind, timid", 0.0, 0.08, 0.0),
];

/// A PHQ-8 total. Most are low, as in a sample of the public.
fn phq8(random: &mut Random) -> f64 {
    (25.0 * random.uniform().powf(1.4) * random.uniform().powf(0.4)).floor()
}

/// A feature with a variance near 1, and about this correlation with the score.
fn feature(score: f64, correlation: f64, random: &mut Random) -> f64 {
    correlation * (score - MEAN) / DEVIATION + (1.0 - correlation.powi(2)).sqrt() * random.normal()
}

/// A development set.
pub struct Speakers {
    /// Each speaker's PHQ-8 score.
    pub truth: Vec<f64>,
    seed: u64,
}

impl Speakers {
    /// Thirty-five made-up speakers.
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        Self { truth: (0..SPEAKERS).map(|_| phq8(&mut random)).collect(), seed }
    }

    /// Systems share their noise, so they differ only in the three parameters.
    fn predict(&self, correlation: f64, gain: f64, bias: f64) -> Vec<f64> {
        let mut random = Random::new(!self.seed);
        let predict = |&score: &f64| {
            let feature = feature(score, correlation, &mut random);
            (MEAN + bias + gain * DEVIATION * feature).clamp(0.0, Scale::PHQ8.max().into())
        };
        self.truth.iter().map(predict).collect()
    }

    /// Figure 6: each system's name, RMSE and rho.
    pub fn systems(&self) -> Result<Vec<(&'static str, Point)>> {
        let score = |(name, correlation, gain, bias)| {
            Ok((name, Point::rmse(&self.truth, &self.predict(correlation, gain, bias))?))
        };
        SYSTEMS.into_iter().map(score).collect()
    }

    /// A file for `ordeval agreement`: the truth, and a column for each system, such as `good_timid`.
    pub fn csv(&self) -> String {
        let mut header = String::from("truth");
        let mut lines: Vec<_> = self.truth.iter().map(f64::to_string).collect();
        for (name, correlation, gain, bias) in SYSTEMS {
            header += &format!(",{}", name.replace(',', "").replace(' ', "_"));
            for (line, value) in lines.iter_mut().zip(self.predict(correlation, gain, bias)) {
                *line += &format!(",{value:.2}");
            }
        }
        format!("{header}\n{}\n", lines.join("\n"))
    }
}

/// Figure 5: a nearest-neighbour regressor's RMSE and rho, and a classifier's accuracy and rho, on
/// each of forty 70:30 splits of one corpus with one weak feature.
pub fn folds(seed: u64) -> Result<[Vec<Point>; 2]> {
    let mut random = Random::new(seed);
    let speaker = |_| {
        let score = phq8(&mut random);
        (feature(score, 0.3, &mut random), score)
    };
    let mut corpus: Vec<_> = (0..CORPUS).map(speaker).collect();
    let band = |score: f64| f64::from(Scale::PHQ8.bands().band_of(score as u32));
    let [mut regressor, mut classifier] = [Vec::new(), Vec::new()];
    for _ in 0..FOLDS {
        random.shuffle(&mut corpus);
        let (training, test) = corpus.split_at_mut(CORPUS * 7 / 10);
        let (mut means, mut votes) = (Vec::new(), Vec::new());
        for (own, _) in &*test {
            training.sort_by(|a, b| (a.0 - own).abs().total_cmp(&(b.0 - own).abs()));
            let nearest = || training[..NEIGHBOURS].iter().map(|&(_, score)| score);
            let support = |class: &f64| nearest().filter(|&score| band(score) == *class).count();
            means.push(nearest().sum::<f64>() / NEIGHBOURS as f64);
            votes.extend(nearest().map(band).max_by_key(support));
        }
        let (scores, bands): (Vec<_>, Vec<_>) =
            test.iter().map(|&(_, score)| (score, band(score))).unzip();
        regressor.push(Point::rmse(&scores, &means)?);
        // A classifier that gives everyone the same band has no rho, and so no point.
        if votes.iter().any(|&vote| vote != votes[0]) {
            classifier.push(Point::accuracy(&bands, &votes)?);
        }
    }
    Ok([regressor, classifier])
}

/// Of the pairs whose scores are within 2% of each other, the one furthest apart in rho, with the
/// lower rho first.
pub fn widest_tie(points: &[Point]) -> Option<[Point; 2]> {
    let pairs = points.iter().flat_map(|&a| points.iter().map(move |&b| [a, b]));
    pairs
        .filter(|[a, b]| a.rho < b.rho && (a.score - b.score).abs() <= 0.02 * a.score)
        .max_by(|[a, b], [c, d]| (b.rho - a.rho).total_cmp(&(d.rho - c.rho)))
}
