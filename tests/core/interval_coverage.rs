//! Seeded simulations of nominal 95% intervals. `--nocapture` shows their tables.

use crate::common::*;
use ordeval::Measure::{self, *};
use ordeval::{Bounds, Config, Scale, Status};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const SERIAL: [Measure; 6] = [Ccc, Pearson, Rmse, Mae, Bias, KendallTauB];
const SCALE: Scale = Scale::continuous(-1.0, 1.0, 64);

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(2027))
    }

    fn uniform(&mut self) -> f64 {
        ((self.0.next_u64() >> 11) as f64 + 0.5) / (1u64 << 53) as f64
    }

    fn normals(&mut self) -> [f64; 2] {
        let radius = (-2.0 * self.uniform().ln()).sqrt();
        let (sine, cosine) = (std::f64::consts::TAU * self.uniform()).sin_cos();
        [radius * sine, radius * cosine]
    }

    /// Truth and noise are each a stationary AR(1) series.
    fn stream(&mut self, coefficient: f64, length: usize) -> Samples {
        let (mut state, fresh) = (self.normals(), (1.0 - coefficient * coefficient).sqrt());
        let sample = |_| {
            for (state, shock) in state.iter_mut().zip(self.normals()) {
                *state = coefficient * *state + fresh * shock;
            }
            let truth = (0.22 * state[0]).clamp(-1.0, 1.0);
            (truth as f32, (0.8 * truth + 0.04 + 0.14 * state[1]) as f32)
        };
        (0..length).map(sample).collect()
    }
}

/// The values of [`SERIAL`] that [`Random::stream`] tends to.
fn stream_values() -> [f64; 6] {
    use statrs::distribution::{ContinuousCDF, Normal};
    use std::f64::consts::FRAC_2_PI;
    let (truth, noise, bias) = (0.22f64.powi(2), 0.14f64.powi(2), 0.04f64);
    let (prediction, error) = (0.64 * truth + noise, 0.04 * truth + noise);
    let r = 0.8 * truth / (truth * prediction).sqrt();
    let mae = (error * FRAC_2_PI).sqrt() * (-0.5 * bias * bias / error).exp()
        + bias * (2.0 * Normal::standard().cdf(bias / error.sqrt()) - 1.0);
    let ccc = 1.6 * truth / (truth + prediction + bias * bias);
    [ccc, r, (error + bias * bias).sqrt(), mae, bias, FRAC_2_PI * r.asin()]
}

/// How one measure's intervals did over many runs, as shares.
struct Outcome {
    /// Of the intervals given.
    covered: f64,
    /// The mean width, over that of the central 95% of the measure's values.
    width: f64,
    refused: f64,
    /// Of all runs.
    missed: f64,
}

/// Prints a row: for each measure, coverage in percent, relative width, and percent refused.
fn simulate(
    name: &str,
    runs: usize,
    targets: &[(Measure, f64)],
    mut run: impl FnMut() -> Owned,
) -> Vec<Outcome> {
    let mut found = vec![(Vec::new(), Vec::<Bounds>::new()); targets.len()];
    for _ in 0..runs {
        let evaluator = run();
        for (&(measure, _), (values, intervals)) in targets.iter().zip(&mut found) {
            // A short, slow stream can stay within one bin, and then has no tau to surround.
            let value = evaluator.measure(measure);
            assert!(matches!(value, Ok(_) | Err(Status::BinsTooCoarse)));
            values.push(value.unwrap_or(0.0));
            match evaluator.interval(measure, 0.95) {
                Ok(interval) => intervals.push(interval),
                Err(status) => {
                    assert_eq!(status, value.err().unwrap_or(Status::TooFewEffectiveSamples))
                }
            }
        }
    }
    let mut row = format!("| {name:<30} |");
    let outcome = |(&(_, target), (mut values, intervals)): (_, (Vec<f64>, Vec<Bounds>))| {
        values.sort_by(f64::total_cmp);
        let needed = values[runs - 1 - runs / 40] - values[runs / 40];
        let given = intervals.len() as f64;
        let hits = intervals.iter().filter(|i| i.low <= target && target <= i.high).count() as f64;
        let width = intervals.iter().map(|i| i.high - i.low).sum::<f64>() / given / needed;
        let (refused, missed) = (1.0 - given / runs as f64, (given - hits) / runs as f64);
        row += &match intervals.len() {
            0 => format!(" {:>13} |", "refused"),
            _ => format!(" {:3.0} {width:.2} {:4.1} |", 100.0 * hits / given, 100.0 * refused),
        };
        Outcome { covered: hits / given, width, refused, missed }
    };
    let outcomes = targets.iter().zip(found).map(outcome).collect();
    println!("{row}");
    outcomes
}

