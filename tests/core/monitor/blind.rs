//! A monitor with no options set must say so when it cannot see.

use ordeval::monitor::{MonitorOptions, Signal};
use ordeval::{Config, Measure, Scale, Status};

use super::streams::{Draws, recordings};
use super::{OwnedMonitor, events, monitor};

const AFFECT: Config = Config::new(Scale::AFFECT).without_ranks();
const DEFAULT: MonitorOptions = MonitorOptions::DEFAULT;

fn raised(monitor: &OwnedMonitor) -> Vec<String> {
    let rules = monitor.rules().enumerate().filter(|(index, _)| monitor.raised() >> index & 1 == 1);
    rules.map(|(_, rule)| rule.subject.to_string()).collect()
}

/// Pushes a good model's samples at these times.
fn push_at(monitor: &mut OwnedMonitor, times: impl IntoIterator<Item = u64>) {
    for (time, (truth, prediction)) in times.into_iter().zip(recordings(1, 9000, true)) {
        monitor.push(time, truth, prediction).unwrap();
    }
}

#[test]
fn no_sample_is_lost_to_its_time_and_buckets_go_on_expiring() {
    let steady = || (0..3000).map(|step| 5000 + step);
    let with = |odd: u64| steady().take(500).chain([odd]).chain(steady().skip(501)).collect();
    let clocks: [(&str, Vec<u64>, u64); 6] = [
        (
            "wraps",
            steady().map(|time| (time + u64::from(u32::MAX) - 5500) % (1 << 32)).collect(),
            1,
        ),
        ("restarts", (5000..5500).chain(0..2500).collect(), 1),
        ("is once in the future", with(1 << 50), 1),
        ("is once at its end", with(u64::MAX), 1),
        ("is once zero", with(0), 1),
        ("is read before a lock", steady().map(|time| time ^ 1).collect(), 1500),
    ];
    for (name, times, steps_back) in clocks {
        let mut monitor = monitor(AFFECT, DEFAULT.with_buckets(10, 100));
        let last = times[2999];
        push_at(&mut monitor, times);
        let (counters, held) = (monitor.counters(), monitor.evaluator().unwrap().count());
        assert_eq!((counters.scored, counters.clock_steps_back), (3000, steps_back), "{name}");
        assert!((901..=1000).contains(&held), "a clock that {name} leaves {held}");
        assert_eq!(events(&mut monitor), [], "{name}");
        // Nor has it taught the monitor that long silences are usual.
        monitor.tick(last + 1001).unwrap();
        assert_eq!(monitor.read(Measure::Mae), Err(Status::NoSamples), "{name}");
        assert_eq!(raised(&monitor), ["predictions_overdue"], "{name}");
        assert_eq!(events(&mut monitor)[0].time, last + 1001);
    }
}

#[test]
fn stragglers_do_not_hurry_the_clock() {
    let mut monitor = monitor(AFFECT, DEFAULT);
    for time in [100, 105, 101, 103, 106, 0, 104, 107, 110].into_iter().chain(111..=300) {
        monitor.tick(time).unwrap();
        // A zero and then a straggler look like a new clock, but only for a while.
        assert!(time != 106 || monitor.read(Signal::Silence) == Ok(7.0));
    }
    let before = monitor.read(Signal::Silence).unwrap();
    for time in (301..=400).flat_map(|time| [time, time - 3, time - 2]).chain([401]) {
        monitor.tick(time).unwrap();
    }
    assert_eq!(monitor.read(Signal::Silence), Ok(before + 101.0));
}

#[test]
fn labels_join_by_their_stamps_across_steps_back() {
    let times: Vec<u64> = (0..200).map(|step| (1000 + (step ^ 1)) % 1100).collect();
    let mut late = monitor(AFFECT, DEFAULT.with_late_labels(16));
    for (index, &time) in times.iter().enumerate() {
        late.predict(time, index as f32 / 256.0).unwrap();
        if let Some(earlier) = index.checked_sub(10).map(|index| index ^ 2) {
            assert_eq!(late.label(times[earlier], 0.0).unwrap().prediction, earlier as f32 / 256.0);
            assert_eq!(late.label(times[earlier], 0.0), Err(Status::DuplicateLabel));
        }
    }
    assert_eq!(late.label(times[183], 0.0), Err(Status::ExpiredLabel));
    assert_eq!(late.label(500, 0.0), Err(Status::UnmatchedLabel));

    let mut rare = monitor(AFFECT, DEFAULT.with_rare_labels(8, 10));
    (5000..5051).for_each(|time| _ = rare.predict(time, -1.0));
    (0..40).for_each(|time| _ = rare.predict(time, time as f32 / 64.0));
    assert_eq!(rare.label_interval(10..30, 0.0).unwrap().prediction, 19.5 / 64.0);
}

