//! Weka's ARFF. It is no CSV: it has two kinds of quote, comments after data, and sparse rows.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::lines::Lines;
use super::syntax::{Layout, Line, Syntax};
use crate::input::record::{MAX_COLUMNS, Record};

/// For each attribute, its value in a sparse row that leaves it out.
struct Arff(Vec<Vec<u8>>);

/// Splits a line into words as Weka does, up to any comment, and says how many came before its
/// first brace. `None` if a quote is not closed.
fn split(line: &[u8], words: &mut Record) -> Option<usize> {
    let (mut bytes, mut brace) = (line.iter().copied().peekable(), usize::MAX);
    let is_in_word = |byte: &u8| *byte > b' ' && !b",%{}'\"".contains(byte);
    words.clear();
    while let Some(first) = bytes.next().filter(|&byte| byte != b'%') {
        let start = words.text.len();
        if first == b'\'' || first == b'"' {
            while let Some(byte) = Some(bytes.next()?).filter(|&byte| byte != first) {
                words.text.push(if byte == b'\\' { bytes.next()? } else { byte });
            }
        } else if is_in_word(&first) {
            words.text.push(first);
            words.text.extend(std::iter::from_fn(|| bytes.next_if(is_in_word)));
        } else {
            brace = if first == b'{' { brace.min(words.fields.len()) } else { brace };
            continue;
        }
        words.fields.push(start..words.text.len());
    }
    Some(brace)
}

/// The layout, if the text is ARFF. The lines are then left before the first row.
pub fn layout(lines: &mut Lines) -> Result<Option<Layout>> {
    let (mut names, mut defaults, mut is_arff) = (Vec::new(), Vec::new(), false);
    let mut record = Record::default();
    while let Some(line) = lines.next()? {
        let brace = split(&lines.buffer[line], &mut record);
        let (words, place) = (record.texts(), format_args!("{}:{}", lines.name, lines.mark.line));
        match (words.first().map(|word| word.to_lowercase()).as_deref(), &words[..]) {
            (None, _) if brace.is_some() => {}
            (Some("@relation"), _) => is_arff = true,
            _ if !is_arff => return Ok(None),
            (Some("@attribute"), [_, name, kind, ..]) => {
                ensure!(
                    names.len() < MAX_COLUMNS,
                    "{place}: more than the limit of 16,384 columns"
                );
                names.push(name.clone());
                defaults.push(if brace == Some(2) { kind.clone().into() } else { b"0".into() });
            }
            (Some("@data"), _) if !names.is_empty() => {
                return Ok(Some(Layout::named(names, Arff(defaults))));
            }
            _ => bail!("{place}: expected @attribute or, after those, @data"),
        }
    }
    ensure!(!is_arff, "{}: the ARFF header has no @data line", lines.name);
    Ok(None)
}

impl Arff {
    /// Fills `row` from the words of a sparse one: a column from 0, its value, and so on.
    fn spread(&self, words: &Record, row: &mut Record) -> Option<()> {
        row.reset(self.0.len());
        self.0.iter().enumerate().for_each(|(column, value)| row.set(column, value));
        for first in (0..words.fields.len()).step_by(2) {
            let column = str::from_utf8(words.field(first)).ok()?.parse().ok()?;
            (column < self.0.len() && first + 1 < words.fields.len()).then_some(())?;
            row.set(column, words.field(first + 1));
        }
        Some(())
    }
}

impl Syntax for Arff {
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, row: &mut Record) -> Result<Line> {
        let (brace, width) = (split(&lines.buffer[line], row), self.0.len());
        Ok(match (brace, row.fields.len()) {
            (None, _) => Line::Bad("a quote is not closed".into()),
            (Some(0), _) => match self.spread(&std::mem::take(row), row) {
                Some(()) => Line::Row,
                None => {
                    Line::Bad("expected a sparse row of columns and values, with no weight".into())
                }
            },
            (_, 0) => Line::Comment,
            (Some(usize::MAX), found) if found == width => Line::Row,
            (Some(usize::MAX), found) => {
                Line::Bad(format!("expected {width} fields, but found {found}"))
            }
            (Some(brace), found)
                if (brace, found) == (width, width + 1) && row.field(width) == b"1" =>
            {
                Line::Row
            }
            _ => Line::Bad("the row has a weight, but every row counts the same here".into()),
        })
    }
}
