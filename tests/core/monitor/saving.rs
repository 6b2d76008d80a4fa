//! Saving a whole monitor, and carrying on from it.

use ordeval::monitor::{MonitorCounters, MonitorOptions, Rule, SavedMonitor, Signal, Trigger};
use ordeval::{Config, Measure, Scale, SnapshotTag, Status};

use super::streams::recordings;
use super::{OwnedMonitor, events, monitor};

const DEFAULT: MonitorOptions = MonitorOptions { horizon: 100, ..MonitorOptions::DEFAULT };
const SMALL: Config = Config::new(Scale::continuous(-1.0, 1.0, 8));
const TAG: SnapshotTag = SnapshotTag { device: 7, model_version: 2, sequence: 90 };

/// Each kind of monitor, by the name of its fixture.
fn kinds() -> [(&'static str, Config, MonitorOptions); 5] {
    let buckets = DEFAULT.with_buckets(4, 300);
    [
        ("window-late-labels", SMALL.with_window(100), DEFAULT.with_late_labels(16)),
        ("buckets-rare-labels", SMALL.without_ranks(), buckets.with_rare_labels(6, 50)),
        ("whole-stream", SMALL.without_ranks(), DEFAULT),
        ("ranked-buckets", SMALL, buckets),
        ("buckets-with-intervals", SMALL.with_intervals(), buckets),
    ]
}

/// Feeds a part of one life: a good model that has a NaN now and then, pauses after 1,100 samples,
/// and is mirrored from 1,200 to 1,700.
fn feed(monitor: &mut OwnedMonitor, steps: std::ops::Range<usize>) {
    let (samples, options) = (recordings(7, steps.end, true), *monitor.options());
    let time = |step: usize| 10 * step as u64 + if step > 1100 { 700 } else { 0 };
    for step in steps {
        let (truth, mut prediction) = samples[step];
        prediction *= if (1200..1700).contains(&step) { -3.0 } else { 1.0 };
        prediction += if step % 97 == 0 { f32::NAN } else { 0.0 };
        if options.pending + options.slices == 0 {
            let _ = monitor.push(time(step), truth, prediction);
            continue;
        }
        let _ = monitor.predict(time(step), prediction);
        if options.pending != 0 && step >= 9 {
            let _ = monitor.label(time(step - 9), samples[step - 9].0);
        } else if options.slices != 0 && step % 10 == 9 {
            let _ = monitor.label_interval(time(step - 9)..time(step) + 10, truth);
        }
    }
}

fn lived(config: Config, options: MonitorOptions, steps: usize) -> OwnedMonitor {
    let mut monitor = monitor(config, options);
    monitor.add_rule(&Rule::new(Measure::Mae, Trigger::Above, 0.25)).unwrap();
    feed(&mut monitor, 0..steps);
    monitor
}

fn saved(monitor: &OwnedMonitor) -> Vec<u8> {
    let mut bytes = vec![0; monitor.saved_size().unwrap()];
    assert_eq!(monitor.save(&mut bytes), Ok(bytes.len()));
    bytes
}

fn in_chunks(monitor: &OwnedMonitor, size: usize) -> Vec<u8> {
    let (mut cursor, mut bytes) = (monitor.save_begin(&TAG).unwrap(), Vec::new());
    let mut chunk = vec![0; size];
    while cursor.remaining() > 0 {
        let expected = size.min(cursor.remaining());
        assert_eq!(monitor.save_next(&mut cursor, &mut chunk), Ok(expected));
        bytes.extend(&chunk[..expected]);
    }
    assert_eq!((monitor.save_next(&mut cursor, &mut chunk), cursor.length()), (Ok(0), bytes.len()));
    bytes
}

/// All that a user can read, with the queued events.
fn everything(monitor: &OwnedMonitor) -> String {
    let rules = monitor.rules().enumerate();
    let rules: Vec<_> = rules.map(|(index, rule)| (rule, monitor.verdict(index))).collect();
    let measures = Measure::ALL.map(|measure| monitor.read(measure));
    let counters = (monitor.counters(), monitor.evaluator().unwrap().counters());
    format!("{rules:?} {measures:?} {counters:?} {:?}", events(&mut monitor.clone()))
}

fn seal(bytes: &mut [u8]) {
    let length = bytes.len() as u32;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    let (content, crc) = bytes.split_last_chunk_mut().unwrap();
    *crc = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(content).to_le_bytes();
}

#[test]
fn a_restored_monitor_carries_on_as_the_saved_one_does() {
    for (name, config, options) in kinds() {
        for steps in [0, 5, 777, 1102, 1450] {
            let mut original = lived(config, options, steps);
            let bytes = saved(&original);
            assert!(bytes.len() <= options.saved_max_size(&config));
            // Whatever it held before is replaced.
            let mut restored = lived(config, options, 1300);
            restored.set_rules(&[]).unwrap();
            restored.restore(0, &bytes).unwrap();
            assert_eq!(everything(&restored), everything(&original), "{name} after {steps}");
            assert!(steps != 1450 || original.raised() >> 5 != 0, "{name}");

            let last = if steps > 1101 { 700 } else { 0 } + 10 * steps.saturating_sub(1) as u64;
            restored.restore(last, &bytes).unwrap();
            assert!(steps == 0 || saved(&restored) == bytes);
            feed(&mut original, steps..2100);
            feed(&mut restored, steps..2100);
            assert_eq!(everything(&restored), everything(&original), "{name} after {steps}");
        }
    }
}

#[test]
fn a_fit_survives_whether_it_is_over_or_not() {
    let mut fitting = monitor(SMALL.with_window(100), DEFAULT);
    fitting.add_rule(&Rule::new(Signal::Drift, Trigger::Above, 0.0)).unwrap();
    fitting.add_rule(&Rule::new(Measure::Spearman, Trigger::Below, 0.0)).unwrap();
    fitting.start_fit().unwrap();
    let mut rebooted = fitting.clone();
    for steps in [0..500, 500..1100, 1100..1500] {
        for monitor in [&mut fitting, &mut rebooted] {
            feed(monitor, steps.clone());
            if steps.end == 1100 {
                assert_eq!(monitor.finish_fit(0.15).unwrap() >> 17, 3);
            }
        }
        let bytes = saved(&rebooted);
        rebooted = monitor(SMALL.with_window(100), DEFAULT);
        rebooted.restore(10 * (steps.end as u64 - 1), &bytes).unwrap();
    }
    assert_eq!(everything(&rebooted), everything(&fitting));
    // RMSE is below its default threshold, and past the fitted one.
    assert!(rebooted.read(Measure::Rmse).unwrap() < 0.5 && rebooted.raised() & 0b10 != 0);
}

#[test]
fn twenty_reboots_leave_a_window_of_a_thousand_ticks() {
    let (config, options) = (SMALL, DEFAULT.with_buckets(10, 100));
    // The clock starts again, runs on, or runs on through a pause of half the window.
    for (life, period, held) in [(551, 0, 902), (550, 550, 1000), (250, 750, 500), (11, 0, 220)] {
        let mut bytes = saved(&monitor(config, options));
        let mut device = monitor(config, options);
        for boot in 0..20 {
            device = monitor(config, options);
            device.restore(boot * period, &bytes).unwrap();
            (0..life).for_each(|time| _ = device.push(boot * period + time, 0.0, 0.5));
            bytes = saved(&device);
        }
        assert_eq!(device.evaluator().unwrap().count(), held, "{life} of {period}");
        let counters = device.counters();
        assert_eq!((counters.scored, counters.clock_steps_back), (20 * life, 0));
        // The time that it was down is no silence.
        device.restore(1 << 40, &bytes).and(device.tick(1 << 40)).unwrap();
        assert_eq!(device.read(Signal::Silence), Ok(0.0));
        assert_eq!(device.evaluator().unwrap().count(), 0);
    }
}

#[test]
fn chunks_of_any_size_give_the_same_bytes() {
    for (_, config, options) in kinds() {
        let mut monitor = lived(config, options, 1102);
        let whole = in_chunks(&monitor, 1 << 20);
        assert!([1, 3, 4, 20, 64, 244].iter().all(|&size| in_chunks(&monitor, size) == whole));
        let slot = [&whole[..], &[0xFF; 99]].concat();
        let found = SavedMonitor::find(&slot).unwrap();
        assert_eq!((found.bytes(), found.tag()), (&whole[..], TAG));
        assert!(whole[40..whole.len() - 4] == saved(&monitor)[40..whole.len() - 4]);

        let mut short = vec![7; whole.len() - 1];
        assert_eq!(monitor.save(&mut short), Err(Status::ShortBuffer));
        assert!(short.iter().all(|&byte| byte == 7));
        let mut cursor = monitor.save_begin(&TAG).unwrap();
        monitor.save_next(&mut cursor, &mut [0; 9]).unwrap();
        monitor.tick(11_710).unwrap();
        assert_eq!(monitor.save_next(&mut cursor, &mut [0; 9]), Err(Status::ChangedWhileSaving));
    }
}

#[test]
fn damage_is_refused_and_changes_nothing() {
    let (_, config, options) = kinds()[1];
    let (bytes, mut target) = (saved(&lived(config, options, 1450)), lived(config, options, 300));
    let before = saved(&target);
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert_eq!(target.restore(0, &flipped), Err(Status::SnapshotDamaged), "{place}");
        assert_eq!(target.restore(0, &bytes[..place]), Err(Status::SnapshotDamaged), "{place}");
    }
    assert_eq!(target.restore(0, &[&bytes[..], &[0]].concat()), Err(Status::SnapshotDamaged));
    // Each bucket is sound, but two are now the same, and so they do not add up.
    let (mut doubled, end) = (bytes.clone(), bytes.len() - 4);
    doubled.copy_within(end - 180..end, end - 360);
    seal(&mut doubled);
    assert_eq!(target.restore(0, &doubled), Err(Status::SnapshotInconsistent));
    let mut newer = bytes.clone();
    newer[4] = 2;
    seal(&mut newer);
    assert_eq!(target.restore(0, &newer), Err(Status::SnapshotTooNew));
    assert!(saved(&target) == before);

    for (config, options) in [
        (SMALL, options),
        (config, options.with_buckets(4, 301)),
        (config, options.with_buckets(5, 300)),
        (config, options.with_rare_labels(6, 51)),
        (config, options.with_late_labels(1)),
        (config, MonitorOptions { horizon: 104, ..options }),
    ] {
        assert_eq!(monitor(config, options).restore(0, &bytes), Err(Status::SnapshotUnlikeConfig));
    }
    let mut retuned = monitor(config, MonitorOptions { lag: 5, ..options });
    assert_eq!((retuned.restore(0, &bytes), retuned.options().lag), (Ok(()), 5));
}

