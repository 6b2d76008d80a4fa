//! Scores of predicted questionnaire answers, one subject at a time.

mod form;
mod item;
mod scores;

use core::iter::zip;

pub use form::Form;
pub use item::{Answer, Item};
use zerocopy::{FromBytes, FromZeros, Immutable, KnownLayout};

use crate::{Counters, Result, Status};
use scores::{Agreement, Truths};
pub use scores::{ItemScores, Scores};

/// Scores predicted answers against true ones, in about 5 KB.
///
/// ```
/// use ordeval::questionnaire::{Answer, Form, Questionnaire};
///
/// let mut phq8 = Questionnaire::new(&Form::PHQ8);
/// phq8.push(&[0, 1, 2, 3, 0, 1, 2, 3].map(Answer), &[0, 1, 2, 3, 1, 1, 1, 0].map(Answer))?;
/// assert_eq!(phq8.scores()?.ahr, 5.0 / 8.0);
/// assert_eq!(phq8.random_scores()?.ahr, 0.25);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone, Debug, PartialEq, FromBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Questionnaire {
    counts: Counts,
    /// The chance of each total under random answers: too big for a small stack, so kept here.
    random_levels: [f64; Form::MAX_ANSWERS],
    form: Form,
}

/// Every `u32` here is at most `subjects`. A level is a total less the lowest possible.
#[derive(Clone, Debug, PartialEq, FromBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Counts {
    refused: Counters,
    total_distance: u64,
    item_distances: [u64; Form::MAX_ITEMS],
    subjects: u32,
    band_hits: u32,
    item_hits: [u32; Form::MAX_ITEMS],
    true_answers: [u32; Form::MAX_ANSWERS],
    true_levels: [u32; Form::MAX_ANSWERS],
}

impl Questionnaire {
    /// The most subjects that one can hold.
    pub const MAX_SUBJECTS: u32 = u32::MAX;

    /// All zeros, for a `static` that costs no flash. Refuses every call until [`Self::init`].
    pub const UNSET: Self = zerocopy::transmute!([0u8; size_of::<Questionnaire>()]);

    /// An empty one for `form`.
    pub fn new(form: &Form) -> Self {
        let mut questionnaire = Self::UNSET;
        questionnaire.init(form);
        questionnaire
    }

    /// Makes this an empty one for `form`, in place.
    pub fn init(&mut self, form: &Form) {
        self.reset();
        self.form = *form;
        scores::random_levels(form, &mut self.random_levels);
    }

    /// Forgets every subject and zeroes the counters.
    pub fn reset(&mut self) {
        self.counts.zero();
    }

    /// The form, or [`Status::NotInitialised`].
    pub fn form(&self) -> Result<&Form> {
        if self.form.items().is_empty() { Err(Status::NotInitialised) } else { Ok(&self.form) }
    }

    /// The number of subjects taken.
    pub fn count(&self) -> u64 {
        self.counts.subjects.into()
    }

    /// The numbers of subjects refused for their true answers, and for their predicted ones.
    pub fn counters(&self) -> Counters {
        self.counts.refused
    }

    /// Takes one subject's true and predicted answers, in the order of the items.
    ///
    /// A subject with an unknown answer, or with too few or too many, is refused and counted.
    pub fn push(&mut self, truth: &[Answer], prediction: &[Answer]) -> Result<()> {
        self.form()?;
        let Self { form, counts, .. } = self;
        let level = |answers, refused: &mut u64| {
            form.level(answers).inspect_err(|_| *refused = refused.saturating_add(1))
        };
        let true_level = level(truth, &mut counts.refused.bad_truth)?;
        let predicted_level = level(prediction, &mut counts.refused.bad_predictions)?;
        counts.subjects = counts.subjects.checked_add(1).ok_or(Status::Full)?;

        let mut first_answer = 0;
        let sums = zip(&mut counts.item_hits, &mut counts.item_distances);
        for ((item, (hits, distance)), (&truth, &prediction)) in
            zip(zip(form.items(), sums), zip(truth, prediction))
        {
            *hits += u32::from(truth == prediction);
            *distance += u64::from(truth.score().abs_diff(prediction.score()));
            increment(&mut counts.true_answers, first_answer + item.place(truth));
            first_answer += item.answer_count();
        }
        increment(&mut counts.true_levels, true_level as usize);
        counts.total_distance += u64::from(true_level.abs_diff(predicted_level));
        counts.band_hits += u32::from(form.same_band(true_level, predicted_level));
        Ok(())
    }

    /// Adds the subjects and counters of `other`, which must have the same items and bands.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.form()? != other.form()? {
            return Err(Status::UnlikeScales);
        }
        let (into, from) = (&mut self.counts, &other.counts);
        into.subjects = into.subjects.checked_add(from.subjects).ok_or(Status::Full)?;
        into.refused.merge(&from.refused);
        into.total_distance += from.total_distance;
        into.band_hits += from.band_hits;
        add(&mut into.item_distances, &from.item_distances);
        add(&mut into.item_hits, &from.item_hits);
        add(&mut into.true_answers, &from.true_answers);
        add(&mut into.true_levels, &from.true_levels);
        Ok(())
    }

    /// AHR, ACR, ADODL and DCHR of the predictions.
    pub fn scores(&self) -> Result<Scores> {
        let Counts { band_hits, total_distance, .. } = self.counts;
        let totals = Agreement { hits: band_hits.into(), distance: total_distance };
        scores::scores(&self.truths()?, self.item_agreements(), totals)
    }

    /// How well the item at `index`, from 0, was predicted.
    pub fn item_scores(&self, index: usize) -> Result<ItemScores> {
        let truths = self.truths()?;
        let agreement = self.item_agreements().nth(index).ok_or(Status::InvalidArgument)?;
        scores::item_scores(&truths, index, agreement)
    }

    /// The exact expected scores of picking each item's answer at random, all equally likely.
    pub fn random_scores(&self) -> Result<Scores> {
        scores::random_scores(&self.truths()?, &self.random_levels)
    }

    /// The scores of giving `answer` to every item, for every subject.
    ///
    /// Its letter applies where an item needs one, and is `a` if it has none.
    pub fn constant_scores(&self, answer: Answer) -> Result<Scores> {
        let truths = self.truths()?;
        scores::fixed_scores(&truths, truths.form.items().iter().map(|item| item.adapt(answer)))
    }

    /// The scores of giving every subject the same `answers`, one to each item.
    pub fn fixed_scores(&self, answers: &[Answer]) -> Result<Scores> {
        scores::fixed_scores(&self.truths()?, answers.iter().copied())
    }

    /// For each measure, the most that any [`Self::fixed_scores`] reaches on these subjects.
    pub fn best_constant_scores(&self) -> Result<Scores> {
        scores::best_constant_scores(&self.truths()?)
    }

    fn truths(&self) -> Result<Truths<'_>> {
        let Counts { subjects, true_answers, true_levels, .. } = &self.counts;
        let form = self.form()?;
        Ok(Truths { form, subjects: *subjects, answers: true_answers, levels: true_levels })
    }

    fn item_agreements(&self) -> impl Iterator<Item = Agreement> {
        zip(&self.counts.item_hits, &self.counts.item_distances)
            .map(|(&hits, &distance)| Agreement { hits: hits.into(), distance })
    }
}

fn increment(counts: &mut [u32], index: usize) {
    if let Some(count) = counts.get_mut(index) {
        *count += 1;
    }
}

fn add<T: Copy + core::ops::AddAssign>(into: &mut [T], from: &[T]) {
    zip(into, from).for_each(|(into, &from)| *into += from);
}
