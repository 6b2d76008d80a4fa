//! Writes the figures, and prints the numbers behind them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use evaluation_paper::constants::{Constants, read_histogram};
use evaluation_paper::swaps::{self, five_numbers};
use evaluation_paper::systems::{self, Speakers, widest_tie};
use evaluation_paper::{Point, draw, extremes, signals};

/// Writes paper-1.svg to paper-6.svg, and speakers.csv for `ordeval agreement`.
#[derive(Parser)]
struct Arguments {
    /// The folder to write to
    folder: PathBuf,
    /// The truth for figure 1: lines of score,count on PHQ-8 or PHQ-9 [default: made-up speakers]
    #[arg(long, value_name = "FILE")]
    histogram: Option<PathBuf>,
    /// The seed of all made-up data
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> Result<()> {
    let Arguments { folder, histogram, seed } = Arguments::parse();
    let speakers = Speakers::new(seed);
    let truth = match histogram {
        Some(path) => fs::read_to_string(&path)
            .map_err(Into::into)
            .and_then(|text| read_histogram(&text))
            .with_context(|| format!("cannot read {}", path.display()))?,
        None => speakers.truth.clone(),
    };
    let write = |name: &str, text: String| {
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(name), text))
            .with_context(|| format!("cannot write {name} in {}", folder.display()))
    };

    let constants = Constants::new(&truth)?;
    write("paper-1.svg", draw::constants(&constants)?)?;
    let (rmse, accuracy) =
        (constants.rmse[constants.best_score], 100.0 * constants.best_accuracy.score);
    println!(
        "1  the best whole number has RMSE {rmse:.2}, and the best band accuracy {accuracy:.0}%"
    );

    let pairs = signals::constant_rmse(seed)?;
    write("paper-2.svg", draw::constant_rmse(&pairs)?)?;
    let (low, high) = extremes(pairs.iter().flatten().map(|at| at.point.rho));
    println!("2  at RMSE 1, rho runs from {low:.2} to {high:.2}");

    let grid = signals::cutoff_and_offset(seed)?;
    write("paper-3.svg", draw::cutoff_and_offset(&grid)?)?;
    let [a, b] = [grid[0].1[0], grid[grid.len() - 1].1[2]];
    println!("3  {}", compared("RMSE", [a, b]));

    let severities = swaps::by_severity(seed)?;
    write("paper-4.svg", draw::swaps(&severities)?)?;
    let medians = |value: fn(&Point) -> f64| {
        severities.iter().map(|trials| five_numbers(trials, value)[2]).collect::<Vec<_>>()
    };
    let (accuracy, rho) = (medians(|point| point.score), medians(|point| point.rho));
    println!("4  by severity, median accuracy is {accuracy:.2?} and median rho {rho:.2?}");

    let folds = systems::folds(seed)?;
    write("paper-5.svg", draw::folds(&folds)?)?;
    let systems = speakers.systems()?;
    write("paper-6.svg", draw::systems(&systems)?)?;
    let points: Vec<_> = systems.iter().map(|&(_, point)| point).collect();
    for (figure, name, points) in
        [(5, "RMSE", &folds[0]), (5, "accuracy", &folds[1]), (6, "RMSE", &points)]
    {
        widest_tie(points).inspect(|&tie| println!("{figure}  {}", compared(name, tie)));
    }
    write("speakers.csv", speakers.csv())
}

fn compared(name: &str, pair: [Point; 2]) -> String {
    pair.map(|Point { score, rho }| format!("{name} {score:.2} with rho {rho:.2}")).join(", and ")
}
