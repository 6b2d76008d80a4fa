//! `merge` and `inspect`: the snapshots that devices upload.

mod history;
pub mod inspect;
pub mod merge;
mod upload;
mod uploads;

use std::path::PathBuf;

use ordeval::summary::Binning;
use ordeval::{Bounds, Counters, Measure, Scale, Status, Summaries};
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
    let apply = measures.iter().filter(|measure| measure.exists_on(scale));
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

/// The hard bounds on tau-b, where ranks are binned.
#[derive(Clone, Copy)]
pub(crate) struct TauBounds(Option<Bounds>);

impl TauBounds {
    pub const LABELS: [&str; 2] = ["tau-b at least", "tau-b at most"];

    pub fn of(source: &(impl Summaries + ?Sized), binning: ordeval::Result<Binning>) -> Self {
        Self(is_binned(binning).then(|| source.kendall_bounds().ok()).flatten())
    }

    /// Adds them to what [`measures_json`] gave.
    pub fn added_to(self, mut measures: Value) -> Value {
        if let Some(Bounds { low, high }) = self.0 {
            measures[Measure::KendallTauB.key()]["bounds"] = json!({"low": low, "high": high});
        }
        measures
    }

    /// Rounded outwards, so that they still hold. Empty if there are none.
    pub fn cells(self) -> [String; 2] {
        let outwards =
            |Bounds { low, high }| [(low * 1e3).floor() / 1e3, (high * 1e3).ceil() / 1e3];
        self.0.map(|bounds| outwards(bounds).map(figure)).unwrap_or_default()
    }

    /// The rows that follow `measure` in a table with a column for each of `all`.
    pub fn rows_after(measure: Measure, all: &[Self]) -> Vec<Vec<String>> {
        let is_due = measure == Measure::KendallTauB && all.iter().any(|it| it.0.is_some());
        let row = |end: usize| {
            let cells = all.iter().map(|bounds| bounds.cells()[end].clone());
            [Self::LABELS[end].into()].into_iter().chain(cells).collect()
        };
        if is_due { vec![row(0), row(1)] } else { Vec::new() }
    }
}

pub(crate) fn is_binned(binning: ordeval::Result<Binning>) -> bool {
    binning.is_ok_and(|binning| binning != Binning::Exact)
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
        "cutoff": scale.cutoff(),
    })
}

fn shown(all: bool) -> &'static [Measure] {
    if all { &Measure::ALL } else { &MAIN_MEASURES }
}
