//! One question, and the answers that it takes.

use core::fmt;
use core::str::FromStr;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Result, Status};

/// A score from 0 to 63, with an optional letter that tells two answers of one score apart.
///
/// The byte is the score, plus [`Answer::A`] or [`Answer::B`].
///
/// ```
/// use ordeval::questionnaire::Answer;
///
/// assert_eq!("2".parse(), Ok(Answer(2)));
/// assert_eq!("1b".parse(), Ok(Answer(1 | Answer::B)));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(transparent)]
pub struct Answer(pub u8);

impl Answer {
    /// The highest score.
    pub const MAX_SCORE: u8 = 63;
    /// The letter of `1a`.
    pub const A: u8 = 64;
    /// The letter of `1b`.
    pub const B: u8 = 128;

    /// What the answer adds to the total.
    pub const fn score(self) -> u8 {
        self.0 & Self::MAX_SCORE
    }

    /// Reads one or two digits and an optional `a` or `b` of either case, with nothing around them.
    pub fn parse(token: &[u8]) -> Result<Self> {
        let (digits, letter) = match token {
            [digits @ .., b'a' | b'A'] => (digits, Self::A),
            [digits @ .., b'b' | b'B'] => (digits, Self::B),
            digits => (digits, 0),
        };
        let score = match *digits {
            [ones @ b'0'..=b'9'] => ones - b'0',
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => (tens - b'0') * 10 + (ones - b'0'),
            _ => return Err(Status::UnknownAnswer),
        };
        if score <= Self::MAX_SCORE { Ok(Self(score | letter)) } else { Err(Status::UnknownAnswer) }
    }
}

impl FromStr for Answer {
    type Err = Status;

    fn from_str(token: &str) -> Result<Self> {
        Self::parse(token.as_bytes())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |bit, text| if self.0 & bit == 0 { "" } else { text };
        write!(formatter, "{}{}{}", self.score(), letter(Self::A, "a"), letter(Self::B, "b"))
    }
}

/// A question, scored in whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Item {
    lowest: u8,
    highest: u8,
    lettered: u8,
}

impl Item {
    pub(super) const UNUSED: Self = Self::plain(0, 0);

    /// One answer for each score from `lowest` to `highest`.
    pub const fn plain(lowest: u8, highest: u8) -> Self {
        Self { lowest, highest, lettered: 0 }
    }

    /// Each score above the lowest has an `a` and a `b` answer, as in `0 1a 1b 2a 2b 3a 3b`.
    pub const fn lettered(lowest: u8, highest: u8) -> Self {
        Self { lowest, highest, lettered: 1 }
    }

    /// The lowest score.
    pub const fn lowest(self) -> u8 {
        self.lowest
    }

    /// The distance from the lowest score to the highest.
    pub const fn span(self) -> u8 {
        self.highest.saturating_sub(self.lowest)
    }

    /// The answers that the item takes, in rising order.
    pub fn answers(self) -> impl Iterator<Item = Answer> {
        (0..self.answer_count()).map(move |index| {
            let (step, letter) = match index {
                _ if self.lettered == 0 || index == 0 => (index, 0),
                _ => (index.div_ceil(2), if index % 2 == 1 { Answer::A } else { Answer::B }),
            };
            Answer(self.lowest.wrapping_add(step as u8) | letter)
        })
    }

    /// Where `answer` comes among [`Item::answers`], or [`Status::UnknownAnswer`].
    #[inline]
    pub fn position(self, answer: Answer) -> Result<usize> {
        if self.takes(answer) { Ok(self.place(answer)) } else { Err(Status::UnknownAnswer) }
    }

    /// Nothing here or in [`Item::place`] branches on the answer, which no CPU could foresee.
    #[inline]
    fn takes(self, answer: Answer) -> bool {
        if self.lettered == 0 {
            return answer.0.wrapping_sub(self.lowest) <= self.span();
        }
        let (step, letter) = (answer.score().wrapping_sub(self.lowest), answer.0 / Answer::A);
        (step <= self.span()) & (letter < 3) & ((step == 0) == (letter == 0))
    }

    /// [`Item::position`] of an answer that the item takes.
    #[inline]
    pub(super) fn place(self, answer: Answer) -> usize {
        let step = usize::from(answer.score().wrapping_sub(self.lowest));
        if self.lettered == 0 {
            step
        } else {
            (2 * step).wrapping_sub(usize::from(answer.0 & Answer::A != 0))
        }
    }

    pub(crate) const fn answer_count(self) -> usize {
        1 + self.span() as usize * if self.lettered == 0 { 1 } else { 2 }
    }

    pub(super) const fn is_valid(self) -> bool {
        self.lowest < self.highest && self.highest <= Answer::MAX_SCORE
    }

    /// `answer` as this item would put it: with no letter where it takes none, and with `a`
    /// where it needs one and has none.
    pub(crate) fn adapt(self, answer: Answer) -> Answer {
        match answer.score() {
            score if self.lettered == 0 || score == self.lowest => Answer(score),
            score if score == answer.0 => Answer(score | Answer::A),
            _ => answer,
        }
    }
}
