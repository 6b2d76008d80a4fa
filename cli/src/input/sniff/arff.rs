//! The header of Weka's ARFF files.

use anyhow::{Result, bail, ensure};

use crate::input::records::{Dialect, MAX_COLUMNS, Records};

/// The attributes' names, if the file is ARFF.
pub(super) fn arff_header(records: &mut Records) -> Result<Option<Vec<String>>> {
    let (mut names, mut is_arff) = (Vec::new(), false);
    while let Some(line) = records.lines.next()? {
        let line = String::from_utf8_lossy(&records.lines.buffer[line]);
        let line = line.trim();
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let place = || format!("{}:{}", records.lines.name, records.lines.mark.line);
        match keyword.to_lowercase().as_str() {
            comment if comment.is_empty() || comment.starts_with('%') => {}
            "@relation" => is_arff = true,
            _ if !is_arff => return Ok(None),
            "@attribute" => {
                ensure!(
                    names.len() < MAX_COLUMNS,
                    "{}: more than the limit of 16,384 columns",
                    place()
                );
                let rest = rest.trim_start();
                let name = match rest.chars().next() {
                    Some(quote @ ('\'' | '"')) => rest[1..].split(quote).next(),
                    _ => rest.split_whitespace().next(),
                };
                names.push(name.unwrap_or_default().into());
            }
            "@data" if !names.is_empty() => {
                records.set_dialect(Dialect { delimiter: b',', quote: b'\'' });
                return Ok(Some(names));
            }
            _ => bail!("{}: expected @attribute or, after those, @data", place()),
        }
    }
    ensure!(!is_arff, "{}: the ARFF header has no @data line", records.lines.name);
    Ok(None)
}
