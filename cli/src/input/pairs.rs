//! Decides which column of predictions goes with which of truth. Whatever comes in twos here is
//! the truth's, and then the predictions'.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::names::{
    MEASURE, Role, Side, TASK, dimension, folded, hinted_side, is_among, is_aside, is_score, role,
    stem,
};
use super::options::{ColumnOptions, InputOptions};
use super::record::{argument, listed, quoted};
use super::survey::{Survey, described};
use super::table::Table;

/// The columns to score.
#[derive(Default)]
pub struct Pairs {
    /// Each column of truth, and its column of predictions.
    pub columns: Vec<[usize; 2]>,
    /// What was assumed, where the user may have meant something else.
    pub remark: Option<String>,
    /// Whether they pair only for having one name in two files, as keys and metadata do too.
    pub(super) are_namesakes: bool,
}

/// A column that one side could use.
struct Candidate<'a> {
    place: usize,
    name: &'a str,
    stem: String,
    /// Whether an option puts it on this side.
    is_named: bool,
    /// Whether that does, or a word in its name.
    claims: bool,
}

impl Candidate<'_> {
    /// Whether its whole name does.
    fn is_plain(&self) -> bool {
        self.claims && self.stem.is_empty()
    }
}

/// The columns to score in a table that holds both sides, and is scored row by row.
pub fn pairs_within(table: &Table, options: &ColumnOptions) -> Result<Pairs> {
    let is_told = !options.truth.is_empty() && !options.prediction.is_empty();
    let sets_apart = |&(at, name): &(usize, &String)| {
        !is_told && (is_among(MEASURE, name) || (is_among(TASK, name) && table.is_text(at)))
    };
    if let Some((_, name)) = table.names().iter().enumerate().find(sets_apart) {
        let (file, name) = (table.name(), quoted(name));
        bail!(
            "{file}: {name} may set apart rows that measure different things. Pass on the rows of one, and name --truth and --prediction"
        );
    }
    options.check_one_way_to_pair()?;
    options.key.iter().try_for_each(|name| table.column(name).map(drop))?;
    let options = InputOptions { columns: options.clone(), ..InputOptions::default() };
    pairs([&Survey::new(table, &options)?; 2])
}

/// The two surveys may be one.
pub(super) fn pairs(surveys: [&Survey; 2]) -> Result<Pairs> {
    let is_one_file = std::ptr::eq(surveys[0], surveys[1]);
    let is_named = [0, 1].map(|side| !surveys[side].named[side].is_empty());
    let sides = [Side::Truth, Side::Prediction].map(|side| {
        let (survey, is_named) = (surveys[side as usize], is_named[side as usize]);
        let candidate = |&place: &usize| {
            let name = survey.name(place);
            let claims = is_named || role(name) == Role::Value(side);
            Candidate { place, name, stem: stem(name), is_named, claims }
        };
        let places = if is_named { &survey.named[side as usize] } else { &survey.values };
        places.iter().map(candidate).collect::<Vec<_>>()
    });
    if is_named == [true; 2] && sides[0].len() == sides[1].len() {
        let columns = sides[0].iter().zip(&sides[1]).map(|(a, b)| [a.place, b.place]).collect();
        return Ok(Pairs { columns, ..Pairs::default() });
    }
    let has_names = surveys.iter().all(|survey| survey.table.is_named());
    let found = if has_names { by_name(&sides, surveys, is_one_file)? } else { None };
    let Some(pairs) = found.or_else(|| by_elimination(&sides, surveys, is_one_file)) else {
        let files = described(&surveys[usize::from(is_one_file)..]);
        let has_words = surveys.iter().any(|survey| !survey.texts.is_empty());
        let words = if has_words { ", and list any class words with --classes" } else { "" };
        bail!(
            "cannot tell which columns to score: {files}. Name them with --truth and --prediction{words}"
        );
    };
    // A `label` may be a flag or a class, beside the score that was predicted.
    let is_rival = |at: &&Candidate| {
        let is_confidence = is_one_file && at.stem == "score";
        let is_free =
            pairs.columns.iter().all(|pair| !pair[..=usize::from(is_one_file)].contains(&at.place));
        is_free
            && is_score(at.name)
            && role(at.name) == Role::Unknown
            && !is_aside(at.name)
            && !is_confidence
    };
    let plain = sides[0].iter().find(|at| at.is_plain() && pairs.columns[0][0] == at.place);
    if let Some((plain, rival)) = plain.zip(sides[0].iter().find(is_rival)).filter(|_| !is_named[0])
    {
        let (file, [plain, rival]) =
            (surveys[0].table.name(), [plain, rival].map(|at| quoted(at.name)));
        bail!("{file}: the truth could be {plain} or {rival}; choose with --truth");
    }
    for pair in pairs.columns.iter().filter(|_| is_named != [true; 2]) {
        let names = [0, 1].map(|side| surveys[side].name(pair[side]));
        if !is_one_file || is_named == [false; 2] {
            check_order(names, surveys, pairs.are_namesakes)?;
        }
        let is_alike = dimension(names[0]).zip(dimension(names[1])).is_none_or(|(a, b)| a == b);
        let (both, truth) = (listed(names), quoted(names[0]));
        ensure!(
            is_alike,
            "{both} measure different things; if one is meant to predict the other, name both with --truth and --prediction"
        );
        let could_be_score =
            (pairs.columns.len() == 1 || is_score(names[0])) && !is_aside(names[0]);
        ensure!(
            could_be_score || !pairs.are_namesakes || is_named[0],
            "both files have {truth}, which could be a score or a key, or neither. Name each score with --truth, and any key with --key"
        );
    }
    Ok(pairs)
}

