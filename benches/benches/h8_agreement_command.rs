//! `ordeval agreement` on all 52,360 subsets of 31 of 35 speakers, beside a loop over scipy.

use ordeval_benches::{CsvFile, Data, Shape, agreement_row};

const SPEAKERS: usize = 35;

fn main() {
    let truth = Data::ordinal(Shape::Shuffled, SPEAKERS, 25).truth;
    let prediction = Data::continuous(Shape::Shuffled, SPEAKERS).prediction;
    let lines = truth.iter().zip(prediction).map(|(x, y)| format!("{x},{:.4}", 12.0 + 12.0 * y));
    let file = CsvFile::new("speakers.csv", "truth,prediction", lines.take(SPEAKERS));
    agreement_row("H8 agreement (a subset is a sample)", "31 of 35 speakers", &file, 100.0);
}
