//! The comparison for programs: JSON and CSV.

use serde_json::{Value, json};

use super::board::{Board, Entrant};
use crate::format::{csv_name, csv_number, csv_reason};
use crate::origin;
use crate::significance::Pair;
use crate::unit::intervals_key;

/// The comparisons as JSON.
pub fn json(boards: &[Board]) -> Value {
    json!({"schema": 1, "results": boards.iter().map(board).collect::<Value>()})
}

fn board(board: &Board) -> Value {
    let system = |Entrant { name, rank, card }: &Entrant| {
        let mut system = json!({"name": name, "rank": rank});
        for (key, value) in card.json().as_object().into_iter().flatten() {
            system[key] = value.clone();
        }
        system
    };
    let reversal = |&places| {
        let [closer, ranker] = board.names(places);
        json!({"lower_rmse": closer, "higher_kendall_tau_b": ranker})
    };
    let mut result = json!({
        "truth": board.data.name,
        "n": board.data.truth.len(),
        "ranked_by": board.rules.tested[0].key(),
        "baseline": board.rules.baseline,
        "intervals": intervals_key(board.unit()),
        "blocks": board.blocks,
        "seed": board.rules.seed,
        "systems": board.entrants.iter().map(system).collect::<Value>(),
        "pairs": board.pairs.iter().map(|pair| pair.json(|place| board.entrants[place].name)).collect::<Value>(),
        "reversals": board.reversals.iter().map(reversal).collect::<Value>(),
    });
    if let Some(unit) = board.unit() {
        unit.add_to_json(board.data, board.blocks, &mut result);
    }
    origin::add_to_json(board.data, &mut result);
    result
}

/// A row for each system and measure, and then for each pair and tested measure.
pub fn csv(boards: &[Board]) -> anyhow::Result<Vec<u8>> {
    let heading = "truth,system,against,rank,n,measure,value,low,high,p,p_holm,reversed,reason,by";
    let mut rows = vec![heading.split(',').map(String::from).collect()];
    for board in boards {
        let (truth, count) = (csv_name(board.data.name), board.data.truth.len().to_string());
        let by = csv_name(board.data.subset.map_or("", |by| by.value));
        for Entrant { name, rank, card } in &board.entrants {
            let rank = rank.map(|rank| rank.to_string()).unwrap_or_default();
            for entry in &card.entries {
                let bounds = entry.interval.and_then(Result::ok);
                let mut row = vec![truth.clone(), csv_name(name), String::new(), rank.clone()];
                row.extend([count.clone(), entry.measure.key().into()]);
                let (low, high) = bounds.map(|bounds| (bounds.low, bounds.high)).unzip();
                row.extend([entry.value.ok(), low, high, None, None].map(csv_number));
                row.extend([String::new(), csv_reason(entry.value.err()), by.clone()]);
                rows.push(row);
            }
        }
        for pair @ &Pair { places: [a, b], measure, difference, test } in &board.pairs {
            let mut row = vec![truth.clone()];
            row.extend(board.names([a, b]).map(csv_name));
            row.extend([String::new(), count.clone(), measure.key().into()]);
            row.push(csv_number(difference.ok()));
            row.extend(pair.figures().map(csv_number));
            let is_reversed = [[a, b], [b, a]].iter().any(|way| board.reversals.contains(way));
            let status = difference.err().or(test.and_then(Result::err));
            row.extend([is_reversed.to_string(), csv_reason(status), by.clone()]);
            rows.push(row);
        }
    }
    origin::csv_with_by(rows, boards.iter().map(|board| board.data))
}
