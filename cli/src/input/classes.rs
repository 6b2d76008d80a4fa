//! Ordered class words.

use std::str::FromStr;

use super::names::folded;
use super::number::Cell;
use crate::scale::Named;

/// Words that stand for numbers.
#[derive(Clone, Debug)]
pub struct Classes {
    words: Vec<(String, f64)>,
    /// Whether the user gave each word's number, so that numbers may stand beside the words.
    pub(super) are_numbered: bool,
}

impl Classes {
    /// The names of a questionnaire's bands.
    pub(super) fn of_bands(is_phq: bool) -> Self {
        let list = "minimal,mild,moderate,moderately severe,severe";
        let words = list.split(',').filter(|word| is_phq || !word.contains(' '));
        let words = words.map(folded).zip((0..).map(f64::from));
        Self { words: words.chain([("none".into(), 0.0)]).collect(), are_numbered: false }
    }

    pub(super) fn value(&self, field: &[u8]) -> Option<f64> {
        let word = Self::spelling(str::from_utf8(field).ok()?);
        self.words.iter().find(|(other, _)| *other == word).map(|&(_, value)| value)
    }

    /// The scale to score on. Words with no numbers of their own do not lie on a preset.
    pub fn scale(&self, given: Option<Named>) -> Option<Named> {
        let values = self.words.iter().map(|&(_, value)| value);
        let (low, high) =
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        let fits = |scale: &Named| self.are_numbered || matches!(scale, Named::Range(..));
        given.filter(fits).or((low < high).then_some(Named::Range(low, high)))
    }

    /// Signs tell classes apart, as in `B+` and `-1`, but the marks between words do not.
    fn spelling(word: &str) -> String {
        let is_words = word.chars().all(|at| at.is_alphabetic() || " _-".contains(at));
        let is_plain = is_words && !word.starts_with('-') && !word.ends_with('-');
        if is_plain { folded(word) } else { word.trim().to_lowercase() }
    }
}

impl FromStr for Classes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let name @ ("phq8" | "phq9" | "bdi" | "bdi2") = &*folded(text) {
            return Ok(Self::of_bands(name.starts_with("phq")));
        }
        let (are_numbered, mut words) = (text.contains('='), Vec::<(String, f64)>::new());
        for (class, place) in text.split(',').zip(0..) {
            let (word, value) = match class.rsplit_once('=') {
                Some((word, value)) => (word, Cell::parse(value.as_bytes()).number()),
                None => (class, (!are_numbered).then_some(f64::from(place))),
            };
            let word = Self::spelling(word);
            if word.is_empty() || words.iter().any(|(other, _)| *other == word) {
                return Err("expected different words, set apart by commas");
            }
            words.push((word, value.ok_or("expected a number for every word, or for none")?));
        }
        if words.len() < 2 {
            Err("expected two words or more")
        } else {
            Ok(Self { words, are_numbered })
        }
    }
}
