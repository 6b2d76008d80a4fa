//! Integer pushes leave the same bytes as pushing the same numbers as floats.

use crate::common::{Owned, seeded};
use ordeval::{Config, Scale, Status};
use proptest::prelude::*;
use proptest::sample::select;

fn configs() -> impl Strategy<Value = Config> {
    let scales = vec![
        Scale::PHQ8,
        Scale::ordinal(-4, 4).with_prediction_levels(27),
        Scale::ordinal(100, 103),
        Scale::AFFECT,
        Scale::continuous(1e-9, 30.0, 8),
        Scale::continuous(0.0, 0.01, 8),
        Scale::continuous(-3e7, 3e7, 8),
        Scale::continuous(-1e9, 1e9, 8),
    ];
    let outputs =
        vec![(0.0, 0.0), (0.0, 0.0), (-128.0, 127.0), (0.5, 48.0), (100.0, 104.0), (0.0, 6e7)];
    (select(scales), select(outputs), select(vec![0, 0, 5]), 0..4u32).prop_map(
        |(scale, (low, high), window, flags)| {
            Config::new(scale.with_output_range(low, high)).with_window(window).with_flags(flags)
        },
    )
}

fn integers() -> impl Strategy<Value = i32> {
    prop_oneof![
        4 => -5..26,
        1 => 98..106,
        1 => -1500..1500,
        1 => (any::<i32>(), 0..32).prop_map(|(value, shift)| value >> shift),
        1 => (-1..2, 0..32).prop_map(|(value, shift)| value << shift),
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn integers_count_as_their_floats(
        config in configs(),
        samples in prop::collection::vec((integers(), integers()), 0..150),
    ) {
        let [mut floats, mut integers, mut quantised] = [config; 3].map(Owned::new);
        for (truth, prediction) in samples {
            let expected = floats.push(truth as f32, prediction as f32);
            prop_assert_eq!(integers.push_integers(truth, prediction), expected);
            prop_assert_eq!(quantised.push_quantised(truth as f32, prediction), expected);
        }
        prop_assert_eq!(&integers, &floats);
        prop_assert_eq!(&quantised, &floats);
    }
}

#[test]
fn a_scale_that_ends_at_zero_takes_both_zeros_and_nothing_beyond() {
    let tiny = f32::from_bits(1);
    for (min, max, beyond) in [(0.0, 1.0, -tiny), (-0.0, 1.0, -tiny), (-1.0, -0.0, tiny)] {
        let mut evaluator = Owned::new(Config::new(Scale::continuous(min, max, 4)));
        assert!(evaluator.push_quantised(0.0, 0).is_ok() && evaluator.push(-0.0, 0.0).is_ok());
        assert_eq!(evaluator.push_quantised(beyond, 0), Err(Status::TruthOffScale));
        assert_eq!(evaluator.push_quantised(f32::NAN, 0), Err(Status::TruthNan));
    }
}
