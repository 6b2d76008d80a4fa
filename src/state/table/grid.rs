//! A table's two axes and its cells, as views of the words that hold them.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use super::lines::Lines;
use crate::base::layout::{GRID_HEAD_WORDS, TableShape, row_stride};
use crate::bins::axis::{Axis, BinTally, Span};
use crate::bins::count::{Count, RoughCount};
use crate::bins::{Extent, Extents};
use crate::measure::binned::{Blur, fewest_samples};
use crate::measure::counts::Side;

/// Coarseness is kept in 256ths of a sample.
pub(crate) const COARSENESS_BITS: u32 = 8;

/// Each array has the truth's entry, and then the predictions'.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct GridHead {
    /// The samples whose prediction is not exactly an ordinal level.
    pub rounded: u64,
    /// How many samples' worth of order was lost in equal bins, before they were merged in here.
    pub coarseness: u64,
    pub bins: [u16; 2],
    pub spans: [u16; 2],
    /// The lines of the tree. Until a prediction is rounded, they are the levels alone.
    pub lines: u16,
    pub stride: u16,
    levels: u16,
    /// Set while a window's samples go back into its saved bins, none of which may then be split.
    pub is_loading: u16,
}

impl GridHead {
    /// Whether a prediction that is a level lies in the line of that number.
    #[inline(always)]
    pub fn has_level_lines(&self) -> bool {
        self.lines == self.levels
    }

    /// What the bins hide, given the pairs on each axis that are tied and that are hidden, and
    /// [`Grid::fewest_samples`].
    #[inline(always)]
    pub fn blur(
        &self,
        is_ordinal: bool,
        tied: impl FnOnce() -> [f32; 2],
        hidden: [f32; 2],
        fewest_samples: RoughCount,
    ) -> Blur {
        let shared = |[truth, prediction]: [f32; 2]| {
            prediction + hidden[1] + if is_ordinal { 0.0 } else { truth + hidden[0] }
        };
        Blur {
            hidden,
            coarseness: match self.coarseness {
                0 => None,
                lost => Some((lost >> COARSENESS_BITS) as i64 as f32),
            },
            fewest_samples: fewest_samples.get(),
            in_equal_bins: (self.spans[1] == 0)
                .then(|| (shared(tied()), self.rounded as i64 as f32)),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Grid<'a, C> {
    pub head: &'a GridHead,
    pub axes: [Axis<'a, C>; 2],
    pub cells: &'a [C],
    pub extents: Extents<'a>,
}

pub(crate) struct GridMut<'a, C: Count> {
    pub head: &'a mut GridHead,
    pub tallies: [&'a mut [BinTally<C>]; 2],
    pub spans: [&'a mut [Span<C>]; 2],
    pub cells: &'a mut [C],
    pub extents: Extents<'a>,
    /// Whether the cells are a tree. Between [`GridMut::open`] and [`GridMut::close`] they are plain
    /// counts, where a sample costs one addition.
    pub is_folded: bool,
    /// How many bins have moved through this view, on each axis.
    pub moves: [u16; 2],
    /// What those moves have added to Kendall's score, while the grid was folded.
    pub score_change: C::Product,
}

/// Takes up to `length` items off the front of some bytes. A forged head can only shorten a part.
#[inline(always)]
fn take<'a, T: FromBytes + Immutable>(bytes: &mut &'a [u8], length: u16) -> &'a [T] {
    let (items, rest) = <[T]>::ref_from_prefix_with_elems(bytes, length.into()).unwrap_or_default();
    *bytes = rest;
    items
}

#[inline(always)]
fn take_mut<'a, T: FromBytes + IntoBytes>(bytes: &mut &'a mut [u8], length: u16) -> &'a mut [T] {
    let all = core::mem::take(bytes);
    let (items, rest) = <[T]>::mut_from_prefix_with_elems(all, length.into()).unwrap_or_default();
    *bytes = rest;
    items
}

impl<'a, C: Count> Grid<'a, C> {
    #[inline(always)]
    pub fn new(words: &'a [u64], extents: Extents<'a>) -> Option<Self> {
        let (head, words) = words.split_first_chunk::<GRID_HEAD_WORDS>()?;
        let (head, bytes): (&GridHead, _) = (transmute_ref!(head), &mut words.as_bytes());
        let tallies = [take(bytes, head.bins[0]), take(bytes, head.bins[1])];
        let spans = [take(bytes, head.spans[0]), take(bytes, head.spans[1])];
        let axes = [
            Axis { tallies: tallies[0], spans: spans[0] },
            Axis { tallies: tallies[1], spans: spans[1] },
        ];
        Some(Self { head, axes, cells: <[C]>::ref_from_prefix(bytes).ok()?.0, extents })
    }

