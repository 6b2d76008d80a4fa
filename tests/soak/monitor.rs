//! After learning from 10^9 samples, a monitor is as quiet and as watchful as when it was young.

use ordeval::monitor::{Monitor, MonitorOptions};
use ordeval::{Config, Scale};

use crate::streams::recordings;
use crate::{DAY, DAYS, Stopwatch, TENTH, bits, new, season, tenths};

const WINDOW: usize = 1000;
const CONFIG: Config = Config::new(Scale::AFFECT).without_ranks().with_window(WINDOW as u32);

fn booted() -> Monitor<Vec<u64>> {
    let mut monitor = Monitor::new(vec![0; MonitorOptions::DEFAULT.cells(&CONFIG)]);
    monitor.init(&CONFIG, &MonitorOptions::DEFAULT).unwrap();
    monitor
}

/// Pushes a sample, and gives how many alarms that raised.
fn push(monitor: &mut Monitor<Vec<u64>>, truth: f32, prediction: f32) -> usize {
    monitor.push(monitor.counters().predictions, truth, prediction).unwrap();
    std::iter::from_fn(|| monitor.poll()).filter(|event| event.raised).count()
}

#[test]
fn with_the_default_rules() {
    let (mut monitor, mut stopwatch, mut memory) = (booted(), Stopwatch::default(), Vec::new());
    let (mut false_alarms, mut caught) = (vec![0; DAYS], Vec::new());
    for (day, raised) in false_alarms.iter_mut().enumerate() {
        // The truth drifts, and a weak model follows it with a little bias.
        let mut samples = recordings(day as u64, DAY + 2 * WINDOW, false);
        for (truth, prediction) in &mut samples {
            *truth = (*truth + 0.1 * season(day)).clamp(-1.0, 1.0);
            *prediction += 0.09 * season(day);
        }
        let (healthy, ahead) = samples.split_at(DAY);
        stopwatch.push_each(healthy, |t, p| *raised += push(&mut monitor, t, p));

        let mut bytes = vec![0; monitor.saved_size().unwrap()];
        monitor.save(&mut bytes).unwrap();
        monitor = booted();
        monitor.restore(((day + 1) * DAY) as u64, &bytes).unwrap();
        let fresh = new(&mut memory, CONFIG);
        healthy[DAY - WINDOW..].iter().for_each(|&(t, p)| _ = fresh.push(t, p).unwrap());
        assert_eq!(bits(&monitor.evaluator().unwrap().report()), bits(&fresh.report()));

        // A copy meets a bias that only a learned rule can see.
        let mut copy = monitor.clone();
        let is_caught = ahead.iter().any(|&(truth, prediction)| {
            push(&mut copy, truth, prediction + 0.3);
            copy.raised() & 1 << 6 != 0
        });
        caught.push(usize::from(is_caught));
    }
    stopwatch.print("monitor");
    let (false_alarms, caught) = (tenths(&false_alarms), tenths(&caught));
    println!("monitor: by tenths, false alarms {false_alarms:?}; faults caught {caught:?}");
    assert_eq!(monitor.counters().scored, (DAYS * DAY) as u64);
    // The count of alarms in a tenth varies by about its root.
    let most = false_alarms[0] + 6 * false_alarms[0].isqrt();
    assert!(false_alarms.iter().all(|&count| count <= most.min(TENTH * DAY / 100_000)));
    assert!(caught.iter().all(|&count| count >= TENTH * 9 / 10));
}
