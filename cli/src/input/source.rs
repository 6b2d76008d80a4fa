//! Where bytes come from: a file, standard input, or any other reader.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use crate::progress::Progress;

/// Bytes to read, with a name for messages.
pub struct Source {
    pub(super) name: String,
    pub(super) bytes: Box<dyn Read + Send>,
    /// Rows must be handed on as they arrive, so the reader may not look far ahead.
    pub(super) live: bool,
}

impl Source {
    /// A whole file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new("standard input", io::stdin()));
        }
        Ok(Self::new(&path.display().to_string(), open_file(path)?))
    }

    /// Any reader.
    pub fn new(name: &str, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), bytes: Box::new(bytes), live: false }
    }

    /// Hands rows on as they arrive, once the first two lines have shown the layout.
    #[must_use]
    pub fn live(self) -> Self {
        Self { live: true, ..self }
    }

    /// Counts the bytes read as steps.
    #[must_use]
    pub fn with_progress(self, progress: &Progress) -> Self {
        Self { bytes: Box::new(Counted(self.bytes, progress.clone())), ..self }
    }
}

fn open_file(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot open {}", path.display()))
}

struct Counted(Box<dyn Read + Send>, Progress);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.advance(length as u64))
    }
}
