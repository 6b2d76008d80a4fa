//! The files that hold the truth, or one system's predictions.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::classes::Classes;
use super::hints::Hints;
use super::labels::without_extension;
use super::names::{dimension, folded, without_side};
use super::plan::Plan;
use super::record::{listed, quoted};
use super::sheet::Sheet;
use super::source::Source;
use super::table::Table;
use crate::progress::Progress;

/// A scored column's name is copied for each column that it pairs with.
const LONGEST_NAME: usize = 1024;
/// Files in a folder that hold no recording, by name and by extension.
const STRAY_NAMES: &[&str] = &["readme", "license", "licence", "changelog"];
const STRAY_EXTENSIONS: &[&str] =
    &["md", "rst", "pdf", "html", "json", "yaml", "yml", "py", "png", "jpg", "zip", "ini", "db"];

/// The files of one side, with the first already open.
pub(super) struct Files {
    pub first: Table,
    paths: Vec<PathBuf>,
    /// The name of each one's recording.
    names: Vec<String>,
    pub hints: Hints,
    progress: Progress,
}

impl Files {
    pub fn open(path: &Path, mut hints: Hints, progress: &Progress) -> Result<Self> {
        hints.is_in_folder = path.is_dir();
        let paths = list(path)?;
        let first = Table::new(Source::open(&paths[0])?.with_progress(progress), hints.clone())?;
        let names = paths.iter().map(|path| recording(path)).collect();
        Ok(Self { first, paths, names, hints, progress: progress.clone() })
    }

    pub fn set_classes(&mut self, classes: &Option<Classes>) {
        self.hints.classes.clone_from(classes);
        self.first.hints.classes.clone_from(classes);
    }

    pub fn read(self, plan: Plan) -> Result<Sheet> {
        let mut sheet = Sheet::new(self.first.names(), plan);
        for name in (0..sheet.values.len()).map(|column| sheet.value_name(column)) {
            ensure!(
                name.len() <= LONGEST_NAME,
                "{}: the column name {} is longer than the limit of 1,024 bytes",
                self.first.name(),
                quoted(name)
            );
        }
        let folder = self.paths[0].parent().filter(|_| self.hints.is_in_folder);
        sheet.folder = folder.map(|path| path.display().to_string());
        let mut first = Some(self.first);
        for (path, name) in self.paths.iter().zip(&self.names) {
            let mut table = match first.take() {
                Some(table) => table,
                None => Table::new(
                    Source::open(path)?.with_progress(&self.progress),
                    self.hints.clone(),
                )?,
            };
            let fold = |name: &String| folded(name);
            ensure!(
                table.names() == sheet.names
                    || table.names().iter().map(fold).eq(sheet.names.iter().map(fold)),
                "{} has other columns than {}",
                path.display(),
                self.paths[0].display()
            );
            sheet.append(&mut table, name.as_bytes())?;
        }
        Ok(sheet)
    }
}

/// Shortens the names of recordings, so that those of all sides can match.
pub(super) fn match_names(sides: &mut [Files]) {
    if sides.iter().any(|side| !side.hints.is_in_folder) {
        // The column that names a folder's files may have an ending such as `.wav`, and so may they.
        let names = sides.iter_mut().flat_map(|side| &mut side.names);
        return names.for_each(|name| name.truncate(without_extension(name.as_bytes()).len()));
    }
    for Files { names, .. } in sides.iter_mut() {
        let shorter: Vec<String> = names.iter().map(|name| without_side(name).into()).collect();
        if shorter.iter().collect::<HashSet<_>>().len() == names.len() {
            *names = shorter;
        }
    }
    let own: HashSet<_> = sides[0].names.iter().collect();
    if sides.iter().all(|side| side.names.iter().any(|name| own.contains(name))) {
        return;
    }
    for Files { names, .. } in sides.iter_mut().filter(|side| side.names.len() > 1) {
        let first = names[0].clone();
        let mut ends = first.match_indices(['-', '_', '.']).map(|(start, _)| &first[start..]);
        let end =
            ends.find(|end| dimension(end).is_none() && names.iter().all(|at| at.ends_with(end)));
        names.iter_mut().for_each(|name| name.truncate(name.len() - end.map_or(0, str::len)));
    }
}

/// A file's name without its extension, or that of gzip after it.
fn recording(path: &Path) -> String {
    let is_packed = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
    let path = if is_packed { &path.with_extension("") } else { path };
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn is_stray(path: &Path) -> bool {
    let is_among = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
        part.is_some_and(|part| list.iter().any(|word| part.eq_ignore_ascii_case(word)))
    };
    // Excel keeps a file called `~$name` beside an open workbook.
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(name, [b'.', ..] | [b'~', b'$', ..])
        || is_among(path.file_stem(), STRAY_NAMES)
        || is_among(path.extension(), STRAY_EXTENSIONS)
        || path.is_dir()
}

/// A sentence on what a folder holds that is not read, but could be data.
pub(super) fn passed_over(folder: &Path) -> Option<String> {
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let could_be_data = |path: &PathBuf| {
        path.is_dir() || path.extension().is_some_and(|end| end == "json" || end == "zip")
    };
    let names = paths
        .filter(could_be_data)
        .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort_unstable();
    (!names.is_empty()).then(|| format!("Did not read {} in {}.", listed(names), folder.display()))
}

/// A path, or the visible files of data in it if it is a folder.
pub(super) fn list(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
        files.extend(
            Some(entry?.path()).filter(|path| !is_stray(path)).map(|path| (recording(&path), path)),
        );
    }
    ensure!(!files.is_empty(), "{} holds no files of data", path.display());
    files.sort_unstable();
    if let Some([a, b]) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        bail!("{} and {} name the same recording", a.1.display(), b.1.display());
    }
    Ok(files.into_iter().map(|(_, path)| path).collect())
}
