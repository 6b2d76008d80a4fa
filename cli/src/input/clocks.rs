//! Signs that a column with no name holds times, which would pass for very good predictions.

use anyhow::{Result, bail};

use super::join::Matches;
use super::sheet::Sheet;

/// Scores often run one way for fewer steps than this. A time that rises is usually the first
/// column, so there one step is enough.
const FEWEST_STEPS: usize = 4;

/// Refuses to guess among several `columns` with no names, if one runs like a clock on both sides.
pub(super) fn check_clocks(
    truth: &Sheet,
    (predicted, matches): &(Sheet, Matches),
    columns: &[usize],
    is_timed: bool,
) -> Result<()> {
    if columns.len() < 2 || truth.has_header || predicted.has_header {
        return Ok(());
    }
    for &column in columns {
        let (own, other) = (&truth.values[column], &predicted.values[column]);
        let partners = matches.rows.iter().filter_map(|&row| other.get(row as usize));
        let both_tick = |sign: f64, fewest| {
            ticks(own.iter().map(|value| sign * value), fewest)
                && ticks(partners.clone().map(|value| sign * value), fewest)
        };
        let fewest_rises = if column == 0 && !is_timed { 1 } else { FEWEST_STEPS };
        if both_tick(1.0, fewest_rises) || both_tick(-1.0, FEWEST_STEPS) {
            bail!(
                "{}: '{}' could be a time or a score, since it runs one way on both sides. Name the columns to score with --truth and --prediction",
                predicted.files[0],
                truth.names[column]
            );
        }
    }
    Ok(())
}

/// Whether values rise at least `fewest` times, and fall only seldom or to start again.
fn ticks(values: impl Iterator<Item = f64>, fewest: usize) -> bool {
    let mut values = values.filter(|value| value.is_finite());
    let Some(mut last) = values.next() else { return false };
    let (mut rises, mut falls) = (0, 0);
    let (mut least, mut most, mut highest_restart) = (last, last, f64::MIN);
    for value in values {
        rises += usize::from(value > last);
        if value < last {
            (falls, highest_restart) = (falls + 1, highest_restart.max(value));
        }
        (least, most, last) = (least.min(value), most.max(value), value);
    }
    let starts_again = rises > falls && highest_restart - least < (most - least) / 8.0;
    rises >= fewest && (rises > 4 * falls || starts_again)
}
