//! The options that declare a scale.

use anyhow::{Context, Result};
use ordeval::Scale;

/// A scale as the user names it.
#[derive(Clone, Copy, Debug)]
pub enum Named {
    /// A questionnaire's total.
    Preset(Scale),
    /// Bounds, which are ordinal if they and the truth are whole numbers.
    Range(f64, f64),
}

impl Named {
    /// Whether a truth lies on the scale.
    pub fn holds(&self, truth: f64) -> bool {
        match *self {
            Self::Preset(scale) => {
                truth.fract() == 0.0 && (scale.min().into()..=scale.max().into()).contains(&truth)
            }
            Self::Range(min, max) => (min..=max).contains(&truth),
        }
    }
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

pub(crate) fn parse(text: &str) -> Result<Named, String> {
    let range = || {
        let (min, max) = text.split_once("..")?;
        let (min, max) =
            (min.trim().parse().ok()?, max.trim_start_matches('=').trim().parse().ok()?);
        Scale::continuous(min as f32, max as f32, 2).check().ok().map(|()| Named::Range(min, max))
    };
    match text.to_lowercase().replace("phq-", "phq").as_str() {
        "phq8" => Ok(Named::Preset(Scale::PHQ8)),
        "phq9" => Ok(Named::Preset(Scale::PHQ9)),
        "bdi" => Ok(Named::Preset(Scale::BDI)),
        "bdi2" => Ok(Named::Preset(Scale::BDI2)),
        _ => range().ok_or("expected phq8, phq9, bdi, bdi2 or a rising range such as -1..1".into()),
    }
}

/// `--scale` and its companions.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Scale")]
pub struct ScaleOptions {
    /// The truth's scale, which adds class measures (they round to the nearest level): phq8, phq9, bdi, bdi2 or MIN..MAX
    #[arg(long, value_parser = parse, allow_hyphen_values = true)]
    pub scale: Option<Named>,
    /// Where each severity band starts, such as 0,10
    #[arg(
        long,
        value_name = "STARTS",
        value_delimiter = ',',
        requires = "scale",
        allow_hyphen_values = true
    )]
    pub bands: Vec<f32>,
    /// Cut MIN..MAX into this many equal classes [default: 10, unless the truth is whole numbers]
    #[arg(long, value_name = "N", requires = "scale", value_parser = clap::value_parser!(u32).range(2..=4096))]
    pub levels: Option<u32>,
}

impl ScaleOptions {
    /// The declared scale, given whether all the truth is whole numbers.
    pub fn resolve(&self, is_whole: impl FnOnce() -> bool) -> Result<Option<Scale>> {
        let scale = match (self.scale, self.levels) {
            (None, _) => return Ok(None),
            (Some(Named::Preset(_)), Some(_)) => anyhow::bail!("--levels needs --scale MIN..MAX"),
            (Some(Named::Preset(scale)), None) => scale,
            (Some(Named::Range(min, max)), None)
                if min.fract() == 0.0 && max.fract() == 0.0 && is_whole() =>
            {
                Scale::ordinal(min as i32, max as i32)
            }
            (Some(Named::Range(min, max)), levels) => {
                Scale::continuous(min as f32, max as f32, levels.unwrap_or(10))
            }
        };
        scale.check().ok().context("a scale has at most 4,096 levels; give fewer with --levels")?;
        if self.bands.is_empty() {
            return Ok(Some(scale));
        }
        let banded = scale.with_bands(&self.bands).ok();
        banded
            .map(Some)
            .context("--bands needs 2 to 9 rising starts of levels, from the scale's lowest")
    }
}
