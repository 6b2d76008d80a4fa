//! `merge`: a fleet's figures for each model.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use ordeval::{Bands, Config, Status, Totals};
use serde_json::{Value, json};

use super::upload::Upload;
use super::uploads::{Uploads, result_json};
use super::{
    Common, TauBounds, cell, counter_notes, counters_json, is_binned, kept, measures_json,
    scale_json, scale_text, shown,
};
use crate::output::{self, aligned, counted, label};

const EXAMPLES: &str = "\
Of each device and model, only the highest sequence counts. Each model has its own figures.

Examples:
  ordeval merge uploads/
  ordeval merge monday/ tuesday/ --skip-bad --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    common: Common,
    /// Leave out damaged and conflicting files, and name them
    #[arg(long)]
    skip_bad: bool,
    /// Take each different snapshot that has no tag for a device of its own
    #[arg(long)]
    untagged_are_devices: bool,
    /// Pool windows with whole streams, though a window holds only its latest samples
    #[arg(long)]
    mix_windows: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let uploads = Uploads::read(&arguments.common.paths)?;
    let current = uploads.current();
    if !arguments.skip_bad {
        uploads.check(". Leave such files out with --skip-bad")?;
    } else if current.is_empty() {
        uploads.check(". No snapshot is left to merge")?;
    }
    if let [first, _, ..] = current[..] {
        ensure!(
            arguments.untagged_are_devices || !first.is_untagged(),
            "{} has no tag, so it may hold the same samples as another file. If each such file is from a different device, give --untagged-are-devices",
            first.name
        );
    }
    let (mut results, mut tables) = (Vec::new(), Vec::new());
    for devices in current.chunk_by(|a, b| a.tag.model_version == b.tag.model_version) {
        let (config, mut notes) = shared_config(devices)?;
        notes.extend(window_note(devices, arguments.mix_windows)?);
        notes.extend(uploads.doubts(devices));
        let mut words = vec![0; config.totals_words()];
        let totals = Totals::init(&mut words, &config)?;
        for device in devices {
            totals.merge_snapshot(device.snapshot()).with_context(|| device.name.clone())?;
        }
        results.push(json(totals, devices, &notes));
        notes.extend(counter_notes(totals.counters()));
        tables.push(table(totals, devices, arguments.common.all) + &output::notes(&notes));
    }
    if arguments.common.json {
        uploads.print_json(results.into_iter().map(result_json))?;
    } else {
        output::print(tables.join("\n") + &output::notes(&uploads.notes()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// What all of a model's devices keep, so that no figure covers only some; and what that leaves out.
fn shared_config(devices: &[&Upload]) -> Result<(Config, Vec<String>)> {
    let (first, mut notes) = (devices[0], Vec::new());
    let find = |is_odd: &dyn Fn(&Config) -> bool| devices.iter().find(|one| is_odd(&one.config));
    let mut scale = *first.config.scale();
    if let Some(other) = find(&|config| !config.scale().is_like(&scale)) {
        bail!(
            "{} is on the scale {}, but {}, of the same model, is on {}; merge them apart",
            first.name,
            scale_text(&scale),
            other.name,
            scale_text(other.config.scale())
        );
    }
    if let Some(other) = find(&|config| config.scale().bands() != scale.bands()) {
        notes.push(format!("No band measures: {} and {} differ in bands.", first.name, other.name));
        scale = scale.banded(Bands::NONE);
    }
    if let Some(cutoff) = scale.cutoff()
        && let Some(other) = find(&|config| config.scale().cutoff() != Some(cutoff))
    {
        notes.push(format!("Screening is at {cutoff}, which is not {}'s cut-off.", other.name));
    }
    let mut config = Config::new(scale);
    if let Some(other) = find(&|config| !config.has_ranks() && !config.has_window()) {
        notes.push(format!("No rank or class measures: {} holds only sums.", other.name));
        config = config.without_ranks();
    }
    Ok((config, notes))
}

/// Says which devices sent only their latest samples. Beside whole streams those would weigh too
/// little, and cover another time, so that needs `may_mix`.
fn window_note(devices: &[&Upload], may_mix: bool) -> Result<Option<String>> {
    let (windows, others): (Vec<&Upload>, Vec<_>) =
        devices.iter().partition(|device| device.config.has_window());
    let Some(longest) = windows.iter().max_by_key(|device| device.config.window()) else {
        return Ok(None);
    };
    let length = longest.config.window();
    // Sums alone do not say whether they are a window's.
    let is_whole = |device: &&&Upload| {
        device.config.has_ranks()
            || device.config.has_intervals()
            || device.snapshot().count() > length.into()
    };
    if let Some(whole) = others.iter().find(is_whole).filter(|_| !may_mix) {
        bail!(
            "{} is a window of {}, but {}, of the same model, is a whole stream; merge them apart, or give --mix-windows",
            longest.name,
            counted(length as usize, "sample"),
            whole.name
        );
    }
    Ok(Some(format!(
        "For {} of {}, only a window of at most {} counts.",
        windows.len(),
        counted(devices.len(), "device"),
        counted(length as usize, "sample")
    )))
}

fn json(totals: &Totals, devices: &[&Upload], notes: &[String]) -> Value {
    let scale = totals.config().scale();
    let mut mean = measures_json(scale, |measure| {
        // With no samples, every mean is undefined, even of a measure that is not kept.
        match totals.pooled(measure) {
            Err(Status::NotKept) => Err(Status::NotKept),
            _ => totals.mean(measure).map(|mean| mean.value),
        }
    });
    for measure in ordeval::Measure::ALL {
        if let Some(entry) = mean.get_mut(measure.key()) {
            entry["devices"] = totals.mean(measure).map_or(0, |mean| mean.groups).into();
        }
    }
    let pooled = measures_json(scale, |measure| totals.pooled(measure));
    json!({
        "model": devices[0].tag.model_version,
        "scale": scale_json(scale),
        "n": totals.count(),
        "ranks_binned": is_binned(totals.binning()),
        "measures": TauBounds::of(totals, totals.binning()).added_to(pooled),
        "devices": {
            "count": totals.devices(),
            "mean": mean,
            "within": measures_json(scale, |measure| totals.within(measure)),
        },
        "counts": counters_json(totals.counters()),
        "remarks": notes,
        "files": devices.iter().map(|device| &device.name).collect::<Vec<_>>(),
    })
}

fn table(totals: &Totals, devices: &[&Upload], all: bool) -> String {
    let heading = ["", "pooled", "device mean", "of devices", "within device"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    let bounds = TauBounds::of(totals, totals.binning());
    for (measure, pooled) in
        kept(shown(all), totals.config().scale(), |measure| totals.pooled(measure))
    {
        let (mean, within) = (totals.mean(measure), totals.within(measure));
        let covered = mean.map_or(0, |mean| mean.groups);
        rows.push(vec![
            label(measure),
            cell(pooled),
            cell(mean.map(|mean| mean.value)),
            if covered < totals.devices() { covered.to_string() } else { String::new() },
            if within == Err(Status::NotKept) { String::new() } else { cell(within) },
        ]);
        rows.extend(TauBounds::rows_after(measure, &[bounds]));
    }
    format!(
        "model {}: {} from {}, on {}\n\n{}",
        devices[0].tag.model_version,
        counted(totals.count() as usize, "sample"),
        counted(devices.len(), "device"),
        scale_text(totals.config().scale()),
        aligned(&rows)
    )
}
