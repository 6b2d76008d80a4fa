//! Makes each side's plan from the options and the columns' names.

use anyhow::{Result, ensure};

use super::keys;
use super::names::{MEASURE, Role, TASK, TRAIT, folded, is_among, person_rank, role};
use super::options::InputOptions;
use super::pairs::{Pairs, pairs};
use super::plan::{Part, Plan};
use super::survey::{Survey, named_keys, optional};
use super::systems::{Systems, systems};
use super::table::Table;

/// How many unused columns are read to see whether the table is long.
const MOST_SUSPECTS: usize = 8;

/// A plan for each table, and any remark. The first is the truth's; alone, it holds both sides.
pub(super) fn plans(
    tables: &[&Table],
    options: &InputOptions,
) -> Result<(Vec<Plan>, Option<String>)> {
    let (truth, mut plans, mut remark) = (Survey::new(tables[0], options)?, Vec::new(), None);
    if let [table] = tables {
        let Systems { names: systems, columns: values, remark: assumed } = if options.has_systems {
            systems(&truth)?
        } else {
            let Pairs { columns, remark, .. } = pairs([&truth; 2])?;
            let columns = (0..2).flat_map(|side| columns.iter().map(move |pair| pair[side]));
            Systems { names: Vec::new(), columns: columns.collect(), remark }
        };
        let key = named_keys(table, &options.columns.key).into_iter().collect::<Result<_>>()?;
        let plan = Plan { values, systems, ..keys::within(&truth, key, options) };
        (plans, remark) = (vec![completed(plan, &truth, options)?], assumed);
    }
    for table in &tables[1..] {
        let predicted = Survey::new(table, options)?;
        let [own, other] = pair([&truth, &predicted], options)?;
        let (first, name) = (tables[1].name(), table.name());
        ensure!(
            plans.first().is_none_or(|first| *first == own),
            "{first} and {name} have different keys or columns; choose with --key and --truth"
        );
        plans.splice(..plans.len().min(1), [own]);
        plans.push(other);
    }
    // Either side may have these, but one must.
    let is_lost = |parts: fn(&Plan) -> &Vec<Part>| plans.iter().all(|plan| parts(plan).is_empty());
    let lost =
        [(&options.by, is_lost(|plan| &plan.by)), (&options.person, is_lost(|plan| &plan.person))];
    for name in lost.into_iter().filter_map(|(name, is_lost)| name.as_ref().filter(|_| is_lost)) {
        tables[0].column(name)?;
    }
    Ok((plans, remark))
}

/// The plans for the truth and for one system's predictions.
fn pair(surveys @ [truth, predicted]: [&Survey; 2], options: &InputOptions) -> Result<[Plan; 2]> {
    let (pairs, mut plans) = (pairs(surveys)?, keys::for_join(surveys, options)?);
    for (side, plan) in plans.iter_mut().enumerate() {
        plan.values = pairs.columns.iter().map(|pair| pair[side]).collect();
    }
    if plans.iter().all(Plan::is_positional) && !options.columns.by_position {
        keys::check_position(surveys, &plans)?;
    }
    let [own, other] = plans;
    let mut other = completed(other, predicted, options)?;
    let known: Vec<_> = truth.table.names().iter().map(|name| folded(name)).collect();
    let is_new =
        |at: &usize| predicted.values.contains(at) && !known.contains(&folded(predicted.name(*at)));
    (other.may_copy, other.has_spare) = (pairs.are_namesakes, other.unused.iter().any(is_new));
    Ok([completed(own, truth, options)?, other])
}

/// Gives the other columns their jobs, once the key and the scored ones are known.
fn completed(mut plan: Plan, survey: &Survey, options: &InputOptions) -> Result<Plan> {
    let (table, is_folder) = (survey.table, survey.table.hints.is_in_folder);
    let find = |name: &Option<String>| {
        let file = (is_folder && name.as_deref() == Some("file")).then_some(Part::File);
        Vec::from_iter(optional(table, name).map(Part::Column).or(file))
    };
    (plan.by, plan.person) = (find(&options.by), find(&options.person));
    let is_time = |at| matches!(role(survey.name(at)), Role::Time(_) | Role::End);
    let is_name = |part: &Part| {
        !plan.by.iter().any(|by| by.column() == part.column())
            && !part.column().is_some_and(is_time)
    };
    let identifiers = survey.identifiers.iter().map(|&column| Part::Column(column));
    let names = Vec::from_iter(
        is_folder.then_some(Part::File).into_iter().chain(identifiers).filter(is_name),
    );
    let keyed = Vec::from_iter(plan.label.iter().copied().filter(is_name));
    plan.subject = if keyed.is_empty() { names.clone() } else { keyed };
    let (is_timed, group) = (!survey.times.is_empty() || plan.is_timed(), &options.columns.group);
    if table.hints.holds[0] {
        plan.group = match (group, &plan.subject[..]) {
            (Some(name), _) if find(group).is_empty() => vec![Part::Column(table.column(name)?)],
            (Some(_), _) => find(group),
            (_, [part @ (Part::FileIn(_) | Part::FolderIn(_)), ..]) => vec![*part],
            (_, subject) if is_timed && !is_folder => subject.into(),
            // The last part of a key only counts a group's rows.
            (_, [first, _, ..]) if names.is_empty() => vec![*first],
            _ => names.iter().copied().take(1).collect(),
        };
        let is_margin =
            |&at: &usize| (at == 0 || !table.has_numbers(at)) && !plan.values.contains(&at);
        plan.margin.extend((0..table.names().len()).find(is_margin).map(Part::Caption));
    }
    // What is grouped by gender or the like, with no time, is a person, unless it is a recording.
    let is_by_trait = !is_timed && group.as_ref().is_some_and(|name| is_among(TRAIT, name));
    let rank = |&at: &usize| {
        let is_person = is_by_trait && is_among("id pid sid uid key name", survey.name(at));
        Some((person_rank(survey.name(at)).or(is_person.then_some(usize::MAX))?, at))
    };
    let person =
        survey.identifiers.iter().filter_map(rank).min().filter(|_| options.person.is_none());
    plan.person.extend(person.map(|(_, column)| Part::Column(column)));
    plan.unused = survey.others(plan.columns());
    let is_suspect = |&at: &usize| {
        [MEASURE, TASK].iter().any(|nouns| is_among(nouns, survey.name(at))) || table.is_text(at)
    };
    plan.suspects = plan.unused.iter().copied().filter(is_suspect).take(MOST_SUSPECTS).collect();
    Ok(plan)
}
