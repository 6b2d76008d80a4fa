//! Everything that is reported about several systems on one column of truth.

use anyhow::{Context, bail, ensure};
use ordeval::measure::interval::{Difference, LeftOut};
use ordeval::{Better, CccVariant, Config, Measure, Result, Status};
use rayon::prelude::*;

use crate::dataset::Dataset;
use crate::jackknife::{Plan, Purpose, WithoutBlock, leave_out};
use crate::measures::{ensure_applies, main_measures};
use crate::parallel::in_order;
use crate::progress::Progress;
use crate::score::{Card, Settings};
use crate::significance::{LEVEL, Pair, Test, correct};
use crate::unit::{Intervals, Unit};

/// The most systems that users may compare, since the pairs grow with their square.
pub const MOST_SYSTEMS: usize = 64;

/// How to compare.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The measures to test, at least one. The first ranks the systems.
    pub tested: Vec<Measure>,
    /// The name of the one system to test the others against. With none, every pair is tested.
    pub baseline: Option<String>,
    /// The definition of CCC.
    pub ccc: CccVariant,
    /// What to take as independent.
    pub intervals: Intervals,
    /// Seeds the dealing of units into blocks.
    pub seed: u64,
    /// Whom to tell of progress.
    pub progress: Progress,
}

/// A system on the leaderboard.
pub struct Entrant<'a> {
    /// Its name.
    pub name: &'a str,
    /// From 1, and shared in a tie. A system with no score has none.
    pub rank: Option<usize>,
    /// Its scores.
    pub card: Card<'a>,
}

impl Entrant<'_> {
    /// Its value of a measure.
    pub fn score(&self, measure: Measure) -> Result<f64> {
        self.card.entry(measure).map_or(Err(Status::NotKept), |entry| entry.value)
    }
}

/// Several systems on one column of truth.
pub struct Board<'a> {
    /// The rows.
    pub data: &'a Dataset<'a>,
    /// How the systems were compared.
    pub rules: &'a Rules,
    /// The best first.
    pub entrants: Vec<Entrant<'a>>,
    /// Their names, in the order in which they were given.
    pub given: &'a [String],
    /// The baseline's place among the entrants.
    pub baseline: Option<usize>,
    /// Each pair that is tested, by each measure in turn. The higher comes first, but a baseline
    /// always second.
    pub pairs: Vec<Pair>,
    /// Places of two systems: the first has the lower RMSE, yet the second has the higher tau-b.
    pub reversals: Vec<[usize; 2]>,
    /// How many blocks were left out in turn.
    pub blocks: usize,
}

impl<'a> Board<'a> {
    /// `names` has one for each system in `data`.
    pub fn new(
        data: &'a Dataset<'a>,
        names: &'a [String],
        rules: &'a Rules,
    ) -> anyhow::Result<Self> {
        ensure!(!rules.tested.is_empty(), "there is no measure to compare by");
        ensure!(!names.is_empty() && names.len() == data.systems.len(), "each system needs a name");
        if let Some(name) = rules.baseline.as_ref().filter(|name| !names.contains(name)) {
            bail!("the baseline '{name}' is not among the systems: {}", names.join(", "));
        }
        let entrants = leaderboard(data, names, rules)?;
        let baseline = entrants.iter().position(|own| Some(own.name) == rules.baseline.as_deref());
        let blocks = leave_out_for_each(data, &entrants, rules);
        let blocks = blocks.context("cannot compare the systems")?;
        let count = entrants.len();
        let places = (0..count).flat_map(|a| (0..count).map(move |b| [a, b]));
        let places = places.filter(|&[a, b]| baseline.map_or(a < b, |own| b == own && a != own));

        let mut pairs = Vec::new();
        for &measure in &rules.tested {
            for places in places.clone() {
                let both = places.map(|place| &entrants[place]);
                let own = places.map(|place| &blocks[place][..]);
                let test = (!own[0].is_empty()).then(|| test(both, measure, own));
                pairs.push(Pair { places, measure, difference: gap(both, measure), test });
            }
        }
        correct(&mut pairs)?;

        let is_reversed = |places: &[usize; 2]| {
            let is_lower = |measure| {
                gap(places.map(|place| &entrants[place]), measure).is_ok_and(|gap| gap < 0.0)
            };
            is_lower(Measure::Rmse) && is_lower(Measure::KendallTauB)
        };
        let reversals = places.flat_map(|[a, b]| [[a, b], [b, a]]).filter(is_reversed).collect();
        let blocks = blocks[0].len();
        Ok(Self { data, rules, entrants, given: names, baseline, pairs, reversals, blocks })
    }

