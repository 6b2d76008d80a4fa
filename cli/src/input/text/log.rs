//! A board's serial log: `name:value` or `name=value` pairs, among other output.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::lines::Lines;
use super::syntax::{Layout, Line, Syntax};
use crate::input::hints::Hints;
use crate::input::names::is_summary;
use crate::input::number::Cell;
use crate::input::record::{MAX_COLUMNS, Record, quoted};

/// Words that loggers put before any line: its level, and the date.
const NO_TAGS: &str = "i w e d inf wrn err dbg info warn warning error debug am pm \
    mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec";
/// So many stray tags are remembered, to see whether one comes again.
const MOST_STRAYS: usize = 64;

/// The length of any time stamp that a terminal put before a line: `09:15:00.250 ->`, `09:15:00 >`
/// or `[09:15:00]`.
pub fn stamp(line: &[u8]) -> usize {
    let (start, end) = if line.starts_with(b"[") { (1, b']') } else { (0, b'>') };
    let length = start
        + line[start..].iter().take_while(|byte| b"0123456789:.,-/ TZ".contains(byte)).count();
    if line.get(length) == Some(&end) && line[..length].contains(&b':') { length + 1 } else { 0 }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.".contains(byte)
}

/// A word without a colour's code, such as `32m`, that ran into it.
fn uncoloured(word: &[u8]) -> &[u8] {
    let code = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    word[code..].strip_prefix(b"m").filter(|_| code > 0).unwrap_or(word)
}

/// The names in a line, each with its value and the place of both.
fn pairs(line: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], Range<usize>)> {
    memchr::memchr2_iter(b':', b'=', line).filter_map(|place| {
        let (before, after) =
            (line[..place].trim_ascii_end(), line[place + 1..].trim_ascii_start());
        let before = before.strip_suffix(b"'").or(before.strip_suffix(b"\"")).unwrap_or(before);
        let name = uncoloured(before.rsplit(|byte| !is_in_name(byte)).next()?);
        // A comma before a digit is a decimal mark.
        let length = (0..after.len()).find(|&at| match after[at] {
            b',' => !after.get(at + 1).is_some_and(u8::is_ascii_digit),
            byte => byte <= b' ' || b";|}:=".contains(&byte),
        });
        let (value, rest) = after.split_at(length.unwrap_or(after.len()));
        // In `main: truth=3`, the first word has no value of its own.
        let is_pair = name.first()?.is_ascii_alphabetic() && !matches!(rest, [b':' | b'=', ..]);
        is_pair.then_some((name, value, before.len() - name.len()..line.len() - rest.len()))
    })
}

/// Adds the words of `text`, which lies between a line's pairs, to its tag.
fn extend_tag(tag: &mut Vec<u8>, text: &[u8]) {
    for word in text.split(|byte| byte.is_ascii() && !is_in_name(byte)).map(uncoloured) {
        let is_word = word.first().is_some_and(|at| at.is_ascii_alphabetic() || !at.is_ascii());
        let is_it = |other: &str| other.as_bytes().eq_ignore_ascii_case(word);
        if is_word && (word.len() > 7 || !NO_TAGS.split(' ').any(is_it)) {
            tag.extend((!tag.is_empty()).then_some(b' '));
            tag.extend(word);
        }
    }
}

/// Finds what a line says besides its pairs, such as `arousal` in `[arousal] truth:1 pred:2`.
fn find_tag(line: &[u8], hints: &Hints, tag: &mut Vec<u8>) {
    let mut start = 0;
    tag.clear();
    for (name, _, place) in pairs(line) {
        let between = &line[start.min(place.start)..place.start];
        // In `pred=2 avg latency=12`, only the latency is an average.
        let is_part_of_name = start > 0
            && between.len() > 3
            && is_summary(between.strip_prefix(b",").unwrap_or(between))
            && !hints.is_scored(&String::from_utf8_lossy(name));
        if !is_part_of_name {
            extend_tag(tag, between);
        }
        start = place.end;
    }
    extend_tag(tag, &line[start..]);
}

/// Whether a tag is like that of `mean truth:12.1 pred:11.9`.
fn sums_up(tag: &[u8]) -> bool {
    tag.split(|&byte| byte == b' ').any(is_summary)
}

/// The names in a line that have values, if they are enough to score.
pub fn scored_names(line: &[u8], hints: &Hints) -> Option<Vec<String>> {
    let valued = pairs(line).filter(|(_, value, _)| hints.is_value(value)).take(MAX_COLUMNS);
    let names: Vec<_> = valued.map(|(name, ..)| String::from_utf8_lossy(name).into()).collect();
    hints.are_enough(&names).then_some(names)
}

