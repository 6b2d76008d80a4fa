//! The inbox, against a plain queue and direct pushes. `tests/ordering` checks its orderings.

use std::collections::VecDeque;

use ordeval::inbox::{self, Delivery, Drained, Sink};
use ordeval::monitor::{Monitor, MonitorOptions, Signal};
use ordeval::{Config, Evaluator, Result, Scale, Status};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const CONFIG: Config = Config::new(Scale::AFFECT).without_ranks();
const OPTIONS: MonitorOptions = MonitorOptions::DEFAULT.with_late_labels(8);

fn monitor() -> Monitor<Vec<u64>> {
    let mut monitor = Monitor::new(vec![0; OPTIONS.cells(&CONFIG)]);
    monitor.init(&CONFIG, &OPTIONS).unwrap();
    monitor
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Log(Vec<Delivery>);

impl Sink for Log {
    fn deliver(&mut self, delivery: Delivery) -> Result<()> {
        self.0.extend(Some(delivery).filter(|&delivery| delivery != Delivery::Lost(0)));
        Ok(())
    }
}

#[test]
fn it_acts_as_a_bounded_queue_that_counts_its_losses() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (outputs, capacity) in [(1, 1), (1, 7), (2, 2), (3, 64), (40, 5)] {
        let words = inbox::words(outputs, capacity);
        let mut memory = vec![u64::MAX; words + 1];
        let (mut sender, mut receiver) = inbox::init(&mut memory, outputs, capacity).unwrap();
        let mut queue = VecDeque::<Vec<Delivery>>::new();
        let mut lost = 0;
        for _ in 0..500 {
            let mut fresh = 0;
            for _ in 0..random.next_u32() as usize % (capacity + 2) {
                let (time, is_labelled) = (random.next_u64(), random.next_u32() % 2 == 0);
                let values: Vec<_> = (0..2 * outputs).map(|_| random.next_u32() as f32).collect();
                let (truth, prediction) = values.split_at(outputs);
                let outcome = sender.put(time, is_labelled.then_some(truth), prediction);
                if queue.len() == capacity {
                    assert_eq!(outcome, Err(Status::Full));
                    fresh += 1;
                    continue;
                }
                assert_eq!(outcome, Ok(()));
                let sample = |(&truth, &prediction)| Delivery::Sample {
                    time,
                    truth: is_labelled.then_some(truth),
                    prediction,
                };
                queue.push_back(truth.iter().zip(prediction).map(sample).collect());
            }
            lost += u64::from(fresh);
            assert_eq!(receiver.lost(), lost);

            let most = random.next_u32() as usize % (capacity + 2);
            let frames: Vec<_> = queue.drain(..most.min(queue.len())).collect();
            let mut logs = vec![Log::default(); outputs];
            assert_eq!(
                receiver.drain(&mut logs, most),
                Ok(Drained { frames: frames.len(), refused: 0 })
            );
            for (output, log) in logs.iter().enumerate() {
                let losses = (fresh != 0).then_some(Delivery::Lost(fresh));
                let expected = frames.iter().map(|frame| frame[output]).chain(losses);
                assert_eq!(log.0, expected.collect::<Vec<_>>());
            }
        }
        assert!(lost != 0 && memory[words] == u64::MAX);
    }
}

#[test]
fn a_drained_monitor_is_one_that_was_fed_directly_and_alarms_on_a_loss() {
    let mut memory = [0; inbox::words(1, 4)];
    let (mut sender, mut receiver) = inbox::init(&mut memory, 1, 4).unwrap();
    let (mut drained, mut direct) = ([monitor()], monitor());
    for (time, truth, prediction) in
        [(1, Some(0.5), 0.25), (2, None, -0.5), (3, Some(f32::NAN), 0.0), (4, None, f32::INFINITY)]
    {
        sender.put(time, truth.as_ref().map(std::slice::from_ref), &[prediction]).unwrap();
        _ = match truth {
            Some(truth) => direct.push(time, truth, prediction),
            None => direct.predict(time, prediction),
        };
    }
    assert_eq!(sender.put(5, None, &[0.0]), Err(Status::Full));
    direct.lose(1).unwrap();
    assert_eq!(receiver.drain(&mut drained, usize::MAX), Ok(Drained { frames: 4, refused: 2 }));

    let [mut drained] = drained;
    let saved = [&drained, &direct].map(|monitor| {
        let mut bytes = vec![0; monitor.saved_size().unwrap()];
        monitor.save(&mut bytes).map(|_| bytes).unwrap()
    });
    assert!(saved[0] == saved[1]);
    let event = drained.poll().unwrap();
    assert_eq!((event.subject, event.value, event.raised), (Signal::Lost as u32, 1.0, true));
    assert_eq!(drained.label(2, -0.25).unwrap().prediction, -0.5);
}

#[test]
fn an_evaluator_scores_labelled_frames_and_the_rest_are_counted() {
    let (mut memory, mut cells) = ([0; inbox::words(1, 4)], [0; CONFIG.size() / 8]);
    let (mut sender, mut receiver) = inbox::init(&mut memory, 1, 4).unwrap();
    let mut evaluators = [Evaluator::init(&mut cells, &CONFIG).unwrap()];
    for truth in [Some(&[0.5][..]), None, Some(&[f32::NAN])] {
        sender.put(0, truth, &[0.25]).unwrap();
    }
    assert_eq!(receiver.drain(&mut evaluators, 9), Ok(Drained { frames: 3, refused: 2 }));
    assert_eq!((evaluators[0].mae(), evaluators[0].counters().bad_truth), (Ok(0.25), 1));
}

#[test]
fn a_wrong_call_is_refused_and_loses_nothing() {
    let mut memory = [0; inbox::words(2, 1)];
    for (outputs, capacity) in
        [(0, 1), (1, 0), (1, 1 << 27), (1 << 27, 1), (usize::MAX, usize::MAX)]
    {
        assert_eq!(inbox::words(outputs, capacity), 0);
        assert_eq!(
            inbox::init(&mut memory, outputs, capacity).err(),
            Some(Status::InvalidArgument)
        );
    }
    assert_eq!(inbox::init(&mut memory[1..], 2, 1).err(), Some(Status::ShortBuffer));

    let (mut sender, mut receiver) = inbox::init(&mut memory, 2, 1).unwrap();
    assert_eq!(sender.put(0, None, &[0.0]), Err(Status::UnequalLengths));
    assert_eq!(sender.put(0, Some(&[0.0; 3]), &[0.0; 2]), Err(Status::UnequalLengths));
    assert_eq!([0, 1].map(|time| sender.put(time, None, &[0.0; 2])), [Ok(()), Err(Status::Full)]);
    let mut monitors = [monitor(), Monitor::new(Vec::new())];
    assert_eq!(receiver.drain(&mut monitors[..1], 1), Err(Status::UnequalLengths));
    assert_eq!(receiver.drain(&mut monitors, 1), Err(Status::NotInitialised));
    monitors[1] = monitor();
    assert_eq!(receiver.drain(&mut monitors, 1).unwrap().frames, 1);
    assert_eq!(monitors.map(|own| (own.counters().predictions, own.counters().lost)), [(1, 1); 2]);
}
