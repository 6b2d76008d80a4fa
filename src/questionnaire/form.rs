//! A questionnaire's items and the severity bands of its total.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::{Answer, Item};
use crate::{Bands, Result, Scale, Status};

/// The items of a questionnaire, and the severity bands of its total.
///
/// ```
/// use ordeval::questionnaire::{Form, Item};
///
/// // Seven items scored 0 to 3, in four bands.
/// let anxiety = Form::new(&[Item::plain(0, 3); 7], &[0.0, 5.0, 10.0, 15.0])?;
/// assert_eq!(anxiety.scale().max(), 21.0);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Form {
    bands: Bands,
    length: u16,
    items: [Item; Self::MAX_ITEMS],
}

impl Form {
    /// The most items that a form may have.
    pub const MAX_ITEMS: usize = 64;
    /// The most answers that its items may take between them. The BDI's take 90.
    pub const MAX_ANSWERS: usize = 256;

    /// The PHQ-8: eight items scored 0 to 3.
    pub const PHQ8: Self = Self::four_point(8, &Scale::PHQ8);
    /// The PHQ-9: nine items scored 0 to 3.
    pub const PHQ9: Self = Self::four_point(9, &Scale::PHQ9);
    /// The BDI as in eRisk: 21 items scored 0 to 3, of which the 16th and 18th are lettered.
    pub const BDI: Self = {
        let mut form = Self::four_point(21, &Scale::BDI);
        form.items[15] = Item::lettered(0, 3);
        form.items[17] = Item::lettered(0, 3);
        form
    };
    /// The same items, in the bands of the BDI-II manual.
    pub const BDI2: Self = Self { bands: *Scale::BDI2.bands(), ..Self::BDI };

    const fn four_point(length: usize, scale: &Scale) -> Self {
        let (mut items, mut index) = ([Item::UNUSED; Self::MAX_ITEMS], 0);
        while index < length {
            items[index] = Item::plain(0, 3);
            index += 1;
        }
        Self { bands: *scale.bands(), length: length as u16, items }
    }

    /// A form of `items`, with two to nine bands from the totals at which they start.
    ///
    /// Gives [`Status::InvalidConfig`] for no items, too many items or answers, or an item whose
    /// scores do not rise within 0..=63. Gives [`Status::InvalidBands`] unless the starts are
    /// possible totals, rising from the lowest.
    pub fn new(items: &[Item], band_starts: &[f32]) -> Result<Self> {
        Self::from_items(items.iter().copied(), band_starts)
    }

    /// The same, for items that are not in an array.
    #[inline]
    pub fn from_items(items: impl IntoIterator<Item = Item>, band_starts: &[f32]) -> Result<Self> {
        let mut form = Self { bands: Bands::NONE, length: 0, items: [Item::UNUSED; _] };
        let mut answers = 0;
        for item in items {
            answers += item.answer_count();
            match form.items.get_mut(usize::from(form.length)) {
                Some(slot) if item.is_valid() && answers <= Self::MAX_ANSWERS => *slot = item,
                _ => return Err(Status::InvalidConfig),
            }
            form.length += 1;
        }
        if form.length == 0 {
            return Err(Status::InvalidConfig);
        }
        form.bands = Bands::new(&form.scale(), band_starts).map_err(|_| Status::InvalidBands)?;
        Ok(form)
    }

    /// The items, in order.
    pub fn items(&self) -> &[Item] {
        self.items.get(..usize::from(self.length)).unwrap_or_default()
    }

    /// The scale of the total, with its bands: what an evaluator of totals needs.
    pub fn scale(&self) -> Scale {
        let lowest = self.items().iter().map(|item| i32::from(item.lowest())).sum();
        Scale::ordinal(lowest, lowest + self.span() as i32).banded(self.bands)
    }

    /// Reads an answer to the item at `index`, from 0, and checks that the item takes it.
    ///
    /// ```
    /// use ordeval::{Status, questionnaire::Form};
    ///
    /// assert_eq!(Form::BDI.parse_answer(15, b"2a").map(|answer| answer.score()), Ok(2));
    /// assert_eq!(Form::BDI.parse_answer(14, b"2a"), Err(Status::UnknownAnswer));
    /// assert_eq!(Form::BDI.parse_answer(21, b"2"), Err(Status::WrongAnswerCount));
    /// ```
    pub fn parse_answer(&self, index: usize, token: &[u8]) -> Result<Answer> {
        let item = self.items().get(index).ok_or(Status::WrongAnswerCount)?;
        let answer = Answer::parse(token)?;
        item.position(answer).map(|_| answer)
    }

    /// The total of one subject's answers.
    pub fn total(&self, answers: &[Answer]) -> Result<u32> {
        self.level(answers)?;
        Ok(answers.iter().map(|answer| u32::from(answer.score())).sum())
    }

    /// The total above the lowest possible. Checks that there is one known answer to each item.
    #[inline]
    pub(crate) fn level(&self, answers: &[Answer]) -> Result<u32> {
        self.level_of(answers.iter().copied())
    }

    #[inline]
    pub(crate) fn level_of(&self, answers: impl ExactSizeIterator<Item = Answer>) -> Result<u32> {
        if answers.len() != self.items().len() {
            return Err(Status::WrongAnswerCount);
        }
        self.items().iter().zip(answers).try_fold(0, |level, (item, answer)| {
            item.position(answer)?;
            Ok(level + u32::from(answer.score() - item.lowest()))
        })
    }

    /// The distance from the lowest total to the highest.
    pub(crate) fn span(&self) -> u32 {
        self.items().iter().map(|item| u32::from(item.span())).sum()
    }

    /// Whether no cut lies above the lower level and at or below the higher.
    pub(crate) fn same_band(&self, level: u32, other: u32) -> bool {
        let (low, gap) = (level.min(other) as u16, level.abs_diff(other) as u16);
        !self.bands.cuts.iter().fold(false, |any, cut| any | (cut.wrapping_sub(low + 1) < gap))
    }
}