    /// The names of the systems in two places.
    pub fn names(&self, places: [usize; 2]) -> [&'a str; 2] {
        places.map(|place| self.entrants[place].name)
    }

    /// The best score by a measure.
    pub(super) fn best(&self, measure: Measure) -> Option<f64> {
        let scores = self.entrants.iter().filter_map(|entrant| entrant.score(measure).ok());
        scores.reduce(if measure.better() == Better::Higher { f64::max } else { f64::min })
    }

    /// What the tests take to be independent.
    pub fn unit(&self) -> Option<Unit> {
        self.entrants[0].card.unit
    }
}

/// Each entrant's scores without each block. With intervals off there are no blocks.
fn leave_out_for_each(
    data: &Dataset,
    entrants: &[Entrant],
    rules: &Rules,
) -> Result<Vec<Vec<WithoutBlock>>> {
    let Some(unit) = entrants[0].card.unit else {
        return Ok(entrants.iter().map(|_| Vec::new()).collect());
    };
    let plan = Plan::new(data, unit, Purpose::Test { seed: rules.seed });
    let stage = rules.progress.start("Comparing", plan.blocks.len() * entrants.len());
    let (truth, scoring) = (plan.arrange(data.truth), (data.scale.map(Config::new), rules.ccc));
    in_order(entrants.par_iter().map(|entrant| {
        let prediction = plan.arrange(entrant.card.system.values);
        leave_out(scoring, &rules.tested, [&truth, &prediction], &plan.blocks, &stage)
    }))
}

fn leaderboard<'a>(
    data: &'a Dataset<'a>,
    names: &'a [String],
    rules: &Rules,
) -> anyhow::Result<Vec<Entrant<'a>>> {
    let (scale, mut measures) = (data.scale.as_ref(), rules.tested.clone());
    for &measure in &measures {
        ensure_applies(measure, scale, data.caller)?;
    }
    measures.extend(main_measures(scale).into_iter().filter(|main| !rules.tested.contains(main)));
    let Rules { ccc, intervals, progress, .. } = *rules;
    let settings = Settings { measures, ccc, intervals, progress, ..Settings::default() };
    let mut entrants = in_order(names.par_iter().zip(&data.systems).map(|(name, system)| {
        let card = Card::new(data, system, &settings).with_context(|| name.clone())?;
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
    [first, second]: [&[WithoutBlock]; 2],
) -> Result<Test> {
    let scores = [both[0].score(measure)?, both[1].score(measure)?];
    for Entrant { card, .. } in both {
        // Data that is too short for a system's own interval is too short for a test. For a
        // measure that has no interval, CCC's decides.
        let interval = |measure| card.entry(measure)?.interval;
        if let Some(Err(status)) = interval(measure).or_else(|| interval(Measure::Ccc)) {
            return Err(status);
        }
    }
    let left_out = |(first, second): (&WithoutBlock, &WithoutBlock)| {
        let scores = [first.others.get(measure).ok()?, second.others.get(measure).ok()?];
        Some(LeftOut { samples: judged(measure, &both[0].card, first), scores })
    };
    let blocks: Option<Vec<_>> = first.iter().zip(second).map(left_out).collect();
    let mut blocks = blocks.ok_or(Status::TooFewEffectiveSamples)?;
    blocks.retain(|block| block.samples > 0);
    let difference = Difference::new(scores, &blocks)?;
    let p = difference.p_value();
    Ok(Test { interval: difference.interval(LEVEL)?, p, p_holm: p })
}

/// A block's rows that a measure judges. Sensitivity sees only the cases, so blocks that have none
/// add no degree of freedom; and specificity likewise.
fn judged(measure: Measure, card: &Card, block: &WithoutBlock) -> u64 {
    match (measure, card.screening, block.others.screening) {
        (Measure::Sensitivity | Measure::Specificity, Some(all), Some(others)) => {
            let kind = usize::from(measure == Measure::Sensitivity);
            all.sizes()[kind] - others.sizes()[kind]
        }
        _ => block.own.count(),
    }
}
