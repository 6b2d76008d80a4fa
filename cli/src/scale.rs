//! The options that declare a scale.

use anyhow::{Result, ensure};
use ordeval::Scale;
use ordeval_analysis::Caller;
pub use ordeval_analysis::scale::Named;
use ordeval_analysis::scale::with_cutoff;

pub(crate) fn parse(text: &str) -> Result<Named, String> {
    let range = || {
        let (min, max) = text.split_once("..")?;
        Named::range(min.trim().parse().ok()?, max.trim_start_matches('=').trim().parse().ok()?)
    };
    Named::preset(text)
        .or_else(range)
        .ok_or_else(|| format!("expected {} or a rising range such as -1..1", Named::PRESETS))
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
    /// The lowest value that makes a case, for sensitivity, AUC and the like [default: 10 for the PHQ]
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub cutoff: Option<f32>,
    /// Cut MIN..MAX into this many equal classes [default: 10, unless the truth is whole numbers]
    #[arg(long, value_name = "N", requires = "scale", value_parser = clap::value_parser!(u32).range(2..=4096))]
    pub levels: Option<u32>,
}

impl ScaleOptions {
    /// The declared scale, given whether all the truth is whole numbers.
    pub fn resolve(&self, is_whole: impl FnOnce() -> bool) -> Result<Option<Scale>> {
        ensure!(self.scale.is_some() || self.cutoff.is_none(), "--cutoff needs a --scale");
        let resolve = |named: Named| {
            let scale = named.resolve(self.levels, &self.bands, is_whole, Caller::Command)?;
            with_cutoff(scale, self.cutoff, Caller::Command)
        };
        self.scale.map(resolve).transpose()
    }
}
