//! The comparison for people.

use ordeval::Measure;

use super::board::{Board, Entrant};
use crate::format::{self, aligned, cell, counted, label, number, range};
use crate::score;
use crate::significance::Pair;
use crate::unit::Unit;

/// Besides the tested measures. The rest would make the table too wide.
const SHOWN: [Measure; 7] = [
    Measure::Ccc,
    Measure::Pearson,
    Measure::KendallTauB,
    Measure::Rmse,
    Measure::Mae,
    Measure::BandUar,
    Measure::Auc,
];
const MOST_REVERSALS_NAMED: usize = 10;

/// The leaderboard, the pairs and the notes.
pub fn text(board: &Board) -> String {
    let names: Vec<_> = board.entrants.iter().map(|entrant| entrant.name).collect();
    let tables: String =
        tables(board, &names).iter().map(|rows| format!("\n{}", aligned(rows))).collect();
    format!("{}\n{tables}{}", title(board), format::notes(&notes(board)))
}

pub(crate) fn title(board: &Board) -> String {
    format!(
        "{}, {} systems",
        score::text::title(&board.data.title(board.data.name), board.data),
        board.entrants.len()
    )
}

/// The leaderboard, and the pairs by each tested measure, with these `names` for the entrants.
pub(crate) fn tables(board: &Board, names: &[&str]) -> Vec<Vec<Vec<String>>> {
    let by_measure = board.pairs.chunk_by(|a, b| a.measure == b.measure);
    let pairs = by_measure.map(|run| Pair::table(run[0].measure, run, |place| names[place]));
    [leaderboard(board, names)].into_iter().chain(pairs).collect()
}

fn leaderboard(board: &Board, names: &[&str]) -> Vec<Vec<String>> {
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
    for (entrant, name) in board.entrants.iter().zip(names) {
        let (Entrant { rank, card, .. }, measure) = (entrant, tested[0]);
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

/// What the tables do not say.
pub fn notes(board: &Board) -> Vec<String> {
    notes_naming(board, &Vec::from_iter(board.entrants.iter().map(|entrant| entrant.name)))
}

/// The notes, with these `names` for the entrants.
pub(crate) fn notes_naming(board: &Board, names: &[&str]) -> Vec<String> {
    let mut notes = Vec::new();
    for &places in board.reversals.iter().take(MOST_REVERSALS_NAMED) {
        let [closer, ranker] = places.map(|place| names[place]);
        notes.push(format!(
            "RMSE and rank disagree: {closer} has the lower RMSE, {ranker} the higher Kendall tau-b."
        ));
    }
    if let Some(more @ 1..) = board.reversals.len().checked_sub(MOST_REVERSALS_NAMED) {
        let json = board.data.caller.pick("--json", "to_dict()");
        notes.push(format!("They disagree on {}; {json} has all.", counted(more, "more pair")));
    }
    notes.extend(method(board, names));
    for pair in &board.pairs {
        if let Some(Err(status)) = pair.test {
            let note = format!("Pairs with no test of {}: {status}.", label(pair.measure));
            notes.extend((!notes.contains(&note)).then_some(note));
        }
    }
    let own = |entrant: &Entrant| {
        score::notes_with_means(&entrant.card, |at| at == board.rules.tested[0])
    };
    let each: Vec<_> = board.entrants.iter().map(own).collect();
    let is_shared = |note: &&String| each.iter().all(|own| own.contains(note));
    notes.extend(each[0].iter().filter(is_shared).cloned());
    // Each of the rest comes once, after the names of all that have it.
    let mut said = Vec::new();
    for note in each.iter().flatten().filter(|note| !is_shared(note)) {
        if !said.contains(&note) {
            let owners = names.iter().zip(&each).filter(|(_, own)| own.contains(note));
            let owners = Vec::from_iter(owners.map(|(&name, _)| name)).join(", ");
            notes.push(format!("{owners}: {note}"));
            said.push(note);
        }
    }
    if board.entrants.iter().any(|entrant| entrant.card.system.skipped > 0) {
        notes.push("A row that is skipped for one system is skipped for all.".into());
    }
    notes
}

fn method(board: &Board, names: &[&str]) -> Option<String> {
    let tests = board.pairs.iter().filter(|pair| matches!(pair.test, Some(Ok(_)))).count();
    let unit = board.unit().filter(|_| tests > 0)?;
    let limit = if unit == Unit::Stretch { "; they say nothing of other recordings" } else { "" };
    let against = board.baseline.map(|place| format!(" against {}", names[place]));
    let against = against.unwrap_or_default();
    Some(format!(
        "Tests: paired jackknife over {}{limit}. Holm p allows for {}{against}.",
        unit.describe(board.data, board.blocks),
        counted(tests, "test")
    ))
}
