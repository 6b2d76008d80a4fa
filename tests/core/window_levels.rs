//! A host ranks a window of a classifier's levels in another way, which no reading may show.

use crate::common::*;
use ordeval::measure::precision::{K, PrecisionAt};
use ordeval::{Config, Measure, Result, Scale};
use proptest::prelude::*;

fn everything(window: &Owned) -> (Vec<Result<u64>>, Vec<(i32, i32)>) {
    let cuts = [PrecisionAt::highest(K::Share(0.2)), PrecisionAt::lowest(K::Count(3))];
    let cuts =
        cuts.into_iter().flat_map(|at| [at, at.with_threshold(1.0), at.with_threshold(-0.5)]);
    let of_measure = |&measure| [window.measure(measure), window.standard_error(measure)];
    let values =
        Measure::ALL.iter().flat_map(of_measure).chain(cuts.map(|at| window.precision_at_k(&at)));
    let bits = values.map(|value| value.map(f64::to_bits)).collect();
    (bits, window.window_mid_ranks().unwrap().collect())
}

/// A window that is long enough for a tree, and a few windows' worth of levels.
fn levels() -> impl Strategy<Value = (Config, Samples)> {
    (-3..3, 1..11, 0..150u32, 1..3u32, any::<bool>()).prop_flat_map(
        |(min, span, spare, finer, intervals)| {
            let scale = Scale::ordinal(min, min + span);
            let length = 49.max(16 * span as u32) + spare;
            let config = Config::new(scale.with_prediction_levels(finer * scale.levels()));
            let config = if intervals { config.with_intervals() } else { config };
            let sample = (0..=span, -2..=2).prop_map(move |(level, error): (i32, i32)| {
                ((min + level) as f32, (min + (level + error).clamp(0, span)) as f32)
            });
            let samples = prop::collection::vec(sample, length as usize + 1..4 * length as usize);
            (Just(config.with_window(length)), samples)
        },
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_reading_shows_how_the_window_is_ranked((config, samples) in levels()) {
        // The last sample to leave is not a level, so this window is still ranked slot by slot.
        let mut spoilt = samples.clone();
        spoilt[samples.len() - config.window() as usize - 1].1 += 0.5;
        let by_slot = everything(&Owned::fed(config, &spoilt));
        prop_assert_eq!(everything(&Owned::fed(config, &samples)), by_slot);
    }

    #[test]
    fn pairs_are_right_as_other_predictions_come_and_go(
        (config, mut samples) in levels(),
        odd in prop::collection::vec(any::<prop::sample::Index>(), 0..3),
        offset in prop::sample::select(vec![0.5, 1e-6, -20.0, 1e9, f32::NAN]),
    ) {
        odd.iter().for_each(|index| index.get_mut(&mut samples).1 += offset);
        let mut window = Owned::new(config);
        for (index, &(truth, prediction)) in samples.iter().enumerate() {
            _ = window.push(truth, prediction);
            if index % 13 == 0 {
                let latest: Samples = window.window_samples().collect();
                let taus = [window.kendall_tau_a().ok(), window.kendall_tau_b().ok()];
                prop_assert_eq!(taus, naive_tau(&latest));
                prop_assert_eq!(window.pair_kinds(), Ok(count_pairs(&latest)));
            }
        }
    }
}

#[test]
fn batches_of_any_length_leave_it_as_their_pushes_would() {
    let config = Config::new(Scale::ordinal(1, 5)).with_window(4000);
    let (mut single, mut batched, mut next) = (Owned::new(config), Owned::new(config), 0);
    for (length, odd) in
        [(700, None), (1500, None), (900, Some(50)), (4100, None), (300, Some(290))]
    {
        let level = |index: usize| (1 + index % 5) as f32;
        let mut samples: Samples = (next..next + length)
            .map(|at| (level(at * at / 7), level(at * at / 7 + at % 3)))
            .collect();
        odd.into_iter().for_each(|index: usize| samples[index].1 = 2.5);
        samples.iter().for_each(|&(truth, prediction)| _ = single.push(truth, prediction));
        batched.push_samples(&samples).unwrap();
        let all = |of: &Owned| (readings(of), of.pair_kinds(), of.spearman(), of.kappa());
        assert_eq!(all(&batched), all(&single));
        next += length;
    }
}
