//! Reads snapshot files, and decides which of them count.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ordeval::{Config, Evaluator, Snapshot, SnapshotTag};
use serde_json::{Value, json};

use crate::progress::Progress;
use crate::watch::STATE_MARK;

/// How every snapshot starts.
const MAGIC: &[u8] = b"ORDV";
/// Above the longest window's snapshot, and any table's.
const MAX_SIZE: usize = 256 << 20;

/// The bytes of a snapshot that has passed every check.
pub(super) struct Upload {
    pub name: String,
    pub tag: SnapshotTag,
    pub config: Config,
    bytes: Vec<u8>,
}

impl Upload {
    fn read(path: &Path) -> Result<Self> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(Snapshot::SUMS_SIZE as u64).read_to_end(&mut bytes)?;
        ensure!(!bytes.is_empty(), "it is empty");
        ensure!(
            !bytes.starts_with(STATE_MARK),
            "it is not a snapshot, but a state file for watch --state"
        );
        ensure!(
            bytes.iter().zip(MAGIC).all(|(byte, expected)| byte == expected),
            "it is not a snapshot, since it does not start with ORDV"
        );
        let length = Snapshot::stated_length(&bytes)?;
        ensure!(length <= MAX_SIZE, "it is longer than the limit of 256 MiB");
        // One byte more shows whether anything follows the snapshot.
        let rest = (length + 1).saturating_sub(bytes.len());
        // Growing by doubles could take twice as much. If there is no room, the read says so.
        bytes.try_reserve_exact(rest).ok();
        file.take(rest as u64).read_to_end(&mut bytes)?;
        let snapshot = Snapshot::open(&bytes)?;
        let (tag, config) = (snapshot.tag(), snapshot.config());
        Ok(Self { name: path.display().to_string(), tag, config, bytes })
    }

    pub fn snapshot(&self) -> ordeval::Result<Snapshot<'_>> {
        Snapshot::open(&self.bytes)
    }

    pub fn is_untagged(&self) -> bool {
        self.tag == SnapshotTag::default()
    }

    /// Whether this is `other` again, whole or in the sums-only form.
    fn repeats(&self, other: &Self) -> bool {
        let sums_of_other = || {
            let config = Config::new(*other.config.scale()).without_ranks();
            let (mut words, mut bytes) = (vec![0; config.words()], [0; Snapshot::SUMS_SIZE]);
            let sums = Evaluator::init(&mut words, &config)?;
            sums.merge_snapshot(&other.snapshot()?)?;
            sums.save_as(ordeval::SnapshotForm::SumsOnly, &other.tag, &mut bytes).map(|_| bytes)
        };
        self.bytes == other.bytes
            || (self.bytes.len() == Snapshot::SUMS_SIZE
                && sums_of_other().is_ok_and(|sums| sums[..] == self.bytes))
    }
}

/// Files, sorted by what becomes of them. The order in which they are named changes no figure.
#[derive(Default)]
pub(super) struct Uploads {
    /// By model and device, the different snapshots that share the highest sequence. More than
    /// one is a conflict.
    latest: BTreeMap<(u64, u64), Vec<Upload>>,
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
        files.sort();
        let progress = Progress::new("Reading", Some(files.len() as u64));
        let mut uploads = Self::default();
        for path in files {
            match Upload::read(&path) {
                Ok(upload) => uploads.add(upload),
                Err(error) => uploads.bad.push((path.display().to_string(), error.to_string())),
            }
            progress.advance(1);
        }
        uploads.set_conflicts_aside();
        Ok(uploads)
    }

    fn add(&mut self, upload: Upload) {
        let SnapshotTag { device, model_version, sequence } = upload.tag;
        let rivals = if upload.is_untagged() {
            self.untagged.entry(upload.bytes.last_chunk().copied()).or_default()
        } else {
            self.latest.entry((model_version, device)).or_default()
        };
        let highest = rivals.first().map_or(sequence, |rival| rival.tag.sequence);
        if sequence < highest {
            return self.superseded.push(upload.name);
        }
        if sequence > highest {
            self.superseded.extend(rivals.drain(..).map(|rival| rival.name));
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

    /// The snapshots that count, by model and then by device.
    pub fn current(&self) -> Vec<&Upload> {
        self.untagged.values().chain(self.latest.values()).flatten().collect()
    }

    /// Sentences on the files that do not count.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = crate::output::count_notes(&[
            (self.superseded.len(), "Left out", "file", "that a higher sequence supersedes"),
            (self.repeated.len(), "Left out", "file", "with the same content as another"),
        ]);
        notes.extend(self.bad.iter().map(|(name, reason)| format!("Left out {name}: {reason}.")));
        notes
    }

    /// The results as JSON, with the files that do not count.
    pub fn json(&self, results: &[Value]) -> String {
        let bad = self.bad.iter().map(|(file, reason)| json!({"file": file, "reason": reason}));
        let bad: Value = bad.collect();
        let left_out =
            json!({"superseded": self.superseded, "repeated": self.repeated, "bad": bad});
        format!("{:#}\n", json!({"schema": 1, "results": results, "left_out": left_out}))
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
        if entry.file_type()?.is_dir() {
            list(&entry.path(), files)?;
        } else if entry.path().is_file() || !entry.path().exists() {
            files.push(entry.path());
        }
    }
    Ok(())
}
