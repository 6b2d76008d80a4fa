//! Everything that is reported about several systems on one column of truth.

use anyhow::{Context, ensure};
use ordeval::measure::interval::{Difference, LeftOut, holm};
use ordeval::{Better, Bounds, CccVariant, Measure, Result, Status};

use rayon::prelude::*;

use super::blocks::leave_out;
use crate::input::Series;
use crate::parallel::in_order;
use crate::score::{self, Card, Intervals, Settings, applies, main_measures};

const LEVEL: f64 = 0.95;
const SIGNIFICANT: f64 = 0.05;

/// How to compare.
pub(super) struct Rules {
    /// At least one. The first ranks the systems.
    pub tested: Vec<Measure>,
    pub ccc: CccVariant,
    pub intervals: Intervals,
    pub seed: u64,
}

/// A system on the leaderboard.
pub(super) struct Entrant<'a> {
    pub name: &'a str,
    /// From 1, and shared in a tie. A system with no score has none.
    pub rank: Option<usize>,
    pub card: Card<'a>,
}

impl Entrant<'_> {
    pub fn score(&self, measure: Measure) -> Result<f64> {
        self.card.entry(measure).map_or(Err(Status::NotKept), |entry| entry.value)
    }
}

/// Two systems by one measure.
pub(super) struct Pair {
    /// Their places among the entrants, the higher first.
    pub places: [usize; 2],
    pub measure: Measure,
    /// The first's score less the second's.
    pub difference: Result<f64>,
    /// `None` with intervals off.
    pub test: Option<Result<Test>>,
}

#[derive(Clone, Copy)]
pub(super) struct Test {
    pub interval: Bounds,
    pub p: f64,
    /// Corrected for all the tests on the board.
    pub p_holm: f64,
}

impl Pair {
    /// The place of the better system, if the corrected test tells them apart.
    pub fn winner(&self) -> Option<usize> {
        let is_second = (self.difference.ok()? < 0.0) == (self.measure.better() == Better::Higher);
        (self.test?.ok()?.p_holm < SIGNIFICANT).then(|| self.places[usize::from(is_second)])
    }
}

pub(super) struct Board<'a> {
    pub series: &'a Series,
    pub rules: &'a Rules,
    /// The best first.
    pub entrants: Vec<Entrant<'a>>,
    pub pairs: Vec<Pair>,
    /// Places of two systems: the first has the lower RMSE, yet the second has the higher tau-b.
    pub reversals: Vec<[usize; 2]>,
    /// How many blocks were left out in turn.
    pub blocks: usize,
}

impl<'a> Board<'a> {
    /// `names` has one for each system in `series`.
    pub fn new(series: &'a Series, names: &'a [String], rules: &'a Rules) -> anyhow::Result<Self> {
        let entrants = leaderboard(series, names, rules)?;
        let columns: Vec<_> =
            entrants.iter().map(|entrant| &entrant.card.system.values[..]).collect();
        let blocks = leave_out(series, &columns, rules).context("cannot compare the systems")?;
        let count = entrants.len();
        let places = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));

        let mut pairs = Vec::new();
        for &measure in &rules.tested {
            for places in places.clone() {
                let both = places.map(|place| &entrants[place]);
                let own = places.map(|place| &blocks[place][..]);
                let test = (!own[0].is_empty()).then(|| test(both, measure, own));
                pairs.push(Pair { places, measure, difference: gap(both, measure), test });
            }
        }
        let mut tests: Vec<_> =
            pairs.iter_mut().filter_map(|pair| pair.test.as_mut()?.as_mut().ok()).collect();
        tests.sort_by(|a, b| a.p.total_cmp(&b.p));
        let mut p_values: Vec<_> = tests.iter().map(|test| test.p).collect();
        holm(&mut p_values)?;
        tests.into_iter().zip(p_values).for_each(|(test, p)| test.p_holm = p);

        let is_reversed = |places: &[usize; 2]| {
            let is_lower = |measure| {
                gap(places.map(|place| &entrants[place]), measure).is_ok_and(|gap| gap < 0.0)
            };
            is_lower(Measure::Rmse) && is_lower(Measure::KendallTauB)
        };
        let reversals = places.flat_map(|[a, b]| [[a, b], [b, a]]).filter(is_reversed).collect();
        Ok(Self { series, rules, entrants, pairs, reversals, blocks: blocks[0].len() })
    }

    pub fn names(&self, places: [usize; 2]) -> [&'a str; 2] {
        places.map(|place| self.entrants[place].name)
    }

    /// What the tests take to be independent.
    pub fn intervals(&self) -> Intervals {
        self.rules.intervals.for_series(self.series)
    }
}

fn leaderboard<'a>(
    series: &'a Series,
    names: &'a [String],
    rules: &Rules,
) -> anyhow::Result<Vec<Entrant<'a>>> {
    let (scale, mut measures) = (series.scale.as_ref(), rules.tested.clone());
    for &measure in &measures {
        let bands = if measure.is_banded() { " with bands" } else { "" };
        ensure!(applies(measure, scale), "{measure} needs a --scale{bands}");
    }
    measures.extend(main_measures(scale).into_iter().filter(|main| !rules.tested.contains(main)));
    let settings =
        Settings { measures, ccc: rules.ccc, intervals: rules.intervals, ..Settings::default() };
    let mut entrants = in_order(names.par_iter().zip(&series.systems).map(|(name, system)| {
        let card = Card::new(series, system, &settings).with_context(|| name.clone())?;
        anyhow::Ok(Entrant { name, rank: None, card })
    }))?;
    let measure = rules.tested[0];
    let sign = if measure.better() == Better::Higher { -1.0 } else { 1.0 };
    let loss = |entrant: &Entrant| entrant.score(measure).map_or(f64::MAX, |score| sign * score);
    entrants.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
    for place in 0..entrants.len() {
        let is_tied = |other: &Entrant| gap([other, &entrants[place]], measure) == Ok(0.0);
        entrants[place].rank = entrants.iter().position(is_tied).map(|first| first + 1);
    }
    Ok(entrants)
}

fn gap([first, second]: [&Entrant; 2], measure: Measure) -> Result<f64> {
    Ok(Difference::between([first.score(measure)?, second.score(measure)?]))
}

fn test(
    both: [&Entrant; 2],
    measure: Measure,
    [first, second]: [&[score::LeftOut]; 2],
) -> Result<Test> {
    let scores = [both[0].score(measure)?, both[1].score(measure)?];
    for Entrant { card, .. } in both {
        // What is too short for a system's own interval is too short for a test. CCC speaks for
        // the measures that have no interval.
        let interval = |measure| card.entry(measure)?.interval;
        if let Some(Err(status)) = interval(measure).or_else(|| interval(Measure::Ccc)) {
            return Err(status);
        }
    }
    let left_out = |(first, second): (&score::LeftOut, &score::LeftOut)| {
        let scores = [first.others.get(measure).ok()?, second.others.get(measure).ok()?];
        Some(LeftOut { samples: first.own.count(), scores })
    };
    let blocks: Option<Vec<_>> = first.iter().zip(second).map(left_out).collect();
    let difference = Difference::new(scores, &blocks.ok_or(Status::TooFewEffectiveSamples)?)?;
    let p = difference.p_value();
    Ok(Test { interval: difference.interval(LEVEL)?, p, p_holm: p })
}
