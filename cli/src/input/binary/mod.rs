//! Knows a file's format by its first bytes, and turns those that are not text into text.

mod npy;
mod parquet;
mod rows;
mod xlsx;

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;

use super::hints::Hints;
use super::source::{Flow, Source};
use crate::memory::ensure_room;

/// The first bytes of formats that are not read.
const OTHERS: [(&[u8], &str); 20] = [
    (b"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or has a password"),
    (b"\x89HDF", "HDF5"),
    (b"MATLAB ", "a MATLAB file"),
    (b"ARROW1", "an Arrow or Feather file"),
    (b"\x80\x02", "a Python pickle"),
    (b"\x80\x03", "a Python pickle"),
    (b"\x80\x04", "a Python pickle"),
    (b"\x80\x05", "a Python pickle"),
    (b"X\n\0\0", "R data"),
    (b"RDX", "R data"),
    (b"$FL2", "an SPSS file"),
    (b"<stata_", "a Stata file"),
    (b"SQLite f", "an SQLite database"),
    (b"BZh91AY", "packed by bzip2"),
    (b"\xFD7zXZ", "packed by xz"),
    (b"\x28\xB5\x2F\xFD", "packed by Zstandard"),
    (b"\x1F\x8B", "packed by gzip twice"),
    (b"%PDF", "a PDF"),
    (b"<?xml", "XML"),
    (b"<!DOCTYP", "HTML"),
];

/// A source's text. The hints then also say how that is laid out, where its format fixes it.
pub(super) fn as_text(source: Source, hints: &mut Hints) -> Result<Box<dyn Read + Send>> {
    let name = &source.name;
    let unreadable = || format!("cannot read {name}");
    let (mut start, mut bytes) = peek(source.bytes).with_context(unreadable)?;
    let is_packed = start.starts_with(b"\x1F\x8B");
    let is_table =
        |start: &[u8]| matches!(start.first_chunk(), Some(b"PAR1" | b"\x93NUM" | b"PK\x03\x04"));
    ensure!(
        source.flow != Flow::Growing || !(is_packed || is_table(&start)),
        "{name} is not plain text, so it cannot be followed; read it with --once and no --state"
    );
    if is_packed {
        (start, bytes) = peek(Box::new(MultiGzDecoder::new(bytes))).with_context(unreadable)?;
    }
    if let Some((_, format)) = OTHERS.iter().find(|(mark, _)| start.starts_with(mark)) {
        bail!("{name} is {format}, which cannot be read; save it as CSV");
    } else if !is_table(&start) {
        return Ok(bytes);
    }
    let (bytes, files) = (whole(bytes).with_context(unreadable)?, &mut hints.files);
    (files.delimiter, files.quotes) = (Some(b'\t'), Some(false));
    let rows = match start[1] {
        b'K' => xlsx::rows(bytes, files.sheet.as_deref()),
        second => {
            files.header = Some(second == b'A');
            if second == b'A' { parquet::rows(bytes) } else { npy::rows(bytes) }
        }
    };
    Ok(Box::new(rows::Text::new(rows.with_context(unreadable)?)))
}

/// A reader's first bytes, and the reader as it was.
fn peek(mut bytes: Box<dyn Read + Send>) -> Result<(Vec<u8>, Box<dyn Read + Send>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(8).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

fn whole(mut reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let more = bytes.len().max(1 << 16);
        ensure_room(2 * more, "the file")?;
        if reader.by_ref().take(more as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(bytes);
        }
    }
}
