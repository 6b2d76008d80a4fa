//! The files that hold the truth, or one system's predictions.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::labels::without_extension;
use super::names::{dimension, without_side};
use super::record::listed;

/// Files in a folder that hold no recording, by name and by extension.
const STRAY_NAMES: &str = "readme license licence changelog";
const STRAY_EXTENSIONS: &str = "md rst pdf html yaml yml py png jpg ini db";

/// A file, and the name of its recording.
pub(super) struct File {
    pub name: String,
    pub path: PathBuf,
}

/// A path, or the files of data in it if it is a folder. `reads_all` says whether those include
/// what could as well be a backup or a model's settings.
pub(super) fn list(path: &Path, reads_all: Option<bool>) -> Result<Vec<File>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![File { name: String::new(), path: path.into() }]);
    }
    let depth = if reads_all == Some(false) { 1 } else { usize::MAX };
    let (mut plain, mut others, folder) = (Vec::new(), Vec::new(), path.display());
    let walk =
        WalkDir::new(path).follow_links(true).min_depth(1).max_depth(depth).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_stray(entry.path())) {
        let own = entry?.into_path();
        let is_plain = own.parent() == Some(path) && !is_among(own.extension(), "json zip");
        let list = if is_plain { &mut plain } else { &mut others };
        list.extend(own.strip_prefix(path).ok().filter(|_| !own.is_dir()).map(PathBuf::from));
    }
    let names = listed(others.iter().map(|path| path.as_os_str().as_encoded_bytes()));
    ensure!(
        reads_all.is_some() || plain.is_empty() || others.is_empty(),
        "{folder} also holds {names}. If those are data too, give --read-all yes; if not, --read-all no"
    );
    let all = plain.iter().chain(others.iter().filter(|_| reads_all != Some(false)));
    let mut files: Vec<_> =
        all.map(|own| File { name: recording(own), path: path.join(own) }).collect();
    ensure!(!files.is_empty(), "{folder} holds no files of data");
    files.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([a, b]) = files.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!("{} and {} name the same recording", a.path.display(), b.path.display());
    }
    Ok(files)
}

/// Shortens the names of recordings, so that those of all sides can match.
pub(super) fn match_names(sides: &mut [Vec<File>]) {
    if sides.iter().any(|files| files[0].name.is_empty()) {
        // The column that names a folder's files may have an ending such as `.wav`, and so may they.
        let names = sides.iter_mut().flatten().map(|file| &mut file.name);
        return names.for_each(|name| name.truncate(without_extension(name.as_bytes()).len()));
    }
    for files in sides.iter_mut() {
        if HashSet::<_>::from_iter(files.iter().map(|at| without_side(&at.name))).len()
            == files.len()
        {
            files.iter_mut().for_each(|file| file.name = without_side(&file.name).into());
        }
    }
    let own: HashSet<_> = sides[0].iter().map(|file| &file.name).collect();
    let do_meet = sides.iter().all(|files| files.iter().any(|file| own.contains(&file.name)));
    for files in sides.iter_mut().filter(|files| !do_meet && files.len() > 1) {
        let first = &files[0].name;
        let mut ends = first.match_indices(['-', '_', '.']).map(|(start, _)| &first[start..]);
        let is_shared = |end: &&str| files.iter().all(|file| file.name.ends_with(end));
        let length =
            ends.find(|end| dimension(end).is_none() && is_shared(end)).map_or(0, str::len);
        files.iter_mut().for_each(|file| file.name.truncate(file.name.len() - length));
    }
}

/// A path within a folder, without its extension or that of gzip after it.
fn recording(path: &Path) -> String {
    let path = if is_among(path.extension(), "gz") { &path.with_extension("") } else { path };
    path.with_extension("").to_string_lossy().into()
}

fn is_among(part: Option<&OsStr>, list: &str) -> bool {
    part.is_some_and(|part| list.split(' ').any(|word| part.eq_ignore_ascii_case(word)))
}

fn is_stray(path: &Path) -> bool {
    // Excel keeps a file called `~$name` beside an open workbook.
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(name, [b'.', ..] | [b'~', b'$', ..] | b"__MACOSX" | b"__pycache__")
        || is_among(path.file_stem(), STRAY_NAMES)
        || is_among(path.extension(), STRAY_EXTENSIONS)
}
