//! The options of `watch`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use ordeval::Scale;

use super::alarms;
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

/// The truth is not known in advance, so a range is cut finely enough for ranks.
const BINS: u32 = 64;

/// A number of rows, or a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Span {
    Rows(u32),
    Time(Duration),
}

impl std::fmt::Display for Span {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Rows(rows) => formatter.write_str(&crate::output::counted(rows as usize, "row")),
            Self::Time(time) => write!(formatter, "{} s", time.as_secs_f64()),
        }
    }
}

fn span(text: &str) -> Result<Span, &'static str> {
    let digits = text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len());
    let count = text[..digits].parse::<u32>().ok().filter(|&count| count > 0);
    let (count, millis) = match (count, text[digits..].trim()) {
        (Some(count), "") => return Ok(Span::Rows(count)),
        (Some(count), "ms") => (count, 1),
        (Some(count), "s") => (count, 1000),
        (Some(count), "m" | "min") => (count, 60_000),
        (Some(count), "h") => (count, 3_600_000),
        (Some(count), "d") => (count, 86_400_000),
        _ => return Err("expected a number of rows, or a time such as 500ms, 30s, 10m, 2h or 7d"),
    };
    Ok(Span::Time(Duration::from_millis(u64::from(count) * millis)))
}

fn time(text: &str) -> Result<Duration, &'static str> {
    match span(text) {
        Ok(Span::Time(time)) => Ok(time),
        _ => Err("expected a time such as 500ms, 30s or 10m"),
    }
}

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
    scale: Named,
    /// The truth in MIN..MAX is whole numbers
    #[arg(long, conflicts_with = "levels", help_heading = "Scale")]
    ordinal: bool,
    /// Cut MIN..MAX into this many bins, for ranks and classes [default: 64]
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
    /// A truth that marks a row with no label, such as -5; repeat it for several
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = finite, help_heading = "Scale")]
    pub(super) missing: Vec<f64>,

    /// Raise an alarm on a test such as 'ccc<0.5', in place of the default for that measure
    #[arg(long = "alarm", value_name = "TEST", value_parser = alarms::parse, help_heading = "Alarms")]
    pub(super) alarms: Vec<ordeval::monitor::Rule>,
    /// How long such a test must hold before its alarm is raised
    #[arg(long, value_name = "SPAN", value_parser = span, requires = "alarms", help_heading = "Alarms")]
    pub(super) hold: Option<Span>,
    /// Leave out the alarms for stuck or missing output, RMSE, CCC and skill
    #[arg(long, help_heading = "Alarms")]
    pub(super) no_default_alarms: bool,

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
    pub(super) fn scale(&self) -> Result<Scale> {
        let is_binned = matches!(self.scale, Named::Range(..)) && !self.ordinal;
        let levels = self.levels.or(is_binned.then_some(BINS));
        let options = ScaleOptions { scale: Some(self.scale), bands: self.bands.clone(), levels };
        let scale = options.resolve(|| self.ordinal)?;
        scale
            .filter(|scale| is_binned || scale.is_ordinal())
            .context("--ordinal needs whole bounds")
    }

    /// The input, if it can be read again: that is, unless it is a pipe.
    pub(super) fn file(&self) -> Option<&Path> {
        let is_pipe = self.input.metadata().is_ok_and(|data| !data.is_file());
        (self.input != Path::new("-") && !is_pipe).then_some(&self.input)
    }
}
