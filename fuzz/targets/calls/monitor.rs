//! A monitor, with windows, time buckets, late labels and rules, against a list of timed samples.

use std::mem::MaybeUninit;

use ordeval::monitor::{MonitorOptions, RawRule};
use ordeval::{Config, Status};
use ordeval_ffi::config::ordeval_config;
use ordeval_ffi::monitor::*;
use ordeval_ffi::monitor_alarms::*;
use ordeval_ffi::monitor_saving::*;
use ordeval_ffi::read::ordeval_count;
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::samples::{self, Style};

use crate::model::{Model, is_taken};
use crate::{MOST_CALLS, output, reads};

struct Subject {
    this: *mut ordeval_monitor,
    config: Config,
    options: MonitorOptions,
    now: u64,
    /// Each scored sample, and when it was scored.
    scored: Vec<(u64, (f32, f32))>,
    predictions: Vec<(u64, f32)>,
}

pub fn check(draw: &mut Draw) {
    let scale = samples::scale(draw);
    let config = samples::config(draw, scale);
    let mut options = MonitorOptions::DEFAULT.with_late_labels(draw.below(9) as u32);
    (options.lag, options.tolerance) = (ticks(draw), ticks(draw));
    (options.horizon, options.check_every) = (16, draw.below(4) as u32);
    if !config.has_window() && draw.one_in(2) {
        options = options.with_buckets(2 + draw.below(4) as u32, ticks(draw).max(1));
    }
    if draw.one_in(2) {
        options = options.with_rare_labels(1 + draw.below(6) as u32, ticks(draw).max(1));
    }
    let in_c = ordeval_config::from(&config);
    let size = unsafe { ordeval_monitor_size(&in_c, &options) };
    let mut memory = vec![u64::MAX; size / 8];
    let address = memory.as_mut_ptr().cast();
    let init =
        |size| output(|out| unsafe { ordeval_monitor_init(address, size, &in_c, &options, out) });
    assert_eq!(init(size - 1), Err(Status::ShortBuffer));
    let (this, scored, predictions) = (init(size).unwrap(), Vec::new(), Vec::new());
    let mut subject = Subject { this, config, options, now: 0, scored, predictions };
    for _ in 0..MOST_CALLS {
        if draw.is_empty() {
            break;
        }
        subject.call(draw);
    }
    subject.check(draw);
}

fn ticks(draw: &mut Draw) -> u64 {
    if draw.one_in(16) { u64::MAX >> draw.below(4) } else { draw.below(8) as u64 }
}

impl Subject {
    fn call(&mut self, draw: &mut Draw) {
        let (this, later) = (self.this, self.now.saturating_add(ticks(draw)));
        let scale = *self.config.scale();
        match draw.below(11) {
            0..=2 => {
                for sample in samples::batch(draw, &scale, 40) {
                    let status = unsafe { ordeval_monitor_push(this, later, sample.0, sample.1) };
                    self.predicted(later, sample.1);
                    self.score(sample, status);
                }
            }
            3 | 4 => {
                let (_, prediction) = Style::new(draw).sample(draw, &scale);
                let status = unsafe { ordeval_monitor_predict(this, later, prediction) };
                assert_eq!(status, Model::new(self.config).push((scale.min(), prediction)));
                self.predicted(later, prediction);
            }
            5 | 6 => self.label(later.saturating_sub(ticks(draw)), draw),
            7 => {
                assert_eq!(unsafe { ordeval_monitor_tick(this, later) }, Status::Ok);
                self.now = later;
                // A straggler, which moves nothing.
                for time in [later.saturating_sub(ticks(draw)), later] {
                    assert_eq!(unsafe { ordeval_monitor_tick(this, time) }, Status::Ok);
                    let event = &mut MaybeUninit::uninit();
                    while unsafe { ordeval_monitor_poll(this, event.as_mut_ptr()) } == Status::Ok {}
                }
            }
            8 => self.add_rule(draw),
            9 => self.reboot(draw),
            _ => {
                self.check(draw);
                assert_eq!(unsafe { ordeval_monitor_reset(this) }, Status::Ok);
                (self.now, self.scored, self.predictions) = Default::default();
            }
        }
    }

    fn predicted(&mut self, time: u64, prediction: f32) {
        self.now = time;
        self.predictions.push((time, prediction));
    }

