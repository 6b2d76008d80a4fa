//! Rows that sum up the others, whatever their caption or its language.

use std::collections::HashMap;
use std::ops::Range;

use crate::input::names::{is_statistic, is_summary};
use crate::input::sheet::Sheet;

/// How many of a file's last rows may sum up the others.
const MOST_SUMMARIES: u32 = 8;
/// A row is taken for a total if a sample would match so well less often than this, in a whole run:
/// for any row, and for one whose caption is a word.
const RISK: [f64; 2] = [0.001, 0.05];

/// The rows that sum up others in their file. `columns` hold every scored column.
pub fn summaries(sheet: &Sheet, columns: &[&[f64]]) -> Vec<u32> {
    let (captions, mut found) = (sheet.named_by(&sheet.plan.margin), Vec::new());
    let caption = |row: u32| captions.raw(row).unwrap_or(b"0");
    let is_telling: Vec<_> =
        captions.names.names().map(|at| is_summary(at) || is_statistic(at)).collect();
    for (_, rows) in &sheet.files {
        let ends = at_ends(rows.clone(), caption, sheet.files.len() as f64, columns);
        let telling =
            rows.clone().filter(|&row| is_telling.get(captions.of(row) as usize) == Some(&true));
        let (telling, mut uses) = (Vec::from_iter(telling), HashMap::<_, u32>::new());
        telling.iter().for_each(|&row| *uses.entry(caption(row)).or_default() += 1);
        // Among words, one that comes again is a category, such as `average` between `low` and `high`.
        let are_numbered = !telling.is_empty()
            && 2 * rows.clone().filter(|&row| has_digit(caption(row))).count() > rows.len();
        let is_sure = |&row: &u32| {
            let (own, is_last) = (caption(row), row + 1 == rows.end);
            // `Q1` may be an identifier, but `301 Count` is not.
            let is_word = !has_digit(own) || own.contains(&b' ');
            let is_named = is_summary(own) || (is_word && (are_numbered || is_last));
            (is_named && (are_numbered || uses[own] == 1))
                || (!ends.is_empty() && (ends.start..ends.end + 2).contains(&(row + 1)))
        };
        let blocks = telling.chunk_by(|a, b| a + 1 == *b);
        found.extend(blocks.filter(|at| at.iter().any(is_sure) && at.len() < rows.len()).flatten());
        found.extend(ends);
    }
    found
}

fn has_digit(caption: &[u8]) -> bool {
    caption.iter().any(u8::is_ascii_digit)
}

/// Those of a file's `rows` that their values show: the first, or one of the last with all after it.
fn at_ends<'a>(
    Range { start, end }: Range<u32>,
    caption: impl Fn(u32) -> &'a [u8],
    files: f64,
    columns: &[&[f64]],
) -> Range<u32> {
    let last = end.saturating_sub(MOST_SUMMARIES + 1).max(start)..end;
    let middle = (start + 1).min(end)..(last.start + 1).min(end);
    let tallies = columns.iter().map(|column| Tally::EMPTY.with(column, middle.clone()));
    let tallies: Vec<_> = tallies.collect();
    // How often a sample would match all the rows before `stop` but itself so well.
    let chance = |row: u32, stop: u32, stands_out| {
        let rest = || (start..middle.start).chain(middle.end..stop).filter(|&other| other != row);
        let both = columns.iter().zip(&tallies);
        chance(both.map(|(at, tally)| (at[row as usize], tally.with(at, rest()))), stands_out)
    };
    let is_word = |row| {
        !has_digit(caption(row))
            && last.clone().filter(|&at| caption(at) == caption(row)).count() == 1
    };
    let is_first = |&row: &u32| {
        let (are_words, above) = ((row..end).all(is_word), caption(row - 1));
        let stands_out =
            are_words && (has_digit(above) || caption(row).is_empty() != above.is_empty());
        let risk = match row + 1 == end {
            _ if stands_out => 1.0,
            true => RISK[usize::from(are_words)] / files,
            false => RISK[0] / files / f64::from(MOST_SUMMARIES),
        };
        chance(row, row, stands_out) < risk
    };
    let is_first_total = || chance(start, end, false) < 0.1 * RISK[0] / files;
    last.clone()
        .skip(1)
        .find(is_first)
        .map_or_else(|| start..start + u32::from(is_first_total()), |first| first..end)
}

/// The sum, number and range of some rows' values.
#[derive(Clone, Copy)]
struct Tally {
    sum: f64,
    count: f64,
    low: f64,
    high: f64,
}

impl Tally {
    const EMPTY: Self = Self { sum: 0.0, count: 0.0, low: f64::MAX, high: f64::MIN };

    fn with(self, column: &[f64], rows: impl Iterator<Item = u32>) -> Self {
        let values = rows.map(|row| column[row as usize]).filter(|value| value.is_finite());
        values.fold(self, |Self { sum, count, low, high }, value| Self {
            sum: sum + value,
            count: count + 1.0,
            low: low.min(value),
            high: high.max(value),
        })
    }
}

/// If in every column a row's value is the sum of the others, or their mean, about how often a
/// sample's would be too; or else 1. One that `stands_out` may be rounded to whole numbers.
fn chance(columns: impl Iterator<Item = (f64, Tally)>, stands_out: bool) -> f64 {
    let mut chances = [1.0; 2];
    for (own, Tally { sum, count, low, high }) in columns.filter(|(own, _)| own.is_finite()) {
        // It may have been rounded to the places that it shows.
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
