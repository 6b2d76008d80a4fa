//! JSON Lines: an object for each row.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::lines::{Lines, Mark};
use super::syntax::{Layout, Line, Syntax};
use crate::input::hints::Hints;
use crate::input::record::{MAX_COLUMNS, Record};

/// How many lines are searched for keys, since a row may leave some out.
const MOST_LINES: u64 = 1000;

/// Each key's column.
struct Json(HashMap<String, usize>);

fn object(line: &[u8]) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_slice(line)
}

/// The layout, if the text is JSON Lines. `first` is its first line that holds anything.
pub fn layout(lines: &mut Lines, first: &[u8], hints: &Hints) -> Result<Option<Layout>> {
    let is_whole =
        |value: &Value| value.is_object() || value.as_array().is_some_and(|all| all.len() > 1);
    let row = object(first).ok();
    let is_document = matches!(first, b"{" | b"[" | [b'[', b'{', ..])
        || row.as_ref().is_some_and(|row| !row.is_empty() && row.values().all(is_whole));
    ensure!(
        !is_document,
        "{} is JSON, but not JSON Lines; write one object for each row, on a line of its own",
        lines.name
    );
    if !first.starts_with(b"{\"") && row.is_none() {
        return Ok(None);
    }
    let (mut names, mut columns) = (Vec::new(), HashMap::new());
    lines.mark = Mark::default();
    while lines.mark.line < MOST_LINES && !(hints.is_live && hints.are_enough(&names)) {
        let Some(line) = lines.next()? else { break };
        for (name, _) in object(&lines.buffer[line]).unwrap_or_default() {
            columns.entry(name.clone()).or_insert_with(|| {
                names.push(name);
                names.len() - 1
            });
        }
        ensure!(
            names.len() <= MAX_COLUMNS,
            "{}: more than the limit of 16,384 columns",
            lines.name
        );
        // A pipe whose keys say nothing must not wait for others.
        if hints.is_live && names.len() > 1 && !names.iter().any(|name| hints.is_scored(name)) {
            break;
        }
    }
    lines.mark = Mark::default();
    Ok((!names.is_empty()).then(|| Layout::named(names, Json(columns))))
}

impl Syntax for Json {
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, row: &mut Record) -> Result<Line> {
        let line = lines.buffer[line].trim_ascii();
        let fields = match object(line) {
            Ok(fields) => fields,
            Err(_) if line.is_empty() => return Ok(Line::Empty),
            Err(error) => {
                let advice = if memchr::memmem::find(line, b"NaN").is_some() {
                    "; write null for NaN"
                } else {
                    ""
                };
                return Ok(Line::Bad(format!(
                    "this is not a JSON object, from character {}{advice}",
                    error.column()
                )));
            }
        };
        row.reset(self.0.len());
        for (name, value) in fields {
            match (self.0.get(&name), value) {
                (None, _) | (_, Value::Null) => {}
                (Some(&column), Value::String(text)) => row.set(column, text.as_bytes()),
                (Some(&column), value) => row.set(column, value.to_string().as_bytes()),
            }
        }
        Ok(Line::Row)
    }
}
