//! Tau-c, gamma and chance levels of raw arrays, against an evaluator's table and a search.

use ordeval::{Config, Measure, Memory, Moments, Scale, slice};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn arrays_agree_with_a_table(samples in prop::collection::vec((0..6, 0..9), 1..80)) {
        let (truth, prediction): (Vec<_>, Vec<_>) =
            samples.into_iter().map(|(x, y)| (f64::from(x), f64::from(y))).unzip();
        let (mut memory, mut moments) = (Memory::<4096>::new(), Moments::new());
        let table = memory.init(&Config::new(Scale::ordinal(0, 8)))?;
        table.push_many(&truth[..], &prediction[..])?;
        moments.push_many_f64(&truth, &prediction)?;
        let scratch = &mut [0; slice::scratch_words(80)];

        let expected = [Measure::KendallTauC, Measure::Gamma].map(|measure| table.measure(measure));
        prop_assert_eq!(slice::tau_c_and_gamma(&truth, &prediction, scratch)?, expected);

        let distance = |constant: &f64| truth.iter().map(|x| (x - constant).abs()).sum::<f64>();
        let least = truth.iter().map(distance).fold(f64::MAX, f64::min) / truth.len() as f64;
        prop_assert_eq!(slice::chance(Measure::Mae, &moments, &truth, scratch)?.score, least);
    }
}
