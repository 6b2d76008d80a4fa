//! Run C's textual hints: sentences in the first person that touch on an item.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::ITEMS;
use crate::corpus::read_text;

/// The text of `hints.txt`, which applies unless another file is given.
pub const DEFAULT: &str = include_str!("../hints.txt");

/// Patterns for the items.
#[derive(Debug)]
pub struct Hints {
    first_person: Regex,
    /// With the index of each one's item.
    patterns: Vec<(usize, Regex)>,
}

impl Hints {
    /// Reads a file laid out like [`DEFAULT`].
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path)?).with_context(|| path.display().to_string())
    }

    /// Reads text laid out like [`DEFAULT`].
    pub fn parse(text: &str) -> Result<Self> {
        let patterns = (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| parse_line(line).with_context(|| format!("line {number}")))
            .collect::<Result<Vec<_>>>()?;
        ensure!(!patterns.is_empty(), "there are no hints");
        Ok(Self { first_person: whole_words("i|my")?, patterns })
    }

    /// For each item, whether `posts` hint at it.
    pub fn find(&self, posts: &[impl AsRef<str>]) -> [bool; ITEMS] {
        let mut hinted = [false; ITEMS];
        let sentences = posts.iter().flat_map(|post| post.as_ref().split(['.', '!', '?', '…']));
        for sentence in sentences {
            let sentence = sentence.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
            if self.first_person.is_match(&sentence) {
                for (item, pattern) in &self.patterns {
                    hinted[*item] = hinted[*item] || pattern.is_match(&sentence);
                }
            }
        }
        hinted
    }
}

fn parse_line(line: &str) -> Result<(usize, Regex)> {
    let (item, pattern) = line
        .split_once(char::is_whitespace)
        .and_then(|(item, pattern)| Some((item.parse::<usize>().ok()?, pattern.trim())))
        .filter(|(item, _)| (1..=ITEMS).contains(item))
        .with_context(|| format!("`{line}` is not an item from 1 to {ITEMS} and a pattern"))?;
    // Alone first: `a)(b` would pass once wrapped.
    let bare = Regex::new(pattern).with_context(|| format!("bad pattern `{pattern}`"))?;
    ensure!(!bare.is_match(""), "bad pattern `{pattern}`: it would match every sentence");
    Ok((item - 1, whole_words(pattern)?))
}

/// `\b` would take a letter outside ASCII for a word's edge.
fn whole_words(pattern: &str) -> Result<Regex> {
    const EDGE: &str = r"[^\w\x{C0}-\x{1FFF}]";
    Ok(Regex::new(&format!("(?i)(?:^|{EDGE})(?:{pattern})(?:{EDGE}|$)"))?)
}
