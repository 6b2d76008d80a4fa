//! False alarms and caught faults, on seeded streams and on real traces.
//!
//! With `--nocapture`, the ignored tests print their figures, which docs/monitoring.md quotes from.

use std::path::PathBuf;

use ordeval::monitor::{FIT_MARGIN, MonitorOptions, Rule, Signal, Trigger};
use ordeval::{Config, Scale, Status};

use super::streams::{Draws, ar1, recordings};
use super::{OwnedMonitor, events, monitor};
use crate::common::Samples;

const AR1_SCALE: Scale = Scale::continuous(-4.0, 4.0, 64);
/// Each coefficient p, with a window of 25 / (1 - p) but at least 250.
const AR1: [(f64, usize); 3] = [(0.0, 250), (0.9, 250), (0.99, 2500)];
const MILLION: usize = 1_000_000;
const LEARNED: std::ops::Range<usize> = 5..10;

fn windowed(scale: Scale, window: usize) -> OwnedMonitor {
    let config = Config::new(scale).without_ranks().with_window(window as u32);
    monitor(config, MonitorOptions::DEFAULT)
}

/// Pushes a sample, and gives how many alarms that raised.
fn push(monitor: &mut OwnedMonitor, (truth, prediction): (f32, f32)) -> usize {
    monitor.push(monitor.counters().predictions, truth, prediction).unwrap();
    events(monitor).iter().filter(|event| event.raised).count()
}

fn alarms(monitor: &mut OwnedMonitor, samples: &[(f32, f32)]) -> usize {
    samples.iter().map(|&sample| push(monitor, sample)).sum()
}

fn fitted(mut monitor: OwnedMonitor, reference: &[(f32, f32)]) -> OwnedMonitor {
    monitor.start_fit().unwrap();
    assert_eq!(alarms(&mut monitor, reference), 0);
    monitor.finish_fit(FIT_MARGIN).unwrap();
    monitor.reset().unwrap();
    monitor
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Freeze,
    /// Mirrors predictions about this value.
    Flip(f32),
    Noise,
    Shrink,
    Bias(f32),
    Lag,
}

impl Fault {
    /// The samples from `start` on, as the faulty model gives them.
    fn spoil(self, samples: &[(f32, f32)], start: usize) -> impl Iterator<Item = (f32, f32)> {
        let mut draws = Draws::new(start as u64 + u64::from(samples[0].0.to_bits()));
        (start..samples.len()).map(move |index| {
            let (truth, prediction) = samples[index];
            let spoiled = match self {
                Self::Freeze => samples[start].1,
                Self::Flip(middle) => 2.0 * middle - prediction,
                Self::Noise => 0.15 * draws.normal() as f32,
                Self::Shrink => 0.05 * prediction,
                Self::Bias(bias) => prediction + bias,
                Self::Lag => samples[index - 100].1,
            };
            (truth, spoiled)
        })
    }
}

const MODEL_FAULTS: [Fault; 6] =
    [Fault::Flip(0.0), Fault::Noise, Fault::Shrink, Fault::Bias(0.3), Fault::Lag, Fault::Freeze];

/// The samples until a new alarm, for each trial; `None` if two windows pass without one.
#[derive(Default)]
struct Delays(Vec<Option<usize>>);

impl Delays {
    /// Starts a fault on a copy of a monitor that has seen the samples before `start`.
    fn add(&mut self, monitor: &OwnedMonitor, samples: &[(f32, f32)], start: usize, fault: Fault) {
        let (mut copy, window) = (monitor.clone(), monitor.options().horizon as usize);
        let mut ahead = fault.spoil(samples, start).take(2 * window);
        self.0.push(ahead.position(|sample| push(&mut copy, sample) > 0).map(|place| place + 1));
    }

    fn caught(&self) -> f64 {
        self.0.iter().flatten().count() as f64 / self.0.len() as f64
    }
}

impl std::fmt::Display for Delays {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut delays: Vec<_> = self.0.iter().flatten().collect();
        delays.sort();
        write!(formatter, "{:.1}%", 100.0 * self.caught())?;
        delays.get(delays.len() / 2).map_or(Ok(()), |median| write!(formatter, " ({median})"))
    }
}

/// In each trial a new copy of `blank` sees ten windows and a part of one, and then each fault.
fn trials(
    blank: &OwnedMonitor,
    count: u64,
    stream: impl Fn(u64, usize) -> Samples,
    faults: &[Fault],
) -> Vec<Delays> {
    let window = blank.options().horizon as usize;
    let mut all: Vec<_> = faults.iter().map(|_| Delays::default()).collect();
    for seed in 0..count {
        let start = 10 * window + seed as usize * 37 % (window / 4);
        let (samples, mut monitor) = (stream(1000 + seed, start + 2 * window), blank.clone());
        alarms(&mut monitor, &samples[..start]);
        for (delays, &fault) in all.iter_mut().zip(faults) {
            delays.add(&monitor, &samples, start, fault);
        }
    }
    all
}

