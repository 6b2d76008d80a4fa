//! `--require`: a test that the results must pass.

use std::str::FromStr;

use anyhow::{Result, ensure};
use ordeval::Measure;
use ordeval_analysis::Subset;
use ordeval_analysis::score::{Card, Entry};

use crate::input::finite;

type Part = fn(&Entry) -> Option<ordeval::Result<f64>>;

const PARTS: [(&str, Part); 6] = [
    ("value", |entry| Some(entry.value)),
    ("low", |entry| Some(entry.interval?.map(|bounds| bounds.low))),
    ("high", |entry| Some(entry.interval?.map(|bounds| bounds.high))),
    ("mean", |entry| Some(entry.mean?.map(|mean| mean.value))),
    ("within", |entry| entry.within),
    ("skill", |entry| entry.skill.map(Ok)),
];

/// `[NAME:]MEASURE[.PART]`, a comparison and a number.
#[derive(Clone)]
pub(super) struct Requirement {
    text: String,
    name: Option<String>,
    pub measure: Measure,
    part: Part,
    holds: fn(&f64, &f64) -> bool,
    limit: f64,
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, test) = text
            .rsplit_once(':')
            .map_or((None, text), |(name, test)| (Some(name.trim().to_lowercase()), test));
        let sign = test.find(['<', '>']).ok_or("expected a test such as 'ccc>=0.6', in quotes")?;
        let (subject, limit) = (test[..sign].trim().to_lowercase(), &test[sign + 1..]);
        let holds = match (test[sign..].starts_with('>'), limit.starts_with('=')) {
            (true, true) => f64::ge,
            (true, false) => f64::gt,
            (false, true) => f64::le,
            (false, false) => f64::lt,
        };
        let (key, part) = subject.split_once('.').unwrap_or((&subject, "value"));
        let keys = || Measure::ALL.map(Measure::key).join(", ");
        let measure =
            Measure::from_key(key).ok_or_else(|| format!("the measures are {}", keys()))?;
        let part = PARTS.iter().find(|(name, _)| *name == part).map(|&(_, part)| part);
        let part = part.ok_or_else(|| {
            format!("a measure's parts are {}", PARTS.map(|(name, _)| name).join(", "))
        })?;
        let limit = finite(limit.strip_prefix('=').unwrap_or(limit))?;
        Ok(Self { text: text.into(), name, measure, part, holds, limit })
    }
}

impl Requirement {
    /// A sentence for each result that fails. One with no value fails too.
    pub fn failures(&self, cards: &[Card]) -> Result<Vec<String>> {
        let is_meant =
            |card: &&Card| self.name.as_ref().is_none_or(|name| names(card).contains(name));
        ensure!(
            cards.iter().any(|card| is_meant(&card)),
            "--require '{}' names no column or --by value that was scored",
            self.text
        );
        let failure = |card: &Card| {
            let found = match card.entry(self.measure).and_then(self.part) {
                Some(Ok(value)) if (self.holds)(&value, &self.limit) => return None,
                Some(Ok(value)) => value.to_string(),
                Some(Err(status)) => format!("no value ({status})"),
                None => "no such value".into(),
            };
            Some(format!("not met: {}; {} has {found}", self.text, card.title()))
        };
        Ok(cards.iter().filter(is_meant).filter_map(failure).collect())
    }
}

/// What a requirement may call a result: either column, its value of `--by`, or `COLUMN:VALUE`.
fn names(card: &Card) -> Vec<String> {
    let columns = [card.data.name, card.system.name];
    let mut names = columns.map(String::from).to_vec();
    if let Some(Subset { column: by, value }) = card.data.subset {
        names.push(value.into());
        names.extend(columns.into_iter().chain([by]).map(|column| format!("{column}:{value}")));
    }
    names.iter().map(|name| name.to_lowercase()).collect()
}
