//! How the scores of subgroups move together, where they share people or recordings. Each unit is
//! left out of every subgroup at once.

use std::collections::HashMap;
use std::iter;

use anyhow::Result;
use ordeval::Measure;

use crate::dataset::Group;
use crate::format::counted;
use crate::jackknife::{Plan, Purpose, WithoutBlock, leave_out};
use crate::memory::ensure_room;
use crate::progress::Progress;
use crate::score::Card;

/// What a subgroup's intervals take to be independent, and so what it may share with another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Link {
    People,
    /// Those of one name are one recording.
    Groups,
    /// Rows with no person, which share nothing.
    Rows,
    /// Stretches of one trace, which may depend on another's in any way.
    Unknown,
}

/// For each measure, how much each block of units moves it. `None` if it has no value without some
/// block.
pub(super) type Influences = Vec<Option<Vec<f64>>>;

/// Each card's influences, on blocks that are the same for all. There are none if no unit is shared.
pub(super) fn influences(
    cards: &[&Card],
    link: Link,
    measures: &[Measure],
    progress: Progress,
) -> Result<Option<Vec<Influences>>> {
    let rows = cards.iter().map(|card| card.data.truth.len());
    let (total, most) = (rows.clone().sum(), rows.max().unwrap_or(0));
    let job = format!("testing subgroups of {}", counted(total, "row"));
    ensure_room(4 * total + 84 * most, job)?;
    let Some((units, count)) = shared_units(cards, link) else { return Ok(None) };
    let purpose = Purpose::Test { seed: 0 };
    let blocks = purpose.most_blocks(most).min(count);
    let dealt = purpose.deal(count, blocks);
    let stage = progress.start("Comparing", blocks * cards.len());
    let of_card = |(card, units): (&&Card, Vec<u32>)| {
        let mut plan = Plan::from_rows(units.iter().map(|&unit| dealt[unit as usize]).collect());
        let present =
            Vec::from_iter((0..plan.blocks.len()).filter(|&at| !plan.blocks[at].is_empty()));
        let [truth, values] = [card.data.truth, card.system.values].map(|own| plan.arrange(own));
        plan.blocks.retain(|block| !block.is_empty());
        let without =
            leave_out((None, card.ccc), measures, [&truth, &values], &plan.blocks, &stage)?;
        let of_measure = |&measure: &Measure| {
            let mut all = vec![0.0; blocks];
            let own = influence(card, measure, &without)?;
            present.iter().zip(own).for_each(|(&block, own)| all[block] = own);
            Some(all)
        };
        Ok(measures.iter().map(of_measure).collect())
    };
    cards.iter().zip(units).map(of_card).collect::<Result<_>>().map(Some)
}

/// Each row's unit in each card, numbered from 0, and how many there are, if two cards share one.
fn shared_units(cards: &[&Card], link: Link) -> Option<(Vec<Vec<u32>>, usize)> {
    // For each unit, the first card that has it.
    let (mut owners, mut is_shared) = (Vec::new(), false);
    let (mut people, mut groups, mut units) = (Vec::new(), HashMap::new(), Vec::new());
    for (place, Card { data, .. }) in cards.iter().enumerate() {
        let mut number = |known: &mut Option<u32>| {
            let unit = *known.get_or_insert_with(|| {
                owners.push(place);
                owners.len() as u32 - 1
            });
            is_shared |= owners[unit as usize] != place;
            unit
        };
        units.push(match link {
            Link::People => Vec::from_iter(data.people?.numbers().iter().map(|&person| {
                people.resize(people.len().max(person as usize + 1), None);
                number(&mut people[person as usize])
            })),
            Link::Groups => Vec::from_iter(data.groups.iter().flat_map(|Group { name, rows }| {
                iter::repeat_n(number(groups.entry(name).or_default()), rows.len())
            })),
            Link::Rows | Link::Unknown => return None,
        });
    }
    is_shared.then_some((units, owners.len()))
}

/// Each block's part in the standard error: their squares sum to the jackknife's variance.
fn influence(card: &Card, measure: Measure, blocks: &[WithoutBlock]) -> Option<Vec<f64>> {
    let (value, rows) = (card.entry(measure)?.value.ok()?, card.data.truth.len() as f64);
    let deviation = |WithoutBlock { own, others }: &WithoutBlock| {
        let share = own.count() as f64 / rows;
        Some((share, (others.get(measure).ok()? - value) * (1.0 - 1.0 / share)))
    };
    let deviations: Vec<_> = blocks.iter().map(deviation).collect::<Option<_>>()?;
    let mean: f64 = deviations.iter().map(|(share, deviation)| share * deviation).sum();
    let weighted =
        |(share, deviation): (f64, f64)| share / (1.0 - share).sqrt() * (deviation - mean);
    Some(deviations.into_iter().map(weighted).collect())
}

/// The correlation of two scores, from their influences.
pub(super) fn correlation([first, second]: [&[f64]; 2]) -> f64 {
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let size = product(first, first).sqrt() * product(second, second).sqrt();
    if size > 0.0 { (product(first, second) / size).clamp(-1.0, 1.0) } else { 0.0 }
}