fn cells(delays: &[Delays]) -> String {
    delays.iter().map(|delays| format!(" {delays} |")).collect()
}

/// Checks a model's row of the table, from so many trials and healthy runs of 50 windows.
fn check_recordings(blank: &OwnedMonitor, is_good: bool, count: u64, runs: u64) {
    let stream = |seed, length| recordings(seed, length, is_good);
    let delays = trials(blank, count, stream, &MODEL_FAULTS);
    let raised: usize =
        (0..runs).map(|seed| alarms(&mut blank.clone(), &stream(seed, 50_000))).sum();
    let rate = 2.0 * raised as f64 / runs as f64;
    println!("| {} |{} {rate:.2} |", if is_good { "Good" } else { "Weak" }, cells(&delays));
    assert!(rate <= 1.0);
    for (delays, fault) in delays.iter().zip(MODEL_FAULTS) {
        let least = if is_good { 0.95 } else { 0.9 };
        assert!(delays.caught() >= least || (!is_good && fault == Fault::Lag), "{fault:?}");
    }
}

#[test]
fn faults_are_caught_with_a_window_with_buckets_and_with_neither() {
    let whole = Config::new(Scale::AFFECT).without_ranks();
    check_recordings(&windowed(Scale::AFFECT, 1000), true, 40, 4);
    check_recordings(&monitor(whole, MonitorOptions::DEFAULT.with_buckets(10, 100)), true, 40, 4);
    check_recordings(&monitor(whole, MonitorOptions::DEFAULT), true, 40, 4);
}

#[test]
#[ignore = "needs ten seconds or more"]
fn the_recordings_figures_hold() {
    for is_good in [true, false] {
        check_recordings(&windowed(Scale::AFFECT, 1000), is_good, 500, 200);
    }
}

#[test]
#[ignore = "needs ten seconds or more"]
fn the_ar1_figures_hold() {
    const RUNS: u64 = 10;
    for (p, window) in AR1 {
        let blank = windowed(AR1_SCALE, window);
        let fit = fitted(blank.clone(), &ar1(99, 40 * window, p));
        for (rules, blank) in [("default", blank), ("fitted", fit)] {
            let run = |seed| alarms(&mut blank.clone(), &ar1(seed, MILLION, p));
            let rate = (0..RUNS).map(run).sum::<usize>() as f64 / RUNS as f64;
            let faults = [Fault::Freeze, Fault::Flip(0.0), Fault::Bias(1.0)];
            let delays = trials(&blank, 200, |seed, length| ar1(seed, length, p), &faults);
            println!("| {p} | {window} | {rules} |{} {rate} |", cells(&delays));
            assert!(rate <= 1.0 && delays.iter().all(|delays| delays.caught() >= 0.95));
        }
    }
}

