//! Where the report goes, which is never over its own input.

use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use anyhow::{Context, Result, ensure};
use ordeval_analysis::report::{Section, render};
use same_file::{Handle, is_same_file};

use crate::progress::BARS;
use crate::replace::{Access, folder_of, replace};

/// `--report`.
#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Also write a self-contained page, with plots
    #[arg(long, value_name = "FILE.html", value_parser = html_path, help_heading = "Output")]
    report: Option<PathBuf>,
}

/// Needs the extension, so that `--report truth.csv` with the name forgotten spoils no input.
fn html_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = [".html", ".htm"].iter().any(|end| text.to_lowercase().ends_with(end));
    if is_html { Ok(text.into()) } else { Err("expected a name that ends in .html") }
}

impl Destination {
    /// Refuses, before the long work, a report that has nowhere to go or would spoil an input.
    pub fn check(&self, truth: &Path, systems: &[PathBuf]) -> Result<()> {
        let Some(report) = &self.report else { return Ok(()) };
        let (folder, name) = (folder_of(report), report.display());
        ensure!(folder.is_dir(), "cannot write {name}: there is no folder {}", folder.display());
        for input in systems.iter().map(PathBuf::as_path).chain([truth]) {
            ensure!(!holds(input, report), "the report {name} would overwrite an input");
            ensure!(
                !(input.is_dir() && is_same_file(input, folder).unwrap_or(false)),
                "the report {name} would become an input: every file in {} is read",
                input.display()
            );
        }
        Ok(())
    }

    /// Writes the report, if one was asked for.
    pub fn write<'a>(
        &self,
        command: &str,
        sections: impl Iterator<Item = Section<'a>>,
    ) -> Result<()> {
        let Some(report) = &self.report else { return Ok(()) };
        let page = render(command, sections, BARS).context("cannot draw the report")?;
        save(report, page.as_bytes()).with_context(|| format!("cannot write {}", report.display()))
    }
}

/// Keeps an earlier report until the new one is whole, wherever a file can be renamed over it.
fn save(report: &Path, page: &[u8]) -> io::Result<()> {
    let is_plain = report.metadata().map_or(!report.is_symlink(), |earlier| {
        earlier.is_file() && !earlier.permissions().readonly()
    });
    let outcome =
        is_plain.then(|| replace(report, &format!(".{}.tmp", process::id()), Access::Usual, page));
    // The folder may be closed to us, or the file may be mounted into a container.
    let is_fixed = |error: &io::Error| {
        matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
    };
    outcome
        .filter(|outcome| !outcome.as_ref().is_err_and(is_fixed))
        .unwrap_or_else(|| fs::write(report, page))
}

/// Whether `input`, or a file in it, is `report` under any name.
fn holds(input: &Path, report: &Path) -> bool {
    // Only plain files are opened, since opening a pipe may block.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(report) = open(report) else { return false };
    if input == Path::new("-") {
        return Handle::stdin().is_ok_and(|input| input == report);
    }
    let inside = fs::read_dir(input).into_iter().flatten().flatten().map(|entry| entry.path());
    inside.chain([input.into()]).any(|path| open(&path).as_ref() == Some(&report))
}