/// Tests run with overflow checks, so any count that a forgery could push too far would panic.
#[test]
fn a_forgery_is_refused_or_harmless() {
    for (name, config, options) in kinds().into_iter().take(2) {
        let (bytes, blank) = (saved(&lived(config, options, 1450)), monitor(config, options));
        let mut refused = 0;
        for place in (12..bytes.len() - 8).step_by(4) {
            for (word, width) in [(0, 4), (0x7FFF_FFFF, 4), (u64::MAX, 4), (u64::MAX >> 8, 8)] {
                let (mut forged, mut target) = (bytes.clone(), blank.clone());
                forged[place..place + width].copy_from_slice(&word.to_le_bytes()[..width]);
                seal(&mut forged);
                if target.restore(15_190, &forged).is_err() {
                    assert!(saved(&target) == saved(&blank), "{name} at {place}");
                    refused += 1;
                    continue;
                }
                for time in (15_200..16_800).step_by(10) {
                    let _ = (target.predict(time, 0.5), target.label(time - 95, 0.25));
                    let _ = target.label_interval(time - 100..time, 0.25);
                }
                let _ = (target.finish_fit(0.15), target.read(Signal::Drift));
                assert!(events(&mut target.clone()).iter().all(|event| event.value.is_finite()));
                assert_eq!(blank.clone().restore(0, &saved(&target)), Ok(()), "{name} at {place}");
            }
        }
        assert!(refused > 500, "{refused}");
    }
}