fn heading(measures: &[Measure]) {
    let keys: String = measures.iter().map(|measure| format!(" {measure:>13} |")).collect();
    println!("\n| {:<30} |{keys}", "% covered, width, % refused");
}

fn streams_of(
    name: &str,
    runs: usize,
    (coefficient, effective): (f64, f64),
    feed: impl Fn(&[(f32, f32)]) -> Owned,
) -> Vec<Outcome> {
    let length = (effective * (1.0 + coefficient) / (1.0 - coefficient)).round() as usize;
    let kept = if feed(&[(0.0, 0.0)]).config().has_ranks() { 6 } else { 5 };
    let targets: Vec<_> = SERIAL.into_iter().zip(stream_values()).take(kept).collect();
    let (name, mut random) = (format!("{name}, {coefficient}, n {length}"), Random::new());
    simulate(&name, runs, &targets, || feed(&random.stream(coefficient, length)))
}

fn batch(config: Config, samples: &[(f32, f32)]) -> Owned {
    let mut evaluator = Owned::new(config);
    evaluator.push_samples(samples).unwrap();
    evaluator
}

fn whole(samples: &[(f32, f32)]) -> Owned {
    batch(Config::new(SCALE).with_intervals(), samples)
}

fn merged<'a>(parts: impl Iterator<Item = &'a [(f32, f32)]>) -> Owned {
    let mut all = whole(&[]);
    parts.for_each(|part| all.merge(&whole(part)).unwrap());
    all
}

#[track_caller]
fn assert_honest(outcomes: &[Outcome]) {
    for outcome in outcomes {
        assert!(outcome.covered >= 0.9, "covers {}", outcome.covered);
        assert!(outcome.width <= 1.5, "is {} times too wide", outcome.width);
        assert!(outcome.refused < 0.05, "refuses {}", outcome.refused);
    }
}

#[test]
fn whole_streams() {
    heading(&SERIAL);
    let independent = [100.0, 127.0, 129.0, 1023.0, 1025.0, 10_000.0].map(|length| (0.0, length));
    let dependent = [(0.9, 100.0), (0.9, 107.7), (0.9, 107.9), (0.9, 500.0), (0.99, 100.0)];
    let cases = independent.into_iter().chain(dependent).chain([(0.99, 300.0)]);
    let outcomes: Vec<_> = cases.flat_map(|case| streams_of("stream", 400, case, whole)).collect();
    assert_honest(&outcomes);
}

#[test]
fn timid_models() {
    heading(&[KendallTauB]);
    let (targets, mut outcomes) = ([(KendallTauB, stream_values()[5])], Vec::new());
    for length in [200, 10_000] {
        let mut random = Random::new();
        let timid = |(truth, prediction): (f32, f32)| (truth, 0.1 + 0.01 * prediction);
        let run = || whole(&random.stream(0.0, length).into_iter().map(timid).collect::<Samples>());
        outcomes.extend(simulate(&format!("timid, 0, n {length}"), 300, &targets, run));
    }
    assert_honest(&outcomes);
}

