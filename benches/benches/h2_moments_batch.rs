//! `Moments` on whole arrays, then CCC. The peers do less: they sum no errors, and on `float32`
//! the Python ones work in single precision.

use ordeval::{Counters, Moments, Result};
use ordeval_benches::oracle::ccc;
use ordeval_benches::{Contestant, Data, Element, Row, Shape};
use zerocopy::IntoBytes;

/// What the pass that only reads must give: the exclusive or of every 32-bit word.
fn checksum<T: Element>(truth: &[T], prediction: &[T]) -> f64 {
    let words = [truth, prediction].into_iter().flat_map(|values| values.as_bytes().as_chunks().0);
    words.fold(0, |sum, &word| sum ^ u32::from_ne_bytes(word)).into()
}

fn case<T: Element>(
    row: &mut Row,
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
        Contestant::ours_in_rust(data, ours),
        Contestant::ours_in_c(data, "moments_batch", 0),
        Contestant::ours_in_cpp(data, "moments_batch"),
        Contestant::python("audmetric", data, "moments.audmetric_ccc").within(python_tolerance),
        Contestant::python("numpy", data, "moments.numpy_ccc").within(python_tolerance),
        Contestant::c("GSL", data, "gsl_ccc", 0),
        Contestant::c("only reading", data, "only_read", 0).into_floor(data.mean_of(checksum)),
    ];
    row.case(&format!("{} {shape} {}", T::NAME, data.length), data.mean_of(ccc), contestants);
}

fn main() {
    let mut row = Row::new("H2 `Moments` batch", 5.0).near_floor(2.0);
    for length in [1_000, 100_000, 4_000_000] {
        for shape in Shape::ALL {
            let data = Data::continuous(shape, length);
            case(&mut row, shape, &data.map(|value| value as f32), Moments::push_many);
            case(&mut row, shape, &data, Moments::push_many_f64);
        }
    }
    row.finish();
}
