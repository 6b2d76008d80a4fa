//! Intervals and standard errors against published values, other libraries and naive oracles.

use std::path::PathBuf;

use crate::common::*;
use ordeval::Measure::{self, *};
use ordeval::measure::interval::{
    Block, Dependence, from_blocks, normal_quantile, student_quantile,
};
use ordeval::measure::statistics::Statistics;
use ordeval::{Bounds, Config, Moments, Scale, Status};
use proptest::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

const SERIAL: [Measure; 8] = [Mse, Rmse, Nrmse, Mae, Bias, Pearson, Ccc, KendallTauB];
pub const RANKS: [Measure; 7] =
    [KendallTauA, KendallTauB, KendallTauC, Gamma, SomersDPrediction, SomersDTruth, Spearman];
pub const KAPPAS: [Measure; 6] =
    [Kappa, KappaLinear, KappaQuadratic, BandKappa, BandKappaLinear, BandKappaQuadratic];

pub fn independent(scale: Scale) -> Config {
    Config::new(scale).with_independent_intervals()
}

/// A number in 0..1 that looks independent of those for other indices.
pub fn noise(index: usize) -> f32 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f32 / (1 << 24) as f32
}

/// PHQ-8 totals, and predictions that are levels too.
pub fn subjects(count: usize) -> Samples {
    let subject = |index: usize| {
        let truth = (24.0 * noise(2 * index).powi(2)).round();
        (truth, (0.6 * truth + 9.0 * noise(2 * index + 1)).round())
    };
    (0..count).map(subject).collect()
}

#[test]
fn quantiles_match_statrs() {
    for level in [0.01, 0.5, 0.5001, 0.6, 0.8, 0.95, 0.99, 0.9999] {
        let tail = 0.5 - 0.5 * level;
        assert_near(normal_quantile(level), -Normal::standard().inverse_cdf(tail), 1e-9);
        for degrees in (1..=40).chain([199, 200, 201, 1000, 50_000]) {
            let t = student_quantile(level, degrees).unwrap();
            let beyond = StudentsT::new(0.0, 1.0, degrees.into()).unwrap().cdf(-t);
            assert_near(Ok(beyond / tail), 1.0, 1e-6);
        }
    }
    for degrees in [1, 2, 14, 200, 201] {
        let [least, most] =
            [1e-300, 1f64.next_down()].map(|at| student_quantile(at, degrees).unwrap());
        assert!(least < 1e-299 && most > 7.0 && most.is_finite(), "{least} {most}");
    }
    assert_eq!(student_quantile(0.95, 0), Err(Status::InvalidArgument));
}

#[test]
#[ignore = "needs the reference data"]
fn published_values_are_matched() {
    let root = std::env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is set");
    let text = std::fs::read_to_string(PathBuf::from(root).join("tables/published.json")).unwrap();
    let published: serde_json::Value = serde_json::from_str(&text).unwrap();
    for name in ["agresti_job", "fce1969", "stuart1953_women"] {
        let counts: Vec<Vec<usize>> =
            serde_json::from_value(published[name]["counts"].clone()).unwrap();
        let mut samples = Samples::new();
        for (row, counts) in counts.iter().enumerate() {
            for (column, &count) in counts.iter().enumerate() {
                samples.extend(vec![(row as f32, column as f32); count]);
            }
        }
        let evaluator =
            Owned::fed(independent(Scale::ordinal(0, counts.len() as i32 - 1)), &samples);
        for (key, expected) in published[name]["expected"].as_object().unwrap() {
            let measure = match key.as_str() {
                "tau_b" => KendallTauB,
                "tau_c" => KendallTauC,
                "somers_d_col_given_row" => SomersDPrediction,
                "somers_d_row_given_col" => SomersDTruth,
                key => Measure::from_key(key).unwrap(),
            };
            let estimate = evaluator.estimate(measure).unwrap();
            assert_near(Ok(estimate.value()), expected["value"].as_f64().unwrap(), 1e-12);
            assert_near(Ok(estimate.standard_error()), expected["se"].as_f64().unwrap(), 1e-12);
        }
    }

    let flow = &published["bland_altman_peak_flow"];
    let column = |key: &str| serde_json::from_value::<Vec<f32>>(flow[key].clone()).unwrap();
    let samples: Samples = column("truth").into_iter().zip(column("prediction")).collect();
    // The published interval is Lin's, which is the floor under ours.
    let published = ["low", "high"].map(|end| flow["expected"]["ccc"][end].as_f64().unwrap());
    let (ccc, error) = normal_theory(Ccc, &samples);
    for (end, side) in published.into_iter().zip([-1.0, 1.0]) {
        assert_near(Ok((ccc.atanh() + side * 1.959963984540054 * error).tanh()), end, 1e-10);
    }
    let evaluator = Owned::fed(independent(Scale::ordinal(0, 700)).without_ranks(), &samples);
    let Bounds { low, high } = evaluator.ccc_interval(0.95).unwrap();
    assert!(low <= published[0] && published[1] <= high);
}