#[test]
fn short_streams_are_refused_rather_than_misjudged() {
    heading(&SERIAL);
    let mut outcomes = Vec::new();
    for coefficient in [0.0, 0.9, 0.99] {
        for effective in [2.0, 10.0, 20.0, 40.0, 60.0] {
            let row = streams_of("short", 400, (coefficient, effective), whole);
            outcomes.extend(row.into_iter().map(|outcome| (effective, outcome)));
        }
    }
    for (effective, outcome) in outcomes {
        assert!(outcome.missed <= 0.1, "misses {}", outcome.missed);
        assert!(effective > 10.0 || outcome.refused >= 0.97, "refuses {}", outcome.refused);
    }
}

#[test]
fn windows() {
    heading(&SERIAL);
    let mut outcomes = Vec::new();
    let window = |length: usize| Config::new(SCALE).with_intervals().with_window(length as u32);
    // The samples that come first, and leave again, have no part in the answer.
    let slid = |config: Config, samples: &[(f32, f32)]| {
        batch(config, &[&[(1.0, -1.0); 37], samples].concat())
    };
    for case in [(0.0, 100.0), (0.0, 250.0), (0.9, 100.0)] {
        outcomes.extend(streams_of("window", 300, case, |s| slid(window(s.len()), s)));
    }
    let ranks_off = |s: &[(f32, f32)]| slid(window(s.len()).without_ranks(), s);
    outcomes.extend(streams_of("window", 300, (0.99, 100.0), ranks_off));
    let binned = |s: &[(f32, f32)]| slid(window(s.len()).with_window_table(), s);
    outcomes.extend(streams_of("binned window", 300, (0.0, 250.0), binned));
    assert_honest(&outcomes);
}

#[test]
fn merges() {
    heading(&SERIAL);
    let unequal = |samples: &[(f32, f32)]| {
        let cuts = [0, 1, 6, 86, 100].map(|percent| samples.len() * percent / 100);
        merged(cuts.windows(2).map(|cut| &samples[cut[0]..cut[1]]))
    };
    let mut outcomes = streams_of("parts of 3", 400, (0.0, 120.0), |s| merged(s.chunks(3)));
    for case in [(0.0, 300.0), (0.9, 100.0), (0.99, 100.0)] {
        outcomes
            .extend(streams_of("40 parts", 400, case, |s| merged(s.chunks(s.len().div_ceil(40)))));
        outcomes.extend(streams_of("4 unequal parts", 400, case, unequal));
    }
    assert_honest(&outcomes);
}

/// Runs on `count` subjects, whose errors are `noise` of a uniform and a normal number.
fn subjects(
    name: &str,
    count: usize,
    measures: &[Measure],
    noise: fn(f64, f64) -> f64,
) -> Vec<Outcome> {
    subjects_of(name, count, measures, |severity| 10.0 + 5.0 * severity, noise)
}

/// The same, with a `truth` made from a normal number.
fn subjects_of(
    name: &str,
    count: usize,
    measures: &[Measure],
    truth: fn(f64) -> f64,
    noise: fn(f64, f64) -> f64,
) -> Vec<Outcome> {
    let (config, mut random) =
        (Config::new(Scale::PHQ8).with_independent_intervals(), Random::new());
    let mut draw = |count: usize| {
        let subject = |_| {
            let [severity, error] = random.normals();
            let truth = truth(severity).round().clamp(0.0, 24.0);
            let prediction = (2.5 + 0.8 * truth + 3.0 * noise(random.uniform(), error)).round();
            (truth as f32, prediction.clamp(0.0, 24.0) as f32)
        };
        batch(config, &(0..count).map(subject).collect::<Samples>())
    };
    let population = draw(1_000_000);
    let targets: Vec<_> = measures.iter().map(|&m| (m, population.measure(m).unwrap())).collect();
    simulate(&format!("{name}, n {count}"), 1000, &targets, || draw(count))
}

