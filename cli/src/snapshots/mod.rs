//! `merge` and `inspect`: the snapshots that devices upload.

mod history;
pub mod inspect;
pub mod merge;
mod upload;
mod uploads;

use std::path::PathBuf;

use ordeval::{Counters, Measure, Scale, Status};
use serde_json::{Value, json};

use crate::output::{count_notes, figure, json_value};

/// How a state file of `watch` starts. It holds snapshots, but is not one.
pub(crate) const STATE_MARK: &str = "ordeval watch state ";

// The arguments that both subcommands take.
#[derive(clap::Args)]
struct Common {
    /// Snapshots, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Show every measure
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The measures that a table shows unless it is asked for all.
pub(crate) const MAIN_MEASURES: [Measure; 8] = [
    Measure::Rmse,
    Measure::Mae,
    Measure::Bias,
    Measure::Pearson,
    Measure::Ccc,
    Measure::KendallTauB,
    Measure::Spearman,
    Measure::BandAccuracy,
];

/// Those of `measures` that a source keeps, with their values.
pub(crate) fn kept(
    measures: &[Measure],
    scale: &Scale,
    read: impl Fn(Measure) -> ordeval::Result<f64>,
) -> Vec<(Measure, ordeval::Result<f64>)> {
    let apply = measures.iter().filter(|measure| !(measure.is_banded() && scale.bands().is_none()));
    let values = apply.map(|&measure| (measure, read(measure)));
    values.filter(|(_, value)| *value != Err(Status::NotKept)).collect()
}

/// Every measure that a source keeps, by its key.
pub(crate) fn measures_json(
    scale: &Scale,
    read: impl Fn(Measure) -> ordeval::Result<f64>,
) -> Value {
    let values = kept(&Measure::ALL, scale, read).into_iter();
    values.map(|(measure, value)| (measure.key(), json_value(value))).collect()
}

pub(crate) fn counters_json(counters: Counters) -> Value {
    json!({
        "bad_truth": counters.bad_truth,
        "bad_predictions": counters.bad_predictions,
        "wild_predictions": counters.wild_predictions,
    })
}

pub(crate) fn counter_notes(counters: Counters) -> Vec<String> {
    count_notes(&[
        (counters.bad_truth as usize, "Refused", "sample", "for bad truth"),
        (counters.bad_predictions as usize, "Refused", "sample", "for a bad prediction"),
        (counters.wild_predictions as usize, "Held", "wild prediction", "at the limit"),
    ])
}

pub(crate) fn cell(value: ordeval::Result<f64>) -> String {
    value.map_or("-".into(), figure)
}

/// Everything that makes two scales alike or not.
pub(crate) fn scale_text(scale: &Scale) -> String {
    let mut text = format!("{}..{}", scale.min(), scale.max());
    if !scale.is_ordinal() {
        text += &format!(" in {} bins", scale.levels());
    }
    if scale.prediction_levels() != scale.levels() {
        text += &format!(", {} for predictions", scale.prediction_levels());
    }
    if let Some((low, high)) = scale.output_range() {
        text += &format!(", from outputs {low}..{high}");
    }
    text
}

fn scale_json(scale: &Scale) -> Value {
    json!({
        "min": scale.min(),
        "max": scale.max(),
        "ordinal": scale.is_ordinal(),
        "levels": scale.levels(),
        "prediction_levels": scale.prediction_levels(),
        "output_range": scale.output_range(),
    })
}

fn shown(all: bool) -> &'static [Measure] {
    if all { &Measure::ALL } else { &MAIN_MEASURES }
}
