//! Writing results to standard output.

use std::io::{self, Write};

use anyhow::Result;
pub use ordeval_analysis::format::*;

/// The form of the output, if it is not a table.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Output")]
pub struct Format {
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print CSV, a row for each measure
    #[arg(long)]
    pub csv: bool,
}

/// Writes to standard output. A reader that has left is no error, and changes no exit status.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()).map_err(anyhow::Error::from) {
        Err(error) if !is_closed_pipe(&error) => Err(error.context("cannot write the output")),
        _ => Ok(()),
    }
}

/// Whether the reader of the output has left.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