    /// [`fewest_samples`] for an estimate from this grid.
    #[inline(always)]
    pub fn fewest_samples(&self) -> RoughCount {
        let guessed = self.axes[0].most_guessed().max(self.axes[1].most_guessed());
        RoughCount::new(fewest_samples(guessed, self.head.coarseness >> COARSENESS_BITS))
    }

    #[inline(always)]
    pub fn axis(&self, side: Side) -> Axis<'a, C> {
        self.axes[side as usize]
    }
}

impl<'a, C: Count> GridMut<'a, C> {
    /// Sets up zeroed words as an empty grid.
    pub fn init(words: &mut [u64], shape: TableShape, extents: Extents<'_>) {
        let Some((head, words)) = words.split_first_chunk_mut::<GRID_HEAD_WORDS>() else { return };
        let (head, levels): (&mut GridHead, _) = (transmute_mut!(head), extents.levels);
        let ([truths, predictions], [truth_spans, prediction_spans]) = (shape.bins, shape.spans);
        (head.bins, head.spans) =
            ([truths as u16, predictions as u16], [truth_spans as u16, prediction_spans as u16]);
        head.lines =
            if prediction_spans != 0 && truth_spans == 0 { levels } else { predictions } as u16;
        (head.stride, head.levels) = (row_stride(truths) as u16, levels as u16);

        let spacing = extents.intake.ruler.span as u32 / levels.saturating_sub(1).max(1);
        for spans in &mut GridMut::<C>::new(head, words, extents).spans {
            for (index, span) in spans.iter_mut().enumerate() {
                let on_level =
                    Span::new(Extent::point((index as u32).wrapping_mul(spacing) as i32));
                *span = if index < levels as usize { on_level } else { Span::parked(index) };
            }
        }
    }

    /// `words` follow the head.
    #[inline(never)]
    pub fn new(head: &'a mut GridHead, words: &'a mut [u64], extents: Extents<'a>) -> Self {
        let mut bytes = words.as_mut_bytes();
        Self {
            tallies: [take_mut(&mut bytes, head.bins[0]), take_mut(&mut bytes, head.bins[1])],
            spans: [take_mut(&mut bytes, head.spans[0]), take_mut(&mut bytes, head.spans[1])],
            cells: <[C]>::mut_from_prefix(bytes).map_or(&mut [], |(cells, _)| cells),
            head,
            extents,
            is_folded: true,
            moves: [0; 2],
            score_change: C::Product::default(),
        }
    }

    #[inline(always)]
    pub fn axis(&self, side: Side) -> Axis<'_, C> {
        Axis { tallies: self.tallies[side as usize], spans: self.spans[side as usize] }
    }

    #[inline(always)]
    pub fn as_ref(&self) -> Grid<'_, C> {
        let axes = [self.axis(Side::Truth), self.axis(Side::Prediction)];
        Grid { head: self.head, axes, cells: self.cells, extents: self.extents }
    }

    /// A line for each bin of one side.
    #[inline(never)]
    pub(super) fn lines(&mut self, side: Side) -> Lines<'_, C> {
        let [truths, predictions, stride] =
            [self.head.bins[0], self.head.lines, self.head.stride].map(usize::from);
        match side {
            Side::Truth => Lines {
                cells: self.cells,
                count: truths,
                step: 1,
                length: predictions,
                pitch: stride,
            },
            Side::Prediction => Lines {
                cells: self.cells,
                count: predictions,
                step: stride,
                length: truths,
                pitch: 1,
            },
        }
    }

    /// Turns the tree into plain counts.
    #[inline(never)]
    pub fn open(&mut self) {
        // An empty tree is an empty histogram.
        if self.tallies[0].iter().any(|tally| tally.count != C::default()) {
            self.lines(Side::Truth).fold(0..usize::MAX, -1);
            self.lines(Side::Prediction).fold(0..usize::MAX, -1);
        }
        self.is_folded = false;
    }

    /// Adds to a cell of an open grid.
    #[inline(always)]
    pub fn add_to_cell(&mut self, [truth, prediction]: [usize; 2], count: C) {
        if let Some(cell) = self.cells.get_mut(prediction * usize::from(self.head.stride) + truth) {
            *cell = cell.plus(count);
        }
    }

    /// Makes the counts a tree again, and gives concordant less discordant pairs.
    #[inline(never)]
    pub fn close(&mut self) -> C::Product {
        let score = self.lines(Side::Prediction).fold_with_score();
        self.lines(Side::Truth).fold(0..usize::MAX, 1);
        self.is_folded = true;
        score
    }
}
