//! From paths and options to series.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ordeval_analysis::in_order;
use rayon::prelude::*;

use super::files::{self, File};
use super::hints::Hints;
use super::joined::Joined;
use super::names::folded;
use super::options::InputOptions;
use super::plan::Plan;
use super::series::Series;
use super::sheet::Sheet;
use super::source::Source;
use super::table::Table;
use super::{planner, usable};
use crate::progress::Progress;
use crate::scale::{Named, ScaleOptions};

/// Reads files or folders, and gives a [`Series`] for each column of truth that has predictions,
/// and each value of `--by`. With no `systems`, `truth` holds the predictions too. `-` is standard
/// input.
pub fn load(truth: &Path, systems: &[PathBuf], options: &InputOptions) -> Result<Vec<Series>> {
    let paths: Vec<_> = [truth].into_iter().chain(systems.iter().map(PathBuf::as_path)).collect();
    check_one_standard_input(&paths)?;
    let mut sides =
        paths.iter().map(|path| files::list(path, options.read_all)).collect::<Result<Vec<_>>>()?;
    if !systems.is_empty() {
        files::match_names(&mut sides);
    }
    let size = |file: &File| Some(file.path.metadata().ok().filter(|data| data.is_file())?.len());
    let progress = Progress::new("Reading", sides.iter().flatten().map(size).sum());
    let open =
        |file: &File, hints| Table::new(Source::open(&file.path)?.with_progress(&progress), hints);
    let keeps_tags = options.by.as_deref() == Some("tag");
    let (mixes_tags, hints) =
        (keeps_tags || options.rows.as_is, Hints::new(&options.columns, options.scale.scale));
    let (hints, mut tables) = (Hints { mixes_tags, keeps_tags, ..hints }, Vec::new());
    for (place, files) in sides.iter().enumerate() {
        let hints = Hints { is_in_folder: !files[0].name.is_empty(), ..hints.clone() };
        tables.push(open(
            &files[0],
            if systems.is_empty() { hints } else { hints.of_side(place == 0) },
        )?);
    }
    check_columns_option(&tables)?;
    let options = &with_classes(options.clone(), &mut tables)?;
    let (plans, remark) = planner::plans(&Vec::from_iter(&tables), options)?;
    let read = |(side, (mut table, plan)): (usize, (Table, Plan))| {
        let name =
            if table.hints.is_in_folder { &paths[side].to_string_lossy() } else { table.name() };
        let (mut sheet, first) = (Sheet::new(name.into(), &table, plan)?, table.name().to_owned());
        // A binary format changes the options for its own file.
        let hints = Hints { files: hints.clone().of_side(side == 0).files, ..table.hints.clone() };
        for (place, file) in sides[side].iter().enumerate() {
            if place > 0 {
                table = open(file, hints.clone())?;
            }
            let is_alike = table
                .names()
                .iter()
                .map(|at| folded(at))
                .eq(sheet.names.iter().map(|at| folded(at)));
            ensure!(is_alike, "{} has other columns than {first}", table.name());
            sheet.append(&mut table, file.name.as_bytes())?;
        }
        Ok(sheet)
    };
    let sheets = in_order(tables.into_par_iter().zip(plans).enumerate().map(read))?;
    let (mut joined, columns) = Joined::new(sheets, options)?;
    joined.remarks.extend(remark);
    usable::series(joined, columns, options)
}

/// Makes class words their own scale. A preset's bands are the classes only if the files hold them.
fn with_classes(mut options: InputOptions, tables: &mut [Table]) -> Result<InputOptions> {
    if options.columns.classes.is_some() || Table::settle_classes(tables) {
        let ScaleOptions { scale, bands, .. } = &mut options.scale;
        let was_preset = matches!(scale, Some(Named::Preset(_)));
        *scale = tables[0].hints.classes.as_ref().map_or(*scale, |classes| classes.scale(*scale));
        ensure!(
            bands.is_empty() || was_preset == matches!(scale, Some(Named::Preset(_))),
            "class words have no bands; leave out --bands"
        );
    }
    Ok(options)
}

/// Refuses `-` more than once.
pub fn check_one_standard_input(paths: &[&Path]) -> Result<()> {
    let uses = paths.iter().filter(|&&path| path == Path::new("-")).count();
    ensure!(uses <= 1, "only one file can be standard input");
    Ok(())
}

/// Refuses `--columns` where it would name nothing.
pub fn check_columns_option<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Result<()> {
    let is_served = |table: &Table| table.hints.files.columns.is_empty() || !table.has_header();
    ensure!(
        tables.into_iter().any(is_served),
        "--columns names the columns of a file with no header; choose among a header's with --truth, --prediction and --key"
    );
    Ok(())
}
