//! False alarms and caught faults, on seeded AR(1) streams and on real traces.
//!
//! With `--nocapture`, the ignored tests print the rows of the tables in docs/monitoring.md.

use std::path::PathBuf;

use ordeval::monitor::{FIT_MARGIN, MonitorOptions, Rule, Signal, Trigger};
use ordeval::{Config, Scale};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{OwnedMonitor, events, monitor};
use crate::common::Samples;

const SCALE: Scale = Scale::continuous(-4.0, 4.0, 64);
/// Each coefficient p, with a window of 25 / (1 - p) but at least 250.
const STREAMS: [(f64, usize); 3] = [(0.0, 250), (0.9, 250), (0.99, 2500)];
const MILLION: usize = 1_000_000;

/// Truth of unit variance, and an independent error that brings CCC to 0.85. Both are AR(1).
fn healthy(p: f64, seed: u64) -> impl Iterator<Item = (f32, f32)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut uniform = move || ((random.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64;
    let mut normals = move || {
        let radius = libm::sqrt(-2.0 * libm::log(uniform()));
        let (sine, cosine) = libm::sincos(std::f64::consts::TAU * uniform());
        (radius * sine, radius * cosine)
    };
    let (mut truth, mut error) = normals();
    let (fresh, error_sd) = ((1.0 - p * p).sqrt(), (2.0f64 / 0.85 - 2.0).sqrt());
    std::iter::repeat_with(move || {
        let (a, b) = normals();
        (truth, error) = (p * truth + fresh * a, p * error + fresh * b);
        (truth.clamp(-4.0, 4.0) as f32, (truth + error_sd * error) as f32)
    })
}

fn windowed(scale: Scale, window: usize) -> OwnedMonitor {
    let config = Config::new(scale).without_ranks().with_window(window as u32);
    monitor(config, MonitorOptions::DEFAULT)
}

/// Pushes a sample, and gives the subjects of the alarms that it raised.
fn push(monitor: &mut OwnedMonitor, (truth, prediction): (f32, f32)) -> Vec<u32> {
    monitor.push(monitor.counters().predictions, truth, prediction).unwrap();
    events(monitor).iter().filter(|e| e.raised).map(|e| e.subject).collect()
}

fn alarms(monitor: &OwnedMonitor, samples: impl Iterator<Item = (f32, f32)>) -> Vec<u32> {
    let mut monitor = monitor.clone();
    samples.flat_map(|sample| push(&mut monitor, sample)).collect()
}

fn fitted(mut monitor: OwnedMonitor, reference: impl Iterator<Item = (f32, f32)>) -> OwnedMonitor {
    monitor.start_fit().unwrap();
    reference.for_each(|sample| assert_eq!(push(&mut monitor, sample), [0u32; 0]));
    monitor.finish_fit(FIT_MARGIN).unwrap();
    monitor.reset().unwrap();
    monitor
}

#[derive(Clone, Copy)]
enum Fault {
    Freeze,
    /// Mirrors predictions about this value.
    Flip(f32),
    Bias(f32),
}

const FAULTS: [Fault; 3] = [Fault::Freeze, Fault::Flip(0.0), Fault::Bias(1.0)];

/// The samples until a new alarm, for each trial; `None` if two windows pass without one.
struct Delays(Vec<Option<usize>>);

impl Delays {
    /// Starts the fault after every `every` samples, on a copy of the monitor as it then stands.
    fn new(monitor: &OwnedMonitor, samples: &[(f32, f32)], every: usize, fault: Fault) -> Self {
        let mut monitor = monitor.clone();
        let window = monitor.evaluator().unwrap().config().window() as usize;
        let mut delays = Vec::new();
        for (index, ahead) in samples.windows(2 * window + 1).enumerate() {
            push(&mut monitor, ahead[0]);
            if index >= window && index % every == 0 {
                let mut broken = monitor.clone();
                let spoil = |&(truth, prediction): &(f32, f32)| match fault {
                    Fault::Freeze => (truth, ahead[0].1),
                    Fault::Flip(middle) => (truth, 2.0 * middle - prediction),
                    Fault::Bias(bias) => (truth, prediction + bias),
                };
                let first = ahead[1..].iter().position(|s| !push(&mut broken, spoil(s)).is_empty());
                delays.push(first.map(|place| place + 1));
            }
        }
        Self(delays)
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

fn trials(
    monitor: &OwnedMonitor,
    (p, window): (f64, usize),
    count: usize,
    seed: u64,
) -> [Delays; 3] {
    let samples: Samples = healthy(p, seed).take((count + 3) * window).collect();
    FAULTS.map(|fault| Delays::new(monitor, &samples, window, fault))
}

/// Fits `fits` monitors, each to its own reference. Gives their false alarms, in a million samples
/// for each, and their delays.
fn simulate(
    stream: (f64, usize),
    reference: usize,
    fits: u64,
    count: usize,
) -> (usize, [Delays; 3]) {
    let (p, window) = stream;
    let (mut false_alarms, mut all) = (0, FAULTS.map(|_| Delays(Vec::new())));
    for seed in (0..fits).map(|fit| 1000 + 3 * fit) {
        let mut monitor = windowed(SCALE, window);
        if reference != 0 {
            monitor = fitted(monitor, healthy(p, seed).take(reference));
        }
        false_alarms += alarms(&monitor, healthy(p, seed + 1).take(MILLION)).len();
        for (all, delays) in all.iter_mut().zip(trials(&monitor, stream, count, seed + 2)) {
            all.0.extend(delays.0);
        }
    }
    (false_alarms, all)
}

#[test]
fn fitted_rules_are_quiet_and_catch_faults() {
    let (false_alarms, delays) = simulate(STREAMS[1], 400 * 250, 1, 200);
    assert!(false_alarms <= 1, "{false_alarms}");
    delays.iter().for_each(|delays| assert!(delays.caught() >= 0.95, "{delays}"));
}

#[test]
#[ignore = "needs ten seconds or more"]
fn the_ar1_figures_hold() {
    const FITS: u64 = 10;
    for stream @ (p, window) in STREAMS {
        for windows in [0, 40, 400] {
            let (false_alarms, delays) = simulate(stream, windows * window, FITS, 50);
            let [freeze, flip, bias] = &delays;
            let rate = false_alarms as f64 / FITS as f64;
            println!("| {p} | {window} | {windows} | {rate} | {freeze} | {flip} | {bias} |");
            assert!(rate <= 1.0 && freeze.caught() >= 0.95 && flip.caught() >= 0.95);
            // Until they are fitted, the rules do not know how small a healthy error is.
            assert!(windows == 0 || bias.caught() >= 0.95);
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
        let (samples, middle) = (trace(name), scale.min().midpoint(scale.max()));
        let plain = windowed(scale, 1000);
        let fit = fitted(plain.clone(), samples.iter().copied());
        for (rules, monitor) in [("default", plain), ("fitted", fit)] {
            let raised = alarms(&monitor, samples.iter().copied());
            let [freeze, flip] = [Fault::Freeze, Fault::Flip(middle)]
                .map(|fault| Delays::new(&monitor, &samples, 50, fault));
            println!("| `{name}` | {rules} | {} | {freeze} | {flip} |", raised.len());
            assert!(raised.is_empty() && freeze.caught() == 1.0 && flip.caught() >= 0.8);
        }
    }
}

#[test]
fn a_calibrated_histogram_is_quiet_where_the_textbook_is_not() {
    let (p, window) = STREAMS[1];
    let mut monitor = windowed(SCALE, window);
    let drift = |threshold| [Rule::new(Signal::Drift, Trigger::Above, threshold)];
    monitor.set_rules(&drift(1.0)).unwrap();
    let mut monitor = fitted(monitor, healthy(p, 0).take(400 * window));
    assert_eq!(alarms(&monitor, healthy(p, 1).take(MILLION)), [0u32; 0]);
    let samples: Samples = healthy(p, 2).take(100 * window).collect();
    let shifted = Delays::new(&monitor, &samples, window, Fault::Bias(2.0));
    assert!(shifted.caught() >= 0.95, "{shifted}");

    // Kolmogorov's critical value at the 0.1% level, for independent samples.
    monitor.set_rules(&drift(1.95 / (window as f64).sqrt())).unwrap();
    let textbook = alarms(&monitor, healthy(p, 1).take(100 * window)).len();
    println!("two-SD shifts caught: {shifted}; textbook alarms in 100 windows: {textbook}");
    assert!(textbook > 50);
}
