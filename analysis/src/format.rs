//! Numbers, names and tables as text. Names come from users' files, so nothing in them may act as
//! markup or a command.

use anyhow::Result;
use ordeval::{Better, Bounds, CccVariant, Measure};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

/// Shown wherever class measures are read on an ordinal scale.
pub(crate) const ROUNDING_NOTE: &str = "Class measures round each prediction to the nearest level.";

/// A wider cell sticks out of its column, so that one long name does not pad every other row.
const WIDEST: usize = 200;

/// Spells out the characters that would move a terminal's cursor or reorder its text.
pub fn printable(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A name as a CSV cell that a spreadsheet will not run as a formula.
pub fn csv_name(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(name))
}

/// A number as a CSV cell, with all its digits.
pub(crate) fn csv_number(number: Option<f64>) -> String {
    number.map(|number| format!("{number:?}")).unwrap_or_default()
}

/// Why a value is undefined, as a CSV cell.
pub(crate) fn csv_reason(status: Option<ordeval::Status>) -> String {
    status.map(|status| status.to_string()).unwrap_or_default()
}

/// Rows as CSV. Names must have been through [`csv_name`].
pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

/// A measure in JSON: its value, or null and the reason.
pub fn json_value(value: ordeval::Result<f64>) -> Value {
    match value {
        Ok(value) => json!({"value": value}),
        Err(status) => json!({"value": null, "reason": status.to_string()}),
    }
}

/// A measure for reading: three decimals, with an exponent if it is huge.
pub fn figure(value: f64) -> String {
    // What rounds to zero has no sign.
    let value = if value.abs() < 0.0005 { 0.0 } else { value };
    if value.abs() >= 1e7 { format!("{value:.3e}") } else { format!("{value:.3}") }
}

/// The same for a quantity in the data's own units, which may be tiny.
pub fn amount(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-3 { format!("{value:.1e}") } else { figure(value) }
}

/// A count and its noun, such as `1 row` or `40,032 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    match noun {
        _ if count == 1 => format!("{digits} {noun}"),
        "person" => format!("{digits} people"),
        "stretch" => format!("{digits} stretches"),
        _ => format!("{digits} {noun}s"),
    }
}

/// Names in a sentence, such as `a, b and c`. A long list ends with `others`.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 8;
    let mut shown: Vec<_> = names.iter().take(MOST).map(|name| name.as_ref().to_string()).collect();
    if names.len() > MOST {
        shown[MOST - 1] = "others".into();
    }
    match shown.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// Aligns rows under the first, their heading: the first column to the left and the rest to the
/// right. A column with nothing under its heading is left out.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..columns {
        let cells =
            rows.iter().map(|row| row.get(column).map_or_else(String::new, |cell| printable(cell)));
        let cells: Vec<_> = cells.collect();
        if cells[1..].iter().all(String::is_empty) {
            continue;
        }
        let widths = cells.iter().map(|cell| cell.width());
        let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            *line += &if column == 0 {
                format!("  {cell}{padding}")
            } else {
                format!("   {padding}{cell}")
            };
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// A sentence for each count that is not zero, from its verb, its noun and what follows them.
pub fn count_notes(counts: &[(usize, &str, &str, &str)]) -> Vec<String> {
    let counts = counts.iter().filter(|(count, ..)| *count > 0);
    counts
        .map(|&(count, verb, noun, rest)| format!("{verb} {} {rest}.", counted(count, noun)))
        .collect()
}

/// Sentences to go under a table.
pub fn notes(notes: &[String]) -> String {
    let lines: String = notes.iter().map(|note| format!("  {}\n", printable(note))).collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

/// A measure's name in a table.
pub fn label(measure: Measure) -> String {
    let word = |word: &str| match word {
        "mse" | "rmse" | "nrmse" | "mae" | "ccc" | "uar" | "awa" | "d" => word.to_uppercase(),
        "ppv" | "npv" | "f1" | "auc" => word.to_uppercase(),
        "pearson" | "spearman" | "kendall" | "somers" => word[..1].to_uppercase() + &word[1..],
        _ => word.into(),
    };
    measure.key().split('_').map(word).collect::<Vec<_>>().join(" ").replace("tau ", "tau-")
}

/// The same, with the challenge whose CCC it is.
pub(crate) fn variant_label(measure: Measure, ccc: CccVariant) -> String {
    match ccc {
        CccVariant::Avec if measure == Measure::Ccc => "CCC (AVEC)".into(),
        CccVariant::Muse if measure == Measure::Ccc => "CCC (MuSe)".into(),
        _ => label(measure),
    }
}

/// An interval for reading.
pub(crate) fn range(measure: Measure, bounds: Bounds) -> String {
    format!("{} to {}", number(measure, bounds.low), number(measure, bounds.high))
}

/// A measure's value for reading. Errors are in the data's own units.
pub(crate) fn number(measure: Measure, value: f64) -> String {
    if measure.better() == Better::Lower { amount(value) } else { figure(value) }
}

/// The same, or a dash if it is undefined.
pub(crate) fn cell(measure: Measure, value: ordeval::Result<f64>) -> String {
    value.map_or("-".into(), |value| number(measure, value))
}
