//! `Moments`, one sample at a time, then Pearson's r. The peers do less: they sum no errors.

use nexus_stats::statistics::CovarianceF64;
use ordeval::{Moments, Result};

use crate::contestant::{C, CPP, Contestant, RUST};
use crate::data::{Data, Element, Shape};
use crate::oracle::pearson;
use crate::suite::Suite;

fn nexus<T: Element>(truth: &[T], prediction: &[T]) -> f64 {
    let mut sums = CovarianceF64::new();
    for (&x, &y) in truth.iter().zip(prediction) {
        sums.update(x.into(), y.into()).unwrap();
    }
    sums.correlation().unwrap()
}

fn average<T: Element>(truth: &[T], prediction: &[T]) -> f64 {
    let mut sums = average::Covariance::new();
    for (&x, &y) in truth.iter().zip(prediction) {
        sums.add(x.into(), y.into());
    }
    sums.pearson()
}

fn case<T: Element>(
    suite: &mut Suite,
    shape: Shape,
    data: &Data<T>,
    push: impl Fn(&mut Moments, T, T) -> Result<()>,
) {
    let ours = |truth: &[T], prediction: &[T]| {
        let mut moments = Moments::new();
        for (&x, &y) in truth.iter().zip(prediction) {
            push(&mut moments, x, y).unwrap();
        }
        moments.pearson().unwrap()
    };
    let contestants = [
        Contestant::rust(RUST, data, ours),
        Contestant::c(C, data, "moments_push", 0),
        Contestant::c(CPP, data, "moments_push_cpp", 0),
        Contestant::rust("nexus-stats", data, nexus),
        Contestant::rust("average", data, average),
        Contestant::c("Boost.Accumulators", data, "boost_pearson", 0),
        Contestant::python("river", data, "moments.river_pearson"),
    ];
    suite.case(
        "h1_moments_push",
        &format!("{} {shape} {}", T::NAME, data.length),
        || data.mean_of(pearson),
        contestants,
    );
}

pub fn run(suite: &mut Suite) {
    for length in [1_000, 100_000] {
        for shape in Shape::ALL {
            let data = Data::continuous(shape, length);
            case(suite, shape, &data.map(|value| value as f32), Moments::push);
            case(suite, shape, &data, Moments::push_f64);
        }
    }
}