/// Pairs the columns whose names match but for the words for their sides.
fn by_name(
    sides: &[Vec<Candidate>; 2],
    surveys: [&Survey; 2],
    is_one_file: bool,
) -> Result<Option<Pairs>> {
    let mut alike = BTreeMap::<_, [Vec<&Candidate>; 2]>::new();
    for (side, columns) in sides.iter().enumerate() {
        columns.iter().for_each(|at| alike.entry(&at.stem).or_default()[side].push(at));
    }
    let mut pairs = Vec::new();
    for mut both in alike.into_values() {
        for side in 0..2 {
            let truths = if side == 0 { Vec::new() } else { both[0].clone() };
            // Best is a name that claims the side, then one that does not claim the other. A file
            // of predictions may also keep the truth's name.
            let rank = |at: &Candidate| match at.claims {
                _ if is_one_file && truths.iter().any(|truth| truth.place == at.place) => None,
                true => Some(0),
                false if !matches!(role(at.name), Role::Value(_)) => Some(1),
                false => {
                    truths.iter().any(|truth| folded(truth.name) == folded(at.name)).then_some(2)
                }
            };
            let best = both[side].iter().filter_map(|at| rank(at)).min();
            both[side].retain(|at| best.is_some() && rank(at) == best);
        }
        for (side, columns) in both.iter().enumerate().filter(|_| !both.iter().any(Vec::is_empty)) {
            let (file, name) = (surveys[side].table.name(), quoted(columns[0].name));
            ensure!(
                columns.len() == 1 || columns[0].is_named,
                "{file} has several columns like {name}; choose with --truth and --prediction"
            );
        }
        pairs
            .extend(both[0].iter().flat_map(|&truth| both[1].iter().map(move |&own| [truth, own])));
    }
    // Beside predictions that say so, a file's other columns are its truth or metadata.
    let are_namesakes = !is_one_file && !pairs.iter().any(|pair| pair[1].claims);
    pairs.retain(|pair| are_namesakes || is_one_file || pair[1].claims);
    let mut columns: Vec<_> = pairs.iter().map(|pair| pair.map(|at| at.place)).collect();
    columns.sort_unstable();
    // Columns that found no partner may be the ones that the user wants scored.
    let left = [0, 1].map(|side| {
        let own = if is_one_file { 0..2 } else { side..side + 1 };
        let paired: HashSet<_> = columns.iter().flat_map(|pair| &pair[own.clone()]).collect();
        let is_telling = |at: &&Candidate| are_namesakes || at.claims || is_score(at.name);
        sides[side]
            .iter()
            .filter(|at| !paired.contains(&at.place))
            .filter(is_telling)
            .collect::<Vec<_>>()
    });
    let has_rival =
        |truth: &&Candidate| left[1].iter().any(|at| !is_one_file || at.place != truth.place);
    let is_open = left.concat().iter().any(|at| at.is_named)
        || left[1].iter().any(|at| at.is_plain())
        || (left[0].iter().any(has_rival) && !pairs.iter().any(|pair| pair[1].is_plain()));
    Ok((!columns.is_empty() && !is_open).then_some(Pairs { columns, remark: None, are_namesakes }))
}

