use std::collections::BTreeMap;
use std::process::Command;

use bdi_estimator::Random;
use bdi_estimator::corpus::Category;
use bdi_estimator::level::Positive;
use bdi_estimator::ss3::{Model, Parameters};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

fn train(texts: &[&str], parameters: Parameters) -> anyhow::Result<Model> {
    let category =
        |(name, text): (char, &&str)| Category { name: name.into(), texts: vec![text.to_string()] };
    Model::train(&('a'..).zip(texts).map(category).collect::<Vec<_>>(), parameters)
}

fn weather() -> Model {
    let texts = ["the the the the rain rain rain rain fog fog once", "the the the the rain rain"];
    train(&texts, Parameters { sigma: 1.0, ..Parameters::default() }).unwrap()
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(close, "{found:?} is not {expected:?}");
}

#[test]
fn word_values_follow_the_equations() {
    let model = weather();
    let at_median = 0.5 - 0.5 * 3f64.tanh();
    let sanction = |other: f64| (1.0 - other) / (1.0 + other);
    assert_eq!(model.classify(&["fog"]), [0.5, 0.0]);
    assert_eq!(model.classify(&["once unseen"]), [0.0, 0.0]);
    assert_close(&model.classify(&["the"]), &[at_median * sanction(at_median); 2]);
    assert_close(&model.classify(&["rain"]), &[0.5 * sanction(at_median), at_median / 6.0]);
}

#[test]
fn three_categories_use_the_mean_deviation() {
    let model = train(&["x x", "y y", "z z"], Parameters::default()).unwrap();
    // The local values are 1, 0 and 0: the median is 0 and the deviation 1/3.
    let (own, claims) = (0.5 + 0.5 * 6f64.tanh(), 2.0 - 3f64.tanh());
    assert_close(&model.classify(&["x"]), &[own * (3.0 - claims) / (2.0 * claims), 0.0, 0.0]);
    assert!(Positive::find(&model, "a").unwrap_err().to_string().contains("two categories"));
}

#[test]
fn posts_and_words_add_up_to_the_whole() {
    let (model, posts) = (weather(), ["Fog, rain.", "the FOG", "fog once"]);
    let mut running = [0.0; 2];
    for (index, post) in posts.iter().enumerate() {
        model.update(&mut running, post);
        assert_eq!(model.classify(&[posts[..=index].join(" ")]), running);
    }
    let evidence = model.evidence(&posts, 0);
    let listed: Vec<_> = evidence.iter().map(|one| (one.word.as_str(), one.uses)).collect();
    assert_eq!(listed, [("fog", 3), ("rain", 1), ("the", 1)]);
    assert_close(&[evidence.iter().map(|one| one.weight).sum()], &running[..1]);
}

#[test]
fn words_are_split_as_a_naive_splitter_does_and_survive_saving() {
    let ascii = (0..128u8).map(|byte| char::from(byte).to_string());
    let others = ["é", "É", "’", "\u{212a}", "語", "🙂", "abcdefg", "ABCDEFGH", "0123456789abcde"];
    let others = others.into_iter().cycle().take(90).map(String::from);
    let pieces: Vec<_> = ascii.chain(others).collect();
    let random = &mut Random::seed_from_u64(1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    for length in 0..200 {
        let text: String = (0..length).map(|_| pieces.choose(random).unwrap().as_str()).collect();
        let mut expected = BTreeMap::new();
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            *expected.entry(word.to_lowercase()).or_insert(0) += 1;
        }
        let own = format!("ж ж {text} {text}");
        let model = train(&[&own, "я я"], Parameters::default()).unwrap();
        let evidence = model.evidence(&[&text], 0);
        model.save(&path).unwrap();
        assert_eq!(Model::load(&path).unwrap().evidence(&[&text], 0), evidence);
        let found: BTreeMap<_, _> = evidence.into_iter().map(|e| (e.word, e.uses)).collect();
        assert_eq!(found, expected, "{text:?}");
    }
}

#[test]
fn bad_parameters_are_refused() {
    for lambda in [0.0, -1.0, f64::NAN] {
        let error = train(&["x x", "y y"], Parameters { lambda, ..Parameters::default() });
        assert!(error.unwrap_err().to_string().contains("must be above 0"));
    }
}

#[test]
fn confidence_is_the_positive_lead_and_zero_without_evidence() {
    let positive = Positive::find(&weather(), "b").unwrap();
    assert_eq!(positive.confidence(&[1.0, 4.0]), 0.75);
    assert_eq!(positive.confidence(&[4.0, 1.0]), -3.0);
    assert_eq!(positive.confidence(&[0.0, 0.0]), 0.0);
    assert_eq!(positive.confidence(&[4.0, 0.0]), 0.0);
}

#[test]
#[ignore = "needs Python with pyss3"]
fn agrees_with_pyss3() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/compare_pyss3.py");
    let status = Command::new(script).arg(env!("CARGO_BIN_EXE_bdi-estimator")).status();
    assert!(status.unwrap().success());
}
