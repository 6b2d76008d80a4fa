//! `score` and `compare`: lends columns to the analysis, and gives its results in every form.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use ordeval::Scale;
use ordeval_analysis::compare::{Board, MOST_SYSTEMS, Rules};
use ordeval_analysis::measures::{
    is_costly, main_and, main_measures, ranking_measure, without_repeats,
};
use ordeval_analysis::report::{Section, render, render_tables};
use ordeval_analysis::score::{Card, Settings};
use ordeval_analysis::{
    Caller, Dataset, Group, Intervals, Origin, People, Progress, System, compare as boards,
    ensure_room, score as cards, with_threads,
};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::config::{Config, ccc_variant, unknown};
use crate::numbers::Numbers;
use crate::outcome::raised;

/// JSON, text, tables in HTML, and the report if it was asked for.
type Forms = (String, String, String, Option<String>);

/// A column's name, a number for each row, and the name that each number stands for.
#[derive(FromPyObject)]
struct GivenLabels(String, PyBuffer<u32>, Vec<String>);

struct Labels {
    column: String,
    of_row: Vec<u32>,
    names: Vec<String>,
}

/// A system's column name, its predictions, and how many rows were skipped on its account.
#[derive(FromPyObject)]
struct Predictions(String, Numbers, usize);

/// The good rows of one output, in the user's order.
#[pyclass(frozen, module = "ordeval._native")]
pub struct Rows {
    name: String,
    truth: Numbers,
    systems: Vec<Predictions>,
    scale: Option<Scale>,
    groups: Option<Labels>,
    people: Option<Labels>,
    missing_truth: usize,
    bad_truth: usize,
}

#[pymethods]
impl Rows {
    #[new]
    #[pyo3(signature = (name, truth, systems, *, config, groups, people, missing_truth, bad_truth))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python<'_>,
        name: String,
        truth: Numbers,
        systems: Vec<Predictions>,
        config: Option<Config>,
        groups: Option<GivenLabels>,
        people: Option<GivenLabels>,
        missing_truth: usize,
        bad_truth: usize,
    ) -> PyResult<Self> {
        let labels = |GivenLabels(column, of_row, names)| {
            PyResult::Ok(Labels { column, of_row: of_row.to_vec(py)?, names })
        };
        let (groups, people) = (groups.map(labels).transpose()?, people.map(labels).transpose()?);
        let scale = config.map(|config| *config.0.scale());
        Ok(Self { name, truth, systems, scale, groups, people, missing_truth, bad_truth })
    }
}

/// [`Rows`], group by group.
struct Sorted<'a> {
    rows: &'a Rows,
    /// The truth, and then each system's predictions.
    columns: Vec<Cow<'a, [f64]>>,
    groups: Vec<Group>,
    people: Option<Cow<'a, [u32]>>,
}

impl<'a> Sorted<'a> {
    fn new(rows: &'a Rows) -> Result<Self> {
        let length = rows.truth.len();
        ensure!(length <= ordeval::slice::MAX_LENGTH, "there are too many rows");
        let sides = [&rows.truth].into_iter().chain(rows.systems.iter().map(|system| &system.1));
        let columns =
            sides.map(|side| side.contiguous().map(Cow::from)).collect::<PyResult<_>>()?;
        let people = rows.people.as_ref().map(|people| Cow::from(&people.of_row));
        let mut sorted = Self { rows, columns, groups: Vec::new(), people };
        if let Some(Labels { of_row, names, .. }) = &rows.groups {
            ensure_room(length * (16 + 8 * sorted.columns.len()), "sorting rows into groups")?;
            let (mut order, group) = (Vec::from_iter(0..length as u32), |row| of_row[row as usize]);
            if !of_row.is_sorted() {
                order.sort_by_key(|&row| group(row));
                sorted.columns.iter_mut().for_each(|column| arrange(column, &order));
                sorted.people.iter_mut().for_each(|people| arrange(people, &order));
            }
            sorted.groups = Group::runs(&order, group, |row| names[group(row) as usize].clone());
        }
        Ok(sorted)
    }

    fn dataset(&self) -> Dataset<'_> {
        let Rows { name, systems, scale, groups, people, missing_truth, bad_truth, .. } = self.rows;
        let systems = systems.iter().zip(&self.columns[1..]).map(|(system, values)| System {
            name: &system.0,
            values,
            skipped: system.2,
            ..System::default()
        });
        let named = groups.as_ref().map(|groups| &groups.column).filter(|name| !name.is_empty());
        let people = people.as_ref().zip(self.people.as_ref());
        Dataset {
            name,
            truth: &self.columns[0],
            systems: systems.collect(),
            groups: &self.groups,
            people: people.map(|(people, of_row)| People::new(&people.column, of_row)),
            origin: Origin { groups: named.map_or(&[], std::slice::from_ref), ..Origin::default() },
            scale: *scale,
            missing_truth: *missing_truth,
            bad_truth: *bad_truth,
            caller: Caller::Python,
            ..Dataset::default()
        }
    }
}

