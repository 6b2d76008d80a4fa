//! The results, as Markdown. Every benchmark appends to the same two files.

use std::fs::File;
use std::io::Write;

use crate::contestant::Side;
use crate::{Interface, work_file};

const SUMMARY_HEADING: &str = "\
| Work | Through | Worst case | ordeval, ns | Against | ns | Ratio | Target | Met |
|---|---|---|--:|---|--:|--:|--:|---|
";

pub(crate) struct Timing {
    pub(crate) name: String,
    pub(crate) side: Side,
    /// For one sample.
    pub(crate) nanoseconds: f64,
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) timings: Vec<Timing>,
}

impl Case {
    fn fastest(&self, side: Side) -> Option<&Timing> {
        let timings = self.timings.iter().filter(|timing| timing.side == side);
        timings.min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))
    }
}

/// One line, for the case in which ordeval does worst against the fastest of `rivals`.
pub(crate) fn add_summary(
    title: &str,
    cases: &[Case],
    interface: Interface,
    rivals: Side,
    target: f64,
) {
    let contests = cases.iter().filter_map(|case| {
        let (ours, rival) = (case.fastest(Side::Ours(interface))?, case.fastest(rivals)?);
        Some((rival.nanoseconds / ours.nanoseconds, &case.name, ours, rival))
    });
    let Some((ratio, case, ours, rival)) = contests.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return;
    };
    let met = if ratio >= target { "yes" } else { "no" };
    let name = &rival.name;
    let [ours, rival, ratio] = [ours.nanoseconds, rival.nanoseconds, ratio].map(three_figures);
    let line = format!(
        "| {title} | {interface:?} | {case} | {ours} | {name} | {rival} | {ratio}x | {target}x | {met} |\n"
    );
    append("summary.md", SUMMARY_HEADING, &line);
}

/// A table of every contestant's time in every case.
pub(crate) fn add_cases(title: &str, cases: &[Case]) {
    let mut names = Vec::new();
    for timing in cases.iter().flat_map(|case| &case.timings) {
        if !names.contains(&&*timing.name) {
            names.push(&*timing.name);
        }
    }
    let rule = "--:|".repeat(names.len());
    let mut text = format!("| {title}, ns a sample | {} |\n|---|{rule}\n", names.join(" | "));
    for case in cases {
        text += &format!("| {} |", case.name);
        for name in &names {
            let timing = case.timings.iter().find(|timing| timing.name == *name);
            text += &format!(" {} |", timing.map_or("-".into(), |t| three_figures(t.nanoseconds)));
        }
        text += "\n";
    }
    if !cases.is_empty() {
        append("cases.md", "", &(text + "\n"));
    }
}

fn three_figures(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize)
}

fn append(name: &str, heading: &str, text: &str) {
    let write = || {
        let mut file = File::options().append(true).create(true).open(work_file(name))?;
        let heading = if file.metadata()?.len() == 0 { heading } else { "" };
        write!(file, "{heading}{text}")
    };
    write().expect("the build directory is writable");
}
