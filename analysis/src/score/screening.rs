//! The screening measures' estimates, from a tally of each independent unit.

use std::iter;
use std::ops::Range;

use ordeval::measure::interval::{Estimate, ScreeningUnits};
use ordeval::{Measure, Result, Screening};

use crate::dataset::Dataset;
use crate::readings::Scorer;
use crate::unit::Unit;

/// One unit's rows. Each array has the entry for those that are not cases, and then the cases'.
#[derive(Clone, Default)]
struct Tally {
    /// The negatives and the positives.
    counts: [[u32; 2]; 2],
    placements: [f64; 2],
}

impl Tally {
    fn screening(&self) -> Screening {
        let [[true_negatives, false_positives], [false_negatives, true_positives]] =
            self.counts.map(|kind| kind.map(u64::from));
        Screening { true_positives, false_negatives, false_positives, true_negatives }
    }
}

/// Each of `measures` with its estimate. `scorer` has just read all the rows, and `stretches` are
/// the units of a trace.
pub(super) fn estimates(
    data: &Dataset,
    prediction: &[f64],
    (unit, stretches): (Unit, &[Range<usize>]),
    measures: &[Measure],
    scorer: &mut Scorer,
) -> Result<Vec<(Measure, Result<Estimate>)>> {
    if !measures.iter().any(|measure| measure.is_screening()) {
        return Ok(Vec::new());
    }
    let (all, verdicts) =
        (scorer.evaluator()?.screening()?, scorer.verdicts(data.truth, prediction)?);
    let of_row = unit_of_each_row(data, unit, stretches);
    let mut tallies =
        vec![Tally::default(); of_row.iter().max().map_or(0, |&last| last as usize + 1)];
    for (&own, verdict) in of_row.iter().zip(&verdicts) {
        let [kind, flag] = verdict.map(usize::from);
        tallies[own as usize].counts[kind][flag] += 1;
    }
    let auc = scorer.auc(&verdicts, prediction, |row, placement| {
        tallies[of_row[row] as usize].placements[usize::from(verdicts[row][0])] += placement;
    });

    let estimate = |measure| {
        let mut units;
        if measure == Measure::Auc {
            units = ScreeningUnits::new(measure, auc?, all.sizes());
            tallies.iter().for_each(|own| units.add(1, own.placements, own.screening().sizes()));
        } else if unit == Unit::Row {
            return all.estimate(measure);
        } else {
            let [_, trials] = all.hits_and_trials(measure)?;
            units = ScreeningUnits::new(measure, all.measure(measure)?, [0, trials]);
            for own in &tallies {
                let [hits, trials] = own.screening().hits_and_trials(measure)?;
                units.add(1, [0.0, hits as f64], [0, trials]);
            }
        }
        units.estimate(unit != Unit::Stretch)
    };
    let wanted = measures.iter().copied().filter(|measure| measure.is_screening());
    Ok(wanted.map(|measure| (measure, estimate(measure))).collect())
}

fn unit_of_each_row(data: &Dataset, unit: Unit, stretches: &[Range<usize>]) -> Vec<u32> {
    let run = |(number, rows): (u32, &Range<usize>)| iter::repeat_n(number, rows.len());
    match (unit, data.people) {
        (Unit::Stretch, _) => (0..).zip(stretches).flat_map(run).collect(),
        (Unit::Group, _) => {
            (0..).zip(data.groups.iter().map(|own| &own.rows)).flat_map(run).collect()
        }
        (Unit::Person, Some(people)) => people.of_each_row().map(|own| own as u32).collect(),
        (Unit::Person | Unit::Row, _) => (0..data.truth.len() as u32).collect(),
    }
}
