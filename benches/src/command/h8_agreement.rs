//! `ordeval agreement` on all 52,360 subsets of 31 of 35 speakers, beside a loop over scipy.

use super::runner::CommandRow;
use crate::data::{Data, Shape};

const SPEAKERS: usize = 35;
const SUBSETS: usize = 52_360;

pub fn run() {
    let truth = Data::ordinal(Shape::Shuffled, SPEAKERS, 25).truth;
    let prediction = Data::continuous(Shape::Shuffled, SPEAKERS).prediction;
    let line = |row: usize| format!("{},{:.4}", truth[row], 12.0 + 12.0 * prediction[row]);
    let row = CommandRow { group: "h8_agreement", peer: "a scipy loop" };
    let arguments = "agreement speakers.csv --subset 31 --scale phq8";
    row.case("31 of 35 speakers", SUBSETS, arguments, |inputs| {
        inputs.lines("speakers.csv", "truth,prediction", (0..SPEAKERS).map(line));
    });
}
