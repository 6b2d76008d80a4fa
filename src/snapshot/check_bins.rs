//! Refuses moving bins that no samples could have left.

use super::check::require;
use super::records::SavedSpan;
use super::table::SavedTable;
use super::view::Snapshot;
use crate::measure::counts::Side;
use crate::state::table::grid::COARSENESS_BITS;
use crate::state::table::merge::Incoming;

/// Spans rise, and each lies in one level or is parked. Only within a level can order be in doubt.
#[inline(never)]
pub(super) fn spans(snapshot: &Snapshot<'_>, table: &SavedTable<'_>) -> Option<()> {
    let Some(head) = snapshot.bins else { return Some(()) };
    let (is_window, extents) = (snapshot.is_window(), table.extents);
    let has_moved = if is_window { head.has_spans != 0 } else { table.rounded() != 0 };
    // A continuous scale's window has no other way to tell where its bins lie.
    require(head.has_spans == u8::from(has_moved || (is_window && !extents.finder.is_ordinal())))?;
    let most_coarse =
        if has_moved && !is_window { (2 * snapshot.count()) << COARSENESS_BITS } else { 0 };
    require(table.coarseness <= most_coarse)?;
    for side in Side::BOTH {
        let (whole, mut lowest) = (extents.places(side), extents.places(side).low);
        let level = |steps| (steps <= whole.high).then(|| extents.finder.level(steps));
        let mut spans = snapshot.spans(side).iter().peekable();
        while let Some(span) = spans.next() {
            let (extent, doubts) =
                (span.extent(), span.may_be_above.get() | span.may_be_below.get());
            require(
                lowest <= extent.low
                    && extent.low <= extent.high
                    && level(extent.low) == level(extent.high),
            )?;
            require(
                level(extent.low).is_some() || (extent.low == extent.high && extent.low >> 29 == 2),
            )?;
            lowest = extent.high + 1;
            let goes_on = |next: &&SavedSpan| {
                level(next.extent().low).is_some_and(|next| Some(next) == level(extent.low))
            };
            require(doubts == 0 || (!is_window && spans.peek().is_some_and(goes_on)))?;
        }
    }
    Some(())
}

/// The samples in doubt at one end of a bin are its own, or in doubt at its other end too.
#[inline(never)]
pub(super) fn doubts(table: &SavedTable<'_>) -> Option<()> {
    let mut holds = true;
    for side in Side::BOTH.into_iter().filter(|&side| !table.spans[side as usize].is_empty()) {
        table.for_each_tally(side, &mut |bin| {
            let before = table.spans[side as usize].get(bin.index.wrapping_sub(1));
            let [above, below] =
                before.map_or([0; 2], |span| [span.may_be_above.get(), span.may_be_below.get()]);
            let is_parked = table.extent(side, bin.index).low > table.extents.places(side).high;
            holds &= bin.may_be_above <= above.saturating_add(bin.count)
                && below <= bin.may_be_below.saturating_add(bin.count)
                && (bin.count == 0 || !is_parked);
        });
    }
    require(holds)
}
