//! Snapshots that each version of the format wrote. Every release must open them: never remake them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::common::{Owned, Samples, assert_near, unranked};
use crate::saved::{TAG, fed, load, mixed_samples, save, save_as};
use crate::snapshot_damage::{BODY, FLAGS, VERSION, altered};
use ordeval::measure::counts::Table;
use ordeval::measure::statistics::Statistics;
use ordeval::{Config, Counters, Scale, Snapshot, SnapshotForm, Status};
use serde_json::Value;

const PHQ8: Config = Config::new(Scale::PHQ8);

fn read(version: u32, name: &str) -> Vec<u8> {
    let folder = format!("tests/fixtures/snapshots-v{version}");
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name)).unwrap()
}

/// Each fixture's name, and how it was made from `mixed_samples(0, 200)`.
fn version_1() -> [(&'static str, Config, SnapshotForm); 8] {
    let full = SnapshotForm::Full;
    let continuous = Scale::continuous(-0.3, 24.0, 12).with_output_range(-2.0, 25.0);
    [
        ("sums-only", PHQ8, SnapshotForm::SumsOnly),
        ("ordinal", PHQ8, full),
        ("finer-predictions", Config::new(Scale::PHQ8.with_prediction_levels(100)), full),
        ("continuous", Config::new(continuous), full),
        ("intervals", PHQ8.with_intervals(), full),
        ("intervals-without-ranks", PHQ8.with_intervals().without_ranks(), full),
        ("window", PHQ8.with_window(50), full),
        ("window-table", PHQ8.with_window(50).with_window_table(), full),
    ]
}

/// The fixture whose twelve equal bins on each side hide too much for an estimate of tau.
const TOO_COARSE: &str = "continuous";

/// A fixture of version 1, loaded into its own config, and into that with fixed bins.
fn loaded_both_ways(name: &str) -> [Owned; 2] {
    let bytes = read(1, &format!("{name}.bin"));
    let snapshot = Snapshot::open(&bytes).unwrap();
    assert_eq!(snapshot.tag(), TAG);
    [snapshot.config(), snapshot.config().with_fixed_bins()].map(|config| {
        let mut evaluator = Owned::new(config);
        evaluator.load(&snapshot).unwrap();
        evaluator
    })
}

/// A snapshot with zeros for its checkpoints' estimates of tau, which each release makes its own way.
fn without_taus(bytes: &[u8]) -> Vec<u8> {
    let config = Snapshot::open(bytes).unwrap().config();
    altered(bytes, |bytes| {
        if config.has_intervals() {
            let checkpoints = (0..usize::from(bytes[BODY + 8])).map(|at| BODY + 9 + 72 * at + 64);
            checkpoints.chain([BODY]).for_each(|offset| bytes[offset..offset + 8].fill(0));
        }
    })
}

/// Asserts that an evaluator which was offered these samples speaks for their raw values.
#[track_caller]
fn assert_holds(evaluator: &Owned, samples: &[(f32, f32)], tolerance: f64) {
    let config = evaluator.config();
    assert_eq!(unranked(&**evaluator), unranked(&*fed(*config, samples)), "{config:?}");
    if config.has_ranks() {
        let raw = fed(Config::new(*config.scale()).with_window(evaluator.count() as u32), samples);
        let (tau, bounds) = (raw.kendall_tau_b().unwrap(), evaluator.kendall_bounds().unwrap());
        assert!(bounds.low - 1e-12 <= tau && tau <= bounds.high + 1e-12, "{tau} in {bounds:?}");
        assert_near(evaluator.kendall_tau_b(), tau, tolerance);
        assert_near(evaluator.spearman(), raw.spearman().unwrap(), tolerance);
    }
}

const AT_TEN: ordeval::Bands = ordeval::Bands { cuts: [10, 0, 0, 0, 0, 0, 0, 0] };

/// `reports.txt` has every reading of release 0.1.0, and its hard bounds on tau-b.
#[test]
fn version_1_reads_as_it_did() {
    let counts: Value = serde_json::from_slice(&read(1, "readings.json")).unwrap();
    let reports = String::from_utf8(read(1, "reports.txt")).unwrap();
    assert_eq!(reports.lines().count(), version_1().len());
    for (name, report) in reports.lines().map(|line| line.split_once(' ').unwrap()) {
        let pairs = report.split(' ').map(|pair| pair.split_once('=').unwrap());
        let old: BTreeMap<_, f64> =
            pairs.map(|(key, value)| (key, value.parse().unwrap())).collect();
        for evaluator in loaded_both_ways(name) {
            let counters = Counters { bad_truth: 4, bad_predictions: 4, wild_predictions: 4 };
            assert_eq!(evaluator.counters(), counters);
            assert_eq!(counts[name]["count"], evaluator.count());
            for (measure, value) in evaluator.report().iter() {
                if measure.is_screening() {
                    // That release had none, but its PHQ snapshots screen at 10 as new ones do.
                    let (scale, fresh) = (evaluator.config().scale(), evaluator.by_bands(&AT_TEN));
                    let is_phq = scale.bands() == Scale::PHQ8.bands();
                    assert_eq!(value != Err(Status::NotKept), is_phq && fresh.is_ok(), "{name}");
                    if let (ordeval::Measure::Sensitivity, Ok(_)) = (measure, value) {
                        assert_eq!(value, fresh.unwrap().recall(1), "{name}");
                    }
                } else if !(measure.is_rank() && evaluator.config().has_table()) {
                    assert_eq!(value.ok().as_ref(), old.get(measure.key()), "{measure} of {name}");
                }
            }
            if evaluator.config().has_ranks() {
                let bounds = evaluator.kendall_bounds().unwrap();
                assert!(old["low"] - 1e-12 <= bounds.low && bounds.high <= old["high"] + 1e-12);
                if name == TOO_COARSE {
                    assert_eq!(evaluator.kendall_tau_b(), Err(Status::BinsTooCoarse));
                } else {
                    let tau = evaluator.kendall_tau_b().unwrap();
                    assert!((old["low"]..=old["high"]).contains(&tau), "{name}: {tau}");
                }
            }
        }
    }
}

/// This fails if the fixed point, the equal bins or the hash of signs ever change their meaning.
#[test]
fn version_1_carries_on() {
    let (earlier, later) = (mixed_samples(0, 200), mixed_samples(1, 30));
    for (name, ..) in version_1() {
        let [mut moving, mut fixed] = loaded_both_ways(name);
        let mut unsaved = fed(*fixed.config(), &earlier);
        for evaluator in [&mut moving, &mut fixed, &mut unsaved] {
            evaluator.push_samples(&later).unwrap();
        }
        assert_eq!(without_taus(&save(&fixed)), without_taus(&save(&unsaved)), "{name}");
        let mut offered = [&earlier[..], &later].concat();
        if name == TOO_COARSE {
            assert_eq!(moving.kendall_tau_b(), Err(Status::BinsTooCoarse));
            // A strong model's new samples must outnumber the old ones well.
            let more = earlier.repeat(3);
            moving.push_samples(&more).unwrap();
            offered.extend(more);
        }
        assert_holds(&load(&save(&moving)).unwrap(), &offered, 0.05);
    }
}

#[test]
fn version_1_merges_with_new_evaluators_both_ways() {
    let newer = timid_samples(300);
    for (name, ..) in version_1() {
        let bytes = read(1, &format!("{name}.bin"));
        let (old, loaded) = (Snapshot::open(&bytes).unwrap(), load(&bytes).unwrap());
        let (config, held) = match old.config() {
            window if window.has_window() => (PHQ8, loaded.window_samples().collect()),
            stream => (stream, mixed_samples(0, 200)),
        };
        let (mut new_first, mut old_first) = (fed(config, &newer), Owned::new(config));
        old_first.merge(&loaded).unwrap();
        old_first.merge_snapshot(&Snapshot::open(&save(&new_first)).unwrap()).unwrap();
        new_first.merge_snapshot(&old).unwrap();
        // Twelve equal bins cannot tell which of their truths tie with the new ones.
        let tolerance = if name == "continuous" { 0.06 } else { 0.01 };
        for merged in [new_first, old_first] {
            assert_holds(&load(&save(&merged)).unwrap(), &[&held[..], &newer].concat(), tolerance);
        }
    }
}

#[test]
fn fixed_bins_write_version_1_but_for_its_number_and_their_flag() {
    for (name, config, form) in version_1() {
        let bytes = save_as(&fed(config.with_fixed_bins(), &mixed_samples(0, 200)), form);
        let as_old = altered(&bytes, |bytes| {
            bytes[VERSION] = 1;
            bytes[FLAGS] &= !16;
        });
        assert_eq!(without_taus(&as_old), without_taus(&read(1, &format!("{name}.bin"))), "{name}");
    }
}

/// Predictions within three levels, with hundreds of different values. They never change.
fn timid_samples(count: u32) -> Samples {
    let sample = |index: u32| {
        let truth = index * index % 25;
        (truth as f32, 6.0 + (16 * truth + index * 37 % 211) as f32 / 256.0)
    };
    (0..count).map(sample).collect()
}

/// Each fixture of version 2: its name, the evaluator that was saved, and what that was offered.
fn version_2() -> [(&'static str, Owned, Samples); 6] {
    let samples = [mixed_samples(0, 200), timid_samples(400)].concat();
    let mut merged = fed(PHQ8.with_intervals(), &samples[100..]);
    merged.merge(&fed(PHQ8.with_intervals().with_fixed_bins(), &samples[..100])).unwrap();
    let levels: Samples = timid_samples(200).iter().map(|at| (at.0, at.1.round())).collect();
    let pushed = |name, config| (name, fed(config, &samples), samples.clone());
    [
        pushed("ordinal", PHQ8),
        pushed(
            "continuous",
            Config::new(Scale::continuous(-0.3, 24.0, 12).with_prediction_levels(50)),
        ),
        pushed("window-table", PHQ8.with_window(150).with_window_table()),
        ("merged", merged, samples.clone()),
        ("fixed-bins", fed(PHQ8.with_fixed_bins(), &samples[..200]), samples[..200].into()),
        ("levels", fed(PHQ8, &levels), levels),
    ]
}

#[test]
fn version_2_opens_whole_and_carries_on() {
    let later = mixed_samples(1, 30);
    for (name, mut unsaved, samples) in version_2() {
        let mut loaded = load(&read(2, &format!("{name}.bin"))).unwrap();
        assert_eq!(loaded.counters(), unsaved.counters());
        assert_holds(&loaded, &samples, 0.02);
        assert!(name != "merged" || loaded.rank_table().unwrap().guessed_pairs() > 0.0);
        for evaluator in [&mut loaded, &mut unsaved] {
            evaluator.push_samples(&later).unwrap();
        }
        assert_eq!(save(&loaded), save(&unsaved), "{name}");
    }
}

#[test]
fn this_cpu_writes_the_same_bytes() {
    for (name, evaluator, _) in version_2() {
        assert_eq!(save(&evaluator), read(2, &format!("{name}.bin")), "{name}");
    }
}
