//! Reading the field's files.
//!
//! [`load`] gives joined, grouped columns for one or several systems. [`Table`] gives one row at
//! a time, also from a pipe or a growing file: see [`Source::live`] and [`pairs_within`].

mod absent;
mod clocks;
mod columns;
mod dictionary;
mod join;
mod joined;
mod labels;
mod lines;
mod names;
mod number;
mod options;
mod plan;
mod position;
mod records;
mod row_lines;
mod series;
mod sheet;
mod side;
mod sniff;
mod source;
mod survey;
mod table;

use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use columns::pairs_within;
pub use dictionary::Dictionary;
use joined::Joined;
pub use number::Cell;
pub use options::{ColumnOptions, InputOptions, RowOptions, finite};
use plan::Plan;
use rayon::prelude::*;
pub use records::BadRow;
pub use row_lines::RowLines;
pub use series::{By, Group, People, Series, System};
use side::Side;
pub use sniff::Hints;
pub use source::Source;
pub use table::{Table, quoted};

use crate::parallel::in_order;
use crate::progress::Progress;

/// Reads files or folders, and gives a [`Series`] for each column of truth that has predictions.
/// With no `systems`, `truth` holds the predictions too. `-` is standard input.
pub fn load(truth: &Path, systems: &[PathBuf], options: &InputOptions) -> Result<Vec<Series>> {
    let paths: Vec<_> = [truth].into_iter().chain(systems.iter().map(PathBuf::as_path)).collect();
    check_one_standard_input(&paths)?;
    let progress = Progress::new("Reading", total_size(&paths));
    let open = |path: &Path| Side::open(path, options.columns.hints(), &progress);
    let truth = open(truth)?;
    let (mut plan, mut sides) = (None, Vec::new());
    let (mut witnesses, mut remarks) = (Vec::new(), Vec::new());
    for path in systems {
        let side = open(path)?;
        let [mut for_truth, mut own] = Plan::pair(
            [&truth.first, &side.first],
            [truth.is_folder, side.is_folder],
            &options.columns,
        )?;
        witnesses.extend(mem::take(&mut for_truth.witnesses));
        remarks.append(&mut own.remarks);
        ensure!(
            *plan.get_or_insert_with(|| for_truth.clone()) == for_truth,
            "{} and {} have different keys or columns; choose with --key and --truth",
            systems[0].display(),
            path.display()
        );
        sides.push((side, own));
    }
    let mut plan =
        plan.map_or_else(|| Plan::single(&truth.first, truth.is_folder, &options.columns), Ok)?;
    witnesses.sort_unstable();
    witnesses.dedup();
    remarks.dedup();
    plan.witnesses = witnesses;
    plan.remarks.append(&mut remarks);

    let read = |(side, plan): (Side, Plan)| anyhow::Ok((side.read(&plan)?, plan));
    let (truth, sheets) =
        rayon::join(|| truth.read(&plan), || in_order(sides.into_par_iter().map(read)));
    let (mut truth, skip_bad) = (truth?, options.rows.skip_bad);
    let order = join::order(&truth, &plan, skip_bad)?;
    let systems = in_order(sheets?.into_par_iter().map(|(mut sheet, plan)| {
        let matches = join::join(&truth, &order.rows, &sheet, &plan, skip_bad)?;
        sheet.witnesses.clear();
        // The keys are only needed to say why a prediction is absent.
        if !matches.rows.contains(&join::ABSENT) {
            (sheet.labels, sheet.times) = Default::default();
        }
        anyhow::Ok((sheet, matches))
    }))?;
    truth.witnesses.clear();
    Joined { truth, plan, order, systems, options }.into_series()
}

/// What [`pairs_within`] assumes, where the user may have meant something else.
pub fn remarks_within(table: &Table, options: &ColumnOptions) -> Vec<String> {
    Plan::single(table, false, options).map(|plan| plan.remarks).unwrap_or_default()
}

/// Refuses `-` more than once.
pub fn check_one_standard_input(paths: &[&Path]) -> Result<()> {
    let uses = paths.iter().filter(|&&path| path == Path::new("-")).count();
    ensure!(uses <= 1, "only one file can be standard input");
    Ok(())
}

/// The bytes to read, unless some come from a pipe.
fn total_size(paths: &[&Path]) -> Option<u64> {
    let size =
        |path: &PathBuf| path.metadata().ok().filter(|data| data.is_file()).map(|data| data.len());
    paths.iter().map(|path| side::files(path).ok()?.iter().map(size).sum::<Option<u64>>()).sum()
}
