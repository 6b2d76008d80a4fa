//! The Python package against Python's libraries. Where several measures are kept, the answer is
//! their sum.

use crate::contestant::{Contestant, PYTHON};
use crate::data::{Data, Element, Shape};
use crate::oracle::{both_errors, ccc, kendalls, pearson, spearman};
use crate::settings;
use crate::suite::Suite;

/// Allows for a peer that sums in single precision.
const SINGLE: f64 = 1e-4;

fn array_case<T: Element + PartialOrd + Default>(suite: &mut Suite, kind: &str, data: &Data<T>) {
    let name = format!("{} {kind} {}", T::NAME, data.length);
    let both = |ours, peer, theirs| {
        [
            Contestant::python(PYTHON, data, ours),
            Contestant::python(peer, data, theirs).within(SINGLE),
        ]
    };
    let contestants = both("package.ccc", "audmetric", "moments.audmetric_ccc");
    suite.case("h13_python_ccc", &name, || data.mean_of(ccc), contestants);
    let contestants = both("package.tau_b", "scipy", "kendall.scipy_tau_b");
    suite.case("h13_python_ranks_kendall", &name, || data.mean_of(kendalls), contestants);
    let contestants = both("package.rho", "scipy", "spearman.scipy_rho");
    suite.case("h13_python_ranks_spearman", &name, || data.mean_of(spearman), contestants);
}

pub fn arrays(suite: &mut Suite) {
    let long = suite.takes_long_cases("H13 on 10^7 samples").then_some(10_000_000);
    for length in [1_000, 100_000].into_iter().chain(long) {
        for shape in Shape::ALL {
            let data = Data::continuous(shape, length);
            array_case(suite, &shape.to_string(), &data);
            array_case(suite, &shape.to_string(), &data.map(|value| value as f32));
        }
    }
}

pub fn batches(suite: &mut Suite) {
    // torchmetrics compares every pair for tau, so a longer epoch would only widen the lead.
    const EPOCH: usize = 8192;
    if !settings::has_torchmetrics() {
        return suite.leave_out("H14, given an interpreter with torchmetrics");
    }
    let of_sums = |x: &[f32], y: &[f32]| both_errors(x, y) + ccc(x, y) + pearson(x, y);
    for shape in Shape::ALL {
        let mut data = Data::continuous(shape, EPOCH).map(|value| value as f32);
        data.truth.truncate(EPOCH);
        data.prediction.truncate(EPOCH);
        for batch in [32, 4096] {
            let case = format!("{shape}, batches of {batch}");
            let [ours, theirs, our_sums, their_sums] =
                ["ordeval", "torchmetrics", "ordeval_sums", "torchmetrics_sums"]
                    .map(|function| format!("epochs.{function}_{batch}"));
            let contestants = [
                Contestant::python(PYTHON, &data, &ours).within(0.02),
                Contestant::python("torchmetrics", &data, &theirs).within(SINGLE),
            ];
            let expected = || data.mean_of(|x, y| of_sums(x, y) + kendalls(x, y));
            suite.case("h14_python_batches", &case, expected, contestants);
            let contestants = [
                Contestant::python(PYTHON, &data, &our_sums).within(1e-6),
                Contestant::python("torchmetrics", &data, &their_sums).within(SINGLE),
            ];
            suite.case(
                "f10_python_batches_without_tau",
                &case,
                || data.mean_of(of_sums),
                contestants,
            );
        }
    }
}

pub fn single(suite: &mut Suite) {
    for shape in Shape::ALL {
        let data = Data::continuous(shape, 100_000);
        let contestants = [
            Contestant::python(PYTHON, &data, "package.samples").within(1e-6),
            Contestant::python(
                "ordeval in Python, ranks off",
                &data,
                "package.samples_without_ranks",
            )
            .within(1e-6),
            Contestant::python("river", &data, "moments.river_three"),
        ];
        let expected = || data.mean_of(|x, y| both_errors(x, y) + pearson(x, y));
        suite.case("h15_python_sample", &shape.to_string(), expected, contestants);
    }
}
