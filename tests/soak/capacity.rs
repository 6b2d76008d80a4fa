//! Fills an evaluator and `Totals` with the largest values that there are.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use ordeval::{Config, Evaluator, Measure, Report, Scale, Snapshot, Status, Summaries, Totals};

use crate::{bits, new, snapshot, timed};

/// The span is 2^26 steps, and wild predictions count as -16 and 20: the largest possible.
const CONFIG: Config = Config::new(Scale::ordinal(0, 4));
/// Three in four have the largest error there is.
const CYCLE: [(f32, f32); 4] =
    [(4.0, -f32::MAX), (0.0, f32::MAX), (4.0, f32::MAX), (0.0, f32::MAX)];

/// Checks a report on `weights` of each sample in the cycle, against exact arithmetic.
fn assert_exact(report: &Report, weights: [u64; 4]) {
    let samples = CYCLE.map(|(t, p)| (t as i64, if p > 0.0 { 20 } else { -16 }));
    let sum = |term: &dyn Fn(i64, i64) -> BigInt| -> BigInt {
        samples.iter().zip(weights).map(|(&(t, p), weight)| term(t, p) * weight).sum()
    };
    let plain = |term: fn(i64, i64) -> i64| sum(&|t, p| term(t, p).into());
    let (n, means) = (plain(|_, _| 1), plain(|t, _| t) * plain(|_, p| p));
    let score = sum(&|a, b| sum(&|t, p| ((t - a).signum() * (p - b).signum()).into()));
    let covariance = &n * plain(|t, p| t * p) - &means;
    for (measure, above, below) in [
        (Measure::Mse, plain(|t, p| (p - t) * (p - t)), n.clone()),
        (Measure::Mae, plain(|t, p| (p - t).abs()), n.clone()),
        (Measure::Bias, plain(|t, p| p - t), n.clone()),
        (Measure::Accuracy, plain(|t, p| (p.clamp(0, 4) == t).into()), n.clone()),
        (Measure::Ccc, 2 * covariance, &n * plain(|t, p| t * t + p * p) - 2 * means),
        (Measure::KendallTauA, score, &n * (&n - 1)),
    ] {
        let (found, exact) = (report.get(measure).unwrap(), BigRational::new(above, below));
        let exact = exact.to_f64().unwrap();
        assert!((found - exact).abs() <= 1e-15 * exact.abs(), "{measure}: {found}, not {exact}");
    }
    let count = weights.iter().sum();
    assert_eq!((report.count, report.counters.wild_predictions), (count, count));
}

fn assert_full(evaluator: &mut Evaluator) {
    assert_exact(&evaluator.report(), [1 << 29, 1 << 29, 1 << 29, (1 << 29) - 1]);
    let (before, mut memory) = (snapshot(evaluator), Vec::new());
    let other = new(&mut memory, CONFIG);
    other.push(1.0, 1.0).unwrap();
    assert_eq!(evaluator.push(1.0, 1.0), Err(Status::Full));
    assert_eq!(evaluator.push_many(&[1.0], &[1.0]), Err(Status::Full));
    assert_eq!(evaluator.merge(other), Err(Status::Full));
    assert_eq!(snapshot(evaluator), before);
    other.load(&Snapshot::open(&before).unwrap()).unwrap();
    assert_eq!(bits(&other.report()), bits(&evaluator.report()));
}

#[test]
fn pushes_and_batches_fill_an_evaluator_alike() {
    let (mut first, mut second) = (Vec::new(), Vec::new());
    let (single, batched) = (new(&mut first, CONFIG), new(&mut second, CONFIG));
    timed("pushes to the limit", || {
        for index in 0..Evaluator::CAPACITY {
            let (truth, prediction) = CYCLE[index as usize % 4];
            assert_eq!(single.push_status(truth, prediction), Status::WildPrediction);
        }
    });
    timed("batches to the limit", || {
        let (truth, prediction): (Vec<_>, Vec<_>) = CYCLE.repeat(1 << 18).into_iter().unzip();
        while batched.push_many(&truth, &prediction).is_ok() {}
        // The batch that did not fit left nothing behind.
        let room = (Evaluator::CAPACITY - batched.count()) as usize;
        assert_eq!(room, truth.len() - 1);
        batched.push_many(&truth[..room], &prediction[..room]).unwrap();
    });
    assert_full(single);
    assert_full(batched);
    assert_eq!(snapshot(single), snapshot(batched));
}

/// Samples on the levels take faster paths than wild ones, and here all but one share a cell.
#[test]
fn one_odd_sample_shows_in_a_full_evaluator() {
    let (mut memory, top) = (Vec::new(), vec![4.0_f32; 1 << 20]);
    let evaluator = new(&mut memory, CONFIG);
    timed("one cell to the limit", || {
        evaluator.push(3.0, 0.0).unwrap();
        while let room @ 1.. = (Evaluator::CAPACITY - evaluator.count()) as usize {
            let batch = &top[..room.min(top.len())];
            evaluator.push_many(batch, batch).unwrap();
        }
    });
    let n = Evaluator::CAPACITY as f64;
    assert_eq!((evaluator.mse(), evaluator.kendall_tau_b()), (Ok(9.0 / n), Ok(1.0)));
    assert!((evaluator.pearson().unwrap() - 1.0).abs() < 1e-15);
    assert_eq!(evaluator.push(4.0, 4.0), Err(Status::Full));
}

#[test]
fn a_million_devices_take_totals_to_a_million_million() {
    let (mut memory, mut words) = (Vec::new(), vec![0; CONFIG.totals_words()]);
    let (device, totals) = (new(&mut memory, CONFIG), Totals::init(&mut words, &CONFIG).unwrap());
    let (truth, prediction): (Vec<_>, Vec<_>) = CYCLE.repeat(250_000).into_iter().unzip();
    device.push_many(&truth, &prediction).unwrap();
    let upload = snapshot(device);
    let upload = Snapshot::open(&upload).unwrap();
    timed("totals", || {
        for _ in 0..500_000 {
            totals.merge(device).and_then(|()| totals.merge_snapshot(&upload)).unwrap();
        }
    });
    assert_eq!(totals.devices(), 1_000_000);
    assert_exact(&totals.report(), [250_000_000_000; 4]);
    let (mean, own) = (totals.mean(Measure::Ccc).unwrap().value, device.ccc().unwrap());
    assert!((mean - own).abs() < 1e-10, "{mean}, not {own}");

    let refusal = std::iter::repeat_with(|| totals.merge(device)).find_map(Result::err);
    let devices = Totals::CAPACITY / 1_000_000;
    assert_eq!((refusal, totals.devices()), (Some(Status::Full), devices));
    assert_exact(&totals.report(), [250_000 * devices; 4]);
}
