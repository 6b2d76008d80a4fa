//! Where bytes come from: a file, standard input, or a file that is still being written.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::progress::Progress;

const POLL: Duration = Duration::from_millis(50);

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

    /// Rows as they arrive. A pipe, or `-`, ends when its writer closes it. A regular file never
    /// ends: reading waits for it to grow, and fails if it shrinks.
    pub fn follow(path: &Path) -> Result<Self> {
        let source = if path != Path::new("-") && path.is_file() {
            Self::new(&path.display().to_string(), Growing(open_file(path)?))
        } else {
            Self::open(path)?
        };
        Ok(source.live())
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

struct Growing(File);

impl Read for Growing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.0.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            if self.0.metadata()?.len() < self.0.stream_position()? {
                return Err(io::Error::other("the file was truncated"));
            }
            thread::sleep(POLL);
        }
    }
}

struct Counted(Box<dyn Read + Send>, Progress);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.advance(length as u64))
    }
}
