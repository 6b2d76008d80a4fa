//! Reads snapshot files, and decides which of them count.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::{Context, Result, ensure};
use ordeval::SnapshotTag;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::history::{self, Entry};
use super::upload::Upload;
use crate::output;
use crate::progress::Progress;

/// Bounds the memory for files that turn out not to count.
const FILES_AT_ONCE: usize = 64;

/// Files, sorted by what becomes of them. The order in which they are named changes no figure.
#[derive(Default)]
pub(super) struct Uploads {
    /// By model and device, the different snapshots that share the highest sequence. More than
    /// one is a conflict.
    latest: BTreeMap<(u64, u64), Vec<Upload>>,
    /// By model and device, the snapshots that a higher sequence replaces.
    earlier: BTreeMap<(u64, u64), Vec<Entry>>,
    /// By a file's name, a sentence on why it may not be its device's latest.
    doubts: BTreeMap<String, String>,
    /// The different snapshots that have no tag, by their CRC.
    untagged: BTreeMap<Option<[u8; 4]>, Vec<Upload>>,
    /// Files that a higher sequence replaces.
    pub superseded: Vec<String>,
    /// Files that say what another does.
    pub repeated: Vec<String>,
    /// Files that cannot be used, each with the reason.
    pub bad: Vec<(String, String)>,
}