fn trace(name: &str) -> Samples {
    let root = std::env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is set");
    let text = std::fs::read_to_string(PathBuf::from(root).join("traces").join(name)).unwrap();
    let row = |line: &str| {
        let mut fields = line.rsplit(',').map(|field| field.parse().unwrap());
        let prediction = fields.next().unwrap();
        (fields.next().unwrap(), prediction)
    };
    text.lines().skip(1).map(row).collect()
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn the_trace_figures_hold() {
    let (forrest, ceap) = (Scale::ordinal(-4, 4), Scale::continuous(1.0, 9.0, 64));
    for (name, scale) in [
        ("forrest-arousal.csv", forrest),
        ("forrest-valence.csv", forrest),
        ("ceap-arousal.csv", ceap),
        ("ceap-valence.csv", ceap),
    ] {
        let (samples, flip) = (trace(name), Fault::Flip(scale.min().midpoint(scale.max())));
        let (mut monitor, mut raised) = (windowed(scale, 1000), 0);
        let mut delays = [Delays::default(), Delays::default()];
        for (start, &sample) in samples.iter().enumerate() {
            if (1000..samples.len() - 2000).contains(&start) && start % 50 == 0 {
                delays[0].add(&monitor, &samples, start, Fault::Freeze);
                delays[1].add(&monitor, &samples, start, flip);
            }
            raised += push(&mut monitor, sample);
        }
        println!("| `{name}` |{} {raised} |", cells(&delays));
        assert!(raised == 0 && delays.iter().all(|delays| delays.caught() == 1.0));
    }
}

#[test]
fn learned_rules_say_that_they_are_learning_for_under_five_windows() {
    let (mut monitor, samples) = (windowed(Scale::AFFECT, 1000), recordings(1, 5000, false));
    let reasons = |monitor: &OwnedMonitor| -> Vec<_> {
        LEARNED.map(|rule| monitor.verdict(rule).unwrap().reason).collect()
    };
    alarms(&mut monitor, &samples[..4500]);
    assert_eq!(reasons(&monitor), [Status::StillLearning; 5]);
    alarms(&mut monitor, &samples[4500..]);
    assert_eq!(reasons(&monitor), [Status::Ok; 5]);
    // A reset keeps what was learned, and waits for one window.
    monitor.reset().unwrap();
    alarms(&mut monitor, &samples[..1000]);
    assert_eq!(reasons(&monitor), [Status::TooFewSamples; 5]);
    push(&mut monitor, samples[1000]);
    assert_eq!(reasons(&monitor), [Status::Ok; 5]);
}

#[test]
fn a_lasting_fault_is_never_learned_unless_that_is_asked_for() {
    let (mut monitor, samples) = (windowed(Scale::AFFECT, 1000), recordings(2, 80_000, true));
    let biased: Samples = Fault::Bias(0.1).spoil(&samples, 0).collect();
    assert_eq!(alarms(&mut monitor, &samples[..10_000]), 0);
    assert!(alarms(&mut monitor, &biased[10_000..12_000]) > 0);
    for &sample in &biased[12_000..60_000] {
        push(&mut monitor, sample);
        assert_ne!(monitor.raised(), 0);
    }
    let mut accepting = monitor.clone();
    accepting.relearn().unwrap();
    assert_eq!((alarms(&mut accepting, &biased[60_000..]), accepting.raised()), (0, 0));

    alarms(&mut monitor, &samples[60_000..62_000]);
    assert_eq!((alarms(&mut monitor, &samples[62_000..70_000]), monitor.raised()), (0, 0));
    assert!(alarms(&mut monitor, &biased[70_000..72_000]) > 0);
}

#[test]
fn a_bias_that_creeps_in_over_fifty_windows_is_caught() {
    for seed in 0..5 {
        let (mut monitor, mut samples) =
            (windowed(Scale::AFFECT, 1000), recordings(seed, 60_000, true));
        (0u16..)
            .zip(&mut samples[10_000..])
            .for_each(|(age, sample)| sample.1 += 6e-6 * f32::from(age));
        alarms(&mut monitor, &samples);
        assert_ne!(monitor.raised() & 1 << 6, 0, "{seed}");
    }
}

#[test]
fn without_labels_noise_and_a_collapse_are_caught() {
    let samples = recordings(3, 11_500, false);
    for (fault, rule) in [(Fault::Noise, 9), (Fault::Shrink, 8)] {
        let mut monitor = windowed(Scale::AFFECT, 1000);
        let stream = samples[..10_000].iter().copied().chain(fault.spoil(&samples, 10_000));
        for (time, (_, prediction)) in (0..).zip(stream) {
            monitor.predict(time, prediction).unwrap();
            assert!(time >= 10_000 || monitor.raised() == 0);
        }
        assert_ne!(monitor.raised() & 1 << rule, 0, "{fault:?}");
    }
}

#[test]
fn rare_slips_of_a_nearly_perfect_model_raise_no_alarm() {
    let mut draws = Draws::new(5);
    let mut classifier = windowed(Scale::ordinal(0, 4), 250);
    let mut regressor = windowed(Scale::AFFECT, 1000);
    for (index, (truth, prediction)) in recordings(4, 100_000, true).into_iter().enumerate() {
        let (level, slips) = ((4.999 * draws.uniform()).floor() as f32, index % 7001 == 7000);
        assert_eq!(
            push(&mut classifier, (level, if slips { (level - 1.0).abs() } else { level })),
            0
        );
        assert_eq!(push(&mut regressor, (truth, if slips { 1e9 } else { prediction })), 0);
    }
}

#[test]
fn a_fit_teaches_the_learned_rules_too() {
    let samples = recordings(5, 22_000, true);
    let monitor = fitted(windowed(Scale::AFFECT, 1000), &samples[..20_000]);
    let mut biased = monitor.clone();
    assert_eq!(alarms(&mut monitor.clone(), &samples[20_000..]), 0);
    alarms(&mut biased, &Fault::Bias(0.1).spoil(&samples, 20_900).collect::<Samples>());
    assert_ne!(biased.raised() & 1 << 6, 0);
}

#[test]
fn a_calibrated_histogram_is_quiet_where_the_textbook_is_not() {
    let (p, window) = AR1[1];
    let mut monitor = windowed(AR1_SCALE, window);
    let drift = |threshold| [Rule::new(Signal::Drift, Trigger::Above, threshold)];
    monitor.set_rules(&drift(1.0)).unwrap();
    let mut monitor = fitted(monitor, &ar1(0, 400 * window, p));
    assert_eq!(alarms(&mut monitor.clone(), &ar1(1, MILLION, p)), 0);
    let shifted =
        &trials(&monitor, 100, |seed, length| ar1(seed, length, p), &[Fault::Bias(2.0)])[0];
    assert!(shifted.caught() >= 0.95, "{shifted}");

    // Kolmogorov's critical value at the 0.1% level, for independent samples.
    monitor.set_rules(&drift(1.95 / (window as f64).sqrt())).unwrap();
    assert!(alarms(&mut monitor, &ar1(1, 100 * window, p)) > 50);
}
