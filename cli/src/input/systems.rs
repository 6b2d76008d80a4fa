//! Finds the truth and the systems in one file that has a column for each.

use anyhow::{Context, Result, ensure};
use ordeval_analysis::compare::MOST_SYSTEMS;

use super::names::{
    OCCASION, Role, Side, TRAIT, dimension, folded, is_among, is_aside, role, stem,
};
use super::record::quoted;
use super::survey::{Survey, described};

/// The columns to score.
pub(super) struct Systems {
    pub names: Vec<String>,
    /// The columns of truth, and then each system's in the same order.
    pub columns: Vec<usize>,
    /// What was assumed.
    pub remark: Option<String>,
}

pub(super) fn systems(survey: &Survey) -> Result<Systems> {
    let (truths, file) = (truths(survey), described(&[survey]));
    let advice =
        "Name the columns with --truth, and --prediction for each system; or give a file for each";
    ensure!(!truths.is_empty(), "cannot tell which column is the truth: {file}. {advice}");
    let is_named = !survey.named[1].is_empty();
    let candidates = if is_named { survey.named[1].clone() } else { unnamed(survey, &truths) };

    // Each system's name, and its column for each truth.
    let mut found: Vec<(String, Vec<Option<usize>>)> = Vec::new();
    for column in candidates {
        let name = survey.name(column);
        let (place, system) = match owner(survey, &truths, name) {
            _ if truths.len() == 1 => (0, name.into()),
            Some(owner) => owner,
            None => {
                let name = quoted(name);
                ensure!(
                    !is_named,
                    "{name} is named for no column of truth; compare one --truth at a time"
                );
                continue;
            }
        };
        let known = found.iter().position(|(other, _)| *other == system).unwrap_or_else(|| {
            found.push((system, vec![None; truths.len()]));
            found.len() - 1
        });
        let earlier = found[known].1[place].replace(column);
        ensure!(
            earlier.is_none(),
            "{} has several columns like {}",
            survey.table.name(),
            quoted(name)
        );
    }
    ensure!(
        (2..=MOST_SYSTEMS).contains(&found.len()),
        "compare needs 2 to {MOST_SYSTEMS} systems, and found {}: {file}. {advice}",
        found.len()
    );
    let mut columns = truths.clone();
    for (system, own) in &found {
        for (column, &truth) in own.iter().zip(&truths) {
            let (system, truth) = (quoted(system), quoted(survey.name(truth)));
            columns.push(column.with_context(|| {
                format!("the system {system} has no column for {truth}: {file}. {advice}")
            })?);
        }
    }
    let names: Vec<_> = found.into_iter().map(|(name, _)| name).collect();
    let remark = (!is_named).then(|| {
        format!("Took {} other columns as the systems; choose with --prediction.", names.len())
    });
    Ok(Systems { names, columns, remark })
}

/// Those that an option names, or else a word for the truth, or else only what is rated.
fn truths(survey: &Survey) -> Vec<usize> {
    let is_truth = |name: &str| role(name) == Role::Value(Side::Truth);
    let is_rated = |name: &str| dimension(name) == Some(folded(name).replace(char::is_numeric, ""));
    let those = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter(survey.values.iter().copied().filter(|&at| fits(survey.name(at))))
    };
    let choices = [survey.named[0].clone(), those(&is_truth), those(&is_rated)];
    choices.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
}

/// The other columns of numbers that could be predictions. If two or more say that they are, or
/// are named for the truth, the rest are not.
fn unnamed(survey: &Survey, truths: &[usize]) -> Vec<usize> {
    let rated: Vec<_> = truths.iter().filter_map(|&at| dimension(survey.name(at))).collect();
    let could_be = |&at: &usize| {
        let name = survey.name(at);
        let is_of_other =
            dimension(name).is_some_and(|own| !rated.is_empty() && !rated.contains(&own));
        let is_noted = is_aside(name) || is_among(TRAIT, name) || is_among(OCCASION, name);
        let describes = role(name) == Role::Unknown && is_noted;
        !truths.contains(&at)
            && role(name) != Role::Value(Side::Truth)
            && !is_of_other
            && !describes
    };
    let all: Vec<_> = survey.values.iter().copied().filter(could_be).collect();
    let claims = |&at: &usize| {
        let name = survey.name(at);
        role(name) == Role::Value(Side::Prediction) || owner(survey, truths, name).is_some()
    };
    let claiming: Vec<_> = all.iter().copied().filter(claims).collect();
    if claiming.len() > 1 { claiming } else { all }
}

/// For a name such as `lstm_arousal`, the place among `truths` of the one that it holds, and `lstm`.
fn owner(survey: &Survey, truths: &[usize], name: &str) -> Option<(usize, String)> {
    let lower = name.to_ascii_lowercase();
    let spellings = truths.iter().enumerate().flat_map(|(place, &truth)| {
        let truth = survey.name(truth);
        [truth.to_ascii_lowercase(), stem(truth)].map(|spelling| (place, spelling))
    });
    let held = spellings.filter(|(_, spelling)| !spelling.is_empty());
    let held = held.filter_map(|(place, own)| Some((own.len(), lower.find(&own)?, place)));
    let (length, start, place) = held.max()?;
    let parts = [&name[..start], &name[start + length..]];
    let parts = parts.map(|part| part.trim_matches(['_', '-', '.', ' ', ':', '/']));
    let system = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("_");
    (!system.is_empty()).then_some((place, system))
}
