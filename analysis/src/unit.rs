//! What intervals and tests take to be independent.

use anyhow::{Result, ensure};

use crate::dataset::Dataset;

/// With fewer groups than this, an interval over them says next to nothing.
const FEWEST_GROUPS: usize = 4;

/// The caller's choice of [`Unit`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Intervals {
    /// Groups if there are four or more, rows if each is a person's, and otherwise stretches.
    #[default]
    Auto,
    /// Long stretches of rows.
    Serial,
    /// Groups.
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
    /// A single row.
    Row,
}

impl Intervals {
    /// The unit for this data, or none with intervals off.
    pub(crate) fn unit(self, data: &Dataset) -> Result<Option<Unit>> {
        ensure!(
            self != Self::Groups || !data.groups.is_empty(),
            "--intervals groups needs two or more groups; name them with --group"
        );
        Ok(match self {
            Self::Auto if data.groups.len() >= FEWEST_GROUPS => Some(Unit::Group),
            Self::Auto if data.is_one_row_a_person => Some(Unit::Row),
            Self::Auto | Self::Serial => Some(Unit::Stretch),
            Self::Groups => Some(Unit::Group),
            Self::Independent => Some(Unit::Row),
            Self::Off => None,
        })
    }
}

/// The value of `intervals` in JSON.
pub(crate) fn intervals_key(unit: Option<Unit>) -> &'static str {
    match unit {
        Some(Unit::Stretch) => "serial",
        Some(Unit::Group) => "groups",
        Some(Unit::Row) => "independent",
        None => "off",
    }
}
