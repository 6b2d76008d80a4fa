//! `ordeval score` on 10^7 rows with intervals off, from the files to CCC, Pearson, Spearman,
//! tau-b, RMSE and MAE. Keyed files are also joined, and scored for each recording.

use super::runner::{CommandRow, Inputs};
use crate::data::{Data, Shape};

/// Five minutes at 25 Hz.
const RECORDING: usize = 7_500;
/// Shares no factor with a power of ten, so stepping by it visits every row, far out of order.
const STRIDE: usize = 3_819_661;

fn one_file(inputs: &Inputs, shape: Shape, rows: usize, line: fn(f64, f64) -> String) {
    let Data { truth, prediction, .. } = Data::continuous(shape, rows);
    let lines = truth.into_iter().zip(prediction).map(|(x, y)| line(x, y));
    inputs.lines("both.csv", "truth,prediction", lines);
}

fn keyed_files(inputs: &Inputs, rows: usize, stride: usize) {
    let data = Data::continuous(Shape::Smooth, rows);
    let file = |column: &str, values: &[f64], stride: usize| {
        let lines = (0..rows).map(|place| place * stride % rows).map(|row| {
            format!(
                "dev_{},{:.2},{:.6}",
                row / RECORDING,
                (row % RECORDING) as f64 * 0.04,
                values[row]
            )
        });
        inputs.lines(&format!("{column}.csv"), &format!("recording,time,{column}"), lines);
    };
    file("truth", &data.truth, 1);
    file("prediction", &data.prediction, stride);
}

pub fn run() {
    let row = CommandRow { group: "h7_score", peer: "polars, numpy and scipy" };
    let one = "score both.csv --intervals off";
    row.growing_case("one file, shuffled, all digits", one, |inputs, rows| {
        one_file(inputs, Shape::Shuffled, rows, |x, y| format!("{x},{y}"));
    });
    row.growing_case("one file, smooth, 6 decimals", one, |inputs, rows| {
        one_file(inputs, Shape::Smooth, rows, |x, y| format!("{x:.6},{y:.6}"));
    });
    for (order, stride) in [("same order", 1), ("one scrambled", STRIDE)] {
        let two = "score truth.csv prediction.csv --intervals off";
        let write = |inputs: &Inputs, rows| keyed_files(inputs, rows, stride);
        row.growing_case(&format!("two keyed files, {order}"), two, write);
    }
}
