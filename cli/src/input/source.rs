//! Where bytes come from: a file, standard input, or any other reader.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use crate::progress::Progress;

/// How much of a source is there to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    /// All of it.
    Whole,
    /// Rows must be handed on as they arrive, so the reader may not look far ahead.
    Live,
    /// The same, and it is a file that has no end yet, which only text can be.
    Growing,
}

/// Bytes to read, with a name for messages.
pub struct Source {
    pub(super) name: String,
    pub(super) bytes: Box<dyn Read + Send>,
    pub(super) flow: Flow,
}

impl Source {
    /// A whole file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new("standard input", io::stdin()));
        }
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self::new(&path.display().to_string(), file))
    }

    /// Any reader.
    pub fn new(name: &str, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), bytes: Box::new(bytes), flow: Flow::Whole }
    }

    /// Says how its bytes arrive.
    #[must_use]
    pub fn with_flow(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    /// Counts the bytes read as steps.
    #[must_use]
    pub fn with_progress(self, progress: &Progress) -> Self {
        Self { bytes: Box::new(Counted(self.bytes, progress.clone())), ..self }
    }
}

struct Counted(Box<dyn Read + Send>, Progress);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.advance(length as u64))
    }
}
