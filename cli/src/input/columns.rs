//! Decides which column of predictions goes with which of truth.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow, bail, ensure};

use super::names::{Role, folded, role, stem};
use super::survey::Survey;
use super::{ColumnOptions, Table};

/// The columns of truth and of predictions in a table that holds both.
pub fn pairs_within(table: &Table, options: &ColumnOptions) -> Result<Vec<(usize, usize)>> {
    let survey = Survey::new(table, options, 2)?;
    pairs(&survey, &survey, options)
}

/// Each column of truth with its column of predictions. The two surveys may be of one file.
pub(super) fn pairs(
    truth: &Survey,
    predicted: &Survey,
    options: &ColumnOptions,
) -> Result<Vec<(usize, usize)>> {
    let is_one_file = std::ptr::eq(truth.table, predicted.table);
    let (named_truth, named_predictions) =
        (!options.truth.is_empty(), !options.prediction.is_empty());
    let mut truths = truth.candidates(&options.truth, Role::Prediction)?;
    let mut predictions = predicted.candidates(&options.prediction, Role::Truth)?;
    if !is_one_file {
        if !named_predictions {
            predictions = likely_predictions(truth, &truths, predicted, predictions)?;
        }
        // A submission often keeps the truth's header.
        for (columns, survey) in [(&mut truths, truth), (&mut predictions, predicted)] {
            if columns.is_empty() {
                columns.clone_from(&survey.values);
            }
        }
    } else if named_truth && !named_predictions {
        predictions.retain(|column| !truths.contains(column));
    } else if !named_predictions {
        if let ([first, second], true) = (&truths[..], truths == predictions) {
            return Ok(vec![(*first, *second)]);
        }
        predictions = predicted.prefer(&predictions, Role::Prediction);
    }
    if is_one_file && !named_truth {
        truths.retain(|column| !predictions.contains(column));
    }

    let in_order = || truths.iter().copied().zip(predictions.iter().copied()).collect();
    let is_even = truths.len() == predictions.len() && !truths.is_empty();
    if is_even && (truths.len() == 1 || (named_truth && named_predictions)) {
        return Ok(in_order());
    }
    if truth.table.has_header() && predicted.table.has_header() {
        let found = by_name(truth, &truths, predicted, &predictions)?;
        let covers = |named: bool, wanted: &[usize]| !named || found.len() >= wanted.len();
        let spare = is_one_file && found.len() < predictions.len() && truths.len() == 1;
        if !found.is_empty()
            && !spare
            && covers(named_truth, &truths)
            && covers(named_predictions, &predictions)
        {
            return Ok(found);
        }
    } else if is_even && !is_one_file && truth.is_plainly_values() && predicted.is_plainly_values()
    {
        return Ok(in_order());
    }
    let claimed = predicted.values_where(|role| role == Role::Prediction);
    let predictions =
        if named_predictions || predictions.len() == 1 { predictions } else { claimed };
    if let ([truth], [_, ..]) = (&truth.prefer(&truths, Role::Truth)[..], &predictions[..]) {
        return Ok(predictions.iter().map(|&prediction| (*truth, prediction)).collect());
    }
    let describe = |table: &Table| format!("{} has {}", table.name(), table.listed());
    let other =
        if is_one_file { String::new() } else { format!(", and {}", describe(predicted.table)) };
    Err(anyhow!(
        "cannot tell which columns to score: {}{other}. Name them with --truth and --prediction, and any identifier with --key",
        describe(truth.table)
    ))
}

/// Narrows the candidates in a file of predictions, which may also carry truth and metadata.
fn likely_predictions(
    truth: &Survey,
    truths: &[usize],
    predicted: &Survey,
    mut candidates: Vec<usize>,
) -> Result<Vec<usize>> {
    let stems = |survey: &Survey, columns: &[usize]| -> HashSet<_> {
        columns.iter().map(|&column| stem(survey.name(column))).collect()
    };
    let true_names: HashSet<_> = truths.iter().map(|&column| folded(truth.name(column))).collect();
    let is_shared = |column: &usize| true_names.contains(&folded(predicted.name(*column)));
    let claimed = predicted.values_where(|role| role == Role::Prediction);
    let Some(&first) = claimed.first() else {
        // With nothing better, `label` in both files is a pair like any other.
        let taken = stems(predicted, &candidates);
        let kept = predicted.values_where(|role| role == Role::Truth).into_iter().filter(is_shared);
        candidates.extend(kept.filter(|&column| !taken.contains(&stem(predicted.name(column)))));
        return Ok(candidates);
    };
    // Beside `arousal`, `pred_svm` is the prediction but `pred_std` is not.
    let claimed_stems = stems(predicted, &claimed);
    let is_plain = claimed_stems.contains("")
        || !claimed_stems.is_disjoint(&stems(truth, truths))
        || truths.iter().any(|&column| role(truth.name(column)) == Role::Truth);
    if let (false, Some(rival)) = (is_plain, candidates.into_iter().find(is_shared)) {
        bail!(
            "{}: either '{}' or '{}' could be the prediction; choose with --prediction",
            predicted.table.name(),
            predicted.name(rival),
            predicted.name(first)
        );
    }
    Ok(claimed)
}

fn by_name(
    truth: &Survey,
    truths: &[usize],
    predicted: &Survey,
    predictions: &[usize],
) -> Result<Vec<(usize, usize)>> {
    let stems = |survey: &Survey, columns: &[usize]| {
        let mut stems = HashMap::<_, Vec<_>>::new();
        columns
            .iter()
            .for_each(|&column| stems.entry(stem(survey.name(column))).or_default().push(column));
        stems
    };
    let (true_stems, predicted_stems) = (stems(truth, truths), stems(predicted, predictions));
    let mut found = Vec::new();
    for (stem, alike) in &true_stems {
        let Some(partners) = predicted_stems.get(stem) else { continue };
        let (alike, partners) =
            (truth.prefer(alike, Role::Truth), predicted.prefer(partners, Role::Prediction));
        for (survey, columns) in [(truth, &alike), (predicted, &partners)] {
            ensure!(
                columns.len() == 1,
                "{} has several columns like '{}'; choose with --truth and --prediction",
                survey.table.name(),
                folded(survey.name(columns[0]))
            );
        }
        found.push((alike[0], partners[0]));
    }
    found.sort_unstable();
    Ok(found)
}
