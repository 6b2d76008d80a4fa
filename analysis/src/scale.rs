//! Scales as users declare them.

use anyhow::{Context, Result, bail};
use ordeval::Scale;

use crate::caller::Caller;

/// The classes that a continuous scale is cut into, unless the user says otherwise.
const USUAL_LEVELS: u32 = 10;

/// Errors of so few of a scale's steps are off by a percent or more.
pub const FEWEST_STEPS: f64 = 32.0;

/// A scale as the user names it.
#[derive(Clone, Copy, Debug)]
pub enum Named {
    /// A questionnaire's total, or any other run of whole numbers.
    Preset(Scale),
    /// Bounds, which are ordinal if they and the truth are whole numbers.
    Range(f64, f64),
}

impl Named {
    /// The names that [`Named::preset`] knows.
    pub const PRESETS: &str = "phq8, phq9, bdi, bdi2";

    /// A questionnaire's total, by its name in any case.
    pub fn preset(name: &str) -> Option<Self> {
        Some(Self::Preset(match name.to_lowercase().replace("phq-", "phq").as_str() {
            "phq8" => Scale::PHQ8,
            "phq9" => Scale::PHQ9,
            "bdi" => Scale::BDI,
            "bdi2" => Scale::BDI2,
            _ => return None,
        }))
    }

    /// These bounds, if they rise and are within the library's limits.
    pub fn range(min: f64, max: f64) -> Option<Self> {
        Scale::continuous(min as f32, max as f32, 2).check().ok().map(|()| Self::Range(min, max))
    }

    /// Whether a truth lies on the scale.
    pub fn holds(&self, truth: f64) -> bool {
        match *self {
            Self::Preset(scale) => {
                truth.fract() == 0.0 && (scale.min().into()..=scale.max().into()).contains(&truth)
            }
            Self::Range(min, max) => (min..=max).contains(&truth),
        }
    }

    /// The scale with its classes and any `bands`, given whether all the truth is whole numbers.
    pub fn resolve(
        self,
        levels: Option<u32>,
        bands: &[f32],
        is_whole: impl FnOnce() -> bool,
        caller: Caller,
    ) -> Result<Scale> {
        let levels_name = caller.pick("--levels", "levels=");
        let scale = match (self, levels) {
            (Self::Preset(_), Some(_)) => {
                bail!("{levels_name} needs {}", caller.pick("--scale MIN..MAX", "(low, high)"))
            }
            (Self::Preset(scale), None) => scale,
            (Self::Range(min, max), None)
                if min.fract() == 0.0 && max.fract() == 0.0 && is_whole() =>
            {
                Scale::ordinal(min as i32, max as i32)
            }
            (Self::Range(min, max), levels) => {
                Scale::continuous(min as f32, max as f32, levels.unwrap_or(USUAL_LEVELS))
            }
        };
        scale.check().ok().with_context(|| {
            format!("a scale has at most 4,096 levels; give fewer with {levels_name}")
        })?;
        if bands.is_empty() {
            return Ok(scale);
        }
        scale.with_bands(bands).ok().with_context(|| {
            let name = caller.pick("--bands", "bands=");
            format!("{name} needs 2 to 9 rising starts of levels, from the scale's lowest")
        })
    }
}

/// The scale with a cut-off for the screening measures, if the user gave one.
pub fn with_cutoff(scale: Scale, cutoff: Option<f32>, caller: Caller) -> Result<Scale> {
    let Some(cutoff) = cutoff else { return Ok(scale) };
    scale.with_cutoff(cutoff).ok().with_context(|| {
        let (name, min, max) = (caller.pick("--cutoff", "cutoff="), scale.min(), scale.max());
        if scale.is_ordinal() {
            return format!("{name} needs a whole number above {min}, and up to {max}");
        }
        format!(
            "{name} needs an edge between the {} equal classes of {min}..{max}; change their number with {}",
            scale.levels(),
            caller.pick("--levels", "levels=")
        )
    })
}

impl std::fmt::Display for Named {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Preset(scale) => {
                write!(formatter, "whole numbers {}..{}", scale.min(), scale.max())
            }
            Self::Range(min, max) => write!(formatter, "{min}..{max}"),
        }
    }
}
