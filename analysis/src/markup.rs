//! Tables in Markdown and LaTeX, in which a name is only ever text.

use unicode_width::UnicodeWidthStr;

use crate::format::printable;

/// The language of a table for a paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    /// GitHub's Markdown.
    Markdown,
    /// A `tabular` that needs no package.
    Latex,
}

impl Markup {
    /// Text that shows as it is written.
    pub(crate) fn text(self, text: &str) -> String {
        let characters = printable(text);
        match self {
            Self::Markdown => markdown(&characters),
            Self::Latex => latex(&characters),
        }
    }

    /// Figures, with their minus signs.
    pub(crate) fn figures(self, figures: &str) -> String {
        if self == Self::Latex { figures.replace('-', "$-$") } else { figures.into() }
    }

    pub(crate) fn bold(self, marked_up: &str) -> String {
        match self {
            Self::Markdown => format!("**{marked_up}**"),
            Self::Latex => format!("\\textbf{{{marked_up}}}"),
        }
    }

    pub(crate) fn dagger(self) -> &'static str {
        if self == Self::Latex { "$^\\dagger$" } else { "†" }
    }

    /// A heading and rows that are marked up already, and then a plain `legend`. In LaTeX that is
    /// a comment, since the caption is the author's to write.
    pub(crate) fn table(self, rows: &[Vec<String>], legend: &str) -> String {
        let widest = |column: usize| rows.iter().map(|row| row[column].width()).fold(3, usize::max);
        let widths: Vec<_> = (0..rows[0].len()).map(widest).collect();
        let line = |row: &Vec<String>| {
            let padded = |(cell, width): (&String, &usize)| {
                format!("{cell}{}", " ".repeat(width - cell.width()))
            };
            let cells: Vec<_> = row.iter().zip(&widths).map(padded).collect();
            match self {
                Self::Markdown => format!("| {} |\n", cells.join(" | ")),
                Self::Latex => format!("{} \\\\\n", cells.join(" & ")),
            }
        };
        let (heading, body) = (line(&rows[0]), String::from_iter(rows[1..].iter().map(line)));
        match self {
            Self::Markdown => {
                let rule = line(&widths.iter().map(|&width| "-".repeat(width)).collect());
                format!("{heading}{rule}{body}\n{}\n", self.text(legend))
            }
            Self::Latex => format!(
                "% {}\n\\begin{{tabular}}{{{}}}\n\\hline\n{heading}\\hline\n{body}\\hline\n\\end{{tabular}}\n",
                printable(legend),
                "l".repeat(widths.len())
            ),
        }
    }
}

fn markdown(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            // No backslash keeps an address from becoming a link, but a comment does.
            '@' => safe += "<!---->",
            '.' if safe.to_lowercase().ends_with("www") => safe.push('\\'),
            _ if "\\`*_[]<>|~&$:^#{}".contains(character) => safe.push('\\'),
            _ => {}
        }
        safe.push(character);
    }
    safe
}

fn latex(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => safe.extend(['\\', character]),
            '\\' => safe += "\\textbackslash{}",
            '~' => safe += "\\textasciitilde{}",
            '^' => safe += "\\textasciicircum{}",
            '<' => safe += "\\textless{}",
            '>' => safe += "\\textgreater{}",
            '|' => safe += "\\textbar{}",
            '`' => safe += "\\textasciigrave{}",
            '\'' => safe += "\\textquotesingle{}",
            // The default text font has no straight double quote.
            '"' => safe += "\\texttt{\\char34}",
            // At the start of a row these would be options of the `\\` before it.
            '[' | '*' => safe.extend(['{', character, '}']),
            // Two in a row would make a dash or a low quote.
            '-' | ',' if safe.ends_with(character) => safe.extend(['{', '}', character]),
            _ => safe.push(character),
        }
    }
    safe
}
