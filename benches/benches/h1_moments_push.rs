//! `Moments`, one sample at a time, then Pearson's r. The peers do less: they sum no errors.

use nexus_stats::statistics::CovarianceF64;
use ordeval::{Moments, Result};
use ordeval_benches::oracle::pearson;
use ordeval_benches::{Contestant, Data, Element, Row, Shape};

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
    row: &mut Row,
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
        Contestant::ours_in_rust(data, ours),
        Contestant::ours_in_c(data, "moments_push", 0),
        Contestant::ours_in_cpp(data, "moments_push"),
        Contestant::rust("nexus-stats", data, nexus),
        Contestant::rust("average", data, average),
        Contestant::c("Boost.Accumulators", data, "boost_pearson", 0),
        Contestant::python("river", data, "moments.river_pearson"),
    ];
    row.case(&format!("{} {shape} {}", T::NAME, data.length), data.mean_of(pearson), contestants);
}

fn main() {
    let mut row = Row::new("H1 `Moments` push", 2.0).through_c(1.0);
    for length in [1_000, 100_000] {
        for shape in Shape::ALL {
            let data = Data::continuous(shape, length);
            case(&mut row, shape, &data.map(|value| value as f32), Moments::push);
            case(&mut row, shape, &data, Moments::push_f64);
        }
    }
    row.finish();
}