/// Finds a log's typical row: the first whose names, with enough to score, an earlier line had.
#[derive(Default)]
pub struct Finder {
    seen: HashSet<Vec<String>>,
    /// What there is to go by, if no line comes twice.
    pub last: Option<Vec<u8>>,
}

impl Finder {
    /// Whether `line` is that row, which is then [`Self::last`].
    pub fn is_settled_by(&mut self, line: &[u8], hints: &Hints) -> bool {
        let Some(valued) = scored_names(line, hints) else { return false };
        let mut tag = Vec::new();
        find_tag(line, hints, &mut tag);
        if sums_up(&tag) {
            return false;
        }
        self.last = Some(line.into());
        !self.seen.insert(valued)
    }
}

struct Log {
    /// Each name, and whether it is that of a score.
    names: Vec<(String, bool)>,
    hints: Hints,
    /// That of the typical row, and that of this one.
    usual_tag: Vec<u8>,
    tag: Vec<u8>,
    /// The latest other tags, each with the line that first had it.
    strays: Vec<(Vec<u8>, u64)>,
}

/// The layout of a log whose rows are like `line`.
pub fn layout(line: &[u8], hints: &Hints) -> Layout {
    let names =
        pairs(line).take(MAX_COLUMNS).map(|(name, ..)| String::from_utf8_lossy(name).into());
    let names = names.chain(hints.keeps_tags.then(|| String::from("tag")));
    let mut seen = HashSet::new();
    let names: Vec<_> = names.filter(|name| seen.insert(name.to_lowercase())).collect();
    let own = names.iter().map(|name| (name.clone(), hints.is_scored(name))).collect();
    let (mut usual_tag, tag, strays) = Default::default();
    find_tag(line, hints, &mut usual_tag);
    Layout::named(names, Log { names: own, hints: hints.clone(), usual_tag, tag, strays })
}

impl Log {
    /// What a row with another tag is. One such may be noise on the wire, which stops no stream.
    #[cold]
    fn stray(&mut self, Lines { name, mark, .. }: &Lines) -> Result<Line> {
        if sums_up(&self.tag) {
            return Ok(Line::Skipped);
        } else if self.hints.mixes_tags {
            return Ok(Line::Row);
        }
        let advice = if self.hints.is_live {
            "Pass on the lines of one tag, as with grep"
        } else {
            "Score each apart with --by tag"
        };
        let [own, usual] = [&self.tag, &self.usual_tag].map(quoted);
        let cause = format!(
            "this line has the tag {own}, and another has {usual}. {advice}; if they measure one thing, give --as-is"
        );
        // The first lines are read twice.
        let is_repeat =
            self.strays.iter().any(|(tag, line)| *tag == self.tag && *line != mark.line);
        ensure!(!is_repeat, "{name}:{}: {cause}", mark.line);
        self.strays.truncate(MOST_STRAYS - 1);
        self.strays.insert(0, (self.tag.clone(), mark.line));
        Ok(Line::Bad(cause))
    }
}

impl Syntax for Log {
    fn parse(&mut self, lines: &mut Lines, line: Range<usize>, row: &mut Record) -> Result<Line> {
        let (line, mut scores, mut has_value) = (&lines.buffer[line], 0, false);
        row.reset(self.names.len());
        find_tag(line, &self.hints, &mut self.tag);
        if self.hints.keeps_tags {
            let column = self.names.iter().position(|(name, _)| name.eq_ignore_ascii_case("tag"));
            column.into_iter().for_each(|column| row.set(column, &self.tag));
        }
        for (name, value, _) in pairs(line) {
            let is_it = |(own, _): &(String, bool)| own.as_bytes().eq_ignore_ascii_case(name);
            let Some(column) = self.names.iter().position(is_it) else { continue };
            if let (name, true) = &self.names[column] {
                if !row.fields[column].is_empty() {
                    return Ok(Line::Bad(format!("'{name}' comes twice in one line")));
                }
                scores += 1;
                has_value |= self.hints.is_value(value) && Cell::parse(value) != Cell::Blank;
            }
            row.set(column, value);
        }
        match has_value || scores > 1 {
            true if self.tag == self.usual_tag => Ok(Line::Row),
            true => self.stray(lines),
            false if line.trim_ascii().is_empty() => Ok(Line::Empty),
            false => Ok(Line::Skipped),
        }
    }
}
