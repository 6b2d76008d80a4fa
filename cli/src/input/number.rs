//! Fields to numbers.

use super::records::bare;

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
    #[inline]
    pub fn parse(field: &[u8]) -> Self {
        match fast_float2::parse::<f64, _>(field) {
            Ok(number) if number.is_finite() => Self::Number(number),
            _ => Self::parse_unusual(bare(field)),
        }
    }

    #[cold]
    fn parse_unusual(field: &[u8]) -> Self {
        let mut plain = [0; 64];
        let (sign, digits) = match field.strip_prefix("\u{2212}".as_bytes()) {
            Some(digits) => (-1.0, digits),
            None => (1.0, field),
        };
        let Some(plain) = plain.get_mut(..digits.len()) else { return Self::Text };
        for (plain, &byte) in plain.iter_mut().zip(digits) {
            *plain = if byte == b',' { b'.' } else { byte };
        }
        match fast_float2::parse::<f64, _>(plain) {
            Ok(number) if number.is_finite() => Self::Number(sign * number),
            _ if BLANKS.iter().any(|blank| blank.as_bytes().eq_ignore_ascii_case(field)) => {
                Self::Blank
            }
            _ => Self::Text,
        }
    }

    pub(super) fn of(text: &str) -> Self {
        Self::parse(text.as_bytes())
    }

    /// The number, if it is one.
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}
