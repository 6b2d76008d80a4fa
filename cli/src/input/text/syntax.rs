//! What each form of text does with a line.

use std::ops::Range;

use anyhow::Result;

use super::lines::Lines;
use crate::input::record::Record;

/// What a line turned out to be.
pub enum Line {
    Row,
    Empty,
    /// It could not be a row.
    Comment,
    /// It is no row, but the user must hear of it.
    Skipped,
    /// It should be a row, and this is why it is not.
    Bad(String),
}

pub trait Syntax: Send {
    /// Fills `record` if the line at `line` in the buffer starts a row.
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, record: &mut Record)
    -> Result<Line>;
}

/// How a file's rows are to be read.
pub struct Layout {
    pub syntax: Box<dyn Syntax>,
    pub width: usize,
    pub header: Option<Vec<String>>,
    pub has_semicolons: bool,
}

impl Layout {
    /// That of a format which always names its columns.
    pub fn named(names: Vec<String>, syntax: impl Syntax + 'static) -> Self {
        Self {
            syntax: Box::new(syntax),
            width: names.len(),
            header: Some(names),
            has_semicolons: false,
        }
    }
}
