//! Signs that rows paired by their position do not belong together.

use anyhow::{Result, bail};

use super::join::Matches;
use super::names::{Role, folded, is_score, role};
use super::plan::{Clock, Plan};
use super::records::Gap;
use super::sheet::{Extent, Sheet};

/// How many of a column's values are looked for in the other file.
const PROBES: usize = 64;

/// Refuses two files whose empty rows lie in different places, since one would shift.
pub(super) fn check_gaps(files: [(&Sheet, usize); 2], plan: &Plan) -> Result<()> {
    // Row numbers that agree vouch for the pairs, whatever the gaps.
    if !plan.checks_position || matches!(plan.clock, Clock::Index(_)) {
        return Ok(());
    }
    let [first, second] = files.map(|(sheet, file)| Gaps::of(&sheet.extents[file]));
    let (a, b) = (first.inner, second.inner);
    let order = |gaps: &[(u32, Gap)], place: usize| {
        gaps.get(place).map_or((u32::MAX, 0), |&(row, gap)| (row, !gap.rows))
    };
    let place = (0..a.len().max(b.len())).find(|&place| order(a, place) != order(b, place));
    let (side, gap) = if let Some(place) = place {
        let side = usize::from(order(b, place) < order(a, place));
        (side, [a, b][side][place].1)
    } else if first.above.rows != second.above.rows && first.outside == second.outside {
        // Empty rows at the top may be spacing, unless the other file has as many at its end.
        let side = usize::from(second.above.rows > first.above.rows);
        (side, [first.above, second.above][side])
    } else {
        return Ok(());
    };
    let [name, other] = [side, 1 - side].map(|side| &files[side].0.files[files[side].1]);
    bail!(
        "{name}:{}: no row here, but {other} has no such gap, so the later rows would shift. Write NA for a missing value, or close the gaps with --by-position",
        gap.line
    )
}

/// A file's empty rows.
struct Gaps<'a> {
    above: Gap,
    inner: &'a [(u32, Gap)],
    /// How many lie above or below all the others.
    outside: u64,
}

impl<'a> Gaps<'a> {
    fn of(extent: &'a Extent) -> Self {
        let (above, mut inner) = match &extent.gaps[..] {
            [(0, above), inner @ ..] => (*above, inner),
            inner => (Gap::default(), inner),
        };
        let is_double_spaced = inner.len() + 1 == extent.rows as usize
            && (inner.len() > 1 || above.rows > 0)
            && inner.iter().all(|(_, gap)| gap.rows == inner[0].1.rows);
        if is_double_spaced {
            inner = &[];
        }
        Self { above, inner, outside: above.rows + extent.below.rows }
    }
}

/// Refuses the columns of both sides that could be keys, and differ between paired rows.
pub(super) fn check_columns(
    truth: &Sheet,
    predicted: &Sheet,
    plan: &Plan,
    matches: &Matches,
) -> Result<()> {
    let unscored = predicted.witnesses.iter().filter_map(|(name, values)| {
        let (_, own) = truth.witnesses.iter().find(|(other, _)| folded(other) == folded(name))?;
        Some((name, own, values))
    });
    // A key that nothing marks as one has been paired with itself, as if it were a prediction.
    let pairs = (0..plan.values.len())
        .map(|column| (&truth.names[column], &truth.values[column], &predicted.values[column]));
    let unequal =
        pairs.clone().filter(|(_, own, other)| matches.first_difference(own, other).is_some());
    // The only column that differs is the prediction.
    let has_rival = plan.is_unnamed && (plan.spare.is_some() || unequal.take(2).count() > 1);
    let scored = pairs.filter(|(name, ..)| has_rival && role(name) == Role::Unknown);
    let suspects = unscored.chain(scored).filter(|(name, ..)| !is_score(name));
    let mut keys = suspects.filter_map(|(name, own, other)| {
        let row = matches.first_difference(own, other)?;
        could_be_key(own, other).then_some((name, row))
    });
    let Some((name, row)) = keys.next() else { return Ok(()) };
    let others: String = keys.take(8).map(|(name, ..)| format!(" or '{name}'")).collect();
    bail!(
        "{}: '{name}' differs from that at {}. If '{name}'{others} identifies the rows, join on it with --key; if they are in the same order, give --by-position",
        predicted.place(matches.rows[row]),
        truth.place(row as u32)
    )
}

/// Keys are whole numbers, or times that rise, or values that occur as often in both files.
fn could_be_key(own: &[f64], other: &[f64]) -> bool {
    let is_whole = |value: &f64| !value.is_finite() || value.fract() == 0.0;
    let rises = |column: &[f64]| {
        let count = |is_step: fn(&&[f64]) -> bool| column.windows(2).filter(is_step).count();
        count(|pair| pair[0] < pair[1]) > 4 * (1 + count(|pair| pair[0] > pair[1]))
    };
    own.iter().chain(other).all(is_whole) || rises(own) || rises(other) || recurs(own, other)
}

/// Whether most values occur as often in both columns. By chance, at most one in four does.
fn recurs(own: &[f64], other: &[f64]) -> bool {
    let spread = other.iter().step_by(other.len().div_ceil(PROBES));
    let mut probes: Vec<_> = spread.map(|value| value.to_bits()).collect();
    probes.sort_unstable();
    probes.dedup();
    let [own, other] = [own, other].map(|column| {
        let mut counts = vec![0; probes.len()];
        let found = column.iter().flat_map(|value| probes.binary_search(&value.to_bits()));
        found.for_each(|probe| counts[probe] += 1);
        counts
    });
    2 * own.iter().zip(&other).filter(|(own, other)| own == other).count() > probes.len()
}
