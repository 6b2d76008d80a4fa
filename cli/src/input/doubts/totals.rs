//! Rows that sum up the others, whatever their caption or its language.

use std::ops::Range;

use crate::input::names::is_summary;
use crate::input::sheet::{Extent, MOST_SUMMARIES};

/// A row is taken for a total if a sample would match so well less often than this, in a whole run:
/// for any row, and for one whose caption is a word.
const RISK: [f64; 2] = [0.001, 0.05];

/// The rows of a file, one of so many `files`, that sum up others. `columns` hold every scored column.
pub fn summaries(file: &Extent, files: usize, columns: &[&[f64]]) -> Vec<u32> {
    // Among words, one that comes again is a category, such as `average` between `low` and `high`.
    let is_rare = |text: &Vec<u8>| {
        2 * file.numbered > file.rows.len()
            || file.captioned.iter().filter(|(_, other)| other == text).count() == 1
    };
    let mut rows: Vec<_> = at_ends(file, files, columns).collect();
    let ends =
        rows.first().zip(rows.last()).map(|(first, last)| first.saturating_sub(1)..=last + 1);
    for block in file.captioned.chunk_by(|a, b| a.0 + 1 == b.0) {
        let is_sure = |(row, text): &(u32, Vec<u8>)| {
            (is_summary(text) && is_rare(text))
                || ends.as_ref().is_some_and(|ends| ends.contains(row))
        };
        if block.iter().any(is_sure) && block.len() < file.rows.len() {
            rows.extend(block.iter().map(|(row, _)| row));
        }
    }
    rows.sort_unstable();
    rows
}

/// Those that are first or last, which their values may show too.
fn at_ends(file: &Extent, files: usize, columns: &[&[f64]]) -> Range<u32> {
    let (start, end) = (file.rows.start as usize, file.rows.end as usize);
    let caption = |row: usize| file.captions.get((file.captions.len() + row).checked_sub(end)?);
    let is_alone = |text: &Vec<u8>| file.captions.iter().filter(|at| *at == text).count() == 1;
    let is_word = |row| {
        caption(row).is_some_and(|text| !text.iter().any(u8::is_ascii_digit) && is_alone(text))
    };
    let is_first = |&row: &usize| {
        let are_words = (row..end).all(is_word);
        let is_called_so = are_words && (row..end).filter_map(caption).all(|text| is_summary(text));
        let has_letters = |row| caption(row).is_some_and(|text| !text.is_empty());
        let is_numbered = caption(row - 1).is_some_and(|text| text.iter().any(u8::is_ascii_digit));
        let stands_out = are_words && (is_numbered || has_letters(row) != has_letters(row - 1));
        let risk = match (stands_out, row + 1 == end) {
            (true, _) => 1.0,
            (_, true) => RISK[usize::from(are_words)] / files as f64,
            _ if are_words => RISK[0] / files as f64,
            _ => return false,
        };
        is_called_so || chance(columns, row, start..row, stands_out) < risk
    };
    match (end.saturating_sub(MOST_SUMMARIES).max(start + 1)..end).find(is_first) {
        Some(first) => first as u32..end as u32,
        None => {
            let is_total =
                chance(columns, start, start + 1..end, false) < 0.1 * RISK[0] / files as f64;
            start as u32..start as u32 + u32::from(is_total)
        }
    }
}

/// If in every column `row` is the sum of `others`, or their mean, about how often a sample would
/// be too; or else 1. One that `stands_out` may be rounded to whole numbers.
fn chance(columns: &[&[f64]], row: usize, others: Range<usize>, stands_out: bool) -> f64 {
    let mut chances = [1.0; 2];
    for column in columns.iter().filter(|column| column[row].is_finite()) {
        let (mut sum, mut count, mut low, mut high) = (0.0, 0.0, f64::MAX, f64::MIN);
        for &value in column[others.clone()].iter().filter(|value| value.is_finite()) {
            (sum, count, low, high) = (sum + value, count + 1.0, low.min(value), high.max(value));
        }
        // It may have been rounded to the places that it shows.
        let own = column[row];
        let places = own.to_string().split_once('.').map_or(0, |(_, places)| places.len());
        let step = 0.1f64.powi(places as i32).max(1e-12 * own.abs());
        let is_exact = places == 0 && !stands_out;
        let slack = if is_exact { 1e-12 * own.abs() } else { 0.5001 * step };
        let rarities = [
            (sum, if (low..=high).contains(&own) { 1.0 } else { count * count }),
            (sum / count, if is_exact { count } else { 1.0 }),
        ];
        for (chance, (expected, rarity)) in chances.iter_mut().zip(rarities) {
            let is_it =
                (own - expected).abs() <= slack && count >= if stands_out { 2.0 } else { 3.0 };
            *chance *= if is_it { (step / (high - low) / rarity).min(1.0) } else { f64::NAN };
        }
        if chances.iter().all(|chance| chance.is_nan()) {
            break;
        }
    }
    chances.into_iter().fold(1.0, f64::min)
}
