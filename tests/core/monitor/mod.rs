//! The monitor: time buckets, labels, alarms, and the figures in its manual.

mod alarms;
mod blind;
mod buckets;
mod labels;
mod saving;
mod simulation;
mod streams;

use ordeval::Config;
use ordeval::monitor::{Event, Monitor, MonitorOptions};

type OwnedMonitor = Monitor<Vec<u64>>;

/// A monitor with the default rules, in memory that starts dirty.
fn monitor(config: Config, options: MonitorOptions) -> OwnedMonitor {
    let mut monitor = Monitor::new(vec![u64::MAX; options.cells(&config)]);
    monitor.init(&config, &options).unwrap();
    monitor
}

fn events(monitor: &mut OwnedMonitor) -> Vec<Event> {
    std::iter::from_fn(|| monitor.poll()).collect()
}
