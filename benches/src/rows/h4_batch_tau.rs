//! An `Evaluator` given whole arrays of levels, then asked for tau-b. It takes floats, and keeps
//! its sums for RMSE and CCC. The peers get the levels ready converted, in several types.

use ordeval::{Config, Evaluator, Scale};

use crate::contestant::{C, Contestant, RUST};
use crate::data::{Data, Shape};
use crate::suite::Suite;

fn kendalls<T: Ord + Clone + Default>(truth: &[T], prediction: &[T]) -> f64 {
    kendalls::tau_b(truth, prediction).unwrap().0
}

pub fn run(suite: &mut Suite) {
    for (levels, length) in [(7, 100_000), (25, 100_000), (64, 100_000), (25, 1_000_000)] {
        let config = Config::new(Scale::ordinal(0, levels as i32 - 1));
        let mut memory = vec![0; config.words()];
        for shape in Shape::ALL {
            let bytes = Data::ordinal(shape, length, levels).map(|level| level as u8);
            let (floats, words) = (bytes.map(f32::from), bytes.map(u32::from));
            let ours = |truth: &[f32], prediction: &[f32]| {
                let evaluator = Evaluator::init(&mut memory, &config).unwrap();
                evaluator.push_many(truth, prediction).unwrap();
                evaluator.kendall_tau_b().unwrap()
            };
            let contestants = [
                Contestant::rust(RUST, &floats, ours),
                Contestant::c(C, &floats, "batch_tau", levels),
                Contestant::rust("kendalls, u8", &bytes, kendalls),
                Contestant::rust("kendalls, u32", &words, kendalls),
                Contestant::python("scipy", &bytes, "kendall.scipy_tau_b"),
            ];
            let name = format!("{levels} levels {shape} {length}");
            suite.case("h4_batch_of_levels", &name, || bytes.mean_of(kendalls), contestants);
        }
    }
}
