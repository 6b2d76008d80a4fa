//! Fields to numbers.

use super::record::{bare, quoted};

/// Spellings of "no value" in R, pandas, Weka, SQL and spreadsheets.
const BLANKS: [&str; 10] = ["", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "?"];

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// A finite number.
    Number(f64),
    /// Nothing, or a word for nothing such as `NA`.
    Blank,
    /// Anything else, an infinity included.
    Text,
}

impl Cell {
    /// Reads a field. A comma in it is a decimal mark.
    pub fn parse(field: &[u8]) -> Self {
        let field = bare(field);
        match plain(field).or_else(|| plain(digits(field)?.replace(',', ".").as_bytes())) {
            Some(number) => Self::Number(number),
            _ if BLANKS.iter().any(|blank| blank.as_bytes().eq_ignore_ascii_case(field)) => {
                Self::Blank
            }
            _ => Self::Text,
        }
    }

    /// The number, if it is one.
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

#[inline]
fn plain(field: &[u8]) -> Option<f64> {
    fast_float2::parse(field).ok().filter(|number: &f64| number.is_finite())
}

/// The part of a field that would be its number: `6.1` in `[6.1]` and `tensor(6.1, grad_fn=..)`,
/// as Python prints them, and `3` in `3: severe`.
fn digits(field: &[u8]) -> Option<String> {
    let text = str::from_utf8(field).ok()?;
    let call = ["tensor(", "array(", "np."].iter().any(|start| text.starts_with(start));
    let text = if call || text.starts_with('[') {
        let inner = if call { text.split_once('(')?.1.strip_suffix(')')? } else { text };
        // What follows may only be named arguments. In a list, a comma is no decimal mark.
        let (first, rest) = inner.split_once(',').unwrap_or((inner, "="));
        let is_whole = first.matches('[').count() == first.matches(']').count();
        (is_whole && rest.contains('=')).then_some(first.trim_matches(['[', ']', ' ']))?
    } else {
        let caption = [": ", " - ", " = ", " ("].iter().filter_map(|mark| text.split_once(mark));
        let caption = caption.filter(|(_, words)| words.starts_with(char::is_alphabetic));
        caption.map(|(number, _)| number).min_by_key(|number| number.len()).unwrap_or(text)
    };
    (text.len() <= 64).then(|| text.trim().replace('\u{2212}', "-"))
}

/// What sets thousands apart.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Thousands {
    Comma,
    Point,
    None,
}

/// What a column's numbers have shown so far.
#[derive(Clone, Default)]
struct Seen {
    /// Its point or comma, or zero.
    mark: u8,
    /// Whether that has stood where it cannot set thousands apart.
    is_decimal: bool,
    has_hundreds: bool,
    /// The first number in which it could, with its line.
    doubt: Option<(u64, String)>,
}

/// Reads a table's numbers, and keeps `1,100` from passing for 1.1.
pub(super) struct Numbers {
    thousands: Option<Thousands>,
    /// The mark that is decimal by custom beside the file's delimiter.
    custom: u8,
    columns: Vec<Seen>,
}

impl Numbers {
    pub fn new(width: usize, delimiter: Option<u8>, thousands: Option<Thousands>) -> Self {
        let custom = if delimiter == Some(b';') { b',' } else { b'.' };
        Self { thousands, custom, columns: vec![Seen::default(); width] }
    }

    /// The number in a field that tells nothing new about its column's marks.
    #[inline(always)]
    pub fn plain(&mut self, column: usize, field: &[u8]) -> Option<f64> {
        let (seen, field) = (&mut self.columns[column], bare(field));
        let number = plain(field)?;
        let could_be_grouped =
            || matches!(field, [.., b'.', _, _, _]) && (1.0..1e3).contains(&number.abs());
        if seen.mark == b'.'
            && (seen.is_decimal || (could_be_grouped() && self.thousands.is_none()))
        {
            return Some(number);
        }
        let is_whole = !field.contains(&b'.');
        seen.has_hundreds |= is_whole && number.abs() >= 100.0;
        is_whole.then_some(number)
    }

    /// Reads any field. Fails if the column now has both marks.
    pub fn read(&mut self, column: usize, field: &[u8], line: u64) -> Result<Cell, String> {
        let Some(mut digits) = digits(field) else { return Ok(Cell::parse(field)) };
        let separator = match self.thousands {
            Some(Thousands::Comma) => Some(','),
            Some(Thousands::Point) => Some('.'),
            _ => None,
        };
        if let Some(separator) = separator.filter(|&separator| digits.contains(separator)) {
            if !is_grouped(&digits, separator) {
                return Ok(Cell::Text);
            }
            digits = digits.replace(separator, "");
        }
        // These marks are never decimal.
        for mark in [' ', '\u{a0}', '\u{202f}', '\''] {
            if is_grouped(digits.split(['.', ',']).next().unwrap_or_default(), mark) {
                digits = digits.replace(mark, "");
            }
        }
        let Some(number) = plain(digits.replace(',', ".").as_bytes()) else {
            let is_number = plain(digits.replace([',', '.'], "").as_bytes()).is_some();
            let mark = [(',', "comma"), ('.', "point")]
                .into_iter()
                .find(|&(mark, _)| is_number && is_grouped(&digits, mark));
            return mark.map_or(Ok(Cell::parse(field)), |(_, name)| {
                Err(format!(
                    "has thousands set apart, as in {}; give --thousands {name}",
                    quoted(field)
                ))
            });
        };
        let seen = &mut self.columns[column];
        match digits.bytes().find(|byte| b".,".contains(byte)) {
            None => seen.has_hundreds |= number.abs() >= 100.0,
            Some(mark) if seen.mark != 0 && seen.mark != mark => {
                return Err(format!(
                    "has both points and commas in its numbers, as in {}; if one sets thousands apart, say which with --thousands",
                    quoted(field)
                ));
            }
            Some(mark) => {
                seen.mark = mark;
                seen.is_decimal |= self.thousands.is_some() || !is_grouped(&digits, mark.into());
                seen.doubt.get_or_insert_with(|| (line, quoted(field)));
            }
        }
        Ok(Cell::Number(number))
    }

    /// A line and a cause, if a column's mark may set thousands apart for all that has been read.
    #[inline]
    pub fn doubt(&self, column: usize) -> Option<(u64, String)> {
        let seen = &self.columns[column];
        let (line, field) = seen.doubt.as_ref().filter(|_| !seen.is_decimal)?;
        let is_decimal = |mark| self.columns.iter().any(|at| at.is_decimal && at.mark == mark);
        // Beside semicolons either mark may be decimal, so other columns' sizes count too.
        let is_large = seen.has_hundreds
            || (self.custom == b',' && self.columns.iter().any(|at| at.has_hundreds));
        let (name, is_doubtful) = match (seen.mark, self.custom) {
            (b',', custom) => ("comma", custom == b'.' || is_large || is_decimal(b'.')),
            _ => ("point", is_large || is_decimal(b',')),
        };
        (is_doubtful && !is_decimal(seen.mark)).then(|| {
            let cause = format!(
                "the {name} in {field} may set thousands apart. If it does, give --thousands {name}; if it is a decimal mark, --thousands none"
            );
            (*line, cause)
        })
    }
}

/// Whether `mark` could set thousands apart in a number.
fn is_grouped(digits: &str, mark: char) -> bool {
    let whole = digits.split(if mark == ',' { '.' } else { ',' }).next().unwrap_or_default();
    let mut groups = whole.trim_start_matches(['-', '+']).split(mark);
    let is_first = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    whole.contains(mark)
        && groups.next().is_some_and(is_first)
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}
