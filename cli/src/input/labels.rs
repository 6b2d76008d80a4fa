//! The names that key or group a sheet's rows.

use super::dictionary::Dictionary;
use super::plan::Part;
use super::table::Table;
use super::time::{TICKS, instant};

/// Sets the parts of a name apart. Text holds no such byte.
pub(super) const SEPARATOR: u8 = 0;
/// Among more names than this, looking one up misses the cache.
const MOST_CACHED: u32 = 1 << 15;

/// A name for each row, numbered as the names first appear. With no parts, there are no rows.
#[derive(Default)]
pub(super) struct Labels {
    pub parts: Vec<Part>,
    pub rows: Vec<u32>,
    pub names: Dictionary,
    /// Whether the names are only to be found among the truth's, so that one may have two numbers.
    pub may_repeat: bool,
    joined: Vec<u8>,
}

impl Labels {
    pub fn new(parts: &[Part]) -> Self {
        Self { parts: parts.into(), ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, table: &Table, file: &[u8]) {
        let name = match self.parts[..] {
            [] => return,
            [Part::Column(column)] => table.identifier(column),
            [Part::Caption(column)] => caption(table.text(column)),
            _ => {
                self.joined.clear();
                for &part in &self.parts {
                    append(part, table, file, &mut self.joined);
                    self.joined.push(SEPARATOR);
                }
                &self.joined[..self.joined.len() - 1]
            }
        };
        let as_before = self.rows.last().filter(|&&last| self.names.name(last) == name);
        let number = as_before.copied().unwrap_or_else(|| {
            let is_long = self.may_repeat && self.names.count() > MOST_CACHED;
            if is_long { self.names.append(name) } else { self.names.number(name) }
        });
        self.rows.push(number);
    }

    #[inline]
    pub fn of(&self, row: u32) -> u32 {
        self.rows.get(row as usize).copied().unwrap_or(0)
    }

    /// A row's name, with its parts set apart by [`SEPARATOR`].
    pub fn raw(&self, row: u32) -> Option<&[u8]> {
        self.rows.get(row as usize).map(|&number| self.names.name(number))
    }

    /// A row's name, to show.
    pub fn name(&self, row: u32) -> Option<String> {
        let name = String::from_utf8_lossy(self.raw(row)?);
        Some(name.replace(char::from(SEPARATOR), " "))
    }

    /// The rows whose name has a part that is empty or made into a comment, unless all do.
    pub fn unnamed(&self) -> Vec<u32> {
        let is_gone = |(text, part): (&[u8], &Part)| {
            matches!(part, Part::Column(_)) && matches!(text, [] | [b'#' | b'%', b' ', ..])
        };
        let lacks =
            |name: &[u8]| name.split(|&byte| byte == SEPARATOR).zip(&self.parts).any(is_gone);
        let lacks: Vec<_> = self.names.names().map(lacks).collect();
        if !(lacks.contains(&true) && lacks.contains(&false)) {
            return Vec::new();
        }
        (0..self.rows.len() as u32).filter(|&row| lacks[self.of(row) as usize]).collect()
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        size_of_val(&*self.rows) + self.names.size()
    }
}

#[inline]
fn append(part: Part, table: &Table, file: &[u8], name: &mut Vec<u8>) {
    let text = part.column().map_or(file, |column| table.identifier(column));
    let step =
        |back: usize| text.rsplit(|byte| b"/\\".contains(byte)).nth(back).unwrap_or_default();
    match part {
        Part::Column(_) | Part::Caption(_) | Part::File => name.extend_from_slice(text),
        Part::FileIn(_) => name.extend_from_slice(without_extension(step(0))),
        Part::FolderIn(_) if !step(1).is_empty() => name.extend_from_slice(step(1)),
        Part::FolderIn(_) => {
            name.extend_from_slice(&text[..memchr::memrchr2(b'_', b'-', text).unwrap_or(0)])
        }
        // Long whole numbers would lose digits.
        Part::Instant(_) if text.iter().all(u8::is_ascii_digit) => name.extend_from_slice(text),
        Part::Instant(_) => match instant(text) {
            Some(ticks) => name.extend_from_slice((ticks / TICKS).to_string().as_bytes()),
            None => name.extend_from_slice(text),
        },
    }
}

/// The end of a caption, or `0` for any with a digit, unless it is like `Q1`, `25%`, `Total 2` or
/// `301 Total`.
#[inline]
fn caption(text: &[u8]) -> &[u8] {
    let is_odd = matches!(text, [b'q' | b'Q', _] | [.., b'%'] | [_, .., b' ', _])
        || text.iter().rfind(|byte| !byte.is_ascii_alphabetic()) == Some(&b' ');
    if !is_odd && text.iter().rev().any(u8::is_ascii_digit) {
        b"0"
    } else {
        &text[text.len().saturating_sub(32)..]
    }
}

/// A file's name without an ending such as `.csv` or `.mp4`.
pub(super) fn without_extension(name: &[u8]) -> &[u8] {
    let dot = memchr::memrchr(b'.', name).filter(|&dot| {
        let end = &name[dot + 1..];
        end.len() <= 7
            && end.first().is_some_and(u8::is_ascii_alphabetic)
            && end.iter().all(u8::is_ascii_alphanumeric)
    });
    &name[..dot.unwrap_or(name.len())]
}
