//! Over a whole stream of 10^9 samples, moving bins follow a model that drifts, and seldom move.

use ordeval::{Config, Scale, slice};

use crate::streams::recordings;
use crate::{DAY, DAYS, Stopwatch, TENTH, new, reboot, season, spans, tenths};

/// Exact ranks of every so many samples stand for those of all, to within about 0.002.
const THINNING: usize = 250;
/// The bins are looked at after so many pushes.
const STRETCH: usize = 100_000;

/// `on_scale` takes a sample from -1..1 to the scale.
fn soak(name: &str, scale: Scale, on_scale: fn(f32, f32) -> (f32, f32)) {
    let mut memory = Vec::new();
    let evaluator = new(&mut memory, Config::new(scale));
    let (mut stopwatch, mut moved, mut thinned) = (Stopwatch::default(), Vec::new(), Vec::new());
    for day in 0..DAYS {
        // The model grows twenty times as timid, and creeps upwards.
        let age = day as f32 / DAYS as f32;
        let (gain, centre) = (libm::powf(0.05, age), 0.13 + 0.1 * age + 0.01 * season(day));
        let mut samples = recordings(day as u64, DAY, true);
        for sample in &mut samples {
            *sample = on_scale(sample.0, centre + gain * (sample.1 - 0.13));
        }
        for stretch in samples.chunks(STRETCH) {
            let before = spans(evaluator);
            stopwatch.push_each(stretch, |t, p| _ = evaluator.push(t, p).unwrap());
            moved.push(usize::from(spans(evaluator) != before));
        }
        thinned.extend(samples.into_iter().step_by(THINNING));
        reboot(evaluator);

        if (day + 1) % TENTH == 0 {
            let (truth, prediction): (Vec<f32>, Vec<f32>) = thinned.iter().copied().unzip();
            let scratch = &mut vec![0; slice::scratch_words(truth.len())];
            let tau = slice::kendall_tau_b(&truth, &prediction, scratch).unwrap();
            let spearman = slice::spearman(&truth, &prediction, scratch).unwrap();
            let errors = [(evaluator.kendall_tau_b(), tau), (evaluator.spearman(), spearman)]
                .map(|(binned, exact)| binned.unwrap() - exact);
            println!("{name}: tau-b {tau:.4}; errors of it and of Spearman {errors:.4?}");
            let bounds = evaluator.kendall_bounds().unwrap();
            assert!((bounds.low..=bounds.high).contains(&tau), "{bounds:?}");
            assert!(errors.iter().all(|error| error.abs() < 0.02));
        }
    }
    stopwatch.print(name);
    let moved = tenths(&moved);
    println!("{name}: stretches in which a bin moved, by tenths: {moved:?}");
    assert_eq!(evaluator.count(), (DAYS * DAY) as u64);
    assert!(moved[0] > 0 && moved.iter().all(|&count| count <= moved[0]));
}

#[test]
fn on_an_ordinal_scale() {
    soak("PHQ-8", Scale::PHQ8, |t, p| ((4.0 + 30.0 * t).round().clamp(0.0, 24.0), 4.0 + 30.0 * p));
}

#[test]
fn on_a_continuous_scale() {
    soak("affect", Scale::AFFECT, |truth, prediction| (truth, prediction));
}
