//! The comparison for a paper: a row for each system, and a column for each dimension.

use ordeval::Measure;

use super::board::Board;
use crate::format::{number, variant_label};
use crate::markup::Markup;

/// A column for each board and tested measure. The systems are in the order in which the first
/// board was given them.
pub fn table(boards: &[Board], markup: Markup) -> String {
    let Some(first) = boards.first() else { return String::new() };
    let mut rows = vec![vec![String::from("System")]];
    rows.extend(first.given.iter().map(|name| vec![markup.text(name)]));
    let has_one_truth = boards.iter().all(|board| board.data.name == first.data.name);
    for board in boards {
        let dimension = match board.data.subset {
            Some(subset) if has_one_truth => subset.value.into(),
            Some(subset) => format!("{}, {}", board.data.name, subset.value),
            None => String::from(board.data.name),
        };
        for &measure in &board.rules.tested {
            let heading = format!("{dimension} {}", variant_label(measure, board.rules.ccc));
            rows[0].push(markup.text(heading.trim()));
            for (row, name) in rows[1..].iter_mut().zip(first.given) {
                row.push(cell(board, name, measure, markup).unwrap_or_else(|| "-".into()));
            }
        }
    }
    markup.table(&rows, &legend(boards))
}

fn cell(board: &Board, name: &str, measure: Measure, markup: Markup) -> Option<String> {
    let place = board.entrants.iter().position(|entrant| entrant.name == name)?;
    let entry = board.entrants[place].card.entry(measure)?;
    let show = |value| markup.figures(&number(measure, value));
    let mut cell = show(entry.value.ok()?);
    // Scores that are shown alike are all bold, or none is.
    if board.best(measure).map(show).as_ref() == Some(&cell) {
        cell = markup.bold(&cell);
    }
    let mut pairs = board.pairs.iter().filter(|pair| pair.places[0] == place);
    if board.baseline.is_some()
        && pairs.any(|pair| pair.measure == measure && pair.winner().is_some())
    {
        cell += markup.dagger();
    }
    if let Some(Ok(bounds)) = entry.interval {
        cell += &format!(" ({}, {})", show(bounds.low), show(bounds.high));
    }
    Some(cell)
}

fn legend(boards: &[Board]) -> String {
    let mut legend = String::from("The best score in each column is bold.");
    if boards.iter().any(|board| board.unit().is_some()) {
        legend += " Brackets hold 95% intervals.";
        if let Some(baseline) = &boards[0].rules.baseline {
            legend += &format!(
                " A dagger marks a difference from {baseline}, with Holm p below 0.05 within its dimension."
            );
        }
    }
    legend
}
