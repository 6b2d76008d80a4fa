//! Finds which form of text a file holds, and where its rows start.

mod arff;
mod delimited;
mod header;
mod json;
mod lines;
mod log;
mod opening;
mod split;
mod syntax;

use anyhow::{Result, bail, ensure};
pub(super) use lines::{Lines, Mark};
use opening::{Opening, Trust, is_remark};
pub(super) use syntax::{Layout, Line};

use super::hints::Hints;

/// How many lines may lie above a table, and how many above a log's first row.
const MOST_TITLE_LINES: usize = 100;
const MOST_LOG_LINES: usize = 10_000;

/// Leaves `lines` before the first row.
pub(super) fn layout(lines: &mut Lines, hints: &Hints) -> Result<Layout> {
    let (found, name) = (find(lines, hints), &lines.name);
    // A board may send zeros as it starts, so they only explain a failure.
    ensure!(
        matches!(found, Ok(Some(_))) || !lines.holds(0),
        "{name}: this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8 CSV"
    );
    let Some(layout) = found? else {
        bail!(
            "{name}: found no rows of numbers. List any class words with --classes; in a log of name=value pairs, print a sample's truth and prediction on one line, and name them with --truth and --prediction"
        );
    };
    Ok(layout)
}

/// Takes the first of the most trusted openings, unless two lines show the text to be a log.
fn find(lines: &mut Lines, hints: &Hints) -> Result<Option<Layout>> {
    if let Some(layout) = arff::layout(lines)? {
        return Ok(Some(layout));
    }
    let (mut best, mut log) = (None::<Opening>, log::Finder::default());
    let (mut seen, mut is_top, mut is_found) = (0, true, false);
    lines.mark = Mark::default();
    while let (start, true) = (lines.mark, seen < MOST_LOG_LINES)
        && let Some(line) = lines.next()?
    {
        let (after, line) = (lines.mark, lines.buffer[line].trim_ascii().to_vec());
        if line.is_empty() {
            continue;
        } else if seen == 0
            && let Some(layout) = json::layout(lines, &line, hints)?
        {
            return Ok(Some(layout));
        } else if log.is_settled_by(&line, hints) {
            is_found = false;
            break;
        }
        seen += 1;
        let may_open = !is_found && seen <= MOST_TITLE_LINES + 1 && !line.contains(&0);
        if may_open && !is_remark(&line) {
            let found = Opening::at(lines, start, &line, is_top, hints)?;
            (best, is_top) = ([best, found].into_iter().flatten().reduce(Opening::or), false);
        }
        let enough = if hints.is_live { Trust::SeveralValues } else { Trust::Sure };
        is_found = best.as_ref().is_some_and(|best| best.trust >= enough);
        // What a board prints as it starts may look like a table, though not like a named one.
        let is_named = best.as_ref().is_some_and(|best| best.first.known > 0);
        if is_found && (hints.is_live || is_named || seen > MOST_TITLE_LINES) {
            break;
        }
        lines.mark = after;
    }
    lines.mark = Mark::default();
    match log.last.filter(|_| !is_found) {
        Some(line) => Ok(Some(log::layout(&line, hints))),
        None => best.map(|opening| header::settle(opening, lines)).transpose(),
    }
}
