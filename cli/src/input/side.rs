//! The files that hold the truth, or one system's predictions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::names::folded;
use super::plan::Plan;
use super::sheet::Sheet;
use super::{Hints, Source, Table, quoted};
use crate::progress::Progress;

/// A scored column's name is copied for each column that it pairs with.
const LONGEST_NAME: usize = 1024;
/// Files in a folder that hold no recording, by name and by extension.
const STRAY_NAMES: &[&str] = &["readme", "license", "licence", "changelog"];
const STRAY_EXTENSIONS: &[&str] =
    &["md", "rst", "pdf", "html", "json", "yaml", "yml", "py", "png", "jpg", "zip", "ini", "db"];

/// The files of one side, with the first already open.
pub(super) struct Side {
    pub is_folder: bool,
    pub first: Table,
    paths: Vec<PathBuf>,
    hints: Hints,
    progress: Progress,
}

impl Side {
    pub fn open(path: &Path, hints: Hints, progress: &Progress) -> Result<Self> {
        let paths = files(path)?;
        let first = Table::new(Source::open(&paths[0])?.with_progress(progress), hints)?;
        Ok(Self { is_folder: path.is_dir(), first, paths, hints, progress: progress.clone() })
    }

    pub fn read(self, plan: &Plan) -> Result<Sheet> {
        let names = self.first.names().to_vec();
        for name in plan.values.iter().map(|&column| names[column].as_bytes()) {
            ensure!(
                name.len() <= LONGEST_NAME,
                "{}: the column name {} is longer than the limit of 1,024 bytes",
                self.first.name(),
                quoted(name)
            );
        }
        let mut sheet = Sheet::new(&names, plan);
        let folder = self.paths[0].parent().filter(|_| self.is_folder);
        sheet.folder = folder.map(|path| path.display().to_string());
        let mut first = Some(self.first);
        for path in &self.paths {
            let mut table = match first.take() {
                Some(table) => table,
                None => Table::new(Source::open(path)?.with_progress(&self.progress), self.hints)?,
            };
            ensure!(
                table.names() == names
                    || table
                        .names()
                        .iter()
                        .map(|name| folded(name))
                        .eq(names.iter().map(|name| folded(name))),
                "{} has other columns than {}",
                path.display(),
                self.paths[0].display()
            );
            sheet.append(
                &mut table,
                path.file_stem().unwrap_or_default().as_encoded_bytes(),
                plan,
            )?;
        }
        Ok(sheet)
    }
}

fn is_stray(path: &Path) -> bool {
    let is_among = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
        part.is_some_and(|part| list.iter().any(|word| part.eq_ignore_ascii_case(word)))
    };
    is_among(path.file_stem(), STRAY_NAMES) || is_among(path.extension(), STRAY_EXTENSIONS)
}

/// A path, or the visible files of data in it if it is a folder.
pub(super) fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".")
            && !entry.path().is_dir()
            && !is_stray(&entry.path())
        {
            paths.push(entry.path());
        }
    }
    ensure!(!paths.is_empty(), "{} holds no files of data", path.display());
    paths.sort_by(|a, b| (a.file_stem(), a).cmp(&(b.file_stem(), b)));
    if let Some([a, b]) = paths.windows(2).find(|pair| pair[0].file_stem() == pair[1].file_stem()) {
        bail!("{} and {} name the same recording", a.display(), b.display());
    }
    Ok(paths)
}
