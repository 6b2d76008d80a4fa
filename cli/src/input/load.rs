//! From paths and options to series.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ordeval::Scale;
use rayon::prelude::*;

use super::classes::Classes;
use super::files::{self, Files};
use super::hints::Hints;
use super::joined::Joined;
use super::options::InputOptions;
use super::plan::Plan;
use super::series::Series;
use super::table::Table;
use super::{planner, usable};
use crate::parallel::in_order;
use crate::progress::Progress;
use crate::scale::Named;

/// Reads files or folders, and gives a [`Series`] for each column of truth that has predictions,
/// and each value of `--by`. With no `systems`, `truth` holds the predictions too. `-` is standard
/// input.
pub fn load(truth: &Path, systems: &[PathBuf], options: &InputOptions) -> Result<Vec<Series>> {
    let paths: Vec<_> = [truth].into_iter().chain(systems.iter().map(PathBuf::as_path)).collect();
    check_one_standard_input(&paths)?;
    let (progress, mut hints) =
        (Progress::new("Reading", total_size(&paths)), Hints::new(&options.columns));
    let bands = match options.scale.scale {
        Some(Named::Preset(preset)) if hints.classes.is_none() => {
            Some(Classes::of_bands(preset.max() < Scale::BDI.max()))
        }
        _ => None,
    };
    hints.classes = hints.classes.or(bands.clone());
    let open = |(place, path): (usize, &&Path)| {
        let hints =
            if systems.is_empty() { hints.clone() } else { hints.clone().of_side(place == 0) };
        Files::open(path, hints, &progress)
    };
    let mut sides = paths.iter().enumerate().map(open).collect::<Result<Vec<_>>>()?;
    check_columns_option(sides.iter().map(|side| &side.first))?;
    let options = &with_classes(options.clone(), bands, &mut sides)?;
    let (plans, remark) = plans(&sides, &paths, options)?;
    if !systems.is_empty() {
        files::match_names(&mut sides);
    }
    let mut sheets =
        in_order(sides.into_par_iter().zip(plans).map(|(side, plan)| side.read(plan)))?;
    let mut joined = Joined::new(sheets.remove(0), sheets, options)?;
    joined.remarks.extend(paths.iter().filter_map(|path| files::passed_over(path)).chain(remark));
    usable::series(joined, options)
}

/// Each side's plan, and any remark on them.
fn plans(
    sides: &[Files],
    paths: &[&Path],
    options: &InputOptions,
) -> Result<(Vec<Plan>, Option<String>)> {
    let (truth, mut plans) = (&sides[0], Vec::new());
    if sides.len() == 1 {
        let (plan, remark) = planner::single(&truth.first, options)?;
        return Ok((vec![plan], remark));
    }
    for (side, path) in sides.iter().zip(paths).skip(1) {
        let [for_truth, own] = planner::pair([&truth.first, &side.first], options)?;
        if plans.is_empty() {
            plans.push(for_truth.clone());
        }
        ensure!(
            plans[0] == for_truth,
            "{} and {} have different keys or columns; choose with --key and --truth",
            paths[1].display(),
            path.display()
        );
        plans.push(own);
    }
    Ok((plans, None))
}

/// Makes class words their own scale. A preset's `bands` are the classes, if the files hold them.
fn with_classes(
    mut options: InputOptions,
    bands: Option<Classes>,
    sides: &mut [Files],
) -> Result<InputOptions> {
    if let Some(bands) = bands {
        options.columns.classes =
            sides.iter().any(|side| side.first.scores_words()).then_some(bands);
        sides.iter_mut().for_each(|side| side.set_classes(&options.columns.classes));
    }
    let is_preset = matches!(options.scale.scale, Some(Named::Preset(_)));
    if is_preset && options.columns.classes.as_ref().is_some_and(|classes| !classes.are_numbered) {
        ensure!(options.scale.bands.is_empty(), "class words have no bands; leave out --bands");
        options.scale.scale = None;
    }
    if let Some((low, high)) = options.columns.classes.as_ref().map(Classes::range) {
        options.scale.scale =
            options.scale.scale.or((low < high).then_some(Named::Range(low, high)));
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

/// The bytes to read, unless some come from a pipe.
fn total_size(paths: &[&Path]) -> Option<u64> {
    let size =
        |path: &PathBuf| path.metadata().ok().filter(|data| data.is_file()).map(|data| data.len());
    paths.iter().map(|path| files::list(path).ok()?.iter().map(size).sum::<Option<u64>>()).sum()
}
