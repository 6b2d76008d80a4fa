//! Scores the rows without each block in turn, for a jackknife. Moments and rank correlations
//! come from the blocks' own sums, so the other rows are not scored afresh.

use std::ops::Range;

use ordeval::{CccVariant, Config, Measure, Moments, Result};
use rayon::prelude::*;

use super::ranks;
use crate::measures::{is_from_moments, is_rank_correlation};
use crate::parallel::in_order;
use crate::progress::Stage;
use crate::readings::{Readings, Scorer};

/// A block, and what the rows score without it.
pub(crate) struct WithoutBlock {
    /// The moments of its own rows.
    pub own: Moments,
    /// The measures of all the other rows.
    pub others: Readings,
}

/// `blocks` follow one another, and cover the rows.
pub(crate) fn leave_out(
    (config, ccc): (Option<Config>, CccVariant),
    measures: &[Measure],
    columns: [&[f64]; 2],
    blocks: &[Range<usize>],
    advance: &Stage,
) -> Result<Vec<WithoutBlock>> {
    let mut parts = with_moments(columns, blocks, ccc)?;
    if measures.iter().any(|&measure| is_rank_correlation(measure)) {
        let wants_spearman = measures.contains(&Measure::Spearman);
        let ranks = ranks::leave_out(columns, blocks, wants_spearman)?;
        for (part, (pairs, spearman)) in parts.iter_mut().zip(ranks) {
            part.others.set_ranks(&pairs, spearman);
        }
    }
    let is_rest = |measure: &Measure| !is_from_moments(*measure) && !is_rank_correlation(*measure);
    let rest: Vec<_> = measures.iter().copied().filter(is_rest).collect();
    if rest.is_empty() {
        advance(blocks.len() as u64);
        return Ok(parts);
    }
    let start = || (Scorer::new(config, ccc), [Vec::new(), Vec::new()]);
    in_order(parts.into_par_iter().zip(blocks).map_init(
        start,
        |(scorer, kept), (mut part, block)| {
            for (kept, column) in kept.iter_mut().zip(columns) {
                kept.clear();
                kept.extend_from_slice(&column[..block.start]);
                kept.extend_from_slice(&column[block.end..]);
            }
            let readings = scorer.read(&rest, &kept[0], &kept[1])?;
            rest.iter().for_each(|&measure| part.others.set(measure, readings.get(measure)));
            part.others.screening = readings.screening;
            advance(1);
            Ok(part)
        },
    ))
}

/// The other rows' moments are those of the blocks before, merged with those of the blocks after.
fn with_moments(
    [truth, prediction]: [&[f64]; 2],
    blocks: &[Range<usize>],
    ccc: CccVariant,
) -> Result<Vec<WithoutBlock>> {
    let (mut before, mut after, mut firsts) = (Moments::new(), Moments::new(), Vec::new());
    for block in blocks {
        let mut own = Moments::new();
        own.push_many_f64(&truth[block.clone()], &prediction[block.clone()])?;
        firsts.push((own.clone(), before.clone()));
        before.merge(&own)?;
    }
    let mut parts = Vec::new();
    for (own, mut others) in firsts.into_iter().rev() {
        others.merge(&after)?;
        after.merge(&own)?;
        parts.push(WithoutBlock { own, others: Readings::of_moments(others, ccc) });
    }
    parts.reverse();
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::progress::Progress;

    #[test]
    fn every_measure_equals_that_of_the_other_rows() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let settings = (Some(Config::new(ordeval::Scale::ordinal(0, 4))), CccVariant::Lin);
        for trial in 0..200 {
            let mut below = |limit: u32| random.next_u32() % limit;
            let rows = 2 + below([6, 40, 700][trial % 3]) as usize;
            let mut column = || {
                let levels = [1, 2, 5, 40, 1 << 20][below(5) as usize];
                let value = |_| 4.0 * f64::from(below(levels)) / f64::from(levels);
                (0..rows).map(value).collect::<Vec<_>>()
            };
            let columns = [column(), column()];
            let mut edges: Vec<_> = (0..5).map(|_| 1 + below(rows as u32 - 1) as usize).collect();
            edges.extend([0, rows]);
            edges.sort_unstable();
            edges.dedup();
            let blocks: Vec<_> = edges.windows(2).map(|edge| edge[0]..edge[1]).collect();
            let (all, stage) = (Measure::ALL, Progress::default().start("", 0));
            let parts = leave_out(settings, &all, [&columns[0], &columns[1]], &blocks, &stage);
            for (part, block) in parts.unwrap().iter().zip(&blocks) {
                let [truth, prediction] =
                    columns.each_ref().map(|own| [&own[..block.start], &own[block.end..]].concat());
                let plain = Scorer::new(settings.0, settings.1).read(&all, &truth, &prediction);
                assert_eq!(part.own.count(), block.len() as u64);
                for measure in all {
                    match (part.others.get(measure), plain.as_ref().unwrap().get(measure)) {
                        (Ok(found), Ok(wanted)) => {
                            assert!((found - wanted).abs() < 1e-10, "{measure} in trial {trial}");
                        }
                        (found, wanted) => assert_eq!(found, wanted, "{measure} in trial {trial}"),
                    }
                }
            }
        }
    }
}
