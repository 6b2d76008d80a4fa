//! Times, however they are spelled, as whole microseconds.

use jiff::tz::Offset;
use jiff::{Timestamp, civil};

use super::number::Cell;

/// Times within a microsecond are one, so that 0.3 matches 0.30000000000000004.
pub(super) const TICKS: f64 = 1e6;

#[inline]
pub(super) fn ticks(time: f64) -> f64 {
    let ticks = time * TICKS;
    // A cast, because `round` is a library call on plain x86-64.
    if ticks.abs() < 1e15 { (ticks + 0.5f64.copysign(ticks)) as i64 as f64 } else { ticks }
}

/// The ticks of a date or of a duration, and for a date whether it has a time zone.
pub(super) fn parse(field: &[u8]) -> Option<(f64, Option<bool>)> {
    let text = str::from_utf8(field).ok()?;
    if !matches!(field, [b'0'..=b'9', _, _, _, b'-' | b'/', ..]) {
        return Some((ticks(seconds(text)?), None));
    }
    let text = text.replace('/', "-").replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
    let zoned = text.parse::<Timestamp>().ok();
    let local = || Offset::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    Some((zoned.or_else(local)?.as_microsecond() as f64, Some(zoned.is_some())))
}

/// Reads `08:30`, `01:02.5`, `08:30:00` and pandas' `0 days 00:00:02.5`.
fn seconds(text: &str) -> Option<f64> {
    let (days, clock) = match text.split_once(" day") {
        Some((days, clock)) => (days.parse().ok()?, clock.trim_start_matches(['s', ',', ' '])),
        None => (0.0, text),
    };
    let number = |part: &str| {
        Cell::parse(part.as_bytes()).number().filter(|_| part.starts_with(char::is_numeric))
    };
    let seconds = match clock.splitn(4, ':').map(number).collect::<Option<Vec<_>>>() {
        None if clock.is_empty() && !text.is_empty() => 0.0,
        parts => match parts?[..] {
            [minutes, seconds] if clock.contains(['.', ',']) => 60.0 * minutes + seconds,
            [hours, minutes] => 3600.0 * hours + 60.0 * minutes,
            [hours, minutes, seconds] => 3600.0 * hours + 60.0 * minutes + seconds,
            _ => return None,
        },
    };
    Some(86_400.0f64.mul_add(days, seconds)).filter(|seconds| seconds.is_finite())
}

/// The ticks of a number, a date or a duration.
pub(super) fn instant(field: &[u8]) -> Option<f64> {
    Cell::parse(field).number().map(ticks).or_else(|| Some(parse(field)?.0))
}
