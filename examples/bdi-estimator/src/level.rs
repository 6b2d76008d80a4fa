//! From SS3's confidence vector to a BDI level: the paper's equations 2 to 4.

use std::ops::Range;

use anyhow::{Result, bail};
use ordeval::questionnaire::Form;

use crate::ss3::Model;

const BAND_NAMES: [&str; 4] = ["minimal", "mild", "moderate", "severe"];

/// A BDI total, from 0 to 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u32);

impl Level {
    /// The highest total.
    pub const MAX: u32 = 63;

    /// The level of `total`, if the BDI has it.
    pub fn new(total: u32) -> Option<Self> {
        (total <= Self::MAX).then_some(Self(total))
    }

    /// Each quarter of the confidence's range is spread over one band. Below 0 gives 0.
    pub fn from_confidence(confidence: f64) -> Self {
        let quarters = 4.0 * confidence.clamp(0.0, 1.0);
        let category = (quarters as usize).min(3);
        let band = band(category);
        let within = (band.len() as f64 * (quarters - category as f64)) as u32;
        Self((band.start + within).min(Self::MAX))
    }

    /// The total.
    pub fn total(self) -> u32 {
        self.0
    }

    /// The totals in this level's severity band.
    pub fn band(self) -> Range<u32> {
        band(self.category())
    }

    /// The name of that band.
    pub fn band_name(self) -> &'static str {
        BAND_NAMES[self.category()]
    }

    fn category(self) -> usize {
        Form::BDI.scale().bands().band_of(self.0) as usize
    }
}

fn band(category: usize) -> Range<u32> {
    Form::BDI.scale().bands().ranges(Level::MAX + 1)[category].clone()
}

/// Which cell of a two-category confidence vector stands for depression.
#[derive(Clone, Copy, Debug)]
pub struct Positive(usize);

impl Positive {
    /// Finds the category called `name` in a model of two.
    pub fn find(model: &Model, name: &str) -> Result<Self> {
        let (categories, listed) = (model.categories(), model.categories().join(", "));
        match categories.iter().position(|category| category == name) {
            _ if categories.len() != 2 => bail!("a level needs two categories, not: {listed}"),
            None => bail!("the model has no category `{name}`: give --positive one of: {listed}"),
            Some(column) => Ok(Self(column)),
        }
    }

    /// The positive category's lead, as a share of its own evidence; 0 if it has none.
    pub fn confidence(self, vector: &[f64]) -> f64 {
        let (positive, negative) = (vector[self.0], vector[1 - self.0]);
        if positive > 0.0 { (positive - negative) / positive } else { 0.0 }
    }
}