#[test]
fn truth_that_is_all_refused_raises_an_alarm() {
    for (healthy, expected) in [(0, &["unscored"][..]), (3000, &["unscored", "labels_overdue"])] {
        let mut monitor = monitor(AFFECT.with_window(1000), DEFAULT);
        for (time, (truth, prediction)) in (0..).zip(recordings(1, 6000, true)) {
            let is_off = (healthy..healthy + 1000).contains(&time);
            let _ = monitor.push(time, if is_off { truth + 5.0 } else { truth }, prediction);
            assert!(time != healthy + 999 || raised(&monitor) == expected, "{monitor:?}");
        }
        assert_eq!(monitor.raised(), 0);
    }
}

#[test]
fn labels_that_never_match_or_never_come_raise_an_alarm() {
    let (late, rare) = (DEFAULT.with_late_labels(64), DEFAULT.with_rare_labels(4, 100));
    for (options, labels_come, expected) in [
        (late, true, &["unscored", "labels_overdue"][..]),
        (rare, true, &["unscored"]),
        (late, false, &["labels_overdue"]),
        (DEFAULT.with_rare_labels(4, 10), false, &["labels_overdue"]),
        (DEFAULT, false, &[]),
    ] {
        let mut monitor = monitor(AFFECT, options);
        for (step, (truth, prediction)) in (0..).zip(recordings(1, 1000, true)) {
            monitor.predict(2 * step, prediction).unwrap();
            if labels_come && options.pending != 0 {
                monitor.label(2 * step + 1, truth).unwrap_err();
            } else if labels_come && step % 50 == 0 {
                monitor.label_interval(9000..9100, truth).unwrap_err();
            }
        }
        assert_eq!(raised(&monitor), expected);
    }
}

#[test]
fn labels_that_are_rare_but_regular_raise_none() {
    let (mut late, mut rare) = (DEFAULT.with_late_labels(64), DEFAULT.with_rare_labels(8, 500));
    (late.horizon, rare.horizon) = (2000, 2000);
    let [mut late, mut rare] = [late, rare].map(|options| monitor(AFFECT, options));
    let mut sum = 0.0;
    for (time, (truth, prediction)) in (1..).zip(recordings(2, 30_000, true)) {
        sum += truth;
        late.predict(time, prediction).and(rare.predict(time, prediction)).unwrap();
        if time % 1000 == 0 {
            late.label(time, truth).unwrap();
            rare.label_interval(time - 1000..time, sum / 1000.0).unwrap();
            sum = 0.0;
        }
    }
    assert_eq!((events(&mut late), events(&mut rare)), (vec![], vec![]));
}

#[test]
fn unreadable_input_raises_an_alarm() {
    let mut monitor = monitor(AFFECT, DEFAULT);
    (0..256).for_each(|time| monitor.skip(time).unwrap());
    assert_eq!(raised(&monitor), ["unreadable"]);
    assert_eq!(monitor.counters().unreadable, 256);
    push_at(&mut monitor, 256..1400);
    assert_eq!(monitor.raised(), 0);
}

#[test]
fn silence_is_judged_by_the_gaps_seen_so_far() {
    let mut monitor = monitor(AFFECT, DEFAULT);
    let is_raised_at = |monitor: &mut OwnedMonitor, time| {
        monitor.tick(time).unwrap();
        raised(monitor) == ["predictions_overdue"]
    };
    // The longest gap is 70.
    push_at(&mut monitor, (0..=100).map(|step| 40 * step + step % 2 * 30));
    assert!(!is_raised_at(&mut monitor, 4700) && is_raised_at(&mut monitor, 4701));
    // One outage counts as ten gaps at most, and a second shows that such pauses are usual.
    push_at(&mut monitor, 1_000_000..1_000_032);
    assert!(!is_raised_at(&mut monitor, 1_007_031) && is_raised_at(&mut monitor, 1_007_032));
    push_at(&mut monitor, 2_000_000..2_000_032);
    assert!(!is_raised_at(&mut monitor, 4_000_000));
}

#[test]
fn output_at_a_rail_or_off_the_scale_raises_an_alarm_with_no_labels() {
    let mut draws = Draws::new(3);
    type Fault = fn(f32, f32) -> f32;
    for (fault, expected) in [
        ((|_, jitter| 1.0 - jitter.abs()) as Fault, "pinned"),
        (|_, jitter| -1.0 + jitter, "pinned"),
        (|_, jitter| if jitter > 0.056 { 0.5 } else { 0.99 + jitter / 4.0 }, "pinned"),
        (|prediction, jitter| (0.99 + jitter / 4.0).copysign(prediction - 0.13), "pinned"),
        (|prediction, _| (127.0 * (prediction - 0.13)).round(), "off_scale"),
    ] {
        let mut monitor = monitor(AFFECT.with_window(1000), DEFAULT);
        for (time, (_, prediction)) in (0..).zip(recordings(1, 1600, true)) {
            monitor.predict(time, fault(prediction, 0.02 * draws.normal() as f32)).unwrap();
        }
        assert_eq!(raised(&monitor), [expected]);
    }
}

