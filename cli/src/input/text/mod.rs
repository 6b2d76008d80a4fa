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

use anyhow::{Result, bail};
use header::Above;
pub(super) use lines::{Lines, Mark};
use opening::{Opening, Trust, is_remark};
pub(super) use syntax::{Layout, Line};

use super::hints::Hints;

/// How many lines may lie above a table, and how many above a log's first row.
const MOST_TITLE_LINES: usize = 100;
const MOST_LOG_LINES: usize = 10_000;

/// Leaves `lines` before the first row.
pub(super) fn layout(lines: &mut Lines, hints: &Hints, is_live: bool) -> Result<Layout> {
    // A board may send zeros as it starts, so they only explain a failure.
    match find(lines, hints, is_live) {
        Ok(Some(layout)) => Ok(layout),
        _ if lines.holds(b"\0") => bail!(
            "{}: this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8 CSV",
            lines.name
        ),
        Ok(None) if lines.holds(b"=:") => bail!(
            "{}: found no rows of numbers; in a log of name=value pairs, name those to score with --truth and --prediction",
            lines.name
        ),
        Ok(None) => bail!("{}: found no rows of numbers", lines.name),
        Err(error) => Err(error),
    }
}

fn find(lines: &mut Lines, hints: &Hints, is_live: bool) -> Result<Option<Layout>> {
    if let Some(layout) = arff::layout(lines)? {
        return Ok(Some(layout));
    }
    let (mut above, mut log, mut seen) = (Above::default(), log::Finder::default(), 0);
    let mut best: Option<(Opening, Above)> = None;
    let enough = if is_live { Trust::SeveralValues } else { Trust::Sure };
    lines.mark = Mark::default();
    while seen < MOST_LOG_LINES {
        let found = best.as_ref().map(|(best, _)| best).filter(|best| best.trust >= enough);
        // What a board prints as it starts may look like a table, though not like a named one.
        if found.is_some_and(|best| is_live || best.first.known > 0 || seen > MOST_TITLE_LINES) {
            break;
        }
        let (start, is_found) = (lines.mark, found.is_some());
        let Some(line) = lines.next()? else { break };
        let (after, line) = (lines.mark, lines.buffer[line].trim_ascii().to_vec());
        if line.is_empty() {
            continue;
        } else if seen == 0
            && let Some(layout) = json::layout(lines, &line, hints, is_live)?
        {
            return Ok(Some(layout));
        } else if log.is_settled_by(&line, hints) {
            best = None;
            break;
        }
        seen += 1;
        if !is_found && seen <= MOST_TITLE_LINES + 1 && !line.contains(&0) {
            if !is_remark(&line)
                && let Some(found) =
                    Opening::at(lines, (start, &line), above.titles.is_empty(), hints, is_live)?
            {
                let shape = |of: &Opening| (of.width, of.rows.splitter.delimiter);
                match &mut best {
                    // Later rows of the same table only vouch for it.
                    Some((best, _))
                        if shape(best) == shape(&found)
                            && found.first.values > 0
                            && best.trust > Trust::OnlyWords =>
                    {
                        best.trust = best.trust.max(found.trust);
                    }
                    Some((best, _)) if best.trust >= found.trust => {}
                    _ => best = Some((found, above.clone())),
                }
            }
            above.comments.extend(
                line.strip_prefix(b"#")
                    .or(line.strip_prefix(b"%"))
                    .map(|text| String::from_utf8_lossy(text).into()),
            );
            above.titles.extend((!is_remark(&line)).then_some(start));
        }
        lines.mark = after;
    }
    match (best, log.last) {
        (Some((opening, above)), names) if names.is_none() || opening.trust >= enough => {
            header::settle(opening, lines, &above).map(Some)
        }
        (_, names) => {
            lines.mark = Mark::default();
            Ok(names.map(|names| log::layout(names, hints)))
        }
    }
}
