//! Bytes to numbered lines, in bounded memory.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line, or quoted run of lines, in bytes.
pub(super) const MAX_LINE: usize = 1 << 20;
/// Reads start small, since a folder may hold thousands of short files.
const FIRST_CHUNK: usize = 1 << 12;
const CHUNK: usize = 1 << 16;
/// The most text that is held to find a file's layout.
const MAX_HELD: usize = 64 * MAX_LINE;

/// A place between two lines.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    offset: usize,
    /// The number of the line before it.
    pub line: u64,
    /// A line feed here belongs to the carriage return before it.
    after_return: bool,
}

pub struct Lines {
    pub name: String,
    reader: Box<dyn Read + Send>,
    pub buffer: Vec<u8>,
    filled: usize,
    ended: bool,
    /// Where the next line starts. While `holding`, it may be set to an earlier value.
    pub mark: Mark,
    pub holding: bool,
}

impl Lines {
    pub fn new(name: String, bytes: Box<dyn Read + Send>) -> Self {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let (reader, mark) = (Box::new(decoder), Mark::default());
        Self { name, reader, buffer: Vec::new(), filled: 0, ended: false, mark, holding: true }
    }

    /// Where in `buffer` the next line lies, without its ending.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Range<usize>>> {
        loop {
            if self.mark.after_return && self.mark.offset < self.filled {
                self.mark.offset += usize::from(self.buffer[self.mark.offset] == b'\n');
                self.mark.after_return = false;
            }
            let Mark { offset, line, .. } = self.mark;
            let rest = &self.buffer[offset..self.filled];
            let ending = memchr::memchr2(b'\n', b'\r', rest);
            let length = ending.unwrap_or(rest.len());
            let (name, line) = (&self.name, line + 1);
            ensure!(
                length <= MAX_LINE,
                "{name}:{line}: the line is longer than the limit of 1 MiB"
            );
            if ending.is_some() || (self.ended && length > 0) {
                let after_return = rest.get(length) == Some(&b'\r');
                let next = offset + length + usize::from(ending.is_some());
                self.mark = Mark { offset: next, line, after_return };
                return Ok(Some(offset..offset + length));
            }
            if self.ended {
                return Ok(None);
            }
            self.fill()?;
        }
    }

    /// Whether this byte is among those held.
    pub fn holds(&self, byte: u8) -> bool {
        self.buffer[..self.filled].contains(&byte)
    }

    #[cold]
    fn fill(&mut self) -> Result<()> {
        if !self.holding {
            self.buffer.copy_within(self.mark.offset..self.filled, 0);
            self.filled -= std::mem::take(&mut self.mark.offset);
        }
        ensure!(self.filled < MAX_HELD, "{}: found no table in the first 64 MiB", self.name);
        let end = self.filled + (2 * self.buffer.len()).clamp(FIRST_CHUNK, CHUNK);
        self.buffer.resize(self.buffer.len().max(end), 0);
        let length = loop {
            match self.reader.read(&mut self.buffer[self.filled..end]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => break outcome.with_context(|| format!("cannot read {}", self.name))?,
            }
        };
        self.filled += length;
        self.ended = length == 0;
        Ok(())
    }
}
