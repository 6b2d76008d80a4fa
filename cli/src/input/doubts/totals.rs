//! Closing rows that sum up the others, whatever their caption or its language.

use std::ops::Range;

use crate::input::names::is_summary;
use crate::input::sheet::{Extent, MOST_SUMMARIES};

/// Fewer rows than this add up to the next too often by chance.
const FEWEST_ROWS: usize = 3;

/// The last rows of a file, if they sum up the others. `columns` hold every scored column.
pub fn closing_rows(file: &Extent, columns: &[&[f64]]) -> Range<u32> {
    let (start, end) = (file.rows.start as usize, file.rows.end as usize);
    let caption = |row: usize| file.captions.get((file.captions.len() + row).checked_sub(end)?);
    let has_digit = |row| caption(row).map(|text| text.iter().any(u8::is_ascii_digit));
    let is_first = |&row: &usize| {
        let own = || (row..end).filter_map(caption);
        let is_alone =
            |text: &Vec<u8>| file.captions.iter().filter(|other| *other == text).count() == 1;
        if caption(row).is_some() && own().all(|text| is_summary(text) && is_alone(text)) {
            return true;
        }
        let is_blank = |row| caption(row).is_some_and(|text| text.is_empty());
        let stands_out = (has_digit(row - 1) == Some(true)
            && (row..end).all(|row| has_digit(row) == Some(false)))
            || (is_blank(row) && !is_blank(row - 1));
        row - start >= FEWEST_ROWS
            && (stands_out || row + 3 >= end)
            && sums_up(columns, start..row, stands_out, row + 1 == end)
    };
    let first = (end.saturating_sub(MOST_SUMMARIES).max(start + 1)..end).find(is_first);
    first.unwrap_or(end) as u32..end as u32
}

/// Whether the row after `rows` is their sum in every column, or their mean.
fn sums_up(columns: &[&[f64]], rows: Range<usize>, stands_out: bool, is_last: bool) -> bool {
    let (mut is_sum, mut is_mean, mut is_sharp, mut is_above) =
        (true, is_last || stands_out, stands_out, true);
    let mut given = 0;
    for column in columns.iter().filter(|column| column[rows.end].is_finite()) {
        let (last, values) =
            (column[rows.end], column[rows.clone()].iter().filter(|value| value.is_finite()));
        let (sum, count) =
            values.clone().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        // It may have been rounded to the places that it shows.
        let places = last.to_string().split_once('.').map_or(0, |(_, places)| places.len());
        let rounding = if places > 0 || stands_out { 0.5 / 10f64.powi(places as i32) } else { 0.0 };
        let error = |expected: f64| (last - expected).abs() - 1e-12 * last.abs();
        is_sum &= error(sum) <= rounding;
        is_mean &= error(sum / count) <= rounding;
        if !is_sum && !is_mean {
            return false;
        }
        let is_beyond = is_sum && values.clone().all(|value| value.abs() < last.abs());
        is_sharp |=
            values.clone().any(|&value| (value - last).abs() > rounding + 1e-6 * last.abs())
                && (is_beyond
                    || places > 2
                    || (places > 0 && values.clone().all(|value| value.fract() == 0.0))
                    || (is_mean && error(sum / count) <= 0.0 && places > 0));
        (is_above, given) = (is_above && is_beyond, given + 1);
    }
    given > 0 && is_sharp && (is_last || stands_out || (is_above && given > 1))
}