impl Uploads {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let before = files.len();
            list(path, &mut files).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(files.len() > before, "{} holds no files", path.display());
        }
        files.par_sort();
        let progress = Progress::new("Reading", Some(files.len() as u64));
        let mut uploads = Self::default();
        for paths in files.chunks(FILES_AT_ONCE) {
            let outcomes: Vec<_> = paths.par_iter().map(|path| Upload::read(path)).collect();
            for (path, outcome) in paths.iter().zip(outcomes) {
                match outcome {
                    Ok(upload) => uploads.add(upload),
                    Err(error) => uploads.bad.push((path.display().to_string(), error.to_string())),
                }
            }
            progress.advance(paths.len() as u64);
        }
        uploads.set_conflicts_aside();
        uploads.look_for_restarts();
        Ok(uploads)
    }

    fn add(&mut self, upload: Upload) {
        let SnapshotTag { device, model_version, sequence } = upload.tag;
        let rivals = if upload.is_untagged() {
            self.untagged.entry(upload.bytes().last_chunk().copied()).or_default()
        } else {
            self.latest.entry((model_version, device)).or_default()
        };
        let highest = rivals.first().map_or(sequence, |rival| rival.tag.sequence);
        let mut supersede = |upload: Upload| {
            self.earlier.entry((model_version, device)).or_default().push(Entry::of(&upload));
            self.superseded.push(upload.name);
        };
        if sequence < highest {
            return supersede(upload);
        }
        if sequence > highest {
            rivals.drain(..).for_each(supersede);
        }
        if rivals.iter().any(|rival| upload.repeats(rival)) {
            return self.repeated.push(upload.name);
        }
        let lesser = rivals.extract_if(.., |rival| rival.repeats(&upload));
        self.repeated.extend(lesser.map(|rival| rival.name));
        rivals.push(upload);
    }

    /// Nothing says which side of a conflict is right, so neither counts.
    fn set_conflicts_aside(&mut self) {
        for rivals in self.latest.values_mut().filter(|rivals| rivals.len() > 1) {
            for (place, upload) in rivals.iter().enumerate() {
                let SnapshotTag { device, model_version, sequence } = upload.tag;
                let other = &rivals[usize::from(place == 0)].name;
                let reason = format!(
                    "it differs from {other}, but both are sequence {sequence} of device {device}, model {model_version}"
                );
                self.bad.push((upload.name.clone(), reason));
            }
            rivals.clear();
        }
    }

    /// After a restart nothing says which upload is the latest, so none counts.
    fn look_for_restarts(&mut self) {
        for ((model, device), mut entries) in mem::take(&mut self.earlier) {
            let highest = self.latest.entry((model, device)).or_default();
            let [upload] = &highest[..] else { continue };
            entries.push(Entry::of(upload));
            entries.sort();
            if let Some([one, other]) = history::restart(&entries) {
                let reason = format!(
                    "it may be stale, since device {device} restarted its sequence: {} and {} differ, but both are sequence {}; remove the uploads from before the restart",
                    one.name, other.name, one.sequence
                );
                self.bad.push((upload.name.clone(), reason));
                highest.clear();
            } else if let Some([lower, higher]) = history::fall(&entries) {
                let doubt = format!(
                    "Device {device} was reset or restarted its sequence: {} has more samples than {}, but a lower sequence. Only {} counts, and it may be stale.",
                    lower.name, higher.name, upload.name
                );
                self.doubts.insert(upload.name.clone(), doubt);
            } else if let Some(late) = history::late(&entries) {
                let doubt = format!(
                    "Device {device} may have restarted its sequence: {} was written over an hour after {}, but has a lower one. Only the latter counts, and it may be stale.",
                    late.name, upload.name
                );
                self.doubts.insert(upload.name.clone(), doubt);
            }
        }
    }

    /// Sentences on the first few of `uploads` that may not be their device's latest.
    pub fn doubts(&self, uploads: &[&Upload]) -> Vec<String> {
        let mut doubts = uploads.iter().filter_map(|upload| self.doubts.get(&upload.name));
        let mut notes: Vec<_> = doubts.by_ref().take(3).cloned().collect();
        if let more @ 1.. = doubts.count() {
            notes.push(format!("The same holds for {}.", output::counted(more, "more device")));
        }
        notes
    }

    /// The snapshots that count, by model and then by device.
    pub fn current(&self) -> Vec<&Upload> {
        self.untagged.values().chain(self.latest.values()).flatten().collect()
    }

    /// Sentences on the files that do not count.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = output::count_notes(&[
            (self.superseded.len(), "Left out", "file", "that a higher sequence supersedes"),
            (self.repeated.len(), "Left out", "file", "with the same content as another"),
        ]);
        notes.extend(self.bad.iter().map(|(name, reason)| format!("Left out {name}: {reason}.")));
        notes
    }

    /// Prints results that [`result_json`] wrote, with the files that do not count.
    pub fn print_json(&self, results: impl Iterator<Item = Result<String>>) -> Result<()> {
        let bad = self.bad.iter().map(|(file, reason)| json!({"file": file, "reason": reason}));
        let bad: Value = bad.collect();
        let left_out =
            json!({"superseded": self.superseded, "repeated": self.repeated, "bad": bad});
        let mut text = String::from("{\n  \"schema\": 1,\n  \"results\": [");
        for (place, result) in results.enumerate() {
            text.extend([if place == 0 { "\n" } else { ",\n" }, &result?]);
            if text.len() > 1 << 16 {
                output::print(mem::take(&mut text))?;
            }
        }
        let left_out = format!("{left_out:#}").replace('\n', "\n  ");
        output::print(format!("{text}\n  ],\n  \"left_out\": {left_out}\n}}\n"))
    }

    /// Fails if any file cannot be used, naming the first few.
    pub fn check(&self, advice: &str) -> Result<()> {
        let named = self.bad.iter().take(3).map(|(name, reason)| format!("{name}: {reason}"));
        let named: Vec<_> = named.collect();
        let more = match self.bad.len() - named.len() {
            0 => String::new(),
            more => format!("; and {more} more"),
        };
        ensure!(named.is_empty(), "{}{more}{advice}", named.join("; "));
        Ok(())
    }
}

/// One of the results, indented for its place. Text takes far less memory than a [`Value`].
pub(super) fn result_json(result: Value) -> Result<String> {
    let nested = serde_json::to_string_pretty(&[[result]])?;
    Ok(nested["[\n  [\n".len()..nested.len() - "\n  ]\n]".len()].into())
}

/// A file, or the visible files anywhere under a folder. Links to folders are not followed.
fn list(path: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if !path.metadata()?.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        let (kind, path) = (entry.file_type()?, entry.path());
        if kind.is_dir() {
            list(&path, files)?;
        } else if kind.is_file() || path.is_file() || !path.exists() {
            files.push(path);
        }
    }
    Ok(())
}
