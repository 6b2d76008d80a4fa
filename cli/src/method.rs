//! The options that `score` and `compare` share on how to measure.

use ordeval::CccVariant;
use ordeval_analysis::Intervals;

/// `--ccc` and `--intervals`.
#[derive(clap::Args)]
#[command(next_help_heading = "Measures")]
pub(crate) struct MethodOptions {
    /// Whose CCC: Lin's, or that of a challenge's scoring script
    #[arg(long, default_value = "lin")]
    ccc: CccName,
    /// What 95% intervals and tests take to be independent
    #[arg(long, value_name = "KIND", default_value = "auto")]
    intervals: IntervalsName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CccName {
    Lin,
    Avec,
    Muse,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum IntervalsName {
    /// Groups if there are four or more, rows if each is a person's, otherwise serial
    Auto,
    /// Long stretches of rows, as in a trace
    Serial,
    /// Recordings or people, each with several rows
    Groups,
    /// Rows, as with one score for each subject
    Independent,
    /// No intervals, which is fastest
    Off,
}

impl MethodOptions {
    pub fn ccc(&self) -> CccVariant {
        match self.ccc {
            CccName::Lin => CccVariant::Lin,
            CccName::Avec => CccVariant::Avec,
            CccName::Muse => CccVariant::Muse,
        }
    }

    pub fn intervals(&self) -> Intervals {
        match self.intervals {
            IntervalsName::Auto => Intervals::Auto,
            IntervalsName::Serial => Intervals::Serial,
            IntervalsName::Groups => Intervals::Groups,
            IntervalsName::Independent => Intervals::Independent,
            IntervalsName::Off => Intervals::Off,
        }
    }
}
