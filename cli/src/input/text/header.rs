//! Decides which line, if any, names a table's columns.

use anyhow::{Result, bail};

use super::lines::{Lines, Mark};
use super::opening::{DELIMITERS, Opening, Probe, is_remark};
use super::syntax::Layout;
use crate::input::hints::Hints;
use crate::input::names::hinted_side;
use crate::input::record::bare;

/// Finds the header, and moves `lines` from the top to just before the first row.
pub fn settle(mut opening: Opening, lines: &mut Lines) -> Result<Layout> {
    let (width, looks) = (opening.rows.shape.len(), looks_like_header(&opening));
    let (mut titles, mut commented, mut start) = (Vec::new(), None, lines.mark);
    while start.line + 1 < opening.first.line && !opening.rows.is_stamped {
        let Some(line) = lines.next()? else { break };
        let (after, line, hints) =
            (lines.mark, lines.buffer[line].trim_ascii(), &opening.rows.hints);
        if let Some(names) = commented_header(line, width, hints).filter(|_| looks != Some(true)) {
            commented = Some(names);
        } else if !line.is_empty() && !is_remark(line) && !hints.is_continued {
            let title = Probe::at(lines, start, &mut opening.rows)?;
            titles.extend(title.filter(|title| title.line == after.line));
        }
        (start, lines.mark) = (after, after);
    }
    let Opening { first, rows, .. } = &opening;
    let is_data = rows.hints.prefers_data || !rows.hints.files.columns.is_empty();
    let is_header = match (looks, rows.hints.files.header) {
        // `--header no` may be meant for another file, and names are never data.
        (Some(true), _) => true,
        _ if commented.is_some() => false,
        (_, Some(is_header)) => is_header,
        (None, _) if !is_data => bail!(
            "{}:{}: this line could be a header or data; say which with --header yes or --header no",
            lines.name,
            first.line
        ),
        _ => false,
    };
    // Bad rows may cut a header or other rows off from the table. Reading them names the fault.
    let is_split = rows.splitter.delimiter != b' ';
    let is_row = |at: &Probe| 2 * at.values > at.used || (is_split && at.used > 1 && at.values > 0);
    let above = &titles[..titles.iter().take_while(|at| is_header || !is_row(at)).count()];
    let fits = |at: &&Probe| at.used == width && at.values == 0 && (is_split || at.known > 0);
    let header = if is_header { Some(first) } else { above.last().filter(fits) };
    let mut passed = above.iter().filter(|_| is_header || header.is_none());
    if let Some(cause) = passed.find_map(|title| objection(title, &opening, is_header)) {
        bail!("{}:{cause}", lines.name);
    }
    let last = header.filter(|_| !rows.is_stamped).or(above.last());
    lines.mark = last.map_or_else(Mark::default, |last| last.end);
    let mut header = header.map(|header| header.fields[..width].to_vec()).or(commented);
    header.iter_mut().for_each(|names| names[0] = names[0].trim_start_matches(['#', ' ']).into());
    let has_semicolons = rows.splitter.delimiter == b';';
    Ok(Layout { syntax: Box::new(opening.rows), width, header, has_semicolons })
}

/// Whether the first record is a header by its looks, unless it could be either.
fn looks_like_header(Opening { first, second, rows, .. }: &Opening) -> Option<bool> {
    let is_word = |name: &String| !name.is_empty() && !rows.hints.is_value(name.as_bytes());
    let has_word_over_value =
        first.fields.iter().zip(&rows.shape).any(|(at, &is)| is && is_word(at));
    let is_flag = |field: &String| ["true", "false"].contains(&&*field.to_lowercase());
    // pandas names columns 0, 1, 2 when it has nothing better, after any index.
    let index = &first.fields[0];
    let names =
        &first.fields[usize::from(index.is_empty() || rows.hints.is_known(index))..first.used];
    let counts_up = first.line != second.line
        && names.iter().zip(0..).all(|(at, place)| *at == place.to_string());
    if first.fields.iter().zip(&second.fields).any(|(own, next)| is_flag(own) && is_flag(next)) {
        None
    } else if first.values == 0
        || (has_word_over_value && first.known > 0)
        || (counts_up && index.is_empty())
    {
        Some(true)
    } else {
        (!has_word_over_value && !counts_up).then_some(false)
    }
}

/// A line and a cause, if a line above the table could be a row or the header, and not a `title`.
fn objection(
    title: &Probe,
    Opening { first, rows, .. }: &Opening,
    has_header: bool,
) -> Option<String> {
    let (place, line, found, width) = (title.line, first.line, title.used, rows.shape.len());
    let (is_next, files) = (place + 1 == line, &rows.hints.files);
    let is_rival = found == width && title.values == 0 && (is_next || title.known > 0);
    // Excel's `sep=;` is no header.
    let is_told =
        files.header.is_some() || files.delimiter.is_some() || title.fields[0].starts_with("sep=");
    if has_header && (title.is_plainly_header() || (first.known == 0 && is_rival)) {
        Some(format!(
            "{line}: this line or line {place} could be the header; remove the other, such as a row of units"
        ))
    } else if has_header && 2 * title.values > found && (first.known == 0 || found == width) {
        Some(format!(
            "{place}: numbers above the header on line {line}; if this is a title, start it with #"
        ))
    } else if !has_header && (title.known > 0 || (is_next && !is_told)) {
        let is_one_name = (found, width, rows.splitter.delimiter) == (1, 2, b',')
            && !title.fields[0].contains([' ', ';', '\t']);
        let advice = if is_one_name {
            " If the commas are decimal marks, give --delimiter ';'."
        } else {
            ""
        };
        Some(format!(
            "{line}: {width} fields, but line {place} has {found}.{advice} If line {place} is the header, give it a name for each column and the rows' delimiter; if it is a title, start it with #"
        ))
    } else {
        None
    }
}

/// numpy writes its header as a comment, with whatever delimiter the user typed.
fn commented_header(line: &[u8], width: usize, hints: &Hints) -> Option<Vec<String>> {
    let comment = str::from_utf8(line).ok()?.strip_prefix(['#', '%'])?;
    // As in `# columns: truth prediction`.
    let list = comment.split_once(": ").map_or(comment, |(_, list)| list);
    let delimiter =
        DELIMITERS.map(char::from).into_iter().find(|&mark| list.contains(mark)).unwrap_or('\t');
    let names = list.split(delimiter).map(|name| String::from_utf8_lossy(bare(name.as_bytes())));
    let mut names: Vec<String> = names.filter(|name| !name.is_empty()).map(Into::into).collect();
    let known = names.iter().filter(|at| hints.is_known(at) || hinted_side(at).is_some()).count();
    // A remark may have as many words as there are columns, though hardly as a form has items.
    let needed = if delimiter == ' ' { width.min(2) } else { 1 };
    // The mark itself may head the rows' numbers.
    if known > 1 && known == names.len() && known + 1 == width {
        names.insert(0, String::new());
    }
    let fits = names.len() == width && !names.iter().any(|name| hints.is_value(name.as_bytes()));
    (fits && (hints.needed_fields > 0 || known >= needed)).then_some(names)
}
