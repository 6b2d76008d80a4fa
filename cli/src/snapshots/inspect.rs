//! `inspect`: what each device's latest snapshot holds.

use std::process::ExitCode;

use anyhow::{Context, Result};
use ordeval::{Config, Evaluator, Measure};
use ordeval_analysis::in_order;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::upload::Upload;
use super::uploads::{Uploads, result_json};
use super::{
    Common, TauBounds, cell, counter_notes, counters_json, is_binned, kept, measures_json,
    scale_json, scale_text, shown,
};
use crate::memory::ensure_room;
use crate::output::{self, aligned, counted, label, printable};

const EXAMPLES: &str = "\
Of each device and model, only the highest sequence is shown. The exit status is 1 if any file is
not a snapshot, is damaged or conflicts with another.

Examples:
  ordeval inspect watch-17.bin
  ordeval inspect uploads/ --json";

/// JSON is printed as it is made, since it is many times the size of the snapshots.
const RESULTS_AT_ONCE: usize = 256;
/// The columns of a list of devices.
const LISTED: [Measure; 3] = [Measure::Rmse, Measure::Ccc, Measure::KendallTauB];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    common: Common,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let uploads = Uploads::read(&arguments.common.paths)?;
    let current = uploads.current();
    if arguments.common.json {
        let describe = |upload: &Upload, content: &Evaluator| {
            result_json(json(upload, content, &uploads.doubts(&[upload])))
        };
        let results = current
            .chunks(RESULTS_AT_ONCE)
            .flat_map(|uploads| each(uploads, describe).unwrap_or_else(|error| vec![Err(error)]));
        uploads.print_json(results)?;
    } else {
        output::print(text(&uploads, &current, arguments.common.all)?)?;
    }
    uploads.check("").map(|()| ExitCode::SUCCESS)
}

fn text(uploads: &Uploads, current: &[&Upload], all: bool) -> Result<String> {
    let notes = output::notes(&[uploads.doubts(current), uploads.notes()].concat());
    Ok(if current.is_empty() {
        if uploads.bad.len() > 1 { notes } else { String::new() }
    } else if all || current.len() == 1 {
        let cards = each(current, |upload, content| card(upload, content, all))?;
        cards.join("\n") + &notes
    } else {
        let heading = ["file", "device", "model", "sequence", "samples"].map(String::from);
        let mut rows =
            vec![[&heading[..], &LISTED.map(label), &TauBounds::LABELS.map(String::from)].concat()];
        rows.extend(each(current, row)?);
        aligned(&rows) + &notes
    })
}

/// Each thread loads one snapshot at a time.
fn each<T: Send>(
    uploads: &[&Upload],
    describe: impl Fn(&Upload, &Evaluator) -> T + Sync,
) -> Result<Vec<T>> {
    let one = |words: &mut Vec<u64>, upload: &Upload| -> Result<T> {
        let config = upload.config;
        if config.words() > words.len() {
            ensure_room(config.size(), "its evaluator")?;
            *words = vec![0; config.words()];
        }
        let content = Evaluator::init(words, &config)?;
        content.load(upload.snapshot())?;
        Ok(describe(upload, content))
    };
    in_order(uploads.par_iter().map_init(Vec::new, |words, upload| {
        one(words, upload).with_context(|| upload.name.clone())
    }))
}

fn json(upload: &Upload, content: &Evaluator, remarks: &[String]) -> Value {
    let (tag, config) = (upload.tag, upload.config);
    let measures = measures_json(config.scale(), |measure| content.measure(measure));
    json!({
        "file": upload.name,
        // Text, because a serial number may have more digits than a JSON reader keeps.
        "device": tag.device.to_string(),
        "model": tag.model_version,
        "sequence": tag.sequence,
        "tagged": !upload.is_untagged(),
        "scale": scale_json(config.scale()),
        "window": config.has_window().then_some(config.window()),
        "ranks": config.has_ranks(),
        "ranks_binned": is_binned(content.binning()),
        "intervals": config.has_intervals(),
        "n": content.count(),
        "measures": TauBounds::of(content, content.binning()).added_to(measures),
        "counts": counters_json(content.counters()),
        "remarks": remarks,
    })
}

fn row(upload: &Upload, content: &Evaluator) -> Vec<String> {
    let tag = [upload.tag.device, upload.tag.model_version, upload.tag.sequence];
    let tag = tag.map(|part| if upload.is_untagged() { "-".into() } else { part.to_string() });
    let measures = LISTED.map(|measure| cell(content.measure(measure)));
    let bounds = TauBounds::of(content, content.binning()).cells();
    [&[upload.name.clone()][..], &tag, &[content.count().to_string()], &measures, &bounds].concat()
}

fn card(upload: &Upload, content: &Evaluator, all: bool) -> String {
    let (tag, scale) = (upload.tag, upload.config.scale());
    let whose = if upload.is_untagged() {
        "no tag".into()
    } else {
        format!("device {}, model {}, sequence {}", tag.device, tag.model_version, tag.sequence)
    };
    let mut rows = vec![vec![String::new(), "value".into()]];
    let values = kept(shown(all), scale, |measure| content.measure(measure));
    let bounds = TauBounds::of(content, content.binning());
    for (measure, value) in values {
        rows.push(vec![label(measure), cell(value)]);
        rows.extend(TauBounds::rows_after(measure, &[bounds]));
    }
    format!(
        "{}: {whose}\n{} on {}; {}\n\n{}{}",
        printable(&upload.name),
        counted(content.count() as usize, "sample"),
        scale_text(scale),
        parts(&upload.config, content),
        aligned(&rows),
        output::notes(&counter_notes(content.counters()))
    )
}

fn parts(config: &Config, content: &Evaluator) -> String {
    let span = match config.window() {
        0 => "the whole stream".into(),
        window => format!("a window of {window}"),
    };
    let ranks = match (config.has_ranks(), is_binned(content.binning())) {
        (false, _) => "without",
        (true, false) => "with",
        (true, true) => "with binned",
    };
    format!("{span}, {ranks} ranks{}", if config.has_intervals() { ", with intervals" } else { "" })
}
