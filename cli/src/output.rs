//! Writing results. Names come from files, so nothing in them may act as markup or a command.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

/// A wider cell sticks out of its column, so that one long name does not pad every other row.
const WIDEST: usize = 200;

/// The form of the output, if it is not a table.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Output")]
pub struct Format {
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print CSV, a row for each measure
    #[arg(long)]
    pub csv: bool,
}

/// Writes to standard output. A reader that has left is no error, and changes no exit status.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()).map_err(anyhow::Error::from) {
        Err(error) if !is_closed_pipe(&error) => Err(error.context("cannot write the output")),
        _ => Ok(()),
    }
}

/// Whether the reader of the output has left.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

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
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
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