#[test]
fn independent_subjects() {
    let ranks = [KendallTauA, KendallTauC, Gamma, SomersDPrediction, SomersDTruth, Spearman];
    let kappas =
        [Kappa, KappaLinear, KappaQuadratic, BandKappa, BandKappaLinear, BandKappaQuadratic];
    let mut outcomes = Vec::new();
    for measures in [&SERIAL[..], &ranks, &kappas] {
        heading(measures);
        for count in [17, 35, 200] {
            outcomes.extend(subjects("normal errors", count, measures, |_, normal| normal));
        }
    }
    assert_honest(&outcomes);
}

#[test]
fn kappas_on_skewed_truth() {
    let kappas =
        [Kappa, KappaLinear, KappaQuadratic, BandKappa, BandKappaLinear, BandKappaQuadratic];
    heading(&kappas);
    let skewed = |severity: f64| 6.0 * (0.7 * severity).exp() - 1.5;
    let row = |count| subjects_of("skewed truth", count, &kappas, skewed, |_, normal| normal);
    assert_honest(&[17, 35, 200].into_iter().flat_map(row).collect::<Vec<_>>());
}

#[test]
fn independent_errors_that_are_not_normal() {
    let measures = [Rmse, Mae, Bias, Ccc, Pearson];
    heading(&measures);
    let mut outcomes = Vec::new();
    for count in [17, 35, 200] {
        let laplace = |uniform: f64, normal: f64| normal * (-uniform.ln()).sqrt();
        outcomes.extend(subjects("Laplace errors", count, &measures, laplace));
        outcomes.extend(subjects("skewed errors", count, &measures, |u, _| -u.ln() - 1.0));
        outcomes.extend(subjects("uniform errors", count, &measures, |u, _| 3.4 * (u - 0.5)));
    }
    for (outcome, measure) in outcomes.iter().zip(measures.iter().cycle()) {
        assert!(outcome.covered >= 0.9, "{measure} covers {}", outcome.covered);
    }
}

/// PHQ-8 totals with many zeros, and errors that are even, grow with the score, or are gross.
#[test]
fn subjects_with_skewed_scores() {
    type Model = fn(f64, f64, &mut Random) -> f64;
    /// A gamma variate of shape 1.5.
    fn skewed(random: &mut Random) -> f64 {
        0.5 * random.normals()[0].powi(2) - random.uniform().ln()
    }
    let models: [(&str, Model); 3] =
        [
            ("even", |truth, noise, _| 3.0 + 0.5 * truth + 2.5 * noise),
            ("growing", |truth, noise, _| 2.0 + 0.6 * truth + (1.0 + 0.3 * truth) * noise),
            ("gross", |truth, noise, random| {
                if random.uniform() < 0.1 { 3.0 * skewed(random) } else { truth + 1.5 * noise }
            }),
        ];
    let config = Config::new(Scale::PHQ8).without_ranks().with_independent_intervals();
    let measures = [Ccc, Pearson, Rmse, Mae];
    heading(&measures);
    for (name, model) in models {
        let mut random = Random::new();
        let mut draw = |count: usize| {
            let subject = |_| {
                let score = (5.0 * skewed(&mut random)).round().min(24.0);
                let truth = if random.uniform() < 0.3 { 0.0 } else { score };
                (truth as f32, model(truth, random.normals()[0], &mut random) as f32)
            };
            batch(config, &(0..count).map(subject).collect::<Samples>())
        };
        let population = draw(500_000);
        let targets = measures.map(|measure| (measure, population.measure(measure).unwrap()));
        for count in [56, 275] {
            for outcome in
                simulate(&format!("{name} errors, n {count}"), 2000, &targets, || draw(count))
            {
                assert!(outcome.covered >= 0.9 && outcome.refused == 0.0, "{}", outcome.covered);
                assert!(outcome.width <= 1.6, "is {} times too wide", outcome.width);
            }
        }
    }
}
