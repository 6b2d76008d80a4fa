//! One table, in each of the forms that the manual says change nothing.

use ordeval_fuzz::draw::Draw;

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Plain,
    /// With pandas' index column.
    Indexed,
    /// With R's row names.
    RowNames,
    /// As numpy writes it.
    Commented,
    Arff,
    JsonLines,
    /// `name=value` pairs, among a board's other output.
    Log,
    Absent,
}

pub struct Dialect {
    pub header: Header,
    delimiter: &'static str,
    ending: &'static str,
    preamble: &'static str,
    /// A line after each third row.
    filler: Option<&'static str>,
    padding: &'static str,
    has_quotes: bool,
    has_decimal_commas: bool,
    has_capitals: bool,
    pub has_last_ending: bool,
    encoding: Encoding,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    MarkedUtf8,
    LittleUtf16,
    BigUtf16,
}

impl Dialect {
    pub fn new(draw: &mut Draw) -> Self {
        use {Encoding::*, Header::*};
        let mut dialect = Self {
            header: draw.pick(&[
                Plain, Plain, Plain, Indexed, RowNames, Commented, Arff, JsonLines, Log, Absent,
            ]),
            delimiter: draw.pick(&[",", ";", "\t", "|", " "]),
            ending: draw.pick(&["\n", "\r\n", "\r"]),
            preamble: draw.pick(&["", "", "\n", "# Saved by a model, run 7\n", "Results\n\n"]),
            filler: draw.pick(&[None, None, None, Some(""), Some("# a remark, 1")]),
            padding: draw.pick(&["", "", "", " "]),
            has_quotes: draw.one_in(4),
            has_decimal_commas: draw.one_in(4),
            has_capitals: draw.one_in(4),
            has_last_ending: !draw.one_in(4),
            encoding: draw.pick(&[Utf8, Utf8, Utf8, MarkedUtf8, LittleUtf16, BigUtf16]),
        };
        if matches!(dialect.header, Arff | JsonLines | Log) {
            (dialect.delimiter, dialect.preamble, dialect.filler) = (",", "", None);
            dialect.has_quotes = false;
        }
        // A quote shields the delimiter only if it starts its field.
        dialect.has_decimal_commas &=
            dialect.delimiter != "," || (dialect.has_quotes && dialect.padding.is_empty());
        dialect
    }

    /// Whether it has nothing that the reader may ask about. Then an error is a fault.
    pub fn is_unmistakable(&self, table: &Table) -> bool {
        // With no other delimiter in the file, `2,25` may be two columns under a title.
        let has_lone_commas = self.has_decimal_commas
            && !self.has_quotes
            && table.header.len() == 1
            && table.rows.iter().any(|row| row[0].contains('.'));
        matches!(self.header, Header::Plain | Header::Arff | Header::JsonLines)
            && self.filler.is_none()
            && !has_lone_commas
    }

    pub fn write(&self, table: &Table) -> Vec<u8> {
        let quoted = |field: &str| format!("\"{field}\"");
        let field = |field: &String| {
            let text =
                if self.has_decimal_commas { field.replace('.', ",") } else { field.clone() };
            if self.has_quotes { quoted(&text) } else { text }
        };
        let line = |first: Option<String>, fields: Vec<String>| {
            let fields: Vec<_> = first.into_iter().chain(fields).collect();
            fields.join(&format!("{}{}", self.delimiter, self.padding)) + "\n"
        };
        let case =
            |name: &String| if self.has_capitals { name.to_uppercase() } else { name.clone() };
        let names = table.header.iter().map(case);
        let mut text = self.preamble.to_owned();
        text += &match self.header {
            Header::Plain => line(None, names.map(|name| field(&name)).collect()),
            Header::Indexed => {
                let corner = if self.delimiter == " " { quoted("") } else { String::new() };
                line(Some(corner), names.map(|name| field(&name)).collect())
            }
            Header::RowNames => line(None, names.map(|name| quoted(&name)).collect()),
            Header::Commented => format!("# {}", line(None, names.collect())),
            Header::Arff => {
                let list: String =
                    names.map(|name| format!("@attribute {name} numeric\n")).collect();
                format!("@relation scores\n{list}\n@data\n")
            }
            Header::Log => "boot: ok\n".into(),
            Header::JsonLines | Header::Absent => String::new(),
        };
        for (place, row) in table.rows.iter().enumerate() {
            let first = match self.header {
                Header::Indexed => Some(place.to_string()),
                Header::RowNames => Some(quoted(&(place + 1).to_string())),
                _ => None,
            };
            let named = |pair: fn(String, &String) -> String| {
                table.header.iter().zip(row).map(|(name, value)| pair(case(name), value)).collect()
            };
            text += &match self.header {
                Header::JsonLines => format!(
                    "{{{}}}\n",
                    line(None, named(|name, value| format!("{name:?}: {value:?}"))).trim_end()
                ),
                Header::Log => line(None, named(|name, value| format!("{name}={value}"))),
                _ => line(first, row.iter().map(field).collect()),
            };
            if let Some(filler) = self.filler.filter(|_| place % 3 == 2) {
                text += &format!("{filler}\n");
            }
        }
        let text = if self.has_last_ending { &text } else { text.trim_end_matches('\n') };
        let text = text.replace('\n', self.ending);
        let marked = format!("\u{feff}{text}");
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::MarkedUtf8 => marked.into(),
            Encoding::LittleUtf16 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::BigUtf16 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The fuzzer's own bytes, or a clean file that it has edited.
pub fn hostile(draw: &mut Draw, table: &Table) -> Vec<u8> {
    if draw.one_in(2) {
        let length = draw.below(400);
        return draw.slice(length).to_vec();
    }
    let mut bytes = Dialect::new(draw).write(table);
    if !draw.one_in(4) {
        draw.edit(&mut bytes);
    }
    bytes
}
