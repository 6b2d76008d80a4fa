//! `ordeval score` on 10^7 rows with intervals off, from the files to CCC, Pearson, Spearman,
//! tau-b, RMSE and MAE. Keyed files are also joined, and scored for each recording.

use ordeval_benches::{CommandRow, CsvFile, Data, Shape};

/// Five minutes at 25 Hz.
const RECORDING: usize = 7_500;
/// Shares no factor with a power of ten, so stepping by it visits every row, far out of order.
const STRIDE: usize = 3_819_661;

fn one_file(shape: Shape, rows: usize, line: fn(f64, f64) -> String) -> Vec<CsvFile> {
    let Data { truth, prediction, .. } = Data::continuous(shape, rows);
    vec![CsvFile::new(
        "both.csv",
        "truth,prediction",
        truth.into_iter().zip(prediction).map(|(x, y)| line(x, y)),
    )]
}

fn keyed_files(rows: usize, stride: usize) -> Vec<CsvFile> {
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
        CsvFile::new(&format!("{column}.csv"), &format!("recording,time,{column}"), lines)
    };
    vec![file("truth", &data.truth, 1), file("prediction", &data.prediction, stride)]
}

fn main() {
    let mut row = CommandRow::default();
    row.case("one file, shuffled, all digits", |rows| {
        one_file(Shape::Shuffled, rows, |x, y| format!("{x},{y}"))
    });
    row.case("one file, smooth, 6 decimals", |rows| {
        one_file(Shape::Smooth, rows, |x, y| format!("{x:.6},{y:.6}"))
    });
    row.case("two keyed files, same order", |rows| keyed_files(rows, 1));
    row.case("two keyed files, one scrambled", |rows| keyed_files(rows, STRIDE));
    row.finish("H7 score, 10^7 rows", 3.0, 2.0);
}
