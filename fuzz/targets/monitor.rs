//! The loader of saved monitors, on real ones that are altered and given a valid length and CRC.

#![cfg_attr(fuzzing, no_main)]

use ordeval::monitor::{FIT_MARGIN, Monitor, MonitorOptions, Subject};
use ordeval::{Scale, Status};
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::{forge, samples};

ordeval_fuzz::target!(check);

type Owned = Monitor<Vec<u64>>;

fn check(input: &[u8]) {
    let draw = &mut Draw::new(input);
    let scale = samples::scale(draw);
    let config = samples::config(draw, scale);
    let mut options = MonitorOptions { horizon: 16, ..MonitorOptions::DEFAULT };
    options = options.with_late_labels(draw.below(5) as u32);
    if !config.has_window() && draw.one_in(2) {
        options = options.with_buckets(2 + draw.below(3) as u32, 1 + draw.below(40) as u64);
    }
    if draw.one_in(2) {
        options = options.with_rare_labels(1 + draw.below(4) as u32, 1 + draw.below(9) as u64);
    }
    let mut blank = Monitor::new(vec![0; options.cells(&config)]);
    blank.init(&config, &options).unwrap();
    let mut source = blank.clone();
    if draw.one_in(4) {
        source.start_fit().unwrap();
    }
    live(&mut source, &scale, draw);

    let real = saved(&source);
    blank.clone().restore(0, &real).expect("whatever was saved loads");
    let mut bytes = real.clone();
    for _ in 0..=draw.below(4) {
        let place = 12 + 4 * draw.below(bytes.len() / 4 - 4);
        let any = draw.float().to_bits();
        let word = draw.pick(&[0, 1, 4, 1 << 31, u32::MAX >> 1, u32::MAX, any]);
        bytes[place..place + 4].copy_from_slice(&word.to_le_bytes());
    }
    if draw.one_in(8) {
        forge::alter(draw, &mut bytes, &real);
    }
    forge::repair(&mut bytes);

    let mut target = blank.clone();
    if let Err(status) = target.restore(draw.pick(&[0, 99, u64::MAX]), &bytes) {
        assert!(status != Status::Ok && saved(&target) == saved(&blank), "{status}");
        return;
    }
    live(&mut target, &scale, &mut draw.endless());
    let _ = target.finish_fit(FIT_MARGIN);
    for subject in Subject::all().filter(|subject| matches!(subject, Subject::Signal(_))) {
        assert!(target.read(subject).unwrap_or(0.0).is_finite(), "{subject}");
    }
    blank.restore(0, &saved(&target)).expect("what it has become can be saved");
    while let Some(event) = target.poll() {
        assert!(event.value.is_finite() && target.verdict(event.rule.into()).is_ok(), "{event:?}");
    }
}

/// Every kind of call, on a clock that now and then leaps or steps back.
fn live(monitor: &mut Owned, scale: &Scale, draw: &mut Draw) {
    let (mut time, habit) = (0u64, draw.byte());
    for (step, (truth, prediction)) in (u64::from(habit)..).zip(samples::batch(draw, scale, 200)) {
        let leap = if step % 37 == 0 { draw.pick(&[0, 50, 1 << 63, u64::MAX - 5]) } else { 0 };
        time = time.wrapping_add(leap).wrapping_add(step % 3);
        let _ = monitor.push(time, truth, prediction);
        match step % 7 {
            0 => _ = monitor.predict(time, prediction),
            1 => _ = monitor.label(time.wrapping_sub(step % 4), truth),
            2 => _ = monitor.label_interval(time.saturating_sub(9)..time, truth),
            3 if habit > 200 => monitor.skip(time).unwrap(),
            4 => monitor.tick(time).unwrap(),
            _ => {}
        }
    }
}

fn saved(monitor: &Owned) -> Vec<u8> {
    let mut bytes = vec![0; monitor.saved_size().unwrap()];
    assert_eq!(monitor.save(&mut bytes), Ok(bytes.len()));
    bytes
}
