//! The four eRisk measures of predicted questionnaire answers, and what guessing would score.
//!
//! A level is a total less the lowest possible one.

use core::iter::zip;

use crate::questionnaire::{Answer, Form, Item};
use crate::{Result, Status};

/// Means over the subjects, each from 0 to 1. Higher is better.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// Average hit rate: the share of answers that match, letter included.
    pub ahr: f64,
    /// Average closeness rate: 1 less an answer's distance from the truth over its item's span.
    pub acr: f64,
    /// Average difference between overall depression levels: the same, for the total.
    pub adodl: f64,
    /// Depression category hit rate: the share of totals in the right severity band.
    pub dchr: f64,
}

/// How well one item was predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ItemScores {
    /// The item's own AHR.
    pub hit_rate: f64,
    /// The item's own ACR.
    pub closeness: f64,
    /// The commonest true answer; the lowest, if several are.
    pub commonest: Answer,
    /// The hit rate of always giving that answer.
    pub commonest_hit_rate: f64,
}

/// Sums over the subjects, for one item or for the total.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Agreement {
    /// Predictions of the right answer, or of a total in the right band.
    pub hits: u64,
    /// The sum of their distances from the truth.
    pub distance: u64,
}

impl Agreement {
    /// Adds `count` subjects with the same outcome.
    fn plus(self, count: u32, hit: bool, distance: u32) -> Self {
        Self {
            hits: self.hits + u64::from(count) * u64::from(hit),
            distance: self.distance + u64::from(count) * u64::from(distance),
        }
    }

    /// The better of each sum.
    fn best(self, other: Self) -> Self {
        Self { hits: self.hits.max(other.hits), distance: self.distance.min(other.distance) }
    }
}

/// What the subjects truly answered.
#[derive(Clone, Copy, Debug)]
pub struct Truths<'a> {
    /// The items and bands.
    pub form: &'a Form,
    /// The number of subjects.
    pub subjects: u32,
    /// How many gave each answer, item after item.
    pub answers: &'a [u32],
    /// How many have each level.
    pub levels: &'a [u32],
}

impl Truths<'_> {
    /// Each item, with the counts of its answers.
    fn items(&self) -> impl Iterator<Item = (Item, &[u32])> {
        self.form.items().iter().scan(self.answers, |rest, &item| {
            let counts;
            (counts, *rest) = rest.split_at_checked(item.answer_count())?;
            Some((item, counts))
        })
    }

    /// The agreement of always predicting `guess` as the level.
    fn against_level(&self, guess: u32) -> Agreement {
        zip(0..self.form.span() + 1, self.levels).fold(
            Agreement::default(),
            |sums, (level, &count)| {
                sums.plus(count, self.form.same_band(level, guess), level.abs_diff(guess))
            },
        )
    }
}

/// The agreement of always predicting `guess` for an item.
fn against_answer(item: Item, counts: &[u32], guess: Answer) -> Agreement {
    zip(item.answers(), counts).fold(Agreement::default(), |sums, (answer, &count)| {
        sums.plus(count, answer == guess, answer.score().abs_diff(guess.score()).into())
    })
}

/// Hits, and distances as shares of their span, summed over subjects. A guess gives expected ones.
#[derive(Clone, Copy, Default)]
struct Credit {
    hits: f64,
    shortfall: f64,
}

impl Credit {
    fn add(&mut self, agreement: Agreement, span: impl Into<f64>, chance: f64) {
        self.hits += chance * agreement.hits as f64;
        self.shortfall += chance * agreement.distance as f64 / span.into();
    }

    /// The hit rate and the closeness of `count` predictions.
    fn rates(self, count: f64) -> Result<(f64, f64)> {
        if count == 0.0 {
            return Err(Status::NoSamples);
        }
        Ok((self.hits / count, (count - self.shortfall) / count))
    }
}

fn from_sums(truths: &Truths, items: Credit, totals: Credit) -> Result<Scores> {
    let subjects = f64::from(truths.subjects);
    let (ahr, acr) = items.rates(subjects * truths.form.items().len() as f64)?;
    let (dchr, adodl) = totals.rates(subjects)?;
    Ok(Scores { ahr, acr, adodl, dchr })
}

