//! Late and rare labels against searches of the whole history.

use ordeval::monitor::{MonitorCounters, MonitorOptions};
use ordeval::{Config, Measure, Result, Scale, Status};
use proptest::prelude::*;

use super::monitor;
use crate::common::seeded;

const CONFIG: Config = Config::new(Scale::continuous(0.0, 100.0, 4));
const DEFAULT: MonitorOptions = MonitorOptions::DEFAULT;

/// Every prediction's time, and whether it has a label. A prediction's value is its index.
struct History {
    predictions: Vec<(u64, bool)>,
    options: MonitorOptions,
}

impl History {
    fn first_kept(&self) -> usize {
        self.predictions.len().saturating_sub(self.options.pending as usize)
    }

    fn label(&mut self, stamp: u64) -> Result<f32> {
        let time = stamp.checked_sub(self.options.lag).ok_or(Status::UnmatchedLabel)?;
        let first = self.first_kept();
        let times = || self.predictions.iter().map(|prediction| prediction.0);
        let nearest = times().min_by_key(|at| at.abs_diff(time)).ok_or(Status::UnmatchedLabel)?;
        let kept = times().skip(first).any(|at| at == nearest);
        let forgotten = times().take(first).any(|at| at > time);
        if forgotten || (!kept && nearest.abs_diff(time) <= self.options.tolerance) {
            return Err(Status::ExpiredLabel);
        }
        if nearest.abs_diff(time) > self.options.tolerance {
            return Err(Status::UnmatchedLabel);
        }
        let mut places = first..self.predictions.len();
        let index = places.find(|&index| self.predictions[index] == (nearest, false));
        let index = index.ok_or(Status::DuplicateLabel)?;
        self.predictions[index].1 = true;
        Ok(index as f32)
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn late_labels_join_the_nearest_prediction(
        steps in prop::collection::vec((any::<bool>(), 0..6u64, 0..30u64), 0..90),
        (pending, lag, tolerance) in (1..12u32, 0..8u64, 0..4u64),
    ) {
        let options = MonitorOptions { pending, lag, tolerance, ..DEFAULT };
        let mut monitor = monitor(CONFIG, options);
        let mut history = History { predictions: Vec::new(), options };
        let (mut now, mut expected, mut sum) = (0, MonitorCounters::default(), 0.0);
        for (is_label, gap, back) in steps {
            if !is_label {
                now += gap;
                monitor.predict(now, history.predictions.len() as f32).unwrap();
                history.predictions.push((now, false));
                expected.predictions += 1;
                continue;
            }
            let stamp = (now + lag + 4).saturating_sub(back);
            let joined = history.label(stamp);
            prop_assert_eq!(monitor.label(stamp, 0.0).map(|joined| joined.prediction), joined);
            sum += f64::from(joined.unwrap_or(0.0));
            *match joined {
                Ok(_) => &mut expected.scored,
                Err(Status::ExpiredLabel) => &mut expected.expired_labels,
                Err(Status::DuplicateLabel) => &mut expected.duplicate_labels,
                Err(_) => &mut expected.unmatched_labels,
            } += 1;
        }
        let gone = &history.predictions[..history.first_kept()];
        expected.expired_predictions = gone.iter().filter(|gone| !gone.1).count() as u64;
        prop_assert_eq!(monitor.counters(), expected);
        prop_assert_eq!(monitor.evaluator().unwrap().errors().signed, sum);
    }

    #[test]
    fn a_rare_label_meets_the_mean_of_its_interval(
        predictions in prop::collection::vec((0..12u64, 0..100u8), 1..40),
        (slices, back, length, lag) in (1..14u32, 0..12u64, 1..8u64, 0..50u64),
    ) {
        let options = MonitorOptions { lag, min_coverage: 0.5, ..DEFAULT };
        let mut monitor = monitor(CONFIG, options.with_rare_labels(slices, 5));
        let (mut now, mut history) = (1000, Vec::new());
        for (gap, value) in predictions {
            now += gap;
            monitor.predict(now, value.into()).unwrap();
            history.push((now / 5, f64::from(value)));
        }
        let (first, oldest) = (now / 5 - back, now / 5 + 1 - u64::from(slices));
        history.retain(|(slice, _)| (first.max(oldest)..first + length).contains(slice));
        let mean = history.iter().map(|entry| entry.1).sum::<f64>() / history.len() as f64;
        history.dedup_by_key(|entry| entry.0);
        let expected = match 2 * history.len() as u64 >= length {
            true => Ok(mean as f32),
            false if first < oldest => Err(Status::ExpiredLabel),
            false => Err(Status::LowCoverage),
        };
        // Both ends are two ticks off an edge.
        let stamps = 5 * first + lag + 2..5 * (first + length) + lag - 2;
        let joined = monitor.label_interval(stamps.clone(), 1.0);
        prop_assert_eq!(joined.map(|joined| joined.prediction), expected);
        let again = expected.err().unwrap_or(Status::DuplicateLabel);
        prop_assert_eq!(monitor.label_interval(stamps, 1.0), Err(again));
    }
}

#[test]
fn labels_find_their_predictions_in_a_long_ring_of_bursts_and_gaps() {
    let options = MonitorOptions { pending: 70, tolerance: 3, ..DEFAULT };
    let mut monitor = monitor(CONFIG, options);
    let (mut history, mut now) = (History { predictions: Vec::new(), options }, 0);
    for index in 0..400u64 {
        now += [0, 0, 1, 0, 2, 9, 0, 1 << (index % 56)][(index * index / 7 % 8) as usize];
        monitor.predict(now, index as f32).unwrap();
        history.predictions.push((now, false));
        for back in [index * 37 % 80, 40, 40].into_iter().take(index as usize % 4) {
            let stamp = history.predictions[index.saturating_sub(back) as usize].0 + index % 5 / 3;
            let joined = monitor.label(stamp, 0.0).map(|joined| joined.prediction);
            assert_eq!(joined, history.label(stamp), "after {index}");
        }
    }
}

#[test]
fn a_bad_label_leaves_its_prediction_waiting() {
    let mut monitor = monitor(CONFIG, DEFAULT.with_late_labels(4));
    monitor.predict(1, 5.0).unwrap();
    assert_eq!(monitor.predict(2, f32::NAN), Err(Status::PredictionNan));
    monitor.push(3, 1.0, 3.0).unwrap();
    assert_eq!(monitor.label(1, 101.0), Err(Status::TruthOffScale));
    assert_eq!(monitor.label(1, 1.0).unwrap().prediction, 5.0);
    assert_eq!(monitor.label(2, 1.0), Err(Status::PredictionNan));
    assert_eq!(monitor.label(2, 1.0), Err(Status::DuplicateLabel));
    assert_eq!(monitor.label(3, 1.0), Err(Status::DuplicateLabel));
    let counters = monitor.evaluator().unwrap().counters();
    assert_eq!((counters.bad_truth, counters.bad_predictions), (1, 1));
    assert_eq!(monitor.read(Measure::Mae), Ok(3.0));
}

#[test]
fn intervals_may_overlap_and_nan_covers_nothing() {
    let config = Config::new(Scale::AFFECT.with_output_range(0.0, 8.0));
    let mut monitor = monitor(config, DEFAULT.with_rare_labels(10, 1));
    for (time, prediction) in (0..).zip([0.0, 2.0, 4.0, 6.0, f32::NAN, f32::NAN]) {
        assert_eq!(monitor.predict(time, prediction).is_ok(), time < 4);
    }
    assert_eq!(monitor.label_interval(0..5, 0.0).unwrap().prediction, 3.0);
    assert_eq!(monitor.label_interval(2..4, 0.0).unwrap().prediction, 5.0);
    assert_eq!(monitor.label_interval(1..6, 0.0), Err(Status::LowCoverage));
    assert_eq!(monitor.label_interval(6..9, 0.0), Err(Status::UnmatchedLabel));
    assert_eq!(monitor.label_interval(3..3, 0.0), Err(Status::InvalidArgument));
    assert_eq!(monitor.label(3, 0.0), Err(Status::NotKept));
    assert_eq!(monitor.read(Measure::Mae), Ok(0.25));
}