/// Pearson or CCC, and normal theory's standard error on Fisher's z. Two copies of the samples
/// give the jackknife nothing to see, which bares that floor.
pub fn normal_theory(measure: Measure, samples: &[(f32, f32)]) -> (f64, f64) {
    let (all, copies) = (block_of(&samples.repeat(2)), [block_of(samples); 2]);
    let estimate = from_blocks(measure, Dependence::Independent, &all, copies).unwrap();
    let (count, lost) = (samples.len() as f64, if measure == Ccc { 2.0 } else { 3.0 });
    let error = estimate.standard_error() * ((2.0 * count - lost) / (count - lost)).sqrt();
    (estimate.value(), error / (1.0 - estimate.value().powi(2)))
}

#[test]
fn independent_pearson_has_fishers_floor_and_bias_is_students() {
    let samples = subjects(17);
    let evaluator = Owned::fed(independent(Scale::PHQ8), &samples);
    assert_near(Ok(normal_theory(Pearson, &samples).1), 14f64.sqrt().recip(), 1e-12);

    let bias = evaluator.bias().unwrap();
    let scatter: f64 = samples.iter().map(|&(x, y)| (f64::from(y - x) - bias).powi(2)).sum();
    let high = bias + 2.119905299221255 * (scatter / 16.0 / 17.0).sqrt();
    assert_near(evaluator.bias_interval(0.95).map(|bounds| bounds.high), high, 1e-9);
}

/// A sample's influence is how a measure moves when that sample's weight does.
#[test]
fn standard_errors_match_numerical_influences() {
    const COPIES: usize = 2000;
    let (samples, config) = (subjects(35), independent(Scale::PHQ8));
    let weights: Vec<f64> =
        (0..25).map(|at| f64::from(at / 5 - at % 5)).map(|gap| gap * gap + gap.max(0.0)).collect();
    let many = Owned::fed(Config::new(Scale::PHQ8), &samples.repeat(COPIES));
    let oracle = |read: &dyn Fn(&Owned) -> f64| {
        let influence = |&(truth, prediction): &(f32, f32)| {
            let mut more = many.clone();
            more.push(truth, prediction).unwrap();
            (read(&more) - read(&many)) * COPIES as f64
        };
        samples.iter().map(|sample| influence(sample).powi(2)).sum::<f64>().sqrt()
    };
    let table = Owned::fed(config, &samples);
    let window = Owned::fed(config.with_window(35), &[&subjects(50)[37..], &samples].concat());
    for measure in RANKS.into_iter().chain(KAPPAS) {
        // Tau-a leaves out each sample's pair with itself, which copies do not.
        let own_pairs = if measure == KendallTauA { 35.0 / 34.0 } else { 1.0 };
        let expected = own_pairs * oracle(&|e| e.measure(measure).unwrap());
        assert_near(table.standard_error(measure), expected, 1e-5);
        assert_near(window.standard_error(measure), table.standard_error(measure).unwrap(), 1e-12);
    }
    let weighted = table.by_band().unwrap().kappa_weighted_estimate(&weights).unwrap();
    let expected = oracle(&|e| e.by_band().unwrap().kappa_weighted(&weights).unwrap());
    assert_near(Ok(weighted.standard_error()), expected, 1e-5);
}

pub fn block_of(samples: &[(f32, f32)]) -> Block {
    let mut moments = Moments::new();
    samples.iter().for_each(|&(truth, prediction)| moments.push(truth, prediction).unwrap());
    moments.block().unwrap()
}

