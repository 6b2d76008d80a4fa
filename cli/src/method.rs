//! The options that `score` and `compare` share on how to measure.

use ordeval::CccVariant;
use ordeval_analysis::Intervals;

/// `--ccc` and `--intervals`.
#[derive(clap::Args)]
#[command(next_help_heading = "Measures")]
pub(crate) struct MethodOptions {
    /// Whose CCC. avec and muse match only some years and tasks, which --help lists
    #[arg(long, default_value = "lin")]
    ccc: CccName,
    /// What 95% intervals and tests take to be independent
    #[arg(long, value_name = "KIND", default_value = "auto")]
    intervals: IntervalsName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CccName {
    /// Lin's, as in AVEC 2018's gold-standard task, AVEC 2019's depression task and MuSe 2023
    Lin,
    /// Variances over n - 1: the cross-cultural tasks of AVEC 2018 and 2019, and MuSe 2020
    Avec,
    /// The covariance over n - 1 too: MuSe 2021 and 2022
    Muse,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum IntervalsName {
    /// People if a column names them, or else groups if there are four or more, or else serial
    Auto,
    /// Long stretches of rows, as in a trace
    Serial,
    /// The groups, such as recordings; with none, people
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
