//! Lengths as the options give them.

use std::time::Duration;

/// A number of rows, or a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Span {
    Rows(u32),
    Time(Duration),
}

impl std::fmt::Display for Span {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Rows(rows) => formatter.write_str(&crate::output::counted(rows as usize, "row")),
            Self::Time(time) => write!(formatter, "{} s", time.as_secs_f64()),
        }
    }
}

pub(super) fn span(text: &str) -> Result<Span, &'static str> {
    let digits = text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len());
    let count = text[..digits].parse::<u32>().ok().filter(|&count| count > 0);
    let (count, millis) = match (count, text[digits..].trim()) {
        (Some(count), "") => return Ok(Span::Rows(count)),
        (Some(count), "ms") => (count, 1),
        (Some(count), "s") => (count, 1000),
        (Some(count), "m" | "min") => (count, 60_000),
        (Some(count), "h") => (count, 3_600_000),
        (Some(count), "d") => (count, 86_400_000),
        _ => return Err("expected a number of rows, or a time such as 500ms, 30s, 10m, 2h or 7d"),
    };
    Ok(Span::Time(Duration::from_millis(u64::from(count) * millis)))
}

pub(super) fn time(text: &str) -> Result<Duration, &'static str> {
    match span(text) {
        Ok(Span::Time(time)) => Ok(time),
        _ => Err("expected a time such as 500ms, 30s or 10m"),
    }
}
