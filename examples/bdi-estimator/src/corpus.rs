//! Reads and writes folders of text.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::{DirEntry, WalkDir};

/// A category's training texts.
#[derive(Clone, Debug)]
pub struct Category {
    /// The name of its folder.
    pub name: String,
    /// One text a file.
    pub texts: Vec<String>,
}

/// One person's writing history.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The name of the subject's file or folder, without `.txt`.
    pub name: String,
    /// The lines that are not blank, in order.
    pub posts: Vec<String>,
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. Every line ending becomes `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut decoding = DecodeReaderBytesBuilder::new();
    File::open(path)
        .and_then(|file| {
            decoding.utf8_passthru(true).strip_bom(true).build(file).read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.with_context(|| format!("{} is not UTF-8 text: save it as UTF-8", path.display()))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Writes a file, making its folder if need be.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, text))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Reads a folder that holds a folder of `.txt` files for each category.
pub fn read_categories(folder: &Path) -> Result<Vec<Category>> {
    let (folders, files): (Vec<_>, _) = children(folder)?.into_iter().partition(|p| p.is_dir());
    for file in files {
        eprintln!("warning: skipped {}, which is in no category's folder", file.display());
    }
    folders.iter().map(|path| Ok(Category { name: name_of(path), texts: texts(path)? })).collect()
}

/// Reads a folder that holds a `.txt` file, or a folder of them, for each subject.
pub fn read_subjects(folder: &Path) -> Result<Vec<Subject>> {
    let mut subjects = Vec::<Subject>::new();
    for path in children(folder)? {
        let subject = read_subject(&path)?;
        let name = &subject.name;
        ensure!(
            !name.contains(char::is_whitespace),
            "rename {}: in eRisk's layout a subject's name has no spaces",
            path.display()
        );
        ensure!(subjects.iter().all(|other| other.name != *name), "two subjects are named {name}");
        subjects.push(subject);
    }
    ensure!(!subjects.is_empty(), "{} has no subjects: give each a .txt file", folder.display());
    Ok(subjects)
}

/// Reads one subject's `.txt` file or folder, with a post on each line.
pub fn read_subject(path: &Path) -> Result<Subject> {
    let texts = texts(path)?;
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty());
    Ok(Subject { name: name_of(path), posts: lines.map(String::from).collect() })
}

fn name_of(path: &Path) -> String {
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    walk(WalkDir::new(folder).min_depth(1).max_depth(1))
}

fn texts(path: &Path) -> Result<Vec<String>> {
    let files = walk(WalkDir::new(path))?.into_iter().filter(|path| !path.is_dir());
    let texts = files.map(|file| read_text(&file)).collect::<Result<Vec<_>>>()?;
    ensure!(!texts.is_empty(), "{} has no .txt files", path.display());
    Ok(texts)
}

/// The folders and `.txt` files in order of name, without hidden ones.
fn walk(tree: WalkDir) -> Result<Vec<PathBuf>> {
    let shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut paths = Vec::new();
    for entry in tree.follow_links(true).sort_by_file_name().into_iter().filter_entry(shown) {
        let entry = entry.map_err(anyhow::Error::msg)?;
        let (named_by_user, path) = (entry.depth() == 0, entry.into_path());
        let is_text = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt"));
        if named_by_user || is_text || path.is_dir() {
            paths.push(path);
        } else {
            eprintln!("warning: skipped {}, which is not a .txt file", path.display());
        }
    }
    Ok(paths)
}
