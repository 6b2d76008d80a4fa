//! Signs that rows paired by their position do not belong together.

use std::ops::Range;

use anyhow::{Result, bail};

use super::join::{ABSENT, Matches};
use super::names::folded;
use super::plan::Plan;
use super::sheet::Sheet;

/// With fewer values than this, two columns may hold the same ones by chance.
const FEWEST_KEYS: usize = 10;

/// Refuses two files whose empty rows lie in different places, since one would shift.
pub(super) fn check_gaps(files: [(&Sheet, usize); 2]) -> Result<()> {
    let [first, second] = files.map(|(sheet, file)| Gaps::of(sheet, file));
    let (a, b) = (&first.inner, &second.inner);
    let place = (0..a.len().max(b.len())).find(|&place| a.get(place) != b.get(place));
    let (side, line) = if let Some(place) = place {
        let order =
            |gap: Option<&(u32, u64)>| gap.map_or((u32::MAX, 0), |&(row, lines)| (row, !lines));
        let side = usize::from(order(b.get(place)) < order(a.get(place)));
        let ((sheet, file), (row, lines)) = (files[side], [a, b][side][place]);
        (side, sheet.line(sheet.extents[file].rows.start + row) - lines)
    } else if first.above != second.above
        && first.above + first.below == second.above + second.below
    {
        // What lies above the rows may be a title, unless the other file lacks as many at its end.
        let side = usize::from(second.above > first.above);
        let (sheet, file) = files[side];
        (side, sheet.line(sheet.extents[file].rows.start) - 1)
    } else {
        return Ok(());
    };
    let [name, other] = [side, 1 - side].map(|side| &files[side].0.files[files[side].1]);
    bail!(
        "{name}:{line}: no row here, but {other} has no such gap, so the later rows would shift. Write NA for a missing value, or close the gaps with --by-position"
    )
}

/// The lines of a file that hold no row.
struct Gaps {
    above: u64,
    /// The row after each gap, from the file's first, and the gap's length.
    inner: Vec<(u32, u64)>,
    below: u64,
}

impl Gaps {
    fn of(sheet: &Sheet, file: usize) -> Self {
        let extent = &sheet.extents[file];
        let Range { start, end } = extent.rows;
        if start == end {
            return Self { above: 0, inner: Vec::new(), below: 0 };
        }
        let above = sheet.line(start).saturating_sub(1 + u64::from(extent.has_header));
        let gap = |row: u32| (row - start, sheet.line(row) - sheet.line(row - 1) - 1);
        let mut inner: Vec<_> = sheet.jumps(start + 1..end).map(gap).collect();
        let is_double_spaced = inner.len() + 1 == extent.rows.len()
            && (inner.len() > 1 || above > 0)
            && inner.iter().all(|gap| gap.1 == inner[0].1);
        if is_double_spaced {
            inner.clear();
        }
        Self { above, inner, below: extent.last_line.saturating_sub(sheet.line(end - 1)) }
    }
}

/// Refuses a column of both sides that looks like a key, and differs between paired rows.
pub(super) fn check_columns(
    truth: &Sheet,
    predicted: &Sheet,
    plan: &Plan,
    matches: &Matches,
) -> Result<()> {
    let unscored = predicted.witnesses.iter().filter_map(|(name, values)| {
        let (_, own) = truth.witnesses.iter().find(|(other, _)| folded(other) == folded(name))?;
        Some((name, own, values, false))
    });
    // A key that nothing marks as one has been paired with itself, as if it were a prediction.
    let may_hold_key = plan.is_guessed && (plan.values.len() > 1 || plan.spare.is_some());
    let scored = (0..plan.values.len())
        .filter(|&column| may_hold_key && truth.has_namesake(predicted, column))
        .map(|column| {
            (&truth.names[column], &truth.values[column], &predicted.values[column], true)
        });
    for (name, own, other, is_scored) in unscored.chain(scored) {
        let Some(row) = matches.first_difference(own, other) else { continue };
        let is_whole = |value: &f64| value.is_nan() || value.fract() == 0.0;
        if (!is_scored && own.iter().chain(other).all(is_whole)) || is_shuffled(own, other, matches)
        {
            bail!(
                "{}: '{name}' differs from that at {}, so the rows may be in another order. Join on it with --key, or give --by-position",
                predicted.place(matches.rows[row]),
                truth.place(row as u32)
            );
        }
    }
    Ok(())
}

/// Whether two columns hold the same varied values.
fn is_shuffled(own: &[f64], other: &[f64], matches: &Matches) -> bool {
    let pairs = own.iter().zip(&matches.rows).filter(|(_, row)| **row != ABSENT);
    let pairs = pairs.map(|(value, &row)| (value.to_bits(), other[row as usize].to_bits()));
    // Unequal sums spare nearly every column of real predictions the sort.
    if pairs.clone().fold(0u64, |sum, (a, b)| sum.wrapping_add(a).wrapping_sub(b)) != 0 {
        return false;
    }
    let (mut own, mut other): (Vec<_>, Vec<_>) = pairs.unzip();
    own.sort_unstable();
    other.sort_unstable();
    own == other && own.chunk_by(u64::eq).count() >= own.len().min(FEWEST_KEYS)
}
