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
use ordeval_analysis::subgroups::Gaps;
use ordeval_analysis::{
    Caller, Dataset, Group, Intervals, Markup, Origin, People, Progress, Subset, System,
    compare as boards, ensure_room, score as cards, with_threads,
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

/// The good rows of one output and subgroup, in the user's order.
#[pyclass(frozen, module = "ordeval._native")]
pub struct Rows {
    name: String,
    truth: Numbers,
    systems: Vec<Predictions>,
    scale: Option<Scale>,
    groups: Option<Labels>,
    people: Option<Labels>,
    /// The subgroup's column and value.
    by: Option<(String, String)>,
    missing_truth: usize,
    bad_truth: usize,
}

#[pymethods]
impl Rows {
    #[new]
    #[pyo3(signature = (name, truth, systems, *, config, groups, people, by, missing_truth, bad_truth))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python<'_>,
        name: String,
        truth: Numbers,
        systems: Vec<Predictions>,
        config: Option<Config>,
        groups: Option<GivenLabels>,
        people: Option<GivenLabels>,
        by: Option<(String, String)>,
        missing_truth: usize,
        bad_truth: usize,
    ) -> PyResult<Self> {
        let labels = |GivenLabels(column, of_row, names)| {
            PyResult::Ok(Labels { column, of_row: of_row.to_vec(py)?, names })
        };
        let (groups, people) = (groups.map(labels).transpose()?, people.map(labels).transpose()?);
        let scale = config.map(|config| *config.0.scale());
        Ok(Self { name, truth, systems, scale, groups, people, by, missing_truth, bad_truth })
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
        let Rows { name, systems, scale, groups, people, by, missing_truth, bad_truth, .. } =
            self.rows;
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
            subset: by.as_ref().map(|(column, value)| Subset { column, value }),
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

/// Lends the parts to `work` as datasets, on several threads and without the GIL.
fn analyse<T: Send>(
    py: Python<'_>,
    parts: &[Py<Rows>],
    work: impl FnOnce(&[Dataset]) -> Result<T> + Send,
) -> PyResult<T> {
    let work = || {
        let sorted = parts.iter().map(|rows| Sorted::new(rows.get()));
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
    sections: impl Iterator<Item = Section<'a>> + Clone,
    report: bool,
) -> Result<(String, Option<String>)> {
    let page = report.then(|| render(command, sections.clone(), Progress::default()));
    Ok((render_tables(sections)?, page.transpose()?))
}

#[pyfunction]
#[pyo3(signature = (parts, *, ccc, intervals, all, report))]
pub fn score(
    py: Python<'_>,
    parts: Vec<Py<Rows>>,
    ccc: &str,
    intervals: &str,
    all: bool,
    report: bool,
) -> PyResult<Forms> {
    let (ccc, intervals) = (ccc_variant(ccc)?, intervals_of(intervals)?);
    analyse(py, &parts, |datasets| {
        let cards = datasets.iter().map(|data| {
            let measures = main_and(data.scale.as_ref(), |measure| all || !is_costly(measure));
            let settings =
                Settings { measures, ccc, intervals, each_group: all, ..Settings::default() };
            data.in_subset(Card::new(data, &data.systems[0], &settings))
        });
        let cards = cards.collect::<Result<Vec<_>>>()?;
        cards::ensure_room_to_write(&cards, true)?;
        let gaps = Gaps::among(&cards, Progress::default())?;
        // As in the command, people get fewer measures than programs do.
        let mut shown = cards.clone();
        for Card { entries, data, .. } in shown.iter_mut().filter(|_| !all) {
            entries.truncate(main_measures(data.scale.as_ref()).len());
        }
        let sections = gaps.iter().map(Section::of_gaps).chain(shown.iter().map(Section::of_card));
        let (tables, page) = html("score", sections, report)?;
        Ok((cards::json(&cards, &gaps).to_string(), cards::text(&shown, &gaps), tables, page))
    })
}

/// It also gives the table for a paper, in Markdown and in LaTeX.
#[pyfunction]
#[pyo3(signature = (parts, names, *, measures, baseline, ccc, intervals, seed, report))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn compare(
    py: Python<'_>,
    parts: Vec<Py<Rows>>,
    names: Vec<String>,
    measures: Vec<String>,
    baseline: Option<String>,
    ccc: &str,
    intervals: &str,
    seed: u64,
    report: bool,
) -> PyResult<(Forms, String, String)> {
    let (ccc, intervals) = (ccc_variant(ccc)?, intervals_of(intervals)?);
    analyse(py, &parts, |datasets| {
        ensure!((2..=MOST_SYSTEMS).contains(&names.len()), "give 2 to {MOST_SYSTEMS} systems");
        let measure =
            |key: &String| ranking_measure(key).context(format!("cannot compare by '{key}'"));
        let tested = without_repeats(&measures.iter().map(measure).collect::<Result<Vec<_>>>()?);
        let rules = Rules { tested, baseline, ccc, intervals, seed, ..Rules::default() };
        let boards = datasets.iter().map(|data| data.in_subset(Board::new(data, &names, &rules)));
        let boards = boards.collect::<Result<Vec<_>>>()?;
        let (tables, page) = html("compare", boards.iter().map(Section::of_board), report)?;
        let text = boards.iter().map(boards::text).collect::<Vec<_>>().join("\n");
        let [markdown, latex] =
            [Markup::Markdown, Markup::Latex].map(|markup| boards::table(&boards, markup));
        Ok(((boards::json(&boards).to_string(), text, tables, page), markdown, latex))
    })
}
