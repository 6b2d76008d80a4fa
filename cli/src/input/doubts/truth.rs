//! Truth so far from all the rest that it is more likely a mark for "no value".

use anyhow::{Result, bail};

use crate::input::options::InputOptions;
use crate::input::record::quoted;
use crate::input::sheet::{Column, Sheet};

/// What forms and annotators write for "no value", with either sign, besides -1, -5 and 9.
const MARKERS: [f64; 11] = [77., 88., 98., 99., 255., 777., 888., 998., 999., 9999., 99999.];
/// Fewer values than this say little about their range.
const FEWEST: usize = 5;

/// Refuses a lowest or highest value that is far from the others, unless a scale holds it.
pub fn check_for_marker(
    sheet: &Sheet,
    Column { name, values, .. }: &Column,
    options: &InputOptions,
) -> Result<()> {
    if options.scale.scale.is_some() || options.rows.as_is {
        return Ok(());
    }
    // Without one value, and without the other markers if it is one.
    let range_without = |end: f64| {
        let is_marked = MARKERS.contains(&end.abs());
        let is_out = |at: f64| {
            at == end
                || (is_marked && MARKERS.contains(&at.abs()))
                || options.rows.missing.contains(&at)
        };
        let kept = values.iter().filter(|&&at| at.is_finite() && !is_out(at));
        kept.fold((f64::MAX, f64::MIN, 0), |(low, high, count), &at| {
            (low.min(at), high.max(at), count + 1)
        })
    };
    let (lowest, highest, _) = range_without(f64::NAN);
    for value in [lowest, highest] {
        let (low, high, count) = range_without(value);
        // As AffectNet's -2 does, among ratings that are fractions of 1.
        let is_off_unit_scale = count >= FEWEST
            && low >= -1.0
            && high <= 1.0
            && value.fract() == 0.0
            && (value.abs() > 1.0 || (value < 0.0 && low >= 0.0))
            && values.iter().any(|at| at.is_finite() && at.fract() != 0.0);
        if count > 0 && (is_off_unit_scale || is_far(value, low, high, count)) {
            let row = values.iter().take_while(|&&other| other != value).count();
            let (place, name) = (sheet.place(row as u32), quoted(name));
            bail!(
                "{place}: {name} is {value}, but otherwise lies in {low}..{high}. If that marks unusable rows, give --missing {value}; if it is real, give --as-is"
            );
        }
    }
    Ok(())
}

/// Whether a value is far from `count` others, which lie from `low` to `high`.
fn is_far(value: f64, low: f64, high: f64, count: usize) -> bool {
    let (span, distance) = (high - low, (low - value).max(value - high));
    let is_marker = MARKERS.contains(&value.abs());
    match value {
        // Aff-Wild2 writes this for a frame that nobody could rate.
        -5.0 if low >= -1.0 && high <= 1.0 => true,
        -1.0 | -5.0 if low >= 0.0 => high >= 8.0 && count >= FEWEST,
        _ if low >= 0.0 && (value == -9.0 || (is_marker && value < 0.0)) => true,
        // Forms write this beside ratings of up to five points, or seven.
        9.0 if high <= 5.0 => count >= 8,
        9.0 if low >= 1.0 && high <= 7.0 => count >= 20,
        _ if is_marker => distance >= span * if count >= FEWEST { 0.5 } else { 5.0 },
        _ if count < FEWEST || span == 0.0 => false,
        -1.0 | -5.0 | -9.0 => distance >= span * if count < 20 { 2.0 } else { 1.0 },
        _ => distance > span * if value.fract() == 0.0 { 4.0 } else { 10.0 },
    }
}
