//! `ordeval_questionnaire`: scores of predicted questionnaire answers.

use core::ffi::c_char;

use ordeval::questionnaire::{Answer, Form, Item, Questionnaire, Scores};
use ordeval::{Counters, Result, Status};
use zerocopy::FromBytes;

use crate::pointer::{apart, array, exclusive, give, run, shared};

/// The BDI as in eRisk: 21 items, the 16th and 18th lettered; bands start at 0, 10, 19 and 30.
pub const ORDEVAL_FORM_BDI: u32 = 1;
/// The same items in the BDI-II manual's bands, which start at 0, 14, 20 and 29.
pub const ORDEVAL_FORM_BDI2: u32 = 2;
/// The PHQ-8; bands start at 0, 5, 10, 15 and 20.
pub const ORDEVAL_FORM_PHQ8: u32 = 3;
/// The PHQ-9, in the same bands.
pub const ORDEVAL_FORM_PHQ9: u32 = 4;

/// An answer is a byte that holds its score. `1 | ORDEVAL_ANSWER_A` is 1a.
pub const ORDEVAL_ANSWER_A: u8 = 64;
/// `1 | ORDEVAL_ANSWER_B` is 1b.
pub const ORDEVAL_ANSWER_B: u8 = 128;

/// Scores predicted answers against true ones, one subject a call.
///
/// The caller owns it, and may copy or move it as bytes. It needs `ordeval_questionnaire_init` or
/// `ordeval_questionnaire_init_items` first, and holds up to 2^32 - 1 subjects.
#[repr(C)]
pub struct ordeval_questionnaire {
    /// Private.
    pub opaque: [u64; 648],
}

const _: () = {
    assert!(size_of::<Questionnaire>() <= size_of::<ordeval_questionnaire>());
    assert!(align_of::<Questionnaire>() == align_of::<ordeval_questionnaire>());
    assert!(ORDEVAL_ANSWER_A == Answer::A && ORDEVAL_ANSWER_B == Answer::B);
};

/// A question, scored in whole numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ordeval_item {
    /// The lowest score.
    pub lowest: u8,
    /// The highest score, at most 63.
    pub highest: u8,
    /// Nonzero if each score above the lowest has an a and a b answer, as in 0 1a 1b 2a 2b.
    pub lettered: u8,
}

/// Means over the subjects, each from 0 to 1. Higher is better.
#[repr(C)]
pub struct ordeval_answer_scores {
    /// The share of answers that match, letter included.
    pub ahr: f64,
    /// 1 less an answer's distance from the truth over its item's span.
    pub acr: f64,
    /// The same, for the total.
    pub adodl: f64,
    /// The share of totals in the right severity band.
    pub dchr: f64,
}

/// How well one item was predicted.
#[repr(C)]
pub struct ordeval_item_scores {
    /// The item's own AHR.
    pub hit_rate: f64,
    /// The item's own ACR.
    pub closeness: f64,
    /// The hit rate of always giving the commonest true answer.
    pub commonest_hit_rate: f64,
    /// That answer; the lowest, if several are as common.
    pub commonest: u8,
}

/// The Rust type behind a pointer. Any bytes are valid for it, and it fits.
const fn inner<T: FromBytes>(questionnaire: *const ordeval_questionnaire) -> *mut T {
    questionnaire.cast_mut().cast()
}

#[inline(always)]
unsafe fn write(
    questionnaire: *mut ordeval_questionnaire,
    change: impl FnOnce(&mut Questionnaire) -> Result<()>,
) -> Result<()> {
    // SAFETY: the crate's contract.
    change(unsafe { exclusive(inner(questionnaire)) }?)
}

#[inline(always)]
unsafe fn read<T>(
    questionnaire: *const ordeval_questionnaire,
    output: *mut T,
    reading: impl FnOnce(&Questionnaire) -> Result<T>,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        give(output, || {
            let questionnaire = shared::<Questionnaire>(inner(questionnaire))?;
            questionnaire.form()?;
            reading(questionnaire)
        })
    }
}

fn to_c(Scores { ahr, acr, adodl, dchr }: Scores) -> ordeval_answer_scores {
    ordeval_answer_scores { ahr, acr, adodl, dchr }
}

/// Makes `questionnaire` an empty one for `form`, an `ORDEVAL_FORM_` constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_init(
    questionnaire: *mut ordeval_questionnaire,
    form: u32,
) -> Status {
    let form = match form {
        ORDEVAL_FORM_BDI => &Form::BDI,
        ORDEVAL_FORM_BDI2 => &Form::BDI2,
        ORDEVAL_FORM_PHQ8 => &Form::PHQ8,
        ORDEVAL_FORM_PHQ9 => &Form::PHQ9,
        _ => return Status::InvalidArgument,
    };
    // SAFETY: the crate's contract.
    run(|| unsafe { init(questionnaire, form) })
}

unsafe fn init(questionnaire: *mut ordeval_questionnaire, form: &Form) -> Result<()> {
    // SAFETY: the crate's contract. The bytes are cleared before a reference is made to them.
    unsafe {
        crate::pointer::check(questionnaire)?;
        questionnaire.write_bytes(0, 1);
        (*inner::<Questionnaire>(questionnaire)).init(form);
    }
    Ok(())
}

