//! Passes over the samples in a window, for reads.

use core::ops::Range;

use super::Evaluator;
use super::selection::Slots;
use crate::accumulate::fenwick::Fenwick;
#[cfg(simd)]
use crate::accumulate::fenwick::Tallied;
use crate::accumulate::sums::Sums;
use crate::accumulate::window_ranks::RanksRef;
use crate::measure::table::first_where;
use crate::scale::{Sample, key_value, order_key};
use crate::simd::widest;
use crate::summary::Table;

/// How many samples are converted at once: enough for vectors, or few enough for a small stack.
const RUN: usize = if cfg!(simd) { 64 } else { 1 };

impl Evaluator {
    /// Each sample's mid-ranks in a window that ranks exactly, doubled and centred on zero, oldest
    /// first.
    pub fn window_mid_ranks(&self) -> Option<impl Iterator<Item = (i32, i32)> + Clone + '_> {
        Some(self.window_slots().map(self.mid_ranks_by_slot()?))
    }

    /// The same in no fixed order, which suits vectors, unless the window is ranked by level.
    #[inline(always)]
    pub(super) fn slot_mid_ranks(&self) -> Option<impl Iterator<Item = (i32, i32)> + Clone + '_> {
        self.slot_ranks().map(|ranks| ranks.centred(self.header.sums.count))
    }

    /// The slots in use, oldest first.
    #[inline(always)]
    pub(super) fn window_slots(&self) -> Slots {
        Slots::oldest_first(
            self.window().map_or(0, |window| window.position()),
            self.header.sums.count,
        )
    }

    #[inline(always)]
    pub(super) fn keys_by_slot(&self) -> Option<impl Fn(usize) -> (i32, i32) + Copy + '_> {
        let window = self.window()?;
        Some(pairs_by_slot(window.truth, window.prediction, 0))
    }

    #[inline(always)]
    pub(super) fn mid_ranks_by_slot(&self) -> Option<impl Fn(usize) -> (i32, i32) + Copy + '_> {
        let (ranks, count) = (self.window_ranks()?, self.header.sums.count);
        let kept = pairs_by_slot(ranks.truth, ranks.prediction, ranks.unused(count));
        #[cfg(simd)]
        let kept = {
            let (tree, levels) = (ranks.level_tree(), self.levels_by_slot()?);
            move |slot| {
                let Some(tree) = tree else { return kept(slot) };
                let [row, column] = levels(slot);
                let rows = tree.in_rows(0..row) + tree.in_rows(0..row + 1);
                let columns = tree.in_columns(0..column) + tree.in_columns(0..column + 1);
                (rows as i32 - count as i32, columns as i32 - count as i32)
            }
        };
        Some(kept)
    }

    /// For a window that is ranked by level.
    #[cfg(simd)]
    #[inline(always)]
    pub(super) fn levels_by_slot(&self) -> Option<impl Fn(usize) -> [usize; 2] + Copy + '_> {
        let level = |key: i32| self.header.intake.level(key_value(key)).0 as usize;
        self.keys_by_slot().map(|keys| move |slot| <[i32; 2]>::from(keys(slot)).map(level))
    }

    /// The ranks of an exact window, unless it is ranked by level.
    #[inline(always)]
    pub(super) fn slot_ranks(&self) -> Option<RanksRef<'_>> {
        self.window_ranks().filter(|ranks| ranks.level_tree().is_none())
    }

    /// The tree of an exact window, while it is ranked by level.
    #[inline(always)]
    pub(super) fn window_tree(&self) -> Option<Fenwick<&[u32]>> {
        self.window_ranks()?.level_tree()
    }

    /// The tree that ranks the samples. Only whole counts may be read from a window's, since sums
    /// that round must run over its samples, as they do on firmware.
    #[inline(always)]
    pub(super) fn ranking_tree(&self) -> Option<impl Table> {
        #[cfg(simd)]
        return self.table_tree().or_else(|| self.window_tree().map(Tallied::bare));
        #[cfg(not(simd))]
        self.table_tree()
    }

    #[cfg(simd)]
    #[inline(always)]
    pub(super) fn table_tree(&self) -> Option<Tallied<'_>> {
        self.table().map(|table| Tallied::new(table, self.header.leveller.is_ordinal()))
    }

    #[cfg(not(simd))]
    #[inline(always)]
    pub(super) fn table_tree(&self) -> Option<Fenwick<&[u32]>> {
        self.table().map(|table| table.tree)
    }

    /// Visits what `convert` makes of the samples at some places in the window, oldest first.
    #[inline(always)]
    fn for_each_run(
        &self,
        places: Range<u32>,
        convert: impl Fn(Sample) -> [i32; 2],
        mut visit: impl FnMut(&[i32], &[i32]),
    ) {
        let (mut converted, mut place) = ([[0; RUN]; 2], places.start);
        while let Some(length) = self.convert_run(place..places.end, &mut converted, &convert) {
            let length = length.min(RUN);
            visit(&converted[0][..length], &converted[1][..length]);
            place += length as u32;
        }
    }

    /// Converts the samples at the first of some places, if any are left, and says how many.
    #[inline(never)]
    fn convert_run(
        &self,
        places: Range<u32>,
        [first, second]: &mut [[i32; RUN]; 2],
        convert: &impl Fn(Sample) -> [i32; 2],
    ) -> Option<usize> {
        let count = self.header.sums.count;
        let left = places.end.min(count).checked_sub(places.start).filter(|&left| left != 0)?;
        let (truth, prediction) =
            self.window()?.run(count, places.start, RUN.min(left as usize))?;
        let intake = &self.header.intake;
        let all_usual = cfg!(simd)
            && widest(
                #[inline(always)]
                || {
                    let (intake, mut all_usual) = (*intake, true);
                    let outputs = first.iter_mut().zip(second.iter_mut());
                    for ((first, second), (&x, &y)) in outputs.zip(truth.iter().zip(prediction)) {
                        let (sample, usual) = intake.convert::<true>(key_value(x), key_value(y));
                        [*first, *second] = convert(sample);
                        all_usual &= usual;
                    }
                    all_usual
                },
            );
        if !all_usual {
            let outputs = first.iter_mut().zip(second);
            for ((first, second), (&x, &y)) in outputs.zip(truth.iter().zip(prediction)) {
                if let Ok((sample, _)) = intake.admit(key_value(x), key_value(y)) {
                    [*first, *second] = convert(sample);
                }
            }
        }
        Some(truth.len()).filter(|&length| length != 0)
    }

    /// Visits the true and the predicted level of each sample in the window, oldest first.
    #[inline(always)]
    pub(super) fn visit_window_levels(&self, mut visit: impl FnMut(u32, u32)) {
        self.for_each_run(
            0..u32::MAX,
            self.to_levels(),
            #[inline(always)]
            |truths, predictions| {
                for (&truth, &predicted) in truths.iter().zip(predictions) {
                    visit(truth as u32, predicted as u32);
                }
            },
        );
    }

    /// A function of its own, so that every visitor shares one copy of the conversion.
    #[inline(always)]
    fn to_levels(&self) -> impl Fn(Sample) -> [i32; 2] {
        let leveller = self.header.leveller;
        #[inline(always)]
        move |sample| {
            [leveller.level(sample.truth) as i32, leveller.level(sample.prediction) as i32]
        }
    }

    /// Adds the samples at some places in the window to `sums`.
    #[inline(never)]
    pub(super) fn add_window_samples(&self, places: Range<u32>, sums: &mut Sums) {
        self.for_each_run(places, steps, |truths, predictions| {
            let samples = truths.iter().zip(predictions);
            let samples = samples.map(|(&truth, &prediction)| Sample { truth, prediction });
            if cfg!(simd) {
                sums.merge(&widest(
                    #[inline(always)]
                    || Sums::of_run(samples),
                ));
            } else {
                samples.for_each(|sample| sums.change(sample, 1));
            }
        });
    }

    /// The lower median of the truths in the window, and their distances from it, in steps.
    pub(super) fn window_median(&self) -> Option<(i32, u64)> {
        let (window, count) = (self.window()?, self.header.sums.count);
        let scale = self.config().scale();
        let (lowest, highest) = (order_key(scale.min()), order_key(scale.max()));
        let key = |offset: usize| lowest.wrapping_add(offset as i32);
        // An unused slot's key is above all others.
        let holds_half = |offset| {
            let at_most = widest(
                #[inline(always)]
                || window.truth.iter().map(|&truth| u32::from(truth <= key(offset))).sum::<u32>(),
            );
            2 * at_most >= count
        };
        let median = key_value(key(first_where(highest.abs_diff(lowest) as usize, holds_half)));
        let (Sample { truth: median, .. }, _) = self.header.intake.admit(median, median).ok()?;
        let mut distance = 0;
        self.for_each_run(0..count, steps, |truths, _| {
            distance += truths.iter().map(|truth| u64::from(truth.abs_diff(median))).sum::<u64>();
        });
        (count != 0).then_some((median, distance))
    }
}

#[inline(always)]
fn pairs_by_slot<'a>(
    first: &'a [i32],
    second: &'a [i32],
    offset: i32,
) -> impl Fn(usize) -> (i32, i32) + Copy + 'a {
    let at = move |values: &[i32], slot| values.get(slot).map_or(0, |value: &i32| value + offset);
    #[inline(always)]
    move |slot| (at(first, slot), at(second, slot))
}

#[inline(always)]
fn steps(sample: Sample) -> [i32; 2] {
    [sample.truth, sample.prediction]
}
