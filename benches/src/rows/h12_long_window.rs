//! A push to a full exact window of 100,000, against the same at 1,000. Each gives how far its last
//! tau-b is from that of `kendalls`.

use std::cell::LazyCell;

use ordeval::{Config, Evaluator, Scale};

use crate::contestant::{Contestant, RUST};
use crate::data::{Data, Shape};
use crate::oracle::kendalls;
use crate::suite::Suite;

/// No window's length, so that from pass to pass a sample never takes the place of itself.
const LENGTH: usize = 130_500;

fn pushes<'a>(name: &'a str, data: &'a Data<f32>, window: usize) -> Contestant<'a> {
    let (truth, prediction) = (&data.truth[..LENGTH], &data.prediction[..LENGTH]);
    let config = Config::new(Scale::AFFECT).with_window(window as u32);
    let mut memory = vec![0; config.words()];
    Evaluator::init(&mut memory, &config).unwrap().push_many(truth, prediction).unwrap();
    let latest = LENGTH - window;
    let expected = LazyCell::new(move || kendalls(&truth[latest..], &prediction[latest..]));
    let pass = move || {
        let evaluator = Evaluator::attach_mut(&mut memory).unwrap();
        truth.iter().zip(prediction).for_each(|(&x, &y)| _ = evaluator.push(x, y).unwrap());
        evaluator.kendall_tau_b().unwrap() - *expected
    };
    Contestant { units: LENGTH, ..Contestant::call(name, pass) }
}

pub fn run(suite: &mut Suite) {
    for shape in Shape::ALL {
        let data = Data::continuous(shape, LENGTH).map(|value| value as f32);
        let contestants = [pushes(RUST, &data, 100_000), pushes("a window of 1000", &data, 1_000)];
        suite.case("h12_long_window", &format!("{shape} {LENGTH}"), || 0.0, contestants);
    }
}
