//! Questionnaire scores against their definitions and known answers.

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

use ordeval::questionnaire::{Answer, Form, Item, Questionnaire, Scores};
use ordeval::{Counters, Scale, Status};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

type Sheet = Vec<Answer>;

fn as_array(scores: Scores) -> [f64; 4] {
    [scores.ahr, scores.acr, scores.adodl, scores.dchr]
}

#[track_caller]
fn assert_near(found: ordeval::Result<Scores>, expected: [f64; 4]) {
    let found = as_array(found.unwrap());
    let near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12);
    assert!(near, "{found:?} is not {expected:?}");
}

fn sheet(text: &str) -> Sheet {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn scored(form: &Form, subjects: &[(Sheet, Sheet)]) -> Questionnaire {
    let mut questionnaire = Questionnaire::new(form);
    for (truth, prediction) in subjects {
        questionnaire.push(truth, prediction).unwrap();
    }
    questionnaire
}

fn mean(rows: impl ExactSizeIterator<Item = [f64; 4]>) -> [f64; 4] {
    let count = rows.len() as f64;
    rows.fold([0.0; 4], |sums, row| [0, 1, 2, 3].map(|i| sums[i] + row[i] / count))
}

/// A small form, written out with no help from the library.
#[derive(Clone, Debug)]
struct Case {
    /// Each item's lowest score, highest score, and whether it is lettered.
    items: Vec<(u8, u8, bool)>,
    second_band: u32,
}

impl Case {
    fn form(&self) -> Form {
        let item = |&(lowest, highest, lettered): &(u8, u8, bool)| match lettered {
            true => Item::lettered(lowest, highest),
            false => Item::plain(lowest, highest),
        };
        let lowest = self.items.iter().map(|item| f32::from(item.0)).sum();
        Form::from_items(self.items.iter().map(item), &[lowest, self.second_band as f32]).unwrap()
    }

    /// Every way to fill the form in.
    fn sheets(&self) -> Vec<Sheet> {
        let mut texts = vec![String::new()];
        for &(lowest, highest, lettered) in &self.items {
            let mut tokens = vec![lowest.to_string()];
            for score in lowest + 1..=highest {
                let letters: &[&str] = if lettered { &["a", "b"] } else { &[""] };
                tokens.extend(letters.iter().map(|letter| format!("{score}{letter}")));
            }
            let longer = |text| tokens.iter().map(move |token| format!("{text} {token}"));
            texts = texts.iter().flat_map(longer).collect();
        }
        texts.iter().map(|text| sheet(text)).collect()
    }

    /// One subject's four scores.
    fn by_definition(&self, truth: &Sheet, prediction: &Sheet) -> [f64; 4] {
        let score = |answer: &Answer| f64::from(answer.score());
        let (mut hits, mut closeness, mut whole_span) = (0.0, 0.0, 0.0);
        for ((item, truth), prediction) in self.items.iter().zip(truth).zip(prediction) {
            let span = f64::from(item.1 - item.0);
            hits += f64::from(truth == prediction);
            closeness += (span - (score(truth) - score(prediction)).abs()) / span;
            whole_span += span;
        }
        let [a, b]: [f64; 2] = [truth, prediction].map(|sheet| sheet.iter().map(score).sum());
        let (items, cut) = (self.items.len() as f64, f64::from(self.second_band));
        let same_band = f64::from((a < cut) == (b < cut));
        [hits / items, closeness / items, 1.0 - (a - b).abs() / whole_span, same_band]
    }
}

fn cases() -> impl Strategy<Value = (Case, Vec<(Sheet, Sheet)>)> {
    let item = (0..3u8, 1..4u8, any::<bool>());
    (vec(item, 1..4), any::<u32>()).prop_flat_map(|(items, cut)| {
        let lowest: u32 = items.iter().map(|item| u32::from(item.0)).sum();
        let span: u32 = items.iter().map(|item| u32::from(item.1)).sum();
        let items =
            items.iter().map(|&(low, span, lettered)| (low, low + span, lettered)).collect();
        let case = Case { items, second_band: lowest + 1 + cut % span };
        let sheets = select(case.sheets());
        (Just(case), vec((sheets.clone(), sheets), 1..12))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scores_match_their_definitions((case, subjects) in cases()) {
        let questionnaire = scored(&case.form(), &subjects);
        let expected = mean(subjects.iter().map(|(t, p)| case.by_definition(t, p)));
        assert_near(questionnaire.scores(), expected);
        for index in 0..case.items.len() {
            let alone = Case { items: vec![case.items[index]], second_band: 0 };
            let rates = |guess: Option<Answer>| mean(subjects.iter().map(|(t, p)| {
                alone.by_definition(&vec![t[index]], &vec![guess.unwrap_or(p[index])])
            }));
            let found = questionnaire.item_scores(index).unwrap();
            let best = alone.sheets().iter().map(|s| rates(Some(s[0]))[0]).fold(0.0, f64::max);
            prop_assert!((found.hit_rate - rates(None)[0]).abs() < 1e-12);
            prop_assert!((found.closeness - rates(None)[1]).abs() < 1e-12);
            prop_assert!((found.commonest_hit_rate - best).abs() < 1e-12);
            prop_assert!((rates(Some(found.commonest))[0] - best).abs() < 1e-12);
        }
    }

    #[test]
    fn chance_matches_trying_every_sheet((case, subjects) in cases()) {
        let questionnaire = scored(&case.form(), &subjects);
        let mut all = Vec::new();
        for guess in case.sheets() {
            let expected = mean(subjects.iter().map(|(t, _)| case.by_definition(t, &guess)));
            assert_near(questionnaire.fixed_scores(&guess), expected);
            all.push(expected);
        }
        let best = [0, 1, 2, 3].map(|i| all.iter().map(|row| row[i]).fold(0.0, f64::max));
        assert_near(questionnaire.best_constant_scores(), best);
        assert_near(questionnaire.random_scores(), mean(all.into_iter()));
    }

    #[test]
    fn merging_equals_one_pass((case, subjects) in cases(), split: usize) {
        let form = case.form();
        let (first, second) = subjects.split_at(split % (subjects.len() + 1));
        let mut merged = scored(&form, first);
        merged.merge(&scored(&form, second)).unwrap();
        prop_assert_eq!(&merged, &scored(&form, &subjects));
        merged.reset();
        prop_assert_eq!(merged, Questionnaire::new(&form));
    }
}

fn bdi(others: &str, sleep: &str, appetite: &str) -> Sheet {
    let mut answers = sheet(others).repeat(21);
    (answers[15], answers[17]) = (sleep.parse().unwrap(), appetite.parse().unwrap());
    answers
}

#[test]
fn a_letter_matters_only_to_hits() {
    let questionnaire = scored(&Form::BDI, &[(bdi("1", "1a", "1b"), bdi("1", "1b", "1b"))]);
    assert_eq!(as_array(questionnaire.scores().unwrap()), [20.0 / 21.0, 1.0, 1.0, 1.0]);
    assert_near(questionnaire.constant_scores(Answer(0)), [0.0, 2.0 / 3.0, 2.0 / 3.0, 0.0]);
    assert_eq!(questionnaire.constant_scores(Answer(4)), Err(Status::UnknownAnswer));
    let random_ahr = (19.0 / 4.0 + 2.0 / 7.0) / 21.0;
    assert!((questionnaire.random_scores().unwrap().ahr - random_ahr).abs() < 1e-15);

    let questionnaire = scored(&Form::BDI, &[(bdi("1", "1b", "1b"), bdi("0", "0", "0"))]);
    assert_near(questionnaire.constant_scores(Answer(1)), [19.0 / 21.0, 1.0, 1.0, 1.0]);
    assert_near(questionnaire.constant_scores(Answer(1 | Answer::B)), [1.0; 4]);
}

#[test]
fn presets_total_to_their_scales() {
    let scales = [Form::PHQ8, Form::PHQ9, Form::BDI, Form::BDI2].map(|form| form.scale());
    assert_eq!(scales, [Scale::PHQ8, Scale::PHQ9, Scale::BDI, Scale::BDI2]);
    assert_eq!(Form::new(&[Item::plain(0, 3); 8], &[0., 5., 10., 15., 20.]), Ok(Form::PHQ8));
    assert_eq!(Form::BDI.total(&bdi("2", "3b", "0")), Ok(41));
}

#[test]
fn tokens_are_read_strictly() {
    for token in ["0", "3", "1a", "3b", "63"] {
        assert_eq!(token.parse::<Answer>().unwrap().to_string(), token);
    }
    assert_eq!(Answer::parse(b"2B"), Answer::parse(b"2b"));
    for token in ["", "a", "1c", "1ab", "-1", "1.0", " 1", "64", "100"] {
        assert_eq!(token.parse::<Answer>(), Err(Status::UnknownAnswer), "{token}");
    }
    for (index, token) in [(0, "4"), (0, "1a"), (15, "1"), (15, "0a"), (17, "4a")] {
        assert_eq!(Form::BDI.parse_answer(index, token.as_bytes()), Err(Status::UnknownAnswer));
    }
}

#[test]
fn an_item_takes_just_the_answers_that_it_lists() {
    for (lowest, highest) in [(0, 1), (0, 3), (1, 7), (0, 63), (62, 63)] {
        for item in [Item::plain(lowest, highest), Item::lettered(lowest, highest)] {
            for answer in (0..=u8::MAX).map(Answer) {
                let listed = item.answers().position(|taken| taken == answer);
                assert_eq!(item.position(answer), listed.ok_or(Status::UnknownAnswer));
            }
        }
    }
}

#[test]
fn a_bad_subject_changes_only_a_counter() {
    let (good, unknown) = (bdi("2", "0", "3a"), bdi("2", "0", "3"));
    let mut questionnaire = scored(&Form::BDI, &[(good.clone(), bdi("1", "2a", "0"))]);
    let read = |q: &Questionnaire| (q.count(), q.scores(), q.random_scores());
    let before = read(&questionnaire);
    assert_eq!(questionnaire.push(&unknown, &good), Err(Status::UnknownAnswer));
    assert_eq!(questionnaire.push(&good, &unknown), Err(Status::UnknownAnswer));
    assert_eq!(questionnaire.push(&good, &good[1..]), Err(Status::WrongAnswerCount));
    assert_eq!(questionnaire.merge(&Questionnaire::new(&Form::BDI2)), Err(Status::UnlikeScales));
    assert_eq!(read(&questionnaire), before);
    questionnaire.merge(&questionnaire.clone()).unwrap();
    let expected = Counters { bad_truth: 2, bad_predictions: 4, wild_predictions: 0 };
    assert_eq!(questionnaire.counters(), expected);
    assert_eq!(questionnaire.item_scores(21), Err(Status::InvalidArgument));
    assert_eq!(questionnaire.fixed_scores(&good[1..]), Err(Status::WrongAnswerCount));
}

#[test]
fn bad_forms_are_refused() {
    let (item, starts) = (Item::plain(0, 3), [0.0, 1.0]);
    let bad_items: [&[Item]; 6] = [
        &[],
        &[Item::plain(0, 1); 65],
        &[Item::plain(0, 4); 52],
        &[Item::plain(2, 2)],
        &[Item::plain(3, 0)],
        &[Item::plain(0, 64)],
    ];
    for items in bad_items {
        assert_eq!(Form::new(items, &starts), Err(Status::InvalidConfig));
    }
    let bad_starts: [&[f32]; 6] = [&[], &[0.], &[1., 3.], &[0., 7.], &[0., 3., 3.], &[0., 2.5]];
    for starts in bad_starts {
        assert_eq!(Form::new(&[item; 2], starts), Err(Status::InvalidBands));
    }
}

#[test]
fn the_largest_form_fills_up_without_wrapping() {
    let form = Form::new(&[Item::plain(0, 63); 4], &[0.0, 126.0]).unwrap();
    let subject = [(sheet("63 63 63 63"), sheet("0 0 0 63"))];
    let (one, mut full) = (scored(&form, &subject), scored(&form, &subject));
    for _ in 1..32 {
        full.merge(&full.clone()).unwrap();
        full.merge(&one).unwrap();
    }
    assert_eq!(full.count(), u64::from(Questionnaire::MAX_SUBJECTS));
    assert_eq!(full.push(&subject[0].0, &subject[0].1), Err(Status::Full));
    assert_eq!(full.merge(&one), Err(Status::Full));
    assert_near(full.scores(), [0.25, 0.25, 0.25, 0.0]);
    assert_near(full.random_scores(), as_array(one.random_scores().unwrap()));
    assert!((full.random_scores().unwrap().adodl - 0.5).abs() < 1e-12);
}

#[test]
fn nothing_is_defined_without_subjects() {
    let mut questionnaire = Questionnaire::UNSET;
    assert_eq!(questionnaire.push(&[], &[]), Err(Status::NotInitialised));
    assert_eq!(questionnaire.scores(), Err(Status::NotInitialised));
    questionnaire.init(&Form::PHQ9);
    assert_eq!(questionnaire.scores(), Err(Status::NoSamples));
    assert_eq!(questionnaire.item_scores(0), Err(Status::NoSamples));
    assert_eq!(questionnaire.random_scores(), Err(Status::NoSamples));
    assert_eq!(questionnaire.best_constant_scores(), Err(Status::NoSamples));
}

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn erisk_files_give_their_expected_scores() {
    let folder = env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is not set");
    let read = |name| fs::read_to_string(Path::new(&folder).join("layouts").join(name)).unwrap();
    let by_subject = |name| -> HashMap<String, Sheet> {
        let text = read(name);
        let rows = text.lines().map(|line| line.split_once(char::is_whitespace).unwrap());
        rows.map(|(subject, answers)| (subject.into(), sheet(answers))).collect()
    };
    let predictions = by_subject("erisk-predictions.txt");
    let mut questionnaire = Questionnaire::new(&Form::BDI);
    for (subject, truth) in by_subject("erisk-truth.txt") {
        questionnaire.push(&truth, &predictions[&subject]).unwrap();
    }
    let expected: serde_json::Value = serde_json::from_str(&read("expected.json")).unwrap();
    let value = |key| expected["erisk"][key].as_f64().unwrap();
    assert_eq!(questionnaire.count() as f64, value("n"));
    assert_near(questionnaire.scores(), ["ahr", "acr", "adodl", "dchr"].map(value));
}
