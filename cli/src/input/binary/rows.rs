//! Rows of fields as lines of text, so that every format meets the same rules.

use std::io::{self, Cursor, Read};

use anyhow::Result;

pub(super) type Rows = Box<dyn Iterator<Item = Result<Vec<String>>> + Send>;

/// A line for each row, with tabs between its fields.
pub(super) struct Text {
    rows: Rows,
    line: Cursor<String>,
}

impl Text {
    pub fn new(rows: Rows) -> Self {
        Self { rows, line: Cursor::default() }
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = self.line.read(buffer)?;
        while length < buffer.len()
            && let Some(row) = self.rows.next()
        {
            let mut fields = row.map_err(io::Error::other)?;
            for field in fields.iter_mut().filter(|field| field.bytes().any(|byte| byte < b' ')) {
                *field = field.replace(|character| character < ' ', " ");
            }
            self.line = Cursor::new(fields.join("\t") + "\n");
            length += self.line.read(&mut buffer[length..])?;
        }
        Ok(length)
    }
}

/// The shortest text that gives the number back, with no long run of zeros.
pub(super) fn number<T: Copy + Into<f64> + std::fmt::Display + std::fmt::LowerExp>(
    value: T,
) -> String {
    let size = value.into().abs();
    if size == 0.0 || (1e-9..1e21).contains(&size) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}