fn arrange<T: Copy>(column: &mut Cow<[T]>, order: &[u32]) {
    *column = order.iter().map(|&row| column[row as usize]).collect();
}

/// Lends the outputs to `work` as datasets, on several threads and without the GIL.
fn analyse(
    py: Python<'_>,
    outputs: &[Py<Rows>],
    work: impl FnOnce(&[Dataset]) -> Result<Forms> + Send,
) -> PyResult<Forms> {
    let work = || {
        let sorted = outputs.iter().map(|rows| Sorted::new(rows.get()));
        let sorted = sorted.collect::<Result<Vec<_>>>()?;
        work(&sorted.iter().map(Sorted::dataset).collect::<Vec<_>>())
    };
    py.detach(|| with_threads(work)).map_err(raised)
}

fn intervals_of(name: &str) -> PyResult<Intervals> {
    const CHOICES: &str = "'auto', 'serial', 'groups', 'independent' or 'off'";
    match name {
        "auto" => Ok(Intervals::Auto),
        "serial" => Ok(Intervals::Serial),
        "groups" => Ok(Intervals::Groups),
        "independent" => Ok(Intervals::Independent),
        "off" => Ok(Intervals::Off),
        _ => Err(unknown("intervals", name, CHOICES)),
    }
}

/// The tables, and the whole report if it is wanted.
fn html<'a>(
    command: &str,
    sections: impl ExactSizeIterator<Item = Section<'a>> + Clone,
    report: bool,
) -> Result<(String, Option<String>)> {
    let page = report.then(|| render(command, sections.clone(), Progress::default()));
    Ok((render_tables(sections)?, page.transpose()?))
}

#[pyfunction]
#[pyo3(signature = (outputs, *, ccc, intervals, all, report))]
pub fn score(
    py: Python<'_>,
    outputs: Vec<Py<Rows>>,
    ccc: &str,
    intervals: &str,
    all: bool,
    report: bool,
) -> PyResult<Forms> {
    let (ccc, intervals) = (ccc_variant(ccc)?, intervals_of(intervals)?);
    analyse(py, &outputs, |datasets| {
        let cards = datasets.iter().map(|data| {
            let measures = main_and(data.scale.as_ref(), |measure| all || !is_costly(measure));
            let settings =
                Settings { measures, ccc, intervals, each_group: all, ..Settings::default() };
            Card::new(data, &data.systems[0], &settings)
        });
        let mut cards = cards.collect::<Result<Vec<_>>>()?;
        cards::ensure_room_to_write(&cards, true)?;
        let json = cards::json(&cards, &[]).to_string();
        // As in the command, people get fewer measures than programs do.
        for Card { entries, data, .. } in cards.iter_mut().filter(|_| !all) {
            entries.truncate(main_measures(data.scale.as_ref()).len());
        }
        let (tables, page) = html("score", cards.iter().map(Section::of_card), report)?;
        Ok((json, cards::text(&cards, &[]), tables, page))
    })
}

#[pyfunction]
#[pyo3(signature = (outputs, names, *, measures, ccc, intervals, seed, report))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn compare(
    py: Python<'_>,
    outputs: Vec<Py<Rows>>,
    names: Vec<String>,
    measures: Vec<String>,
    ccc: &str,
    intervals: &str,
    seed: u64,
    report: bool,
) -> PyResult<Forms> {
    let (ccc, intervals) = (ccc_variant(ccc)?, intervals_of(intervals)?);
    analyse(py, &outputs, |datasets| {
        ensure!((2..=MOST_SYSTEMS).contains(&names.len()), "give 2 to {MOST_SYSTEMS} systems");
        let measure =
            |key: &String| ranking_measure(key).context(format!("cannot compare by '{key}'"));
        let tested = without_repeats(&measures.iter().map(measure).collect::<Result<Vec<_>>>()?);
        let rules = Rules { tested, ccc, intervals, seed, ..Rules::default() };
        let boards = datasets.iter().map(|data| Board::new(data, &names, &rules));
        let boards = boards.collect::<Result<Vec<_>>>()?;
        let (tables, page) = html("compare", boards.iter().map(Section::of_board), report)?;
        let text = boards.iter().map(boards::text).collect::<Vec<_>>().join("\n");
        Ok((boards::json(&boards).to_string(), text, tables, page))
    })
}