#[test]
fn every_saved_fixture_opens_whole_and_carries_on() {
    let folder =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/monitors-v1");
    for (name, config, options) in kinds().into_iter().take(3) {
        let (path, mut expected) =
            (folder.join(format!("{name}.bin")), lived(config, options, 1450));
        let bytes = std::fs::read(path).unwrap();
        assert_eq!(SavedMonitor::find(&bytes).unwrap().tag(), TAG);
        let mut restored = monitor(config, options);
        restored.restore(15_190, &bytes).unwrap();
        // The defaults may have changed since, so the rules are compared with the format's fields.
        assert_eq!(restored.rules().count(), 17);
        for ((index, rule), record) in restored.rules().enumerate().zip(bytes[1368..].chunks(96)) {
            assert_eq!(rule.threshold.to_le_bytes(), record[8..16]);
            assert_eq!(restored.verdict(index).unwrap().raised, record[94] != 0);
        }
        let learned = |index: usize| bytes[1048 + 48 * index + 28..][..4].try_into().unwrap();
        assert_eq!(restored.read(Signal::UnusualStep), Ok(f32::from_le_bytes(learned(4)).into()));
        assert_eq!(events(&mut restored.clone()).len(), usize::from(bytes[14]));
        assert_ne!(restored.raised() >> 5, 0);
        for steps in [1450..1450, 1450..2100] {
            let [found, wanted] = [&mut restored, &mut expected].map(|monitor| {
                feed(monitor, steps.clone());
                let MonitorCounters { predictions, scored, .. } = monitor.counters();
                (Measure::ALL.map(|measure| monitor.read(measure)), predictions, scored)
            });
            assert_eq!(found, wanted, "{name}");
        }
    }
}