#[test]
fn blocks_of_raw_values_give_the_naive_jackknife() {
    let samples = subjects(300);
    let (all, blocks) = (block_of(&samples), samples.chunks(20).map(block_of));
    let window = Owned::fed(Config::new(Scale::PHQ8).with_intervals().with_window(300), &samples);
    let [atanh, ln]: [fn(f64) -> f64; 2] = [f64::atanh, f64::ln];
    for (measure, transform) in
        [(Ccc, atanh), (Pearson, atanh), (Rmse, ln), (Mae, ln), (Bias, |x| x)]
    {
        let read = |samples: &[(f32, f32)]| {
            transform(Owned::fed(Config::new(Scale::PHQ8), samples).measure(measure).unwrap())
        };
        let without = |at: usize| read(&[&samples[..20 * at], &samples[20 * at + 20..]].concat());
        let mean = (0..15).map(without).sum::<f64>() / 15.0;
        let variance = (0..15).map(|at| (without(at) - mean).powi(2)).sum::<f64>() * 14.0 / 15.0;
        let estimate = |dependence| from_blocks(measure, dependence, &all, blocks.clone()).unwrap();
        let low = estimate(Dependence::WithinBlocks).interval(0.95).unwrap().low;
        assert_near(Ok(transform(low)), read(&samples) - 2.144786687917804 * variance.sqrt(), 1e-9);
        assert_near(
            window.standard_error(measure),
            estimate(Dependence::Serial).standard_error(),
            1e-9,
        );
    }

    let of_some =
        |take| from_blocks(Ccc, Dependence::WithinBlocks, &all, blocks.clone().take(take));
    assert_eq!(of_some(14), Err(Status::UnequalLengths));
    assert_eq!(
        from_blocks(Ccc, Dependence::WithinBlocks, &all, [all]),
        Err(Status::TooFewEffectiveSamples)
    );
    assert_eq!(from_blocks(Uar, Dependence::Serial, &all, blocks), Err(Status::InvalidArgument));
}

#[test]
fn tau_takes_its_pseudo_values_from_the_blocks() {
    let samples = subjects(60);
    let all = Block { tau_total: 60.0 * 0.5, ..block_of(&samples) };
    let block = |(samples, tau): (_, f64)| Block { tau_total: 20.0 * tau, ..block_of(samples) };
    let blocks = samples.chunks(20).zip([0.4, 0.5, 0.6]).map(block);
    let estimate = from_blocks(KendallTauB, Dependence::WithinBlocks, &all, blocks).unwrap();
    assert_eq!(estimate.value(), 0.5);
    assert_near(Ok(estimate.standard_error()), 0.1 / 3f64.sqrt(), 1e-12);
}

/// With this many samples, sampling error is small beside what the bins hide.
#[test]
fn binned_intervals_hold_the_raw_tau() {
    let affect = |levels| Scale::continuous(-1.0, 1.0, levels);
    // The scale; the truth's spread; the prediction's offset, slope and noise.
    let cases = [
        (affect(64), 1.0, 0.0, 0.8, 0.5),
        (affect(64), 1.0, 0.0, 0.9, 0.01),
        (affect(64), 1.0, 0.0, -0.9, 0.1),
        (affect(64), 0.05, 0.0, 0.8, 0.03),
        (affect(64), 0.01, 0.01, 0.5, 0.002),
        (affect(64), 1.0, 0.8, 1.0, 0.5),
        (affect(8), 1.0, 0.0, 0.8, 0.5),
        (affect(2), 1.0, 0.0, 0.8, 0.5),
        (Scale::ordinal(-12, 12), 12.0, 0.0, 0.8, 8.0),
        (Scale::ordinal(-12, 12), 12.0, 0.2, 0.05, 0.5),
        (Scale::ordinal(-2, 2), 2.0, 0.0, 0.7, 2.0),
    ];
    for (scale, spread, offset, slope, error) in cases {
        let sample = |index: usize| {
            let truth = spread * (noise(3 * index) - noise(3 * index + 1));
            let truth = if scale.is_ordinal() { truth.round() } else { truth };
            (truth, offset + slope * truth + error * (noise(3 * index + 2) - 0.5))
        };
        let samples: Samples = (0..8000).map(sample).collect();
        let raw = naive_tau(&samples)[1].unwrap();
        for config in [Config::new(scale).with_intervals(), independent(scale)] {
            let evaluator = Owned::fed(config, &samples);
            // At this level next to nothing is left for sampling error.
            let interval = evaluator.kendall_tau_b_interval(0.2);
            if evaluator.distinct().unwrap().contains(&1) {
                assert_eq!(interval, Err(Status::BinsTooCoarse));
                continue;
            }
            let Bounds { low, high } = interval.unwrap();
            assert!(low <= raw && raw <= high, "{raw} is not in {low}..{high}: {slope} {error}");
        }
    }
}

