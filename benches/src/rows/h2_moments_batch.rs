//! `Moments` on whole arrays, then CCC. The peers do less: they sum no errors, and on `float32`
//! the Python ones work in single precision.

use ordeval::{Counters, Moments, Result};

use crate::contestant::{C, CPP, Contestant, RUST};
use crate::data::{Data, Element, Shape};
use crate::oracle::ccc;
use crate::suite::Suite;

fn case<T: Element>(
    suite: &mut Suite,
    shape: Shape,
    data: &Data<T>,
    push_many: impl Fn(&mut Moments, &[T], &[T]) -> Result<Counters>,
) {
    let ours = |truth: &[T], prediction: &[T]| {
        let mut moments = Moments::new();
        push_many(&mut moments, truth, prediction).unwrap();
        moments.ccc().unwrap()
    };
    let python_tolerance = if T::NAME == f32::NAME { 1e-4 } else { 1e-9 };
    let contestants = [
        Contestant::rust(RUST, data, ours),
        Contestant::c(C, data, "moments_batch", 0),
        Contestant::c(CPP, data, "moments_batch_cpp", 0),
        Contestant::python("audmetric", data, "moments.audmetric_ccc").within(python_tolerance),
        Contestant::python("numpy", data, "moments.numpy_ccc").within(python_tolerance),
        Contestant::c("GSL", data, "gsl_ccc", 0),
    ];
    suite.case(
        "h2_moments_batch",
        &format!("{} {shape} {}", T::NAME, data.length),
        || data.mean_of(ccc),
        contestants,
    );
}

pub fn run(suite: &mut Suite) {
    for length in [1_000, 100_000, 4_000_000] {
        for shape in Shape::ALL {
            let data = Data::continuous(shape, length);
            case(suite, shape, &data.map(|value| value as f32), Moments::push_many);
            case(suite, shape, &data, Moments::push_many_f64);
        }
    }
}
