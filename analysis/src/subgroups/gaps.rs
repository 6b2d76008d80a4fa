//! Which subgroups can be compared, and the gap between each two.

use std::fmt;

use anyhow::{Context, Result};
use ordeval::measure::interval::Difference;
use ordeval::{Measure, Status};

use super::dependence::{Influences, Link, correlation, influences};
use super::test::test;
use crate::progress::Progress;
use crate::score::Card;
use crate::significance::{Pair, Test, correct};
use crate::unit::Unit;

/// Agreement, rank and error. Each further measure would cost the others power.
const TESTED: [Measure; 3] = [Measure::Ccc, Measure::KendallTauB, Measure::Rmse];
/// With fewer people, groups or rows in a subgroup, the test does not hold its level.
const FEWEST_UNITS: usize = 4;
/// The pairs grow with the square of this.
pub(super) const MOST_SUBGROUPS: usize = 64;

/// Why a gap has no test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// A subgroup has too few people or recordings to stand for others.
    TooFewUnits,
    /// The intervals are not over the same people or recordings.
    UnlikeUnits,
    /// A subgroup has no score or no interval.
    Undefined(Status),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewUnits => {
                write!(formatter, "a subgroup has fewer than {FEWEST_UNITS} people or recordings")
            }
            Self::UnlikeUnits => {
                formatter.write_str("the intervals are not all over people, or all over recordings")
            }
            Self::Undefined(status) => status.fmt(formatter),
        }
    }
}

/// Two subgroups by one measure.
pub type Gap = Pair<Refusal>;

/// One system's scores on the subsets of one column of truth.
pub struct Gaps<'a> {
    /// A card for each subgroup.
    pub cards: Vec<&'a Card<'a>>,
    /// Each two, by each measure in turn. There are none past 64 subgroups.
    pub pairs: Vec<Gap>,
    /// What the tests take to be independent, and whether subgroups share any.
    pub(super) method: Option<(Link, bool)>,
}

impl<'a> Gaps<'a> {
    /// The gaps in each run of two or more `cards` that are subsets of one truth and prediction.
    /// A person must have the same number in every subset, and a recording the same name.
    pub fn among(cards: &'a [Card<'a>], progress: Progress) -> Result<Vec<Self>> {
        let are_akin = |a: &Card, b: &Card| {
            a.data.subset.zip(b.data.subset).is_some_and(|(a, b)| a.column == b.column && a != b)
                && (a.data.name, a.system.name) == (b.data.name, b.system.name)
        };
        let runs = cards.chunk_by(are_akin).filter(|run| run.len() > 1);
        let each = runs.map(|run| Self::new(run.iter().collect(), progress));
        each.collect::<Result<_>>().context("cannot compare the subgroups")
    }

    fn new(cards: Vec<&'a Card<'a>>, progress: Progress) -> Result<Self> {
        if cards.len() > MOST_SUBGROUPS {
            return Ok(Self { cards, pairs: Vec::new(), method: None });
        }
        let is_scored = |&measure: &Measure| cards.iter().all(|own| own.entry(measure).is_some());
        let measures: Vec<_> = TESTED.into_iter().filter(is_scored).collect();
        let mut links: Vec<_> = cards.iter().map(|card| link(card)).collect();
        // Beside subgroups of several recordings, a lone trace is one too few.
        let has_groups = cards.iter().any(|card| !card.data.groups.is_empty());
        for link in links.iter_mut().filter(|link| has_groups && **link == Some(Ok(Link::Unknown)))
        {
            *link = Some(Err(Refusal::TooFewUnits));
        }
        let common = links.iter().flatten().flatten().copied().next();
        for link in links.iter_mut().flatten().filter(|link| link.is_ok() && link.ok() != common) {
            *link = Err(Refusal::UnlikeUnits);
        }
        let fit = Vec::from_iter((0..cards.len()).filter(|&at| matches!(links[at], Some(Ok(_)))));
        let fit_cards: Vec<_> = fit.iter().map(|&place| cards[place]).collect();
        let shared = common.map(|link| influences(&fit_cards, link, &measures, progress));
        let shared = shared.transpose()?.flatten();
        let of = |place: usize| -> Option<&Influences> {
            Some(&shared.as_ref()?[fit.binary_search(&place).ok()?])
        };

        let (count, mut pairs) = (cards.len(), Vec::new());
        for (index, &measure) in measures.iter().enumerate() {
            for places @ [a, b] in (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])) {
                let both = places.map(|place| cards[place]);
                let dependence = || match of(a).zip(of(b)) {
                    Some((a, b)) => Some(correlation([a[index].as_ref()?, b[index].as_ref()?])),
                    // The worst case, since nothing shows how the traces depend on each other.
                    None if common == Some(Link::Unknown) => Some(-1.0),
                    None => Some(0.0),
                };
                let test = links[a].zip(links[b]).map(|(first, second)| {
                    first.and(second)?;
                    test_cards(both, measure, dependence()).map_err(Refusal::Undefined)
                });
                pairs.push(Gap { places, measure, difference: gap(both, measure), test });
            }
        }
        correct(&mut pairs)?;
        Ok(Self { cards, pairs, method: common.map(|link| (link, shared.is_some())) })
    }

    /// The value that the subgroup in a place has.
    pub fn name(&self, place: usize) -> &'a str {
        self.cards[place].data.subset.map_or("", |subset| subset.value)
    }

    /// The column that sets the subgroups apart.
    pub fn column(&self) -> &'a str {
        self.cards[0].data.subset.map_or("", |subset| subset.column)
    }
}

/// What a subgroup may share with others, unless intervals are off.
fn link(card: &Card) -> Option<Result<Link, Refusal>> {
    let (data, people) = (card.data, card.data.people.map(|people| people.count()));
    let (link, units) = match (card.unit?, people) {
        (Unit::Person | Unit::Row, Some(people)) => (Link::People, people),
        (Unit::Person | Unit::Row, None) => (Link::Rows, data.truth.len()),
        // One person's recordings do not stand for a subgroup of people.
        (Unit::Group, _) => (Link::Groups, data.groups.len().min(people.unwrap_or(usize::MAX))),
        // Nor do stretches show how recordings or people differ.
        (Unit::Stretch, None) if data.groups.is_empty() => return Some(Ok(Link::Unknown)),
        (Unit::Stretch, _) => {
            let units = people.unwrap_or(data.groups.len());
            let are_few = units < FEWEST_UNITS;
            return Some(Err(if are_few { Refusal::TooFewUnits } else { Refusal::UnlikeUnits }));
        }
    };
    Some(if units < FEWEST_UNITS { Err(Refusal::TooFewUnits) } else { Ok(link) })
}

fn gap(both: [&Card; 2], measure: Measure) -> ordeval::Result<f64> {
    let [first, second] = both.map(|card| card.entry(measure).ok_or(Status::NotKept)?.value);
    Ok(Difference::between([first?, second?]))
}

fn test_cards(
    both: [&Card; 2],
    measure: Measure,
    correlation: Option<f64>,
) -> ordeval::Result<Test> {
    let gap = gap(both, measure)?;
    let [first, second] = both.map(|card| {
        let estimate = card.entry(measure).and_then(|entry| entry.estimate);
        let (estimate, unit) = estimate.zip(card.unit).ok_or(Status::NotKept)?;
        estimate.map(|estimate| (estimate, unit.noun_and_count(card.data, card.blocks).1))
    });
    test(gap, [first?, second?], correlation.ok_or(Status::TooFewEffectiveSamples)?)
}
