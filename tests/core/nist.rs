//! `Moments` against the certified values of NIST's Statistical Reference Datasets.

use std::path::Path;
use std::{env, fs};

use ordeval::Moments;

/// Every file has a header of this many lines.
const HEADER: usize = 60;

fn read(name: &str) -> String {
    let folder = env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is not set");
    fs::read_to_string(Path::new(&folder).join("nist").join(name)).unwrap()
}

fn column(file: &str, index: usize) -> Vec<f64> {
    let fields = file.lines().skip(HEADER).filter_map(|line| line.split_whitespace().nth(index));
    fields.map(|field| field.parse().unwrap()).collect()
}

/// The first number that follows `label` on its line.
fn certified(file: &str, label: &str) -> f64 {
    let number = |line: &str| line.split_once(label)?.1.split_whitespace().next()?.parse().ok();
    file.lines().find_map(number).unwrap()
}

fn singly_and_batched(x: &[f64], y: &[f64]) -> [Moments; 2] {
    let (mut singly, mut batched) = (Moments::new(), Moments::new());
    x.iter().zip(y).for_each(|(&x, &y)| singly.push_f64(x, y).unwrap());
    batched.push_many_f64(x, y).unwrap();
    [singly, batched]
}

#[track_caller]
fn assert_digits(found: f64, certified: f64, digits: f64) {
    let agreeing = -((found - certified) / certified).abs().log10();
    assert!(agreeing >= digits, "{found} has {agreeing:.1} digits of {certified}");
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn means_and_standard_deviations() {
    // Rounding the decimal data to doubles leaves a deviation little more than these digits.
    for (name, digits) in
        [("Mavro.txt", 13.0), ("Michelso.txt", 13.5), ("NumAcc1.txt", 15.0), ("NumAcc3.txt", 9.4)]
    {
        let file = read(name);
        let values = column(&file, 0);
        let n = values.len() as f64;
        for moments in singly_and_batched(&values, &values) {
            assert_digits(moments.truth_mean().unwrap(), certified(&file, "ybar:"), 15.0);
            let deviation = (moments.truth_variance().unwrap() * n / (n - 1.0)).sqrt();
            assert_digits(deviation, certified(&file, " s:"), digits);
        }
    }
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn the_norris_regression() {
    let file = read("Norris.dat");
    for moments in singly_and_batched(&column(&file, 1), &column(&file, 0)) {
        let r = moments.pearson().unwrap();
        let variances = moments.prediction_variance().unwrap() / moments.truth_variance().unwrap();
        assert_digits(r * r, certified(&file, "R-Squared"), 14.0);
        assert_digits(r * variances.sqrt(), certified(&file, "B1"), 14.0);
    }
}