/// Pairs a side that an option or a whole name gives, or that has only one column to give.
fn by_elimination(
    sides: &[Vec<Candidate>; 2],
    surveys: [&Survey; 2],
    is_one_file: bool,
) -> Option<Pairs> {
    let stated = sides
        .each_ref()
        .map(|all| Vec::from_iter(all.iter().filter(|at| at.is_named || at.is_plain())));
    let [truths, predictions] = [0, 1].map(|side| {
        let taken = if is_one_file { &stated[1 - side][..] } else { &[] };
        let rest =
            sides[side].iter().filter(|at| taken.iter().all(|other| other.place != at.place));
        // Words among the numbers could be classes. Only one column of them may come first.
        let Survey { texts, values, .. } = surveys[side];
        let has_words =
            texts.len() > 1 || texts.first().is_some_and(|at| Some(at) > values.first());
        // Beside a side that only its name gave, any other number might be an age or a confidence.
        let fits = |at: &Candidate| {
            taken.iter().all(|other| other.is_named)
                || folded(at.name) == ["human", "model"][side]
                || (at.claims && is_score(at.name))
                || (side == 0 && dimension(at.name).is_some())
        };
        let is_free = stated[side].is_empty() && !has_words && rest.clone().all(fits);
        if is_free { rest.collect() } else { stated[side].clone() }
    });
    let (columns, remark) = match (&truths[..], &predictions[..]) {
        ([first, second], _) if is_one_file && stated.iter().all(Vec::is_empty) => {
            let [one, other] =
                [first, second].map(|at| folded(at.name).replace(char::is_numeric, ""));
            let is_plain = matches!((&*one, &*other), ("a", "b") | ("x", "y"));
            (one == other || is_plain || one == "model" || other == "model").then_some(())?;
            let name = quoted(first.name);
            let remark =
                format!("Took {name} as the truth because it comes first; choose with --truth.");
            (vec![[first.place, second.place]], Some(remark))
        }
        ([truth], [first, ..]) if is_one_file && truth.place == first.place => return None,
        ([truth], [first, more @ ..]) if more.is_empty() || first.is_named => {
            (predictions.iter().map(|own| [truth.place, own.place]).collect(), None)
        }
        _ => return None,
    };
    Some(Pairs { columns, remark, are_namesakes: false })
}

/// Refuses a pair if the `names` of its columns, or else of its files, put the predictions first.
fn check_order(names: [&str; 2], surveys: [&Survey; 2], are_namesakes: bool) -> Result<()> {
    let (files, is_one_file) =
        (surveys.map(|at| at.table.name()), std::ptr::eq(surveys[0], surveys[1]));
    // A submission may call its column `label`, so only a plainer word marks the truth there.
    let mut hints = [0, 1].map(|side| match role(names[side]) {
        Role::Value(own) if side == 0 || is_one_file => Some(own),
        _ => hinted_side(names[side]),
    });
    if are_namesakes || hints == [None; 2] {
        let of_files = files.map(|file| hinted_side(Path::new(file).file_stem()?.to_str()?));
        hints = if of_files.contains(&None) { [None; 2] } else { of_files };
    }
    if hints[0] == hints[1] || (hints[0] != Some(Side::Prediction) && hints[1] != Some(Side::Truth))
    {
        return Ok(());
    }
    let ([one, other], [first, second]) = (files, names.map(argument));
    ensure!(
        is_one_file,
        "{one} ({first}) seems to hold the predictions, and {other} ({second}) the truth. Give the truth first, or name both columns if it is"
    );
    bail!(
        "{one}: {first} seems to be the prediction, though it comes first; if so, give --truth {second} --prediction {first}"
    )
}