    fn score(&mut self, sample: (f32, f32), status: Status) {
        assert_eq!(status, Model::new(self.config).push(sample));
        self.scored.extend(is_taken(status).then_some((self.now, sample)));
    }

    /// A label that joins must be scored against a prediction that it may join.
    fn label(&mut self, stamp: u64, draw: &mut Draw) {
        let (truth, _) = Style::new(draw).sample(draw, self.config.scale());
        let (this, mut joined) = (self.this, 0.0);
        let start = draw.one_in(2).then(|| stamp.saturating_sub(ticks(draw)));
        let status = match start {
            Some(start) => unsafe {
                ordeval_monitor_label_interval(this, start, stamp, truth, &mut joined)
            },
            None => unsafe { ordeval_monitor_label(this, stamp, truth, &mut joined) },
        };
        if !is_taken(status) {
            return;
        }
        let MonitorOptions { lag, tolerance, pending, .. } = self.options;
        let mut latest = self.predictions.iter().rev();
        let is_possible = match start {
            Some(_) => {
                latest.clone().any(|made| made.1 <= joined) && latest.any(|made| made.1 >= joined)
            }
            None => (latest.take(pending as usize))
                .any(|made| made.1 == joined && made.0.abs_diff(stamp - lag) <= tolerance),
        };
        assert!(is_possible, "the label at {stamp} joined {joined}");
        self.score((truth, joined), status);
    }

    /// Saves in chunks, forgets everything, and loads again.
    fn reboot(&mut self, draw: &mut Draw) {
        let (this, mut saver) = (self.this, ordeval_monitor_saver { opaque: [0; 48] });
        let tag = std::ptr::null();
        let length =
            output(|out| unsafe { ordeval_monitor_save_begin(this, tag, &mut saver, out) });
        let mut bytes = vec![0; length.unwrap()];
        assert!(bytes.len() <= self.options.saved_max_size(&self.config));
        for chunk in bytes.chunks_mut(1 + draw.below(200)) {
            let (start, size) = (chunk.as_mut_ptr(), chunk.len());
            let next =
                |out| unsafe { ordeval_monitor_save_next(this, &mut saver, start, size, out) };
            assert_eq!(output(next), Ok(size));
        }
        assert_eq!(unsafe { ordeval_monitor_reset(this) }, Status::Ok);
        let status = unsafe { ordeval_monitor_load(this, self.now, bytes.as_ptr(), bytes.len()) };
        assert_eq!(status, Status::Ok);
    }

    fn add_rule(&mut self, draw: &mut Draw) {
        let rule = RawRule {
            subject: u32::from(draw.byte()) + draw.pick(&[0, 1000]),
            trigger: draw.below(5) as u32,
            threshold: if draw.one_in(4) { draw.float().into() } else { 0.25 },
            hold_ticks: ticks(draw),
            hold_samples: draw.below(3) as u32,
            min_samples: draw.below(8) as u32,
            ..RawRule::default()
        };
        let count = || output(|out| unsafe { ordeval_monitor_rule_count(self.this, out) }).unwrap();
        let (before, status) = (count(), unsafe { ordeval_monitor_add_rule(self.this, &rule) });
        assert_eq!(count(), before + usize::from(status == Status::Ok));
    }

    fn check(&self, draw: &mut Draw) {
        let MonitorOptions { buckets, bucket_ticks: ticks, .. } = self.options;
        let is_held = |time: u64| buckets == 0 || self.now / ticks - time / ticks < buckets.into();
        let held = self.scored.iter().filter(|scored| is_held(scored.0)).map(|scored| scored.1);
        let mut model = Model::new(self.config);
        model.push_many(&held.collect::<Vec<_>>());
        let evaluator = output(|out| unsafe { ordeval_monitor_evaluator(self.this, out) }).unwrap();
        let count = output(|out| unsafe { ordeval_count(evaluator, out) });
        assert_eq!(count, Ok(model.samples.len() as u64));
        reads::check(evaluator, &model, draw);

        let (mut event, mut last) = (MaybeUninit::uninit(), 0);
        while unsafe { ordeval_monitor_poll(self.this, event.as_mut_ptr()) } == Status::Ok {
            let event = unsafe { event.assume_init() };
            assert!(
                (last..=self.now).contains(&event.time) && event.value.is_finite(),
                "{event:?}"
            );
            last = event.time;
        }
    }
}