/// The scores of predictions with this agreement on each item, and on the totals.
pub fn scores(
    truths: &Truths,
    items: impl Iterator<Item = Agreement>,
    totals: Agreement,
) -> Result<Scores> {
    let (mut item_sums, mut total_sums) = (Credit::default(), Credit::default());
    for (item, agreement) in zip(truths.form.items(), items) {
        item_sums.add(agreement, item.span(), 1.0);
    }
    total_sums.add(totals, truths.form.span(), 1.0);
    from_sums(truths, item_sums, total_sums)
}

/// The scores of the item at `index`.
pub fn item_scores(truths: &Truths, index: usize, agreement: Agreement) -> Result<ItemScores> {
    let (item, counts) = truths.items().nth(index).ok_or(Status::InvalidArgument)?;
    let (mut sums, subjects) = (Credit::default(), f64::from(truths.subjects));
    sums.add(agreement, item.span(), 1.0);
    let (hit_rate, closeness) = sums.rates(subjects)?;
    let (commonest, &most) = zip(item.answers(), counts)
        .min_by_key(|&(_, &count)| core::cmp::Reverse(count))
        .ok_or(Status::NoSamples)?;
    Ok(ItemScores {
        hit_rate,
        closeness,
        commonest,
        commonest_hit_rate: f64::from(most) / subjects,
    })
}

/// The scores of giving every subject the same `answers`, one to each item.
pub fn fixed_scores(
    truths: &Truths,
    answers: impl ExactSizeIterator<Item = Answer> + Clone,
) -> Result<Scores> {
    let level = truths.form.level_of(answers.clone())?;
    let items = zip(truths.items(), answers);
    let items = items.map(|((item, counts), guess)| against_answer(item, counts, guess));
    scores(truths, items, truths.against_level(level))
}

/// For each measure, the most that any [`fixed_scores`] reaches.
pub fn best_constant_scores(truths: &Truths) -> Result<Scores> {
    const WORST: Agreement = Agreement { hits: 0, distance: u64::MAX };
    let items = truths.items().map(|(item, counts)| {
        item.answers().map(|guess| against_answer(item, counts, guess)).fold(WORST, Agreement::best)
    });
    // An item's scores have no gaps, so some answers add up to each level.
    let levels = (0..truths.form.span() + 1).map(|guess| truths.against_level(guess));
    scores(truths, items, levels.fold(WORST, Agreement::best))
}

/// The expected scores of random answers, given the `chances` from [`random_levels`].
pub fn random_scores(truths: &Truths, chances: &[f64]) -> Result<Scores> {
    let (mut items, mut totals, span) = (Credit::default(), Credit::default(), truths.form.span());
    for (item, counts) in truths.items() {
        let chance = 1.0 / item.answer_count() as f64;
        for guess in item.answers() {
            items.add(against_answer(item, counts, guess), item.span(), chance);
        }
    }
    for (guess, &chance) in zip(0..span + 1, chances) {
        totals.add(truths.against_level(guess), span, chance);
    }
    from_sums(truths, items, totals)
}

/// The chance of each level, when each of an item's answers is equally likely.
pub fn random_levels(form: &Form, chances: &mut [f64; Form::MAX_ANSWERS]) {
    chances.fill(0.0);
    chances[0] = 1.0;
    let mut highest = 0;
    for item in form.items() {
        highest = (highest + usize::from(item.span())).min(chances.len() - 1);
        // Going down, each level reads only those that this item has not yet changed.
        for level in (0..highest + 1).rev() {
            let steps = item.answers().map(|answer| answer.score().wrapping_sub(item.lowest()));
            let sources = steps.filter_map(|step| chances.get(level.checked_sub(step.into())?));
            let chance = sources.sum::<f64>() / item.answer_count() as f64;
            if let Some(slot) = chances.get_mut(level) {
                *slot = chance;
            }
        }
    }
}
