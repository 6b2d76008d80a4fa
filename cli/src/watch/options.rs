//! The options of `watch`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use ordeval::Scale;

use super::alarms::AlarmOptions;
use super::span::{Span, span, time};
use crate::input::{ColumnOptions, finite};
use crate::scale::{Named, ScaleOptions};

const EXAMPLES: &str = "\
On a terminal this is a dashboard; otherwise it prints JSON lines. Rows that cannot be scored are
counted, and never stop it. A SPAN is a number of rows, or a time such as 500ms, 30s, 10m or 2h.

Examples:
  ./model | ordeval watch --scale -1..1
  ordeval watch live.csv --scale phq8 --window 200 --alarm 'mae>4' --alarm 'silence>600'
  ordeval watch live.csv --scale -1..1 --window 10m --state live.state --listen 9464
  ordeval watch old.csv --scale -1..1 --once --every 1000 > history.jsonl";

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse::<u16>().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback.or(text.parse()).or(Err("expected a port, or an IP address and a port"))
}

fn label(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

#[derive(clap::Args, Clone)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("group", |group| group.hide(true)), mut_arg("by_position", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A file that grows, a named pipe, or - for standard input
    #[arg(default_value = "-")]
    pub(super) input: PathBuf,
    /// Stop at the end of the file
    #[arg(long)]
    pub(super) once: bool,
    /// How far back the recent scores and the alarms look
    #[arg(long, value_name = "SPAN", default_value = "1000", value_parser = span)]
    pub(super) window: Span,
    /// Save to this file, and resume from it
    #[arg(long, value_name = "FILE")]
    pub(super) state: Option<PathBuf>,
    /// How often to save the state
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = time, requires = "state")]
    pub(super) save_every: Duration,

    /// The truth's scale: phq8, phq9, bdi, bdi2 or MIN..MAX
    #[arg(long, value_parser = crate::scale::parse, allow_hyphen_values = true, help_heading = "Scale")]
    pub(super) scale: Named,
    /// Refuse truth in MIN..MAX that is not a whole number
    #[arg(long, conflicts_with = "levels", help_heading = "Scale")]
    ordinal: bool,
    /// Cut MIN..MAX into this many equal classes [default: 10, unless the truth is whole numbers]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=4096), help_heading = "Scale")]
    levels: Option<u32>,
    /// Where each severity band starts, such as 0,10
    #[arg(
        long,
        value_name = "STARTS",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "Scale"
    )]
    bands: Vec<f32>,
    /// The lowest value that makes a case, for an alarm such as 'sensitivity<0.7' [default: 10 for the PHQ]
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, help_heading = "Scale")]
    cutoff: Option<f32>,
    /// A number that stands for no value, such as -5; repeat it for several
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = finite, help_heading = "Scale")]
    pub(super) missing: Vec<f64>,
    /// Score a log's lines whatever their tags, rows named like totals, and predictions that equal a --missing value
    #[arg(long, help_heading = "Files")]
    pub(super) as_is: bool,

    #[command(flatten)]
    pub(super) alarms: AlarmOptions,

    /// Print JSON lines, even on a terminal
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
    /// How often to print the scores
    #[arg(long, value_name = "SPAN", default_value = "1s", value_parser = span, help_heading = "Output")]
    pub(super) every: Span,
    /// Serve /metrics to Prometheus; a port alone is on 127.0.0.1
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = address, help_heading = "Output")]
    pub(super) listen: Option<SocketAddr>,
    /// Add a label to every metric, such as model=v3
    #[arg(long = "label", value_name = "NAME=VALUE", value_parser = label, requires = "listen", help_heading = "Output")]
    pub(super) labels: Vec<(String, String)>,

    #[command(flatten)]
    pub(super) columns: ColumnOptions,
}

impl Arguments {
    fn resolve(&self, levels: Option<u32>, is_whole: bool) -> Result<Scale> {
        let (given, classes) = (Some(self.scale), self.columns.classes.as_ref());
        let scale = classes.map_or(given, |classes| classes.scale(given));
        let options =
            ScaleOptions { scale, bands: self.bands.clone(), cutoff: self.cutoff, levels };
        options.resolve(|| is_whole)?.context("no scale was given")
    }

    /// What `--scale` means, as for `score`: while the truth is whole numbers, and then, if that is
    /// another scale, once it has had a fraction.
    pub(super) fn scales(&self) -> Result<Vec<Scale>> {
        let whole = self.resolve(self.levels, true);
        if self.ordinal {
            let scale = Some(whole?).filter(Scale::is_ordinal);
            return Ok(vec![scale.context("--ordinal needs whole bounds")?]);
        }
        // The bands, the cut-off or the number of levels, may rule one of them out.
        Ok(match (whole, self.resolve(self.levels, false)) {
            (Ok(whole), Ok(other)) if whole != other => vec![whole, other],
            (Ok(only), _) | (_, Ok(only)) => vec![only],
            (Err(error), Err(_)) => return Err(error),
        })
    }

    /// The scale to carry on with, if the options allow a saved one. Without `--levels`, they allow
    /// any number of them.
    pub(super) fn scale_like(&self, saved: &Scale) -> Option<Scale> {
        let is_open = self.levels.is_none() && !self.ordinal;
        let finer = self.resolve(Some(saved.levels()), false).ok().filter(|_| is_open);
        self.scales().into_iter().flatten().chain(finer).find(|scale| scale.is_like(saved))
    }

    /// The input, if it can be read again: that is, unless it is a pipe.
    pub(super) fn file(&self) -> Option<&Path> {
        let is_pipe = self.input.metadata().is_ok_and(|data| !data.is_file());
        (self.input != Path::new("-") && !is_pipe).then_some(&self.input)
    }
}
