//! Decides which line, if any, names a table's columns.

use anyhow::{Result, bail, ensure};

use super::lines::{Lines, Mark};
use super::opening::{DELIMITERS, Opening, Probe};
use super::syntax::Layout;
use crate::input::hints::Hints;
use crate::input::names::hinted_side;
use crate::input::record::bare;

/// What lies above a table.
#[derive(Clone, Default)]
pub struct Above {
    /// Where each line that is no comment starts.
    pub titles: Vec<Mark>,
    pub comments: Vec<String>,
}

/// Finds the header, and leaves `lines` before the first row.
pub fn settle(mut opening: Opening, lines: &mut Lines, above: &Above) -> Result<Layout> {
    let is_stamped = opening.rows.is_stamped;
    let mut titles = Vec::new();
    for &start in above.titles.iter().filter(|_| !is_stamped) {
        let title = Probe::at(lines, start, &mut opening.rows)?;
        titles.extend(title.filter(|title| title.line < opening.first.line));
    }
    opening.rows.is_stamped = is_stamped;
    let (Opening { first, width, .. }, hints) = (&opening, &opening.rows.hints);
    let looks = looks_like_header(&opening);
    let commented = above
        .comments
        .iter()
        .rev()
        .filter(|_| looks != Some(true))
        .find_map(|comment| commented_header(comment, *width, hints));
    let is_data = hints.prefers_data || !hints.files.columns.is_empty() || commented.is_some();
    let has_header = match hints.files.header.or(looks).or(is_data.then_some(false)) {
        // `--header no` may be meant for another file, and names are never data.
        Some(has_header) => (has_header && commented.is_none()) || looks == Some(true),
        None => bail!(
            "{}:{}: this line could be a header or data; say which with --header yes or --header no",
            lines.name,
            first.line
        ),
    };
    // `#pred truth` is numpy's too.
    titles.retain(|title| {
        !hints.is_continued && (commented.is_none() || !title.fields[0].starts_with('#'))
    });
    let mut header = has_header.then_some(first);
    if has_header {
        titles.iter().try_for_each(|title| check_rival(title, &opening, &lines.name))?;
    } else {
        // Bad rows may cut a header or other rows off from the table. Reading them names the fault.
        let is_split = opening.rows.splitter.delimiter != b' ';
        let is_row = |title: &Probe| {
            2 * title.values > title.used || (is_split && title.used > 1 && title.values > 0)
        };
        titles.truncate(titles.iter().position(is_row).unwrap_or(titles.len()));
        header = titles.last().filter(|title| {
            title.used == *width && title.values == 0 && (is_split || title.known > 0)
        });
        titles
            .iter()
            .filter(|_| header.is_none())
            .try_for_each(|title| check_title(title, &opening, &lines.name))?;
    }
    lines.mark = header
        .filter(|_| !is_stamped)
        .or(titles.last())
        .map_or_else(Mark::default, |above| above.end);
    let header = header.map(|header| header.fields[..*width].to_vec()).or(commented);
    let header = header.map(|mut names| {
        names[0] = names[0].trim_start_matches('#').trim_start().into();
        names
    });
    let (width, delimiter) = (*width, Some(opening.rows.splitter.delimiter));
    Ok(Layout { syntax: Box::new(opening.rows), width, header, delimiter })
}

/// Whether the first record is a header by its looks, unless it could be either.
fn looks_like_header(Opening { first, second, rows, .. }: &Opening) -> Option<bool> {
    let is_value = |field: &String| rows.hints.is_value(field.as_bytes());
    let mut pairs = first.fields.iter().zip(&second.fields);
    let has_word_over_value =
        pairs.any(|(name, field)| !name.is_empty() && !is_value(name) && is_value(field));
    let is_flag = |field: &String| ["true", "false"].contains(&&*field.to_lowercase());
    if first.fields.iter().zip(&second.fields).any(|(name, field)| is_flag(name) && is_flag(field))
    {
        return None;
    }
    // pandas names columns 0, 1, 2 when it has nothing better, after any index.
    let index = &first.fields[0];
    let names =
        &first.fields[usize::from(index.is_empty() || rows.hints.is_known(index))..first.used];
    let counts_up = first.line != second.line
        && names.iter().enumerate().all(|(place, name)| *name == place.to_string());
    if first.values == 0
        || (has_word_over_value && first.known > 0)
        || (counts_up && index.is_empty())
    {
        return Some(true);
    }
    (!has_word_over_value && !counts_up).then_some(false)
}

/// Refuses to pass over a line above the header that could be a row, or the header itself.
fn check_rival(title: &Probe, Opening { first, width, .. }: &Opening, name: &str) -> Result<()> {
    let (place, line, is_as_wide) = (title.line, first.line, title.used == *width);
    let is_rival = is_as_wide && title.values == 0 && (place + 1 == line || title.known > 0);
    ensure!(
        !title.is_plainly_header() && (first.known > 0 || !is_rival),
        "{name}:{line}: this line or line {place} could be the header; remove the other, such as a row of units"
    );
    ensure!(
        2 * title.values <= title.used || (first.known > 0 && !is_as_wide),
        "{name}:{place}: numbers above the header on line {line}; if this is a title, start it with #"
    );
    Ok(())
}

/// Refuses to pass over a line that could be meant as the header of a table that has none.
fn check_title(
    title: &Probe,
    Opening { first, width, rows, .. }: &Opening,
    name: &str,
) -> Result<()> {
    let (place, line, found, files) = (title.line, first.line, title.used, &rows.hints.files);
    // Excel's `sep=;` is no header.
    let is_told =
        files.header.is_some() || files.delimiter.is_some() || title.fields[0].starts_with("sep=");
    let is_one_name = (found, *width, rows.splitter.delimiter) == (1, 2, b',')
        && !title.fields[0].contains([' ', ';', '\t']);
    let advice =
        if is_one_name { " If the commas are decimal marks, give --delimiter ';'." } else { "" };
    ensure!(
        title.known == 0 && (place + 1 < line || is_told),
        "{name}:{line}: {width} fields, but line {place} has {found}.{advice} If line {place} is the header, give it a name for each column and the rows' delimiter; if it is a title, start it with #"
    );
    Ok(())
}

/// numpy writes its header as a comment, with whatever delimiter the user typed.
fn commented_header(comment: &str, width: usize, hints: &Hints) -> Option<Vec<String>> {
    // As in `# columns: truth prediction`.
    let list = comment.split_once(": ").map_or(comment, |(_, list)| list);
    let delimiter = DELIMITERS.into_iter().find(|&mark| list.contains(char::from(mark)));
    let names = list.split(char::from(delimiter.unwrap_or(b' ')));
    let names = names.map(|name| String::from_utf8_lossy(bare(name.as_bytes())).into_owned());
    let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    let known =
        names.iter().filter(|name| hints.is_known(name) || hinted_side(name).is_some()).count();
    // A remark may have as many words as there are columns, though hardly as a form has items.
    let is_named = hints.needed_fields > 0
        || (known > 0 && (known > 1 || known == names.len() || delimiter != Some(b' ')));
    // The mark itself may head the rows' numbers.
    if known > 1 && known == names.len() && known + 1 == width {
        names.insert(0, String::new());
    }
    let has_value = names.iter().any(|name| hints.is_value(name.as_bytes()));
    (is_named && names.len() == width && !has_value).then_some(names)
}