/// Makes `questionnaire` an empty one for your own items: up to 64, which take up to 256 answers
/// between them. `band_starts` holds the totals at which two to nine severity bands start, rising
/// from the lowest possible. Gives `ORDEVAL_INVALID_CONFIG` or `ORDEVAL_INVALID_BANDS` otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_init_items(
    questionnaire: *mut ordeval_questionnaire,
    items: *const ordeval_item,
    item_count: usize,
    band_starts: *const f32,
    band_count: usize,
) -> Status {
    let to_rust = |item: &ordeval_item| match item.lettered {
        0 => Item::plain(item.lowest, item.highest),
        _ => Item::lettered(item.lowest, item.highest),
    };
    // SAFETY: the crate's contract. The inputs are read in full before the state is written.
    run(|| unsafe {
        let items = array(items, item_count)?.iter().map(to_rust);
        init(
            questionnaire,
            Form::from_items(items, array(band_starts, band_count)?)
                .as_ref()
                .map_err(|&status| status)?,
        )
    })
}

/// Forgets every subject and zeroes the counters. Keeps the items and bands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_reset(
    questionnaire: *mut ordeval_questionnaire,
) -> Status {
    run(|| {
        // SAFETY: the crate's contract.
        let questionnaire = unsafe { exclusive::<Questionnaire>(inner(questionnaire)) }?;
        questionnaire.form()?;
        questionnaire.reset();
        Ok(())
    })
}

/// Takes one subject's `n` true and `n` predicted answers, in the order of the items. A subject is
/// refused and counted for `ORDEVAL_UNKNOWN_ANSWER` or `ORDEVAL_WRONG_ANSWER_COUNT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_push(
    questionnaire: *mut ordeval_questionnaire,
    truth: *const u8,
    prediction: *const u8,
    n: usize,
) -> Status {
    // SAFETY: the crate's contract; an `Answer` is any byte, and neither array lies in the state.
    run(|| unsafe {
        let [truth, prediction] = [array(truth.cast(), n)?, array(prediction.cast(), n)?];
        for answers in [truth, prediction] {
            apart((questionnaire, size_of::<ordeval_questionnaire>()), (answers, n))?;
        }
        write(questionnaire, |questionnaire| questionnaire.push(truth, prediction))
    })
}

/// Adds the subjects and counters of `from`, which must have the same items and bands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_merge(
    into: *mut ordeval_questionnaire,
    from: *const ordeval_questionnaire,
) -> Status {
    const SIZE: usize = size_of::<ordeval_questionnaire>();
    // SAFETY: the crate's contract, and the two share no memory.
    run(|| unsafe {
        let other = shared(inner(from))?;
        apart((into, SIZE), (from, SIZE))?;
        write(into, |into| into.merge(other))
    })
}

/// Reads a token of `length` bytes, such as "2" or "1b", as an answer to the item at `index`,
/// from 0. Gives `ORDEVAL_UNKNOWN_ANSWER` unless the item takes it, and
/// `ORDEVAL_WRONG_ANSWER_COUNT` for an index past the last item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_parse_answer(
    questionnaire: *const ordeval_questionnaire,
    index: usize,
    token: *const c_char,
    length: usize,
    answer: *mut u8,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read(questionnaire, answer, |questionnaire| {
            Ok(questionnaire.form()?.parse_answer(index, array(token.cast(), length)?)?.0)
        })
    }
}

/// How well the item at `index`, from 0, was predicted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_item_scores(
    questionnaire: *const ordeval_questionnaire,
    index: usize,
    scores: *mut ordeval_item_scores,
) -> Status {
    let reading = |questionnaire: &Questionnaire| {
        questionnaire.item_scores(index).map(|item| ordeval_item_scores {
            hit_rate: item.hit_rate,
            closeness: item.closeness,
            commonest_hit_rate: item.commonest_hit_rate,
            commonest: item.commonest.0,
        })
    };
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, scores, reading) }
}

/// The number of subjects taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_count(
    questionnaire: *const ordeval_questionnaire,
    count: *mut u64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, count, |state| Ok(state.count())) }
}

/// The numbers of subjects refused for their true answers, and for their predicted ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_counters(
    questionnaire: *const ordeval_questionnaire,
    counters: *mut Counters,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, counters, |state| Ok(state.counters())) }
}

/// AHR, ACR, ADODL and DCHR of the predictions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_scores(
    questionnaire: *const ordeval_questionnaire,
    scores: *mut ordeval_answer_scores,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, scores, |state| state.scores().map(to_c)) }
}

/// The exact expected scores of picking each item's answer at random, all equally likely.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_random_scores(
    questionnaire: *const ordeval_questionnaire,
    scores: *mut ordeval_answer_scores,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, scores, |state| state.random_scores().map(to_c)) }
}

/// The scores of giving `answer` to every item, for every subject. Its letter applies where an
/// item needs one, and is a if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_constant_scores(
    questionnaire: *const ordeval_questionnaire,
    answer: u8,
    scores: *mut ordeval_answer_scores,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, scores, |state| state.constant_scores(Answer(answer)).map(to_c)) }
}

/// The scores of giving every subject the same `n` answers, one to each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_fixed_scores(
    questionnaire: *const ordeval_questionnaire,
    answers: *const u8,
    n: usize,
    scores: *mut ordeval_answer_scores,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read(questionnaire, scores, |state| state.fixed_scores(array(answers.cast(), n)?).map(to_c))
    }
}

/// For each measure, the most that giving every subject the same answers can score.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_questionnaire_best_constant_scores(
    questionnaire: *const ordeval_questionnaire,
    scores: *mut ordeval_answer_scores,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(questionnaire, scores, |state| state.best_constant_scores().map(to_c)) }
}
