//! Truth so far from all the rest that it is more likely a mark for "no value".

use anyhow::{Result, bail};

use crate::input::options::InputOptions;
use crate::input::record::quoted;
use crate::input::sheet::{Column, Sheet};

/// What forms and annotators write for "no value", with either sign, besides -1, -5 and 9.
const MARKERS: [f64; 11] = [77., 88., 98., 99., 255., 777., 888., 998., 999., 9999., 99999.];
/// More negative values than this are part of a scale.
const MOST_CODES: usize = 3;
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
    let missing = &options.rows.missing;
    let kept = || values.iter().copied().filter(|at| at.is_finite() && !missing.contains(at));
    let range_without = |out: &dyn Fn(f64) -> bool| {
        kept().filter(|&at| !out(at)).fold((f64::MAX, f64::MIN, 0), |(low, high, count), at| {
            (low.min(at), high.max(at), count + 1)
        })
    };
    // Forms have several codes, such as -8 and -9, which must not hide each other.
    let mut negatives = Vec::new();
    let are_codes = kept().filter(|&at| at < 0.0).all(|at| {
        negatives.extend((!negatives.contains(&at)).then_some(at));
        at.fract() == 0.0 && negatives.len() <= MOST_CODES
    });
    // Among fractions, -1 is more likely the end of a scale.
    let are_codes = are_codes && kept().all(|at| at.fract() == 0.0);
    let is_code = |at: f64| MARKERS.contains(&at.abs()) || (are_codes && at < 0.0);
    let (lowest, highest, _) = range_without(&|_| false);
    for value in [lowest, highest] {
        let (mut low, mut high, mut count) =
            range_without(&|at| at == value || (is_code(value) && is_code(at)));
        let is_pair_of_codes =
            high == 8.0 && value == 9.0 && range_without(&|at| at >= 8.0).1 <= 5.0;
        if is_pair_of_codes {
            (low, high, count) = range_without(&|at| at >= 8.0);
        }
        // Forms write 8 and 9 beside ratings of up to five points.
        let is_off_ratings =
            high <= 5.0 && count >= 8 && (value == 9.0 || (value == 8.0 && missing.contains(&9.0)));
        // As AffectNet's -2 does, among ratings that are fractions of 1.
        let is_off_unit_scale = count >= FEWEST
            && low >= -1.0
            && high <= 1.0
            && value.fract() == 0.0
            && (value.abs() > 1.0 || (value < 0.0 && low >= 0.0))
            && values.iter().any(|at| at.is_finite() && at.fract() != 0.0);
        if count > 0 && (is_off_unit_scale || is_off_ratings || is_far(value, low, high, count)) {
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
        ..=-7.0 if low >= 0.0 && value.fract() == 0.0 => true,
        ..0.0 if low >= 0.0 && value.fract() == 0.0 => {
            count >= FEWEST && high >= if low >= 1.0 { 4.0 } else { 8.0 }
        }
        // Forms write this beside ratings of seven points.
        9.0 if low >= 1.0 && high <= 7.0 => count >= 20,
        _ if is_marker => distance >= span * if count >= FEWEST { 0.5 } else { 5.0 },
        _ if count < FEWEST || span == 0.0 => false,
        -1.0 | -5.0 | -9.0 => distance >= span * if count < 20 { 2.0 } else { 1.0 },
        _ => distance > span * if value.fract() == 0.0 { 4.0 } else { 10.0 },
    }
}
