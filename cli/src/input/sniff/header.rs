//! Decides which line, if any, names a table's columns.

use anyhow::{Result, bail, ensure};

use super::record::{Record, is_known, is_value};
use super::{DELIMITERS, Hints, Layout, Opening};
use crate::input::lines::Mark;
use crate::input::number::Cell;
use crate::input::records::{Records, bare};

impl Opening {
    /// Whether the first record is a header by its looks, unless it could be either.
    fn starts_with_header(&self) -> Option<bool> {
        let (first, Some(second)) = (&self.first, &self.second) else { return Some(false) };
        let mut pairs = first.fields.iter().zip(&second.fields);
        let has_word_over_number =
            pairs.any(|(name, field)| Cell::of(name) == Cell::Text && is_value(field));
        if first.numbers() == 0 || (has_word_over_number && first.has_known_name()) {
            return Some(true);
        }
        // pandas names columns 0, 1, 2 when it has nothing better, after any index.
        let index = &first.fields[0];
        let values = &first.fields[usize::from(index.is_empty() || is_known(index))..first.used()];
        let counts_up = values.iter().enumerate().all(|(place, name)| *name == place.to_string());
        if counts_up && index.is_empty() {
            return Some(true);
        }
        (!has_word_over_number && !counts_up).then_some(false)
    }

    /// Finds the header, and leaves `records` before the first row.
    pub(super) fn settle(
        self,
        records: &mut Records,
        above: &[Mark],
        comments: &[String],
        hints: Hints,
    ) -> Result<Layout> {
        let mut titles = Vec::new();
        for &start in above {
            titles.extend(Record::at(records, start)?.filter(|title| title.line < self.first.line));
        }
        // `#title` is a comment too, but `#N/A` is a value.
        titles.retain(|title| {
            !title.fields.first().is_some_and(|field| field.starts_with('#') && !is_value(field))
        });
        let (name, looks, width) = (&records.lines.name, self.starts_with_header(), self.width);
        let is_named = looks == Some(true);
        // A header may be cut off from the table by bad rows.
        let is_header = |title: &Record| {
            (title.numbers(), title.used()) == (0, width)
                && !title.fields[1..width].contains(&String::new())
        };
        let (header, start) = match titles.iter().rposition(is_header) {
            Some(place) if !is_named => {
                let header = &titles[place];
                (Some(header.fields.clone()), header.end)
            }
            _ => {
                self.check_titles(name, &titles, is_named, hints)?;
                let commented = (!is_named).then(|| self.commented_header(comments, hints));
                let has_header = hints.header.or(looks).or(hints.prefers_data.then_some(false));
                match (commented.flatten(), has_header) {
                    (Some(names), _) => (Some(names), self.first.start),
                    (None, None) => bail!(
                        "{name}:{}: this line could be a header or data; say which with --header yes or --header no",
                        self.first.line
                    ),
                    // `--header no` may be meant for another file, and names are never data.
                    (None, Some(false)) if !is_named => (None, self.first.start),
                    _ => (Some(self.first.fields), self.first.end),
                }
            }
        };
        records.lines.mark = start;
        let header = header.map(|mut names| {
            names.truncate(width);
            names[0] = names[0].trim_start_matches('#').trim_start().into();
            names
        });
        Ok((width, header))
    }

    /// Refuses to skip a line that could be a header or data.
    fn check_titles(
        &self,
        name: &str,
        titles: &[Record],
        is_named: bool,
        hints: Hints,
    ) -> Result<()> {
        let (first, width, line) = (&self.first, self.width, self.first.line);
        let touches = |title: &Record| title.line + 1 == line;
        let is_data = |title: &Record| 2 * title.numbers() > title.used();
        if is_named {
            for title in titles {
                let is_rival = title.used() == width && (touches(title) || title.has_known_name());
                let other = match title.line {
                    _ if touches(title) => "the one above".into(),
                    other => format!("line {other}"),
                };
                ensure!(
                    !title.is_plainly_header() && (first.has_known_name() || !is_rival),
                    "{name}:{line}: this line or {other} could be the header; remove the other, such as a row of units"
                );
                ensure!(
                    first.has_known_name() || !is_data(title),
                    "{name}:{}: numbers above the header on line {line}; if this is a title, start it with #",
                    title.line
                );
            }
            return Ok(());
        }
        let is_row = |title: &Record| {
            is_data(title) || (self.delimiter != b' ' && title.used() > 1 && title.numbers() > 0)
        };
        let matters = |title: &&Record| {
            title.fault.is_some()
                || is_row(title)
                || title.has_known_name()
                || (touches(title) && hints.header.is_none())
        };
        // A row of the right width is cut off from the table by another, which is the one at fault.
        let misfit = titles.iter().filter(matters).find(|title| title.used() != width);
        let Some(title) = misfit.or(titles.iter().find(matters)) else { return Ok(()) };
        let (place, found) = (title.line, title.used());
        if let Some(fault) = &title.fault {
            bail!("{fault}");
        }
        let is_one_name =
            found == 1 && !title.fields[0].split([' ', ';', '\t']).skip(1).any(is_known);
        if self.delimiter == b',' && is_one_name && is_value(&first.fields.join(",")) {
            bail!(
                "{name}:{line}: 2 fields, but line {place} has 1; if this is one column with decimal commas, use points or quote the numbers, and if line {place} is a title, start it with #"
            );
        }
        ensure!(
            title.numbers() == 0,
            "{name}:{place}: expected {width} fields, as on line {line}, but found {found}"
        );
        bail!(
            "{name}:{line}: {width} fields, but line {place} has {found}; if that is the header, give it a name for each column and the rows' delimiter, and if it is a title, start it with #"
        )
    }

    /// numpy writes its header as a comment, with whatever delimiter the user typed.
    fn commented_header(&self, comments: &[String], hints: Hints) -> Option<Vec<String>> {
        let names_in = |comment: &String| {
            // As in `# columns: truth prediction`.
            let list = comment.split_once(": ").map_or(&**comment, |(_, list)| list);
            let delimiter = DELIMITERS.into_iter().find(|&mark| list.contains(char::from(mark)));
            let mut names: Vec<String> = list
                .split(char::from(delimiter.unwrap_or(b' ')))
                .map(|name| String::from_utf8_lossy(bare(name.as_bytes())).into())
                .filter(|name: &String| !name.is_empty())
                .collect();
            let known = names.iter().filter(|name| is_known(name)).count();
            // The mark itself may head the rows' numbers.
            if known > 1 && known == names.len() && known + 1 == self.width {
                names.insert(0, String::new());
            }
            let is_alike = delimiter != Some(b' ') || self.delimiter == b' ';
            let fits = names.len() == self.width && !names.iter().any(|name| is_value(name));
            fits.then_some((names, known, is_alike))
        };
        // A remark may have as many words as there are columns, so known names come first.
        let least = if hints.header == Some(false) { self.width.min(2) } else { 1 };
        let plain = comments.iter().filter_map(names_in).filter(|&(_, known, _)| known >= least);
        let may_be_unknown = hints.header != Some(false) && self.starts_with_header().is_some();
        let last =
            || names_in(comments.last()?).filter(|&(.., is_alike)| is_alike && may_be_unknown);
        plain.max_by_key(|&(_, known, _)| known).or_else(last).map(|(names, ..)| names)
    }
}
