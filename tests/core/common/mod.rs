//! What the evaluator's tests share: set-up, generated samples and naive oracles.

pub mod oracle;

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

pub use oracle::count_pairs;
use ordeval::{Config, Evaluator, Measure, Result, Scale, Summaries};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub type Samples = Vec<(f32, f32)>;

/// An evaluator on the heap. Two are equal if every byte of their state is.
#[derive(Clone, Debug, PartialEq)]
pub struct Owned(pub Vec<u64>);

impl Owned {
    pub fn new(config: Config) -> Self {
        let mut memory = vec![u64::MAX; config.words()];
        Evaluator::init(&mut memory, &config).unwrap();
        Self(memory)
    }

    /// Pushes samples one at a time; all must be good.
    pub fn fed(config: Config, samples: &[(f32, f32)]) -> Self {
        let mut evaluator = Self::new(config);
        for &(truth, prediction) in samples {
            evaluator.push(truth, prediction).unwrap();
        }
        evaluator
    }

    pub fn of(scale: Scale, truth: &[f32], prediction: &[f32]) -> Self {
        let samples: Samples = truth.iter().copied().zip(prediction.iter().copied()).collect();
        Self::fed(Config::new(scale), &samples)
    }

    pub fn push_samples(&mut self, samples: &[(f32, f32)]) -> Result<ordeval::Counters> {
        let (truth, prediction): (Vec<f32>, Vec<f32>) = samples.iter().copied().unzip();
        self.push_many(&truth, &prediction)
    }
}

impl Deref for Owned {
    type Target = Evaluator;

    fn deref(&self) -> &Evaluator {
        Evaluator::attach(&self.0).unwrap()
    }
}

