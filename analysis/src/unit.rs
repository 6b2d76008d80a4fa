//! What intervals and tests take to be independent.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::dataset::Dataset;
use crate::format::counted;

/// With fewer groups than this, an interval over them says next to nothing.
const FEWEST_GROUPS: usize = 4;

/// The caller's choice of [`Unit`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Intervals {
    /// People if there are two or more, or else groups if there are four, or else stretches.
    #[default]
    Auto,
    /// Long stretches of rows.
    Serial,
    /// Groups, or people if there are no groups.
    Groups,
    /// Rows.
    Independent,
    /// No intervals or tests.
    Off,
}

/// A part of the rows that is taken to be independent of the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// A long stretch of a trace.
    Stretch,
    /// One of the dataset's groups.
    Group,
    /// All the rows of one person.
    Person,
    /// A single row.
    Row,
}

impl Intervals {
    /// The unit for this data, or none with intervals off.
    pub(crate) fn unit(self, data: &Dataset) -> Result<Option<Unit>> {
        let has_people = data.people.is_some_and(|people| people.count() > 1);
        let person = if data.is_one_row_a_person() { Unit::Row } else { Unit::Person };
        ensure!(
            self != Self::Groups || has_people || !data.groups.is_empty(),
            "{} needs two or more groups; name them with {}",
            data.caller.pick("--intervals groups", "intervals='groups'"),
            data.caller.pick("--group", "groups=")
        );
        Ok(match self {
            Self::Auto if has_people => Some(person),
            Self::Auto if data.groups.len() >= FEWEST_GROUPS => Some(Unit::Group),
            Self::Auto if !data.groups.is_empty() && data.origin.may_be_subjects => bail!(
                "no time orders a group's rows, so they may be subjects or a trace. For subjects, name their column with --person, or give --intervals independent if each has one row; for a trace, give --intervals serial"
            ),
            Self::Auto | Self::Serial => Some(Unit::Stretch),
            Self::Groups if data.groups.is_empty() || data.are_groups_people() => Some(person),
            Self::Groups => Some(Unit::Group),
            Self::Independent => Some(Unit::Row),
            Self::Off => None,
        })
    }
}

impl Unit {
    /// What one is called, and how many the rows hold when cut into so many `blocks`.
    pub(crate) fn noun_and_count(self, data: &Dataset, blocks: usize) -> (&'static str, usize) {
        match self {
            Self::Stretch => ("stretch", blocks),
            Self::Group => ("group", data.groups.len()),
            Self::Row if !data.is_one_row_a_person() => ("row", data.truth.len()),
            Self::Row | Self::Person => ("person", data.people.map_or(0, |people| people.count())),
        }
    }

    /// Adds the unit's name and number to a result.
    pub(crate) fn add_to_json(self, data: &Dataset, blocks: usize, result: &mut Value) {
        let (noun, count) = self.noun_and_count(data, blocks);
        (result["interval_unit"], result["interval_units"]) = (noun.into(), count.into());
    }

    /// What a jackknife leaves out, such as `300 people (speaker) in 200 sets`.
    pub(crate) fn describe(self, data: &Dataset, blocks: usize) -> String {
        let (noun, count) = self.noun_and_count(data, blocks);
        let mut text = counted(count, noun);
        if self == Self::Stretch {
            text += " of the rows, as a time series";
        } else if let Some(people) = data.people.filter(|_| noun == "person")
            && people.column() != "people"
        {
            text += &format!(" ({})", people.column());
        }
        if blocks < count {
            text += &format!(" in {}", counted(blocks, "set"));
        }
        text
    }
}

/// The value of `intervals` in JSON.
pub(crate) fn intervals_key(unit: Option<Unit>) -> &'static str {
    match unit {
        Some(Unit::Stretch) => "serial",
        Some(Unit::Group | Unit::Person) => "groups",
        Some(Unit::Row) => "independent",
        None => "off",
    }
}