#[test]
fn perfect_scores_and_constants() {
    let point = |value| Ok(Bounds { low: value, high: value });
    let perfect: Samples = subjects(200).iter().map(|&(truth, _)| (truth, truth)).collect();
    let constant: Samples = perfect.iter().map(|&(truth, _)| (truth, 7.0)).collect();
    let serial = Config::new(Scale::PHQ8).with_intervals();
    for config in [serial, serial.with_window(200)] {
        let evaluator = Owned::fed(config, &perfect);
        assert_eq!(evaluator.rmse_interval(0.95), point(0.0));
        assert_eq!(evaluator.ccc_interval(0.95), point(1.0));
        assert_eq!(evaluator.kendall_tau_b_interval(0.95).unwrap().high, 1.0);
        let evaluator = Owned::fed(config, &constant);
        let Bounds { low, high } = evaluator.ccc_interval(0.95).unwrap();
        assert!(-1e-12 < low && high < 1e-12);
        assert_eq!(evaluator.pearson_interval(0.95), Err(Status::ConstantPrediction));
        assert_eq!(evaluator.kendall_tau_b_interval(0.95), Err(Status::ConstantPrediction));
    }
    // Seventeen hits in a row do not prove a perfect model.
    let Bounds { low, high } =
        Owned::fed(independent(Scale::PHQ8), &perfect[..17]).kappa_interval(0.95).unwrap();
    assert_near(Ok(low), 0.025f64.powf(2.0 / 17.0), 1e-12);
    assert_eq!(high, 1.0);
    // A stream that is stuck has been seen once, however long it is.
    let stuck = Owned::fed(serial, &[(3.0, 5.0); 500]);
    assert_eq!(stuck.rmse_interval(0.95), Err(Status::TooFewEffectiveSamples));
}

#[test]
fn a_few_independent_samples_never_give_certainty() {
    let truth = [1.0, 5.0, 9.0, 14.0, 20.0];
    let fed = |predictions: [f32; 5]| {
        Owned::fed(
            independent(Scale::PHQ8),
            &truth.into_iter().zip(predictions).collect::<Samples>(),
        )
    };
    // No hits in five: Clopper and Pearson's limit.
    let misses = fed([2.0, 4.0, 11.0, 12.0, 23.0]);
    assert_near(misses.kappa_interval(0.95).map(|i| i.high), 1.0 - 0.025f64.powf(0.2), 1e-12);
    let (perfect, shifted, constant) = (fed(truth), fed(truth.map(|x| x + 0.1)), fed([7.0; 5]));
    assert_near(perfect.ccc_interval(0.95).map(|i| i.low), 0.025f64.powf(0.4), 1e-12);
    assert_eq!(perfect.rmse_interval(0.95), Err(Status::TooFewEffectiveSamples));
    assert_eq!(
        fed(truth.map(|x| x + 2.0)).bias_interval(0.95),
        Err(Status::TooFewEffectiveSamples)
    );
    assert_eq!(
        fed([2.0, 4.0, 10.0, 13.0, 21.0]).mae_interval(0.95),
        Err(Status::TooFewEffectiveSamples)
    );
    for evaluator in [misses, perfect, constant, fed(truth.map(|x| 24.0 - x))] {
        for measure in SERIAL.into_iter().chain(RANKS).chain(KAPPAS) {
            let width = evaluator.interval(measure, 0.95).map(|i| i.high - i.low);
            assert!(width.is_err() || width.unwrap() > 0.02, "{measure}: {width:?}");
        }
    }
    assert!(shifted.pearson_interval(0.95).unwrap().low < 0.5);

    // Three cases among 200 prove little, whether all are found or none.
    for found in [0.0, 1.0] {
        let samples = [vec![(0.0, 0.0); 197], vec![(1.0, found); 3]].concat();
        let evaluator = Owned::fed(independent(Scale::ordinal(0, 1)), &samples);
        let measures = if found == 1.0 { &[Kappa, KendallTauB, Spearman][..] } else { &[Kappa] };
        for &measure in measures {
            let Bounds { low, high } = evaluator.interval(measure, 0.95).unwrap();
            assert!(high - low > 0.4, "{measure}: {low}..{high}");
        }
    }
}

