use std::array;
use std::collections::BTreeSet;

use bdi_estimator::experiment::{self, Series, Spread};
use bdi_estimator::hints::{self, Hints};
use bdi_estimator::level::{Level, Positive};
use bdi_estimator::runs::{Answers, Estimate, Run};
use bdi_estimator::ss3::{Model, Parameters};
use bdi_estimator::{Random, synthetic};
use ordeval::questionnaire::{Form, Questionnaire, Scores};
use rand::SeedableRng;

/// Many forms for one subject, whose even items are hinted.
fn forms(run: Run, level: u32) -> Vec<Answers> {
    let hinted = array::from_fn(|item| item % 2 == 0);
    let estimate = Estimate { level: Level::new(level).unwrap(), hinted };
    let random = &mut Random::seed_from_u64(level.into());
    (0..400).map(|_| run.answer(&estimate, random)).collect()
}

fn totals(run: Run, level: u32) -> BTreeSet<u32> {
    forms(run, level).iter().map(|form| Form::BDI.total(form).unwrap()).collect()
}

fn assert_shares(run: Run, level: u32, parity: usize, expected: [f64; 4]) {
    let forms = forms(run, level);
    let answers = forms.iter().flat_map(|form| form.iter().skip(parity).step_by(2));
    for (score, expected) in (0..).zip(expected) {
        let count = answers.clone().filter(|answer| answer.score() == score).count();
        let share = count as f64 / answers.clone().count() as f64;
        let slack = if expected == 0.0 { 0.0 } else { 0.03 };
        assert!((share - expected).abs() <= slack, "{run:?} at {level}: {score} has {share}");
    }
}

#[test]
fn confidence_maps_to_the_papers_level() {
    let level = |confidence| Level::from_confidence(confidence).total();
    assert_eq!(level(0.941), 55);
    assert_eq!(Level::from_confidence(0.941).band_name(), "severe");
    assert_eq!([-5.0, -0.01, 0.0, 0.25, 0.5, 0.75, 1.0].map(level), [0, 0, 0, 10, 19, 30, 63]);
    assert_eq!([0.2499, 0.4999, 0.7499, 0.9999].map(level), [9, 18, 29, 63]);
}

#[test]
fn every_run_answers_zero_at_level_zero() {
    for run in Run::ALL {
        assert_eq!(totals(run, 0), [0].into());
    }
}

#[test]
fn a_spreads_the_level_evenly() {
    for level in 0..=63 {
        assert_eq!(totals(Run::A, level), [level].into());
    }
    for parity in [0, 1] {
        assert_shares(Run::A, 28, parity, [0.0, 2.0 / 3.0, 1.0 / 3.0, 0.0]);
    }
}

#[test]
fn b_fills_the_band_and_stays_in_it() {
    for band in [0..=9, 10..=18, 19..=29, 30..=63] {
        for level in [(*band.start()).max(1), *band.end()] {
            assert_eq!(totals(Run::B, level), band.clone().collect());
        }
    }
}

#[test]
fn c_follows_hints_and_d_ignores_them() {
    let third = 1.0 / 3.0;
    for (level, expected, uniform) in [
        (20, 0, [0.5, 0.5, 0.0, 0.0]),
        (21, 1, [0.5, 0.5, 0.0, 0.0]),
        (22, 1, [third, third, third, 0.0]),
        (55, 2, [0.25; 4]),
        (63, 3, [0.25; 4]),
    ] {
        assert_shares(Run::C, level, 0, array::from_fn(|score| f64::from(score == expected)));
        assert_shares(Run::C, level, 1, uniform);
        assert_shares(Run::D, level, 0, uniform);
        assert_shares(Run::D, level, 1, uniform);
    }
}

#[test]
fn e_draws_from_the_printed_chances() {
    assert_shares(Run::E, 20, 0, [0.9, 0.1, 0.0, 0.0]);
    assert_shares(Run::E, 21, 1, [0.2, 0.6, 0.1, 0.1]);
    assert_shares(Run::E, 62, 0, [0.15, 0.25, 0.5, 0.1]);
    assert_shares(Run::E, 63, 1, [0.1, 0.2, 0.3, 0.4]);
}

#[test]
fn a_hint_is_a_whole_word_in_a_first_person_sentence() {
    let hints = Hints::parse(hints::DEFAULT).unwrap();
    let items = |post| {
        let found = (1..).zip(hints.find(&[post]));
        found.filter_map(|(item, hinted)| hinted.then_some(item)).collect::<Vec<u8>>()
    };
    assert_eq!(items("I’m SAD"), [1]);
    assert_eq!(items("Failing again, my plans never work\u{a0} out!"), [2, 3]);
    for post in ["It is sad", "I left. Sad film", "my saddle", "sad mystery", "sad iñigo"] {
        assert!(items(post).is_empty(), "{post}");
    }
}

#[test]
fn boxes_hold_the_quartiles_and_extremes() {
    let scores = [0.5, 0.0, 1.0, 0.75, 0.25].map(|acr| Scores { acr, ..Scores::default() });
    let series = Series { name: String::new(), is_baseline: false, scores: scores.into() };
    let expected = Spread { lowest: 0.0, quartiles: [25.0, 50.0, 75.0], highest: 100.0 };
    assert_eq!(series.spreads()[1], expected);
}

#[test]
fn figure_2_shows_what_the_page_says() {
    let random = &mut Random::seed_from_u64(!2019);
    let corpus = synthetic::Corpus::generate(random);
    let model = Model::train(&corpus.training, Parameters::default()).unwrap();
    let positive = Positive::find(&model, synthetic::POSITIVE).unwrap();
    let hints = Hints::parse(hints::DEFAULT).unwrap();
    let estimates = corpus.subjects.iter().map(|subject| Estimate {
        level: Level::from_confidence(positive.confidence(&model.classify(&subject.posts))),
        hinted: hints.find(&subject.posts),
    });
    let estimates: Vec<_> = estimates.collect();
    let all = experiment::repeat(&estimates, &corpus.truths, 1000, random).unwrap();
    let spreads: Vec<_> = all.iter().map(Series::spreads).collect();
    let [a, b, c, d, e, guess, _, ones] = spreads[..] else { panic!("eight series") };
    let [ahr, acr, adodl, dchr] = [0, 1, 2, 3];
    let median = |spread: Spread| spread.quartiles[1];

    // The paper's footnote 8: only these three are not left to chance.
    let fixed = [a, b, c, d, e].map(|run| run.map(|spread| spread.lowest == spread.highest));
    assert_eq!(fixed[..2], [[false, false, true, true], [false, false, false, true]]);
    assert_eq!(fixed[2..], [[false; 4]; 3]);
    assert_eq!(a[dchr], b[dchr]);

    for run in [a, b, c, d, e] {
        assert!(run.into_iter().zip(guess).all(|(run, guess)| median(run) > median(guess)));
        assert!(median(run[adodl]) >= median(e[adodl]));
    }
    assert!([b, d, e].iter().all(|run| median(ones[acr]) > median(run[acr])));
    assert!(median(c[ahr]) < median(d[ahr]) && median(c[acr]) > median(d[acr]));

    let mut exact = Questionnaire::new(&Form::BDI);
    corpus.truths.iter().for_each(|truth| exact.push(truth, truth).unwrap());
    let exact = exact.random_scores().unwrap().ahr;
    assert_eq!(format!("{:.2}", 100.0 * exact), "23.98");
    let simulated = all[5].scores.iter().map(|scores| scores.ahr).sum::<f64>() / 1000.0;
    assert!((simulated - exact).abs() < 0.003, "{simulated}");
}
