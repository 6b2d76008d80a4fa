//! The gaps for people and for programs.

use ordeval::Measure;
use serde_json::{Value, json};

use super::dependence::Link;
use super::gaps::{Gap, Gaps, MOST_SUBGROUPS};
use crate::format::{self, aligned, counted, label, printable};

/// The pairs of five subgroups. Past that, a table shows the clearest.
const MOST_SHOWN: usize = 10;

pub(crate) fn text(gaps: &Gaps) -> String {
    let tables: String = tables(gaps).iter().map(|rows| format!("\n{}", aligned(rows))).collect();
    format!("{}\n{tables}{}", title(gaps), format::notes(&notes(gaps)))
}

pub(crate) fn title(gaps: &Gaps) -> String {
    printable(&format!("{}: gaps by {}", gaps.cards[0].columns(), gaps.column()))
}

fn by_measure<'a>(gaps: &'a Gaps) -> impl Iterator<Item = &'a [Gap]> {
    gaps.pairs.chunk_by(|a, b| a.measure == b.measure)
}

/// A table for each measure.
pub(crate) fn tables(gaps: &Gaps) -> Vec<Vec<Vec<String>>> {
    let table = |pairs: &[Gap]| {
        let mut shown: Vec<_> = pairs.iter().collect();
        if shown.len() > MOST_SHOWN {
            let p = |pair: &Gap| pair.test.and_then(Result::ok).map_or(f64::MAX, |test| test.p);
            let size = |pair: &Gap| pair.difference.map_or(0.0, f64::abs);
            shown.sort_by(|a, b| p(a).total_cmp(&p(b)).then(size(b).total_cmp(&size(a))));
            shown.truncate(MOST_SHOWN);
        }
        Gap::table(pairs[0].measure, shown, |place| gaps.name(place))
    };
    by_measure(gaps).map(table).collect()
}

/// What the tables do not say.
pub fn notes(gaps: &Gaps) -> Vec<String> {
    if gaps.cards.len() > MOST_SUBGROUPS {
        return vec![format!("No gaps are tested among more than {MOST_SUBGROUPS} subgroups.")];
    }
    let mut notes = Vec::new();
    if let Some(pairs) = by_measure(gaps).next().filter(|pairs| pairs.len() > MOST_SHOWN) {
        let all = counted(pairs.len(), "pair");
        notes.push(format!("These are the {MOST_SHOWN} clearest of {all}; the JSON has all."));
    }
    let tests = gaps.pairs.iter().filter(|pair| matches!(pair.test, Some(Ok(_)))).count();
    if let Some(method) = gaps.method.filter(|_| tests > 0) {
        let basis = match method {
            (Link::People, true) => "allowing for the people that subgroups share",
            (Link::People, false) => "with different people in each subgroup",
            (Link::Groups, true) => "allowing for the groups that subgroups share",
            (Link::Groups, false) => "taking each subgroup's groups as independent of the others'",
            (Link::Rows, _) => "taking all the rows as independent",
            (Link::Unknown, _) => {
                "allowing for any dependence; they say nothing of other recordings"
            }
        };
        let tests = counted(tests, "test");
        notes.push(format!(
            "Tests: from the subgroups' intervals, {basis}. Holm p allows for {tests}."
        ));
    }
    let mut refusals: Vec<(_, Vec<Measure>)> = Vec::new();
    for pair in &gaps.pairs {
        let Some(Err(refusal)) = pair.test else { continue };
        match refusals.iter_mut().find(|(other, _)| *other == refusal) {
            Some((_, measures)) if measures.contains(&pair.measure) => {}
            Some((_, measures)) => measures.push(pair.measure),
            None => refusals.push((refusal, vec![pair.measure])),
        }
    }
    for (refusal, measures) in refusals {
        let measures = Vec::from_iter(measures.into_iter().map(label)).join(", ");
        notes.push(format!("Pairs with no test of {measures}: {refusal}."));
    }
    notes
}

pub(crate) fn json(gaps: &Gaps) -> Value {
    json!({
        "truth": gaps.cards[0].data.name,
        "prediction": gaps.cards[0].system.name,
        "by": gaps.column(),
        "pairs": gaps.pairs.iter().map(|pair| pair.json(|place| gaps.name(place))).collect::<Value>(),
        "remarks": notes(gaps),
    })
}