#[test]
fn each_refusal_has_its_status() {
    let (samples, config) = (subjects(200), Config::new(Scale::PHQ8));
    let serial = Owned::fed(config.with_intervals(), &samples);
    for level in [0.0, 1.0, -0.5, 95.0, f64::NAN, f64::INFINITY] {
        assert_eq!(serial.ccc_interval(level), Err(Status::InvalidArgument));
    }
    assert_eq!(serial.interval(Uar, 0.95), Err(Status::InvalidArgument));
    assert_eq!(serial.kappa_interval(0.95), Err(Status::NotKept));
    assert_eq!(Owned::fed(config, &samples).ccc_interval(0.95), Err(Status::NotKept));
    let unranked = Owned::fed(config.with_intervals().without_ranks(), &samples);
    assert_eq!(unranked.kendall_tau_b_interval(0.95), Err(Status::NotKept));
    assert_eq!(unranked.ccc_interval(0.95), serial.ccc_interval(0.95));
    for measure in SERIAL {
        let read = |config, count| Owned::fed(config, &samples[..count]).interval(measure, 0.95);
        assert_eq!(read(config.with_intervals(), 0), Err(Status::NoSamples));
        assert_eq!(read(config.with_intervals(), 35), Err(Status::TooFewEffectiveSamples));
        assert_eq!(read(independent(Scale::PHQ8), 3), Err(Status::TooFewSamples));
    }
}

/// Whether every error has the same size, up to rounding.
fn errors_are_alike(evaluator: &Owned) -> bool {
    evaluator.rmse().unwrap() <= evaluator.mae().unwrap() * (1.0 + 1e-12)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn intervals_hold_the_value_nest_and_stay_in_range(
        (scale, samples) in streams(200),
        flags in prop::sample::select(vec![2, 2 | 4, 8, 8 | 4]),
        window in prop_oneof![Just(0), 1..150u32],
    ) {
        let evaluator = Owned::fed(Config::new(scale).with_flags(flags).with_window(window), &samples);
        for measure in SERIAL.into_iter().chain(RANKS).chain(KAPPAS) {
            let estimate = match evaluator.estimate(measure) {
                Ok(estimate) => estimate,
                Err(Status::NotKept | Status::TooFewEffectiveSamples) if flags & 8 == 0 => continue,
                Err(Status::TooFewEffectiveSamples) if errors_are_alike(&evaluator) => continue,
                Err(Status::TooFewSamples) if evaluator.count() < 4 => continue,
                Err(_) if evaluator.count() < 2 => continue,
                Err(status) => {
                    prop_assert_eq!(evaluator.measure(measure), Err(status), "{}", measure);
                    continue;
                }
            };
            let [narrow, wide] = [0.5, 0.999].map(|level| estimate.interval(level).unwrap());
            let (lowest, highest) = match measure {
                Bias => (f64::MIN, f64::MAX),
                Mse | Rmse | Nrmse | Mae => (0.0, f64::MAX),
                _ => (-1.0, 1.0),
            };
            let value = evaluator.measure(measure).unwrap();
            let order = [lowest, wide.low, narrow.low, value, narrow.high, wide.high, highest];
            prop_assert!(order.is_sorted(), "{measure}: {order:?}");
        }
    }

    #[test]
    fn batches_change_no_interval((scale, samples) in streams(400), length in 1..300usize) {
        let config = Config::new(scale).with_intervals();
        let (single, mut batched) = (Owned::fed(config, &samples), Owned::new(config));
        for batch in samples.chunks(length) {
            batched.push_samples(batch).unwrap();
        }
        for measure in SERIAL {
            prop_assert_eq!(batched.interval(measure, 0.95), single.interval(measure, 0.95));
        }
    }
}
