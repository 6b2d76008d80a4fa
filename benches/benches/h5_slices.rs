//! Exact Kendall's tau-b and Spearman's rho of raw arrays. Every contestant allocates its working
//! memory within the timing. The peers also give a p-value, which costs scipy much of its time on
//! short arrays.

use std::cmp::Ordering;

use ordeval::slice::{self, Value};
use ordeval_benches::oracle::pearson;
use ordeval_benches::{Contestant, Data, Element, Row, Shape};

/// At this length a peer takes seconds, so there are fewer cases.
const LONG: usize = 10_000_000;

fn compare<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    a.partial_cmp(b).unwrap()
}

fn kendalls<T: Value + Default>(truth: &[T], prediction: &[T]) -> f64 {
    kendalls::tau_b_with_comparator(truth, prediction, compare).unwrap().0
}

fn mid_ranks<T: Value>(values: &[T]) -> Vec<f64> {
    let mut sorted: Vec<_> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| compare(&a.0, &b.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0.0);
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        run.iter().for_each(|&(_, index)| ranks[index] = below + run.len() as f64 / 2.0);
        below += run.len() as f64;
    }
    ranks
}

fn case<T: Element + Value + Default>([tau, rho]: &mut [Row; 2], kind: &str, data: &Data<T>) {
    let name = format!("{} {kind} {}", T::NAME, data.length);
    let scratch = || vec![0; slice::scratch_words(data.length)];
    let contestants = [
        Contestant::ours_in_rust(data, |x, y| slice::kendall_tau_b(x, y, &mut scratch()).unwrap()),
        Contestant::ours_in_c(data, "slice_kendall", 0),
        Contestant::ours_in_cpp(data, "slice_kendall"),
        Contestant::rust("kendalls", data, kendalls),
        // scipy rounds its answer to the input's type.
        Contestant::python("scipy", data, "kendall.scipy_tau_b").within(1e-7),
    ];
    tau.case(&name, data.mean_of(kendalls), contestants);

    let contestants = [
        Contestant::ours_in_rust(data, |x, y| slice::spearman(x, y, &mut scratch()).unwrap()),
        Contestant::ours_in_c(data, "slice_spearman", 0),
        Contestant::ours_in_cpp(data, "slice_spearman"),
        Contestant::python("scipy", data, "spearman.scipy_rho").within(1e-7),
    ];
    let expected = data.mean_of(|x, y| pearson(&mid_ranks(x), &mid_ranks(y)));
    rho.case(&name, expected, contestants);
}

fn main() {
    let mut rows = ["Kendall", "Spearman"].map(|name| Row::new(&format!("H5 {name}, arrays"), 3.0));
    for length in [1_000, 100_000, LONG] {
        let shuffled = Data::continuous(Shape::Shuffled, length);
        let smooth = Data::continuous(Shape::Smooth, length);
        let tied = Data::ordinal(Shape::Shuffled, length, 25);
        case(&mut rows, "shuffled", &shuffled);
        case(&mut rows, "smooth", &smooth.map(|value| value as f32));
        case(&mut rows, "25 levels", &tied.map(|value| value as f32));
        case(&mut rows, "6 decimals", &shuffled.map(|value| (value * 1e6).round() / 1e6));
        case(&mut rows, "both sorted", &shuffled.clone().sorted(true));
        if length < LONG {
            case(&mut rows, "3 decimals", &shuffled.map(|value| (value * 1e3).round() / 1e3));
            case(&mut rows, "shuffled", &shuffled.map(|value| value as f32));
            case(&mut rows, "smooth", &smooth);
            case(&mut rows, "25 levels, both sorted", &tied.clone().sorted(true));
            case(&mut rows, "truth in 25 levels", &Data { truth: tied.truth, ..shuffled.clone() });
            case(&mut rows, "truth sorted", &shuffled.sorted(false));
        }
    }
    rows.into_iter().for_each(Row::finish);
}
