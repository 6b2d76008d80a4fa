//! One sheet of an Excel workbook, with each row on the line of its number.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, Dimensions, Reader, SheetType, Xlsx};

use super::rows::{Rows, number};
use crate::input::record::{MAX_COLUMNS, listed, quoted};
use crate::memory::Headroom;

/// Excel's own limit.
const MOST_ROWS: u32 = 1 << 20;

type Workbook = Xlsx<Cursor<Vec<u8>>>;
/// The cells that hold anything, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

pub(super) fn rows(bytes: Vec<u8>, wanted: Option<&str>) -> Result<Rows> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).ok().filter(|book| !book.sheet_names().is_empty()).context(
        "it is a zip archive, such as .npz, .pt or .ods, but no sound Excel workbook; save it as CSV, .npy or .xlsx",
    )?;
    let sheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let all: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut names = Vec::new();
    for name in &all {
        // The option may be meant for another workbook.
        let is_wanted =
            all.len() == 1 || wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
        if is_wanted && !cells(&mut workbook, name, 1)?.is_empty() {
            names.push(name);
        }
    }
    let cells = match (&names[..], wanted) {
        ([name], _) => cells(&mut workbook, name, usize::MAX)?,
        ([], Some(wanted)) => {
            bail!("it has no sheet {} with cells; it has {}", quoted(wanted), listed(&all))
        }
        ([], None) => bail!("it has no cells"),
        _ => bail!("it has the sheets {}; choose one with --sheet", listed(&names)),
    };
    let columns = || cells.keys().map(|&(_, column)| column);
    let columns = columns().min().unwrap_or(0)..=columns().max().unwrap_or(0);
    let last = cells.last_key_value().map_or(0, |(&(row, _), _)| row);
    let mut cells = cells.into_iter().peekable();
    Ok(Box::new((0..=last).map(move |row| {
        let is_empty = cells.peek().is_none_or(|(place, _)| place.0 != row);
        let cell =
            |column| cells.next_if(|(place, _)| *place == (row, column)).map(|(_, text)| text);
        Ok(columns
            .clone()
            .take_while(|_| !is_empty)
            .map(cell)
            .map(Option::unwrap_or_default)
            .collect())
    })))
}

/// Up to `most` of a sheet's cells. They are read one by one, since a few may lie far apart.
fn cells(workbook: &mut Workbook, sheet: &str, most: usize) -> Result<Cells> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let (mut cells, mut headroom, mut held) = (Cells::new(), Headroom::default(), 0);
    let mut keep = |cells: &mut Cells, place, text: String| {
        held += 80 + text.len();
        cells.insert(place, text);
        headroom.keep(cells.len(), || held)
    };
    while cells.len() < most
        && let Some(cell) = reader.next_cell()?
    {
        let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
        ensure!(
            row < MOST_ROWS && (column as usize) < MAX_COLUMNS,
            "a cell lies outside the sheet"
        );
        if !text.is_empty() {
            keep(&mut cells, (row, column), text)?;
        }
    }
    drop(reader);
    if cells.len() < most {
        // A cell that is merged down a column speaks for each of its rows.
        let last = cells.last_key_value().map_or(0, |(&(row, _), _)| row);
        for Dimensions { start, end } in workbook.merge_cells_by_sheet_name(sheet)? {
            let Some(text) = cells.get(&start).cloned() else { continue };
            for row in start.0 + 1..=end.0.min(last) {
                keep(&mut cells, (row, start.1), text.clone())?;
            }
        }
    }
    Ok(cells)
}

fn text(cell: &DataRef) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => number(*value),
        DataRef::Bool(value) => value.to_string(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        // A time of day has no date.
        DataRef::DateTime(time) if time.is_duration() || !(1.0..3e6).contains(&time.as_f64()) => {
            number((time.as_f64() * 86_400_000.0).round() / 1000.0)
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
    }
}
