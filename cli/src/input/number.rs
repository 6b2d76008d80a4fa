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
    Comma = b',' as isize,
    Point = b'.' as isize,
    None = 0,
}

/// What a column's numbers have shown so far.
#[derive(Clone, Default)]
struct Seen {
    /// Its point or comma, or zero.
    mark: u8,
    /// Whether that has stood where it cannot set thousands apart.
    is_decimal: bool,
    has_hundreds: bool,
    /// The line of the first number that has it, and that number.
    first: Option<(u64, String)>,
}

/// Reads a table's numbers, and keeps `1,100` from passing for 1.1.
pub(super) struct Numbers {
    thousands: Option<Thousands>,
    has_semicolons: bool,
    columns: Vec<Seen>,
}

impl Numbers {
    pub fn new(width: usize, has_semicolons: bool, thousands: Option<Thousands>) -> Self {
        Self { thousands, has_semicolons, columns: vec![Seen::default(); width] }
    }

    /// The number in a field that tells nothing new about its column's marks.
    #[inline(always)]
    pub fn plain(&mut self, column: usize, field: &[u8]) -> Option<f64> {
        let (seen, number) = (&mut self.columns[column], plain(field)?);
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

    /// Reads any field. Fails if it has thousands set apart, or its column now has both marks.
    pub fn read(&mut self, column: usize, field: &[u8], line: u64) -> Result<Cell, String> {
        let Some(mut digits) = digits(field) else { return Ok(Cell::parse(field)) };
        let given = self.thousands.map_or('\0', |thousands| char::from(thousands as u8));
        // The others are never decimal.
        for mark in [given, ' ', '\u{a0}', '\u{202f}', '\''] {
            if is_grouped(&digits, mark) {
                digits = digits.replace(mark, "");
            } else if mark == given && digits.contains(mark) {
                return Ok(Cell::Text);
            }
        }
        let Some(number) = plain(digits.replace(',', ".").as_bytes()) else {
            let Some(mark) = b",.".iter().find(|&&mark| is_grouped(&digits, mark.into())) else {
                return Ok(Cell::parse(field));
            };
            return Err(format!("has thousands set apart; give --thousands {}", mark_name(*mark)));
        };
        let seen = &mut self.columns[column];
        match digits.bytes().find(|byte| b".,".contains(byte)) {
            None => seen.has_hundreds |= number.abs() >= 100.0,
            Some(mark) if seen.mark != 0 && seen.mark != mark => {
                return Err("has both points and commas in its numbers; if one sets thousands apart, say which with --thousands".into());
            }
            Some(mark) => {
                seen.mark = mark;
                seen.is_decimal |= self.thousands.is_some() || !is_grouped(&digits, mark.into());
                seen.first.get_or_insert_with(|| (line, quoted(field)));
            }
        }
        Ok(Cell::Number(number))
    }

    /// A line and a cause, if a column's mark may set thousands apart for all that has been read.
    /// Points are taken as decimal, unless semicolons or other numbers speak against it.
    #[inline]
    pub fn doubt(&self, column: usize) -> Option<(u64, String)> {
        let seen = &self.columns[column];
        let (line, field) = seen.first.as_ref().filter(|_| !seen.is_decimal)?;
        let is_decimal = |mark| self.columns.iter().any(|at| at.is_decimal && at.mark == mark);
        let is_open =
            seen.mark == b',' || self.has_semicolons || seen.has_hundreds || is_decimal(b',');
        let name = mark_name(seen.mark);
        (is_open && !is_decimal(seen.mark)).then(|| (*line, format!("the {name} in {field} may set thousands apart. If it does, give --thousands {name}; if it is a decimal mark, --thousands none")))
    }
}

fn mark_name(mark: u8) -> &'static str {
    if mark == b',' { "comma" } else { "point" }
}

/// Whether `mark` could set thousands apart in a number.
fn is_grouped(digits: &str, mark: char) -> bool {
    let whole = digits.split(|at| at != mark && ".,".contains(at)).next().unwrap_or_default();
    let mut groups = whole.trim_start_matches(['-', '+']).split(mark);
    let is_first =
        |group: &str| group.len() <= 3 && group.starts_with(|at| ('1'..='9').contains(&at));
    whole.contains(mark)
        && groups.next().is_some_and(is_first)
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}
