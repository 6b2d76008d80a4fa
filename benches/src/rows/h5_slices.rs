//! Exact Kendall's tau-b and Spearman's rho of raw arrays. Every contestant allocates its working
//! memory within the timing. The peers also give a p-value, which costs scipy much of its time on
//! short arrays.

use ordeval::slice::{self, Value};

use crate::contestant::{C, CPP, Contestant, RUST};
use crate::data::{Data, Element, Shape};
use crate::oracle::{kendalls, spearman};
use crate::suite::Suite;

/// At this length a peer takes seconds, so there are fewer cases.
const LONG: usize = 10_000_000;

fn case<T: Element + Value + Default>(suite: &mut Suite, kind: &str, data: &Data<T>) {
    let name = format!("{} {kind} {}", T::NAME, data.length);
    let scratch = || vec![0; slice::scratch_words(data.length)];
    let contestants = [
        Contestant::rust(RUST, data, |x, y| slice::kendall_tau_b(x, y, &mut scratch()).unwrap()),
        Contestant::c(C, data, "slice_kendall", 0),
        Contestant::c(CPP, data, "slice_kendall_cpp", 0),
        Contestant::rust("kendalls", data, kendalls),
        // scipy rounds its answer to the input's type.
        Contestant::python("scipy", data, "kendall.scipy_tau_b").within(1e-7),
    ];
    suite.case("h5_kendall", &name, || data.mean_of(kendalls), contestants);

    let contestants = [
        Contestant::rust(RUST, data, |x, y| slice::spearman(x, y, &mut scratch()).unwrap()),
        Contestant::c(C, data, "slice_spearman", 0),
        Contestant::c(CPP, data, "slice_spearman_cpp", 0),
        Contestant::python("scipy", data, "spearman.scipy_rho").within(1e-7),
    ];
    let expected = || data.mean_of(spearman);
    suite.case("h5_spearman", &name, expected, contestants);
}

pub fn run(suite: &mut Suite) {
    let long = suite.takes_long_cases("H5 on 10^7 samples").then_some(LONG);
    for length in [1_000, 100_000].into_iter().chain(long) {
        let shuffled = Data::continuous(Shape::Shuffled, length);
        let smooth = Data::continuous(Shape::Smooth, length);
        let tied = Data::ordinal(Shape::Shuffled, length, 25);
        case(suite, "shuffled", &shuffled);
        case(suite, "smooth", &smooth.map(|value| value as f32));
        case(suite, "25 levels", &tied.map(|value| value as f32));
        case(suite, "6 decimals", &shuffled.map(|value| (value * 1e6).round() / 1e6));
        case(suite, "both sorted", &shuffled.clone().sorted(true));
        if length < LONG {
            case(suite, "3 decimals", &shuffled.map(|value| (value * 1e3).round() / 1e3));
            case(suite, "shuffled", &shuffled.map(|value| value as f32));
            case(suite, "smooth", &smooth);
            case(suite, "25 levels, both sorted", &tied.clone().sorted(true));
            case(suite, "truth in 25 levels", &Data { truth: tied.truth, ..shuffled.clone() });
            case(suite, "truth sorted", &shuffled.sorted(false));
        }
    }
}
