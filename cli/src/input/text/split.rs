//! Lines to fields, by `csv_core`. It is given a line at a time, so that a quote's reach is known.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use crate::input::record::Record;

pub struct Splitter {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    /// How much text the record has so far, if its last line ended inside a quote.
    pub open: usize,
    parser: Box<Reader>,
    ends: Vec<usize>,
    spaced: Vec<u8>,
}

impl Splitter {
    pub fn new(delimiter: u8, has_quotes: bool) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).quoting(has_quotes).build();
        Self { delimiter, open: 0, parser: parser.into(), ends: Vec::new(), spaced: Vec::new() }
    }

    /// False if the line ends inside a quote, and the record may go on with [`Self::resume`].
    #[inline]
    pub fn split(&mut self, line: &[u8], record: &mut Record) -> bool {
        self.parser.reset();
        self.open = 0;
        record.fields.clear();
        // The parser passes over a line with nothing on it, and so leaves no text.
        self.resume(line, record) || self.open == 0
    }

    /// Parses one more line of a record. False if that too ends inside a quote.
    #[inline]
    pub fn resume(&mut self, line: &[u8], Record { text, fields }: &mut Record) -> bool {
        let line = if self.delimiter == b' ' {
            self.spaced.clear();
            let space = |&byte: &u8| if byte == b'\t' { b' ' } else { byte };
            self.spaced.extend(line.trim_ascii().iter().map(space));
            self.spaced.dedup_by(|a, b| [*a, *b] == *b"  ");
            // R's write.table escapes a quote with a backslash, and not with another quote.
            for place in 1..self.spaced.len() {
                if self.spaced[place - 1..=place] == *b"\\\"" {
                    self.spaced[place - 1] = b'"';
                }
            }
            &self.spaced
        } else {
            line
        };
        text.resize(text.len().max(self.open + line.len() + 1), 0);
        self.ends.resize(self.ends.len().max(line.len() + 1), 0);
        // No input would mean the end of the file.
        for input in [line, b"\n"].into_iter().filter(|input| !input.is_empty()) {
            let (outcome, _, written, ended) =
                self.parser.read_record(input, &mut text[self.open..], &mut self.ends);
            let mut start = fields.last().map_or(0, |field| field.end);
            let field = |&end: &usize| std::mem::replace(&mut start, end)..end;
            fields.extend(self.ends[..ended].iter().map(field));
            if outcome == ReadRecordResult::Record {
                self.open = 0;
                return true;
            }
            self.open += written;
        }
        false
    }
}
