//! Each measure's plain mean over several results, such as arousal's and valence's.

use ordeval::{Measure, Result, Status};

use super::card::Card;
use crate::format::listed;

pub(super) struct Mean {
    /// What it is the mean of, such as `arousal and valence`.
    pub over: String,
    pub values: Vec<(Measure, Result<f64>)>,
}

impl Mean {
    /// The mean over different columns of truth, or over the subsets of one. Any other mix of
    /// results, such as several systems on the same truth, has none.
    pub fn of(cards: &[Card]) -> Option<Self> {
        let [first, _, ..] = cards else { return None };
        let is_like_first = |card: &Card| {
            (card.data.name, card.system.name) == (first.data.name, first.system.name)
        };
        let over = if cards.iter().all(|card| card.data.subset == first.data.subset) {
            let names: Vec<_> = cards.iter().map(|card| card.data.name).collect();
            names.windows(2).all(|pair| pair[0] != pair[1]).then(|| listed(&names))?
        } else if cards.iter().all(is_like_first) {
            let values = cards.iter().map(|card| Some(card.data.subset?.value));
            let values: Vec<_> = values.collect::<Option<_>>()?;
            format!("{} = {}", first.data.subset?.column, listed(&values))
        } else {
            return None;
        };
        let mean = |measure| {
            let value = |card: &Card| card.entry(measure).ok_or(Status::NotKept)?.value;
            Ok(cards.iter().map(value).sum::<Result<f64>>()? / cards.len() as f64)
        };
        let values = first.entries.iter().map(|entry| (entry.measure, mean(entry.measure)));
        Some(Self { over, values: values.collect() })
    }
}
