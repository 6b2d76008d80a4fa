//! `ordeval agreement` on all 52,360 subsets of 31 of 35 speakers, beside a loop over scipy.

use ordeval_benches::{CommandRow, Data, Shape};

const SPEAKERS: usize = 35;
const SUBSETS: usize = 52_360;

fn main() {
    let truth = Data::ordinal(Shape::Shuffled, SPEAKERS, 25).truth;
    let prediction = Data::continuous(Shape::Shuffled, SPEAKERS).prediction;
    let line = |row: usize| format!("{},{:.4}", truth[row], 12.0 + 12.0 * prediction[row]);
    let mut row = CommandRow::against("a scipy loop");
    let arguments = "agreement speakers.csv --subset 31 --scale phq8";
    row.case("31 of 35 speakers", SUBSETS, arguments, |inputs| {
        inputs.lines("speakers.csv", "truth,prediction", (0..SPEAKERS).map(line));
    });
    row.finish("H8 agreement (a subset is a sample)", 100.0);
}