#[test]
fn output_that_is_rightly_at_a_rail_raises_none() {
    let mut draws = Draws::new(4);
    let mut monitor = monitor(Config::new(Scale::ordinal(0, 1)).with_window(250), DEFAULT);
    for time in 0..20_000 {
        let (truth, doubt) = (f32::from(draws.uniform() < 0.002), 0.01 * draws.uniform() as f32);
        monitor.push(time, truth, (truth - doubt).abs()).unwrap();
    }
    assert_eq!(events(&mut monitor), []);
}

#[test]
fn outages_and_leaps_of_the_clock_never_become_usual() {
    for pause in [36_000, 1 << 40] {
        let (mut monitor, mut start) = (monitor(AFFECT.with_window(1000), DEFAULT), 0);
        for _ in 0..6 {
            push_at(&mut monitor, start..start + 3000);
            assert_eq!(monitor.raised(), 0);
            monitor.tick(start + 4100).unwrap();
            assert_eq!(raised(&monitor), ["predictions_overdue"]);
            start += pause;
        }
    }
    let mut monitor = monitor(AFFECT.with_window(1000), DEFAULT);
    for _ in 0..4 {
        push_at(&mut monitor, [0; 3000]);
        assert_eq!(monitor.raised() >> 15, 0);
        recordings(2, 9000, true).iter().for_each(|sample| _ = monitor.predict(0, sample.1));
        assert_eq!(monitor.raised() >> 15, 1);
    }
}

#[test]
fn pauses_between_bursts_do_become_usual() {
    let mut monitor = monitor(AFFECT, DEFAULT);
    for (step, (truth, prediction)) in (0..).zip(recordings(1, 30_000, true)) {
        let time = step / 500 * 60_000 + step % 500;
        monitor.tick(time).and(monitor.push(time, truth, prediction)).unwrap();
        assert!(events(&mut monitor).is_empty() || step < 1500, "{step}");
    }
}

#[test]
fn a_model_that_never_gets_going_raises_an_alarm() {
    for (predictions, last_quiet) in [(0, 1009), (3, 1009), (4, 13)] {
        let mut monitor = monitor(AFFECT, DEFAULT);
        push_at(&mut monitor, 0..predictions);
        (10..=last_quiet).for_each(|time| monitor.tick(time).unwrap());
        assert_eq!(monitor.raised(), 0);
        monitor.tick(last_quiet + 1).unwrap();
        assert_eq!(raised(&monitor), ["predictions_overdue"]);
    }
}

#[test]
fn labels_that_the_options_leave_no_room_for_raise_an_alarm() {
    let [mut late, mut rare] = [(); 2].map(|()| monitor(AFFECT, DEFAULT));
    for time in 1..=320 {
        assert_eq!(late.label(time, 0.0), Err(Status::NotKept));
        assert_eq!(rare.label_interval(0..time, 0.0), Err(Status::NotKept));
    }
    assert_eq!([raised(&late), raised(&rare)], [["unscored"]; 2]);
}

#[test]
fn an_alarm_on_missing_input_does_not_stop_the_learning() {
    let mut monitor = monitor(AFFECT, DEFAULT.with_late_labels(64));
    for (time, (_, prediction)) in (0..).zip(recordings(1, 12_000, true)) {
        let gain = if time < 10_000 { 1.0 } else { 0.05 };
        let _ = monitor.predict(time, if time % 12 == 0 { f32::NAN } else { gain * prediction });
        assert!(time != 9999 || raised(&monitor) == ["refused", "labels_overdue"]);
    }
    assert!(raised(&monitor).contains(&"unusual_spread".into()));
}

#[test]
fn one_lost_input_raises_an_alarm_that_outlasts_a_reboot_and_clears_after_a_horizon() {
    let [mut before, mut after] = [(); 2].map(|()| monitor(AFFECT, DEFAULT));
    push_at(&mut before, 0..3000);
    before.lose(0).unwrap();
    assert_eq!(before.raised(), 0);
    before.lose(1).unwrap();
    assert_eq!(raised(&before), ["lost"]);
    before.lose(4).unwrap();

    let mut bytes = vec![0; before.saved_size().unwrap()];
    before.save(&mut bytes).unwrap();
    after.restore(0, &bytes).unwrap();
    for (time, (truth, prediction)) in
        (0..1064).zip(recordings(1, 9000, true).into_iter().skip(3000))
    {
        assert!(
            time >= 1000 || (raised(&after) == ["lost"] && after.read(Signal::Lost) == Ok(5.0))
        );
        after.push(time, truth, prediction).unwrap();
    }
    assert_eq!((after.raised(), after.counters().lost), (0, 5));
    after.lose(2).unwrap();
    assert_eq!((after.read(Signal::Lost), after.counters().lost), (Ok(2.0), 7));
    after.reset().unwrap();
    assert_eq!((after.read(Signal::Lost), after.counters().lost), (Ok(0.0), 0));
}
