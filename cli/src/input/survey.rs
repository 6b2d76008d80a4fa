//! Sorts one file's columns into keys and values.

use anyhow::Result;

use super::names::{Role, role};
use super::{Cell, ColumnOptions, Table};

/// One file's columns, sorted by what they hold.
pub(super) struct Survey<'a> {
    pub table: &'a Table,
    pub identifiers: Vec<usize>,
    pub time: Option<usize>,
    /// Any further columns of times or frame numbers.
    pub other_times: Vec<usize>,
    /// A time that is not a number, such as a date. It is matched as text.
    pub text_time: Option<usize>,
    pub index: Option<usize>,
    pub values: Vec<usize>,
}

impl<'a> Survey<'a> {
    /// `needed` is the fewest columns of values that the file can have.
    pub fn new(table: &'a Table, options: &ColumnOptions, needed: usize) -> Result<Self> {
        let mut survey = Self {
            table,
            identifiers: Vec::new(),
            time: None,
            other_times: Vec::new(),
            text_time: None,
            index: None,
            values: Vec::new(),
        };
        let keys = options.key.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()?;
        let group = options.group.as_ref().and_then(|name| table.column(name).ok());
        // A column that the user wants scored is no key, whatever its name.
        let scored = options
            .truth
            .iter()
            .chain(&options.prediction)
            .filter(|name| name.parse::<usize>().is_err());
        let scored: Vec<_> = scored.flat_map(|name| table.column(name)).collect();
        let mut texts = Vec::new();
        for (column, name) in table.names().iter().enumerate() {
            let count = |kind: fn(Cell) -> bool| {
                survey.fields(column).filter(|field| kind(Cell::of(field))).count()
            };
            let is_text = count(|cell| cell == Cell::Text) > count(|cell| cell.number().is_some());
            let (role, is_named_key) = (role(name), keys.contains(&column));
            let may_be_key = keys.is_empty() && !scored.contains(&column);
            match role {
                Role::Index if survey.fields(column).all(str::is_empty) => {}
                Role::Time
                    if (is_named_key || may_be_key)
                        && survey.time.or(survey.text_time).is_none() =>
                {
                    *(if is_text { &mut survey.text_time } else { &mut survey.time }) =
                        Some(column);
                }
                Role::Time if may_be_key && !is_text => survey.other_times.push(column),
                _ if is_named_key => survey.identifiers.push(column),
                Role::Identifier if may_be_key => survey.identifiers.push(column),
                _ if group == Some(column) && keys.is_empty() => survey.identifiers.push(column),
                Role::Truth | Role::Prediction => survey.values.push(column),
                _ if is_text => texts.push(column),
                Role::Index => survey.index = survey.index.or(Some(column)),
                Role::Unknown if group != Some(column) => survey.values.push(column),
                _ => {}
            }
        }
        if keys.is_empty() {
            if survey.identifiers.is_empty()
                && texts
                    .first()
                    .is_some_and(|&text| survey.values.iter().all(|&value| text < value))
            {
                survey.identifiers.push(texts[0]);
            }
            if !table.has_header()
                && survey.values.len() > needed
                && survey.rises_evenly(survey.values[0])
            {
                survey.time = Some(survey.values.remove(0));
            }
        }
        Ok(survey)
    }

    fn fields(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.sample.iter().map(move |row| row[column].as_str())
    }

    /// Whether a column with no name starts like a clock.
    fn rises_evenly(&self, column: usize) -> bool {
        let times: Vec<_> =
            self.fields(column).take(5).filter_map(|field| Cell::of(field).number()).collect();
        let steps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        steps.len() >= 2 && steps.iter().all(|step| (step - steps[0]).abs() < 0.05 * steps[0])
    }

    /// Whether the first rows differ in some identifier.
    pub fn has_varying_identifier(&self) -> bool {
        let varies = |&column: &usize| {
            self.fields(column).zip(self.fields(column).skip(1)).any(|(a, b)| a != b)
        };
        self.identifiers.iter().any(varies)
    }

    /// Whether nothing but their order says which of two columns is the truth.
    pub fn is_told_by_order(&self) -> bool {
        self.values.len() == 2 && self.values_where(|role| role == Role::Unknown).len() == 2
    }

    /// The names of the columns of values that are not among `scored`.
    pub fn unscored(&self, scored: &[usize]) -> Vec<&'a str> {
        let others = self.values_where(|role| role != Role::Prediction);
        others
            .into_iter()
            .filter(|column| !scored.contains(column))
            .map(|column| self.name(column))
            .collect()
    }

    /// The columns of values that are not among `scored`.
    pub fn spare(&self, scored: &[usize]) -> impl Iterator<Item = usize> {
        self.values.iter().copied().filter(|column| !scored.contains(column))
    }

    /// Whether a column's first rows have a point or a comma.
    pub fn has_fractions(&self, column: usize) -> bool {
        self.fields(column).any(|field| field.contains(['.', ',']))
    }

    pub fn name(&self, column: usize) -> &'a str {
        &self.table.names()[column]
    }

    pub fn values_where(&self, holds: impl Fn(Role) -> bool) -> Vec<usize> {
        self.values.iter().copied().filter(|&column| holds(role(self.name(column)))).collect()
    }

    /// The columns that the user named; or else those not named for the other side.
    pub fn candidates(&self, named: &[String], other: Role) -> Result<Vec<usize>> {
        if !named.is_empty() {
            return named.iter().map(|name| self.table.column(name)).collect();
        }
        Ok(self.values_where(|role| role != other))
    }

    /// Those among `columns` whose names claim a role, or all if none does.
    pub fn prefer(&self, columns: &[usize], wanted: Role) -> Vec<usize> {
        let claims = columns.iter().copied().filter(|&column| role(self.name(column)) == wanted);
        Some(claims.collect::<Vec<_>>())
            .filter(|claims| !claims.is_empty())
            .unwrap_or(columns.into())
    }

    /// Whole numbers with no header may be identifiers, or halves of numbers with decimal commas.
    pub fn is_plainly_values(&self) -> bool {
        !self.table.has_header() && self.values.iter().all(|&column| self.has_fractions(column))
    }
}
