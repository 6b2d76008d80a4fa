//! A line to fields. `csv_core` parses every line that has a quote; any other needs only cutting.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::lines::BLOCK;
use crate::input::record::Record;

pub struct Splitter {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    has_quotes: bool,
    level: Level,
    /// Built on the first quote, and kept: building it costs more than a row.
    parser: Option<Box<Reader>>,
    /// Where the field that the parser is in starts.
    start: usize,
}

impl Splitter {
    pub fn new(delimiter: u8, has_quotes: bool) -> Self {
        Self { delimiter, has_quotes, level: Level::new(), parser: None, start: 0 }
    }

    /// False if the line ends inside a quote, and the record may go on with [`Self::resume`].
    #[inline]
    pub fn split(&mut self, buffer: &[u8], line: Range<usize>, record: &mut Record) -> bool {
        if !(self.cut(buffer, line.clone(), record) && self.has_quotes) {
            return true;
        }
        record.clear();
        self.start = 0;
        self.parser.iter_mut().for_each(|parser| parser.reset());
        self.resume(&buffer[line], record)
    }

    /// Cuts a line at every delimiter, and says whether it has a quote. A block must follow it.
    #[inline(always)]
    pub fn cut(&self, buffer: &[u8], line: Range<usize>, record: &mut Record) -> bool {
        record.clear();
        record.text.extend_from_slice(&buffer[line.clone()]);
        let blocks = &buffer[line.start..line.end + BLOCK - 1];
        let has_quote = dispatch!(self.level, simd => cut(simd, self.delimiter, blocks, record));
        if self.delimiter == b' ' {
            record.fields.retain(|field| !field.is_empty());
        }
        has_quote
    }

    /// Parses one more line of a record. False if that too ends inside a quote.
    pub fn resume(&mut self, line: &[u8], record: &mut Record) -> bool {
        let delimiter = self.delimiter;
        let build = || Box::new(ReaderBuilder::new().delimiter(delimiter).build());
        let parser = self.parser.get_or_insert_with(build);
        let spaced = (delimiter == b' ').then(|| {
            line.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte }).collect::<Vec<_>>()
        });
        let mut end = record.text.len();
        record.text.resize(end + line.len() + 1, 0);
        for mut input in [spaced.as_deref().unwrap_or(line), b"\n"] {
            while !input.is_empty() {
                let (outcome, read, written) = parser.read_field(input, &mut record.text[end..]);
                (input, end) = (&input[read..], end + written);
                if let ReadFieldResult::Field { record_end } = outcome {
                    // Between two spaces there is no field, but `""` is one.
                    if delimiter != b' ' || self.start < end || read > 1 {
                        record.fields.push(self.start..end);
                    }
                    self.start = end;
                    if record_end {
                        return true;
                    }
                }
            }
        }
        record.text.truncate(end);
        false
    }
}

/// `blocks` start with the record's text.
#[inline(always)]
fn cut(simd: impl Simd, delimiter: u8, blocks: &[u8], record: &mut Record) -> bool {
    let other = if delimiter == b' ' { b'\t' } else { delimiter };
    let (mut start, mut quotes, length) = (0, 0, record.text.len());
    for (block, first) in blocks.chunks_exact(BLOCK).zip((0..).step_by(BLOCK)) {
        let block = u8x64::from_slice(simd, block);
        let inside = u64::MAX >> (first + BLOCK).saturating_sub(length);
        quotes |= block.simd_eq(b'"').to_bitmask() & inside;
        let mut places = block.simd_eq(delimiter).to_bitmask() | block.simd_eq(other).to_bitmask();
        places &= inside;
        while places != 0 {
            let place = first + places.trailing_zeros() as usize;
            record.fields.push(start..place);
            (start, places) = (place + 1, places & (places - 1));
        }
    }
    record.fields.push(start..length);
    quotes != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_agrees_with_the_parser() {
        let (mut cut, mut parsed) = (Record::default(), Record::default());
        for delimiter in *b",\t " {
            // Fields of every length, so that delimiters fall anywhere in a block.
            for length in 0..2 * BLOCK {
                let line = format!("a,{0}\t ,,{0}  b\t", "7".repeat(length));
                let buffer = line.clone() + &"\",\t ".repeat(BLOCK);
                assert!(!Splitter::new(delimiter, true).cut(
                    buffer.as_bytes(),
                    0..line.len(),
                    &mut cut
                ));
                parsed.clear();
                assert!(Splitter::new(delimiter, true).resume(line.as_bytes(), &mut parsed));
                assert_eq!(cut.texts(), parsed.texts());
            }
        }
    }
}