impl DerefMut for Owned {
    fn deref_mut(&mut self) -> &mut Evaluator {
        Evaluator::attach_mut(&mut self.0).unwrap()
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The bits of the count and of the measures that come from the sums and from Kendall's score.
pub fn readings(e: &Evaluator) -> Vec<Result<u64>> {
    let bounds = e.kendall_bounds();
    let values = [
        Ok(e.count() as f64),
        e.mse(),
        e.rmse(),
        e.mae(),
        e.bias(),
        e.pearson(),
        e.ccc(),
        e.kendall_tau_a(),
        e.kendall_tau_b(),
        bounds.map(|bounds| bounds.low),
        bounds.map(|bounds| bounds.high),
    ];
    values.map(|value| value.map(f64::to_bits)).to_vec()
}

/// The bits of every measure but the ranks, which is all that moving bins leave to order.
pub fn unranked(source: &(impl Summaries + ?Sized)) -> Vec<Result<u64>> {
    let measures = Measure::ALL.into_iter().filter(|measure| !measure.is_rank());
    measures.map(|measure| source.measure(measure).map(f64::to_bits)).collect()
}

/// Whether the bins can give each value its own: the fewest that an axis has is 41.
pub fn has_few_values(samples: &[(f32, f32)]) -> bool {
    let distinct = |value: fn(&(f32, f32)) -> f32| {
        samples.iter().map(|sample| (value(sample) + 0.0).to_bits()).collect::<BTreeSet<_>>().len()
    };
    distinct(|sample| sample.0).max(distinct(|sample| sample.1)) <= 41
}

#[track_caller]
pub fn assert_near(found: Result<f64>, expected: f64, tolerance: f64) {
    let found = found.unwrap();
    assert!((found - expected).abs() <= tolerance, "{found}, not {expected}");
}

/// Ordinal and continuous scales: small, large, far from zero, and with finer predictions.
pub fn scales() -> impl Strategy<Value = Scale> {
    let lowest = prop_oneof![Just(0), -40..40, Just(1_000_000)];
    let ordinal =
        (lowest, prop_oneof![1..9, 1..70]).prop_map(|(min, span)| Scale::ordinal(min, min + span));
    let ranges = prop::sample::select(vec![
        (-1.0, 1.0),
        (1.0, 9.0),
        (0.0, 0.3),
        (1e-6, 5e-6),
        (-3e9, 1e9),
        (-5001.5, -5000.0),
    ]);
    let continuous =
        (ranges, 2..70u32).prop_map(|((min, max), levels)| Scale::continuous(min, max, levels));
    (prop_oneof![ordinal, continuous], prop_oneof![Just(1), 1..4u32])
        .prop_map(|(scale, finer)| scale.with_prediction_levels(scale.levels() * finer))
}

/// Good samples on a scale, with ties and plateaus. Predictions are levels, or any value up to
/// two spans off the scale.
pub fn samples_on(scale: Scale, most: usize) -> impl Strategy<Value = Samples> {
    let share = || prop_oneof![0.0..=1.0f64, (0..=4).prop_map(|quarter| f64::from(quarter) / 4.0)];
    let noise = prop::sample::select(vec![0.0, 0.1, 1.0, 2.0]);
    let draws = prop::collection::vec((share(), share()), 0..most);
    (draws, noise, any::<bool>()).prop_map(move |(draws, noise, on_levels)| {
        let at = |share: f64| (f64::from(scale.min()) + share * scale.span()) as f32;
        let level = |share: f64| {
            let value = at(share).clamp(scale.min(), scale.max());
            if scale.is_ordinal() { value.round() } else { value }
        };
        let sample = |(truth, error): (f64, f64)| {
            let prediction = truth + noise * (2.0 * error - 1.0);
            (level(truth), if on_levels { level(prediction) } else { at(prediction) })
        };
        draws.into_iter().map(sample).collect()
    })
}

pub fn streams(most: usize) -> impl Strategy<Value = (Scale, Samples)> {
    scales().prop_flat_map(move |scale| (Just(scale), samples_on(scale, most)))
}

/// Banded scales with samples in sixteenths, so that neither sums nor bins' edges round. A value
/// of the scale lies on an edge now and then, and predictions may lie off the scale.
pub fn exact_streams(most: usize) -> impl Strategy<Value = (Scale, Samples)> {
    let ordinal = (-9..9, 1..40).prop_map(|(min, span)| Scale::ordinal(min, min + span));
    let continuous =
        (2..40u32).prop_map(|levels| Scale::continuous(-2.0, levels as f32 - 2.0, levels));
    let draws = prop::collection::vec((0.0..=1.0f32, -1.0..1.0f32), 0..most);
    let amounts = || prop::sample::select(vec![0.0, 0.2, 1.0, 1.0, 1.0]);
    let shape = (amounts(), amounts(), amounts(), prop::sample::select(vec![1.0, 16.0]));
    (prop_oneof![ordinal, continuous], 1..4u32, any::<[u16; 3]>(), draws, shape).prop_map(
        |(scale, finer, cuts, draws, (reach, slope, noise, parts))| {
            let (levels, span) = (scale.levels(), scale.span() as f32);
            let starts = cuts.map(|cut| 1 + u32::from(cut) % (levels - 1)).into_iter().chain([0]);
            let starts: BTreeSet<u32> = starts.collect();
            let starts: Vec<f32> = starts.iter().map(|&level| scale.min() + level as f32).collect();
            let truth_parts = if scale.is_ordinal() { 1.0 } else { 16.0 };
            let at = |share: f32, parts: f32| scale.min() + (share * span * parts).round() / parts;
            let sample = |(truth, error): (f32, f32)| {
                (at(truth * reach, truth_parts), at(truth * slope + error * noise * 0.5, parts))
            };
            let scale = scale.with_prediction_levels(levels * finer).with_bands(&starts).unwrap();
            let scale = scale.with_cutoff(starts[1]).unwrap();
            (scale, draws.into_iter().map(sample).collect())
        },
    )
}

/// A file of the reference data.
pub fn reference(path: &str) -> String {
    let root = std::env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is set");
    std::fs::read_to_string(std::path::Path::new(&root).join(path)).unwrap()
}

/// Replaces a few samples with bad or wild ones.
pub fn spoil(samples: &mut [(f32, f32)], every: usize) {
    for (index, (truth, prediction)) in
        samples.iter_mut().enumerate().skip(every / 2).step_by(every)
    {
        match index / every % 5 {
            0 => *prediction = 3e38,
            1 => *truth = f32::NAN,
            2 => *prediction = f32::NEG_INFINITY,
            3 => *truth = 3e38,
            _ => *prediction = -3e38,
        }
    }
}

/// Tau-a and tau-b of the raw samples, where they are defined.
pub fn naive_tau(samples: &[(f32, f32)]) -> [Option<f64>; 2] {
    let kinds = count_pairs(samples);
    let (score, ordered) =
        (kinds.concordant - kinds.discordant, kinds.concordant + kinds.discordant);
    let all = ordered + kinds.truth_tied + kinds.prediction_tied + kinds.both_tied;
    let untied = (ordered + kinds.truth_tied) * (ordered + kinds.prediction_tied);
    [score / all, score / untied.sqrt()].map(|tau| tau.is_finite().then_some(tau))
}
