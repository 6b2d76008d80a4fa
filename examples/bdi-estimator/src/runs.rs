//! The paper's five ways to turn a level into 21 answers.

use std::array;

use ordeval::questionnaire::{Answer, Form};
use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};

use crate::level::Level;
use crate::{ITEMS, Random};

const TOP_SCORE: u8 = 3;

/// Run E's chances of each answer, in per cent, for each expected answer, as the paper prints them.
const CHANCES: [[u8; 4]; 4] =
    [[90, 10, 0, 0], [20, 60, 10, 10], [15, 25, 50, 10], [10, 20, 30, 40]];

/// One subject's filled-in form.
pub type Answers = [Answer; ITEMS];

/// What the system has read from one subject's posts.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The level from SS3's confidence.
    pub level: Level,
    /// The items with a textual hint.
    pub hinted: [bool; ITEMS],
}

/// A run. The expected answer is the level over 21, rounded down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// The expected answer, and one more on random items until the total is the level.
    A,
    /// Random answers whose total is in the level's band.
    B,
    /// The expected answer on hinted items, and D's elsewhere.
    C,
    /// Uniform answers from 0 to the level over 21, rounded up.
    D,
    /// Answers drawn from a table of chances around the expected one.
    E,
}

impl Run {
    /// All five, in order.
    pub const ALL: [Self; 5] = [Self::A, Self::B, Self::C, Self::D, Self::E];

    /// Fills in the form. At level 0, every run answers 0 throughout.
    pub fn answer(self, estimate: &Estimate, random: &mut Random) -> Answers {
        let level = estimate.level.total() as usize;
        let (expected, ceiling) = ((level / ITEMS) as u8, level.div_ceil(ITEMS) as u8);
        let scores = match self {
            _ if level == 0 => [0; ITEMS],
            Self::A => {
                let mut scores = array::from_fn(|item| expected + u8::from(item < level % ITEMS));
                scores.shuffle(random);
                scores
            }
            Self::B => scatter(random.random_range(estimate.level.band()), random),
            Self::C | Self::D => estimate.hinted.map(|hinted| match self {
                Self::C if hinted => expected,
                _ => random.random_range(0..=ceiling),
            }),
            Self::E => array::from_fn(|_| draw(CHANCES[usize::from(expected)], random)),
        };
        lettered(scores, random)
    }
}

/// Scores that sum to `total`, each point going to a random item with room for it.
pub fn scatter(total: u32, random: &mut Random) -> [u8; ITEMS] {
    let mut scores = [0; ITEMS];
    for _ in 0..total {
        let open = scores.iter_mut().filter(|score| **score < TOP_SCORE);
        *open.choose(random).expect("a level is at most 63") += 1;
    }
    scores
}

fn draw(chances: [u8; 4], random: &mut Random) -> u8 {
    let (roll, mut below) = (random.random_range(0..100), 0);
    let passed = chances.into_iter().take_while(|chance| {
        below += chance;
        below <= roll
    });
    passed.count() as u8
}

/// Answers with these scores. Where an item needs a letter, either is as likely.
pub fn lettered(scores: [u8; ITEMS], random: &mut Random) -> Answers {
    pick(random, |item, answer| answer.score() == scores[item])
}

/// Any answer to each item, all equally likely.
pub fn guess(random: &mut Random) -> Answers {
    pick(random, |_, _| true)
}

fn pick(random: &mut Random, allowed: impl Fn(usize, Answer) -> bool) -> Answers {
    let form = Form::BDI;
    array::from_fn(|item| {
        let answers = form.items()[item].answers().filter(|&answer| allowed(item, answer));
        answers.choose(random).expect("every item takes the scores 0 to 3")
    })
}
