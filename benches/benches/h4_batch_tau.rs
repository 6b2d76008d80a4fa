//! An `Evaluator` given whole arrays of levels, then asked for tau-b. It takes floats, and keeps
//! its sums for RMSE and CCC. The peers get the levels ready converted, in several types.

use ordeval::{Config, Evaluator, Scale};
use ordeval_benches::{Contestant, Data, Row, Shape};

fn kendalls<T: Ord + Clone + Default>(truth: &[T], prediction: &[T]) -> f64 {
    kendalls::tau_b(truth, prediction).unwrap().0
}

fn main() {
    let mut row = Row::new("H4 `push_many` then tau", 10.0);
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
                Contestant::ours_in_rust(&floats, ours),
                Contestant::ours_in_c(&floats, "batch_tau", levels),
                Contestant::rust("kendalls, u8", &bytes, kendalls),
                Contestant::rust("kendalls, u32", &words, kendalls),
                Contestant::python("scipy", &bytes, "kendall.scipy_tau_b"),
            ];
            let name = format!("{levels} levels {shape} {length}");
            row.case(&name, bytes.mean_of(kendalls), contestants);
        }
    }
    row.finish();
}
