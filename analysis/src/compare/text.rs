//! The comparison for people.

use ordeval::Measure;

use super::board::{Board, Entrant, Pair};
use crate::format::{self, aligned, cell, counted, label, number, range};
use crate::score;
use crate::unit::Unit;

/// Besides the tested measures. The rest would make the table too wide.
const SHOWN: [Measure; 6] = [
    Measure::Ccc,
    Measure::Pearson,
    Measure::KendallTauB,
    Measure::Rmse,
    Measure::Mae,
    Measure::BandUar,
];
const MOST_REVERSALS_NAMED: usize = 10;

/// The leaderboard, the pairs and the notes.
pub fn text(board: &Board) -> String {
    let tables: String =
        tables(board, "").iter().map(|rows| format!("\n{}", aligned(rows))).collect();
    format!("{}\n{tables}{}", title(board), format::notes(&notes(board)))
}

pub(crate) fn title(board: &Board) -> String {
    format!(
        "{}, {} systems",
        score::text::title(&board.data.title(board.data.name), board.data),
        board.entrants.len()
    )
}

/// The leaderboard, and the pairs by each tested measure. The pairs' names lose their `prefix`.
pub(crate) fn tables(board: &Board, prefix: &str) -> Vec<Vec<Vec<String>>> {
    let by_measure = board.pairs.chunk_by(|a, b| a.measure == b.measure);
    [leaderboard(board)]
        .into_iter()
        .chain(by_measure.map(|run| pairs(board, run, prefix)))
        .collect()
}

fn leaderboard(board: &Board) -> Vec<Vec<String>> {
    let (tested, best) = (&board.rules.tested, &board.entrants[0].card);
    let shown = best
        .entries
        .iter()
        .filter(|entry| tested.contains(&entry.measure) || SHOWN.contains(&entry.measure));
    // The ranking measure comes first, with more about it.
    let row = |name: String, more: [String; 2], cells: &mut dyn Iterator<Item = String>| {
        [name].into_iter().chain(cells.next()).chain(more).chain(cells).collect::<Vec<_>>()
    };
    let more = ["95% interval".into(), "group mean".into()];
    let mut rows =
        vec![row(String::new(), more, &mut shown.clone().map(|entry| label(entry.measure)))];
    let width = board.entrants.len().to_string().len();
    for entrant in &board.entrants {
        let (Entrant { name, rank, card }, measure) = (entrant, tested[0]);
        let rank = rank.map_or("-".into(), |rank| rank.to_string());
        let more = [
            card.entries[0].interval.and_then(Result::ok).map(|bounds| range(measure, bounds)),
            card.entries[0].mean.map(|mean| cell(measure, mean.map(|mean| mean.value))),
        ];
        let mut cells =
            shown.clone().map(|entry| cell(entry.measure, entrant.score(entry.measure)));
        rows.push(row(
            format!("{rank:>width$} {name}"),
            more.map(Option::unwrap_or_default),
            &mut cells,
        ));
    }
    let mut chances = shown
        .map(|entry| entry.chance.map(|chance| number(entry.measure, chance)).unwrap_or_default());
    rows.push(row(format!("{:width$} (chance)", ""), Default::default(), &mut chances));
    rows
}

fn pairs(board: &Board, pairs: &[Pair], prefix: &str) -> Vec<Vec<String>> {
    let measure = pairs[0].measure;
    let heading = [&label(measure), "difference", "95% interval", "p", "Holm p", "better"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    let p_value = |p: f64| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") };
    let name = |place: usize| &board.entrants[place].name[prefix.len()..];
    for pair in pairs {
        let mut row = vec![pair.places.map(name).join(" - "), cell(measure, pair.difference)];
        if let Some(Ok(test)) = pair.test {
            let better = pair.winner().map_or("(unclear)", name);
            let interval = range(measure, test.interval);
            row.extend([interval, p_value(test.p), p_value(test.p_holm), better.into()]);
        }
        rows.push(row);
    }
    rows
}

/// What the tables do not say.
pub fn notes(board: &Board) -> Vec<String> {
    let mut notes = Vec::new();
    for &places in board.reversals.iter().take(MOST_REVERSALS_NAMED) {
        let [closer, ranker] = board.names(places);
        notes.push(format!(
            "RMSE and rank disagree: {closer} has the lower RMSE, {ranker} the higher Kendall tau-b."
        ));
    }
    if let Some(more @ 1..) = board.reversals.len().checked_sub(MOST_REVERSALS_NAMED) {
        notes.push(format!("They disagree on {}; --json has all.", counted(more, "more pair")));
    }
    notes.extend(method(board));
    for pair in &board.pairs {
        if let Some(Err(status)) = pair.test {
            let note = format!("Pairs with no test of {}: {status}.", label(pair.measure));
            notes.extend((!notes.contains(&note)).then_some(note));
        }
    }
    let each: Vec<_> = board.entrants.iter().map(|entrant| score::notes(&entrant.card)).collect();
    let is_shared = |note: &&String| each.iter().all(|own| own.contains(note));
    notes.extend(each[0].iter().filter(is_shared).cloned());
    for (Entrant { name, .. }, own) in board.entrants.iter().zip(&each) {
        notes.extend(
            own.iter().filter(|note| !is_shared(note)).map(|note| format!("{name}: {note}")),
        );
    }
    if board.entrants.iter().any(|entrant| entrant.card.system.skipped > 0) {
        notes.push("A row that is skipped for one system is skipped for all.".into());
    }
    notes
}

fn method(board: &Board) -> Option<String> {
    let tests = board.pairs.iter().filter(|pair| matches!(pair.test, Some(Ok(_)))).count();
    let unit = board.unit().filter(|_| tests > 0)?;
    let limit = if unit == Unit::Stretch { "; they say nothing of other recordings" } else { "" };
    let against = board.rules.baseline.as_ref().map(|name| format!(" against {name}"));
    let against = against.unwrap_or_default();
    Some(format!(
        "Tests: paired jackknife over {}{limit}. Holm p allows for {}{against}.",
        unit.describe(board.data, board.blocks),
        counted(tests, "test")
    ))
}
