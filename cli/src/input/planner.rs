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
        options.columns.check_one_way_to_pair()?;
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
    if tables.len() > 1 {
        plans = for_systems(&truth, &tables[1..], options)?;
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

/// The plans for the truth and for each system's predictions.
fn for_systems(truth: &Survey, tables: &[&Table], options: &InputOptions) -> Result<Vec<Plan>> {
    let mut systems = Vec::new();
    for table in tables {
        let survey = Survey::new(table, options)?;
        let (surveys, pairs) = ([truth, &survey], pairs([truth, &survey])?);
        let others =
            [0, 1].map(|side| surveys[side].others(pairs.columns.iter().map(|at| at[side])));
        let has_key = !keys::candidates(surveys, &others).iter().any(Vec::is_empty);
        systems.push((survey, pairs, has_key));
    }
    // A system with no key needs `--by-position`, which must not cost the others theirs.
    let is_mixed = options.columns.by_position && systems.iter().any(|at| at.2 != systems[0].2);
    let (mut keyed, mut keyless, mut plans) = (options.clone(), options.clone(), Vec::new());
    if is_mixed {
        keyed.columns.by_position = false;
        keyless.columns.key.clear();
    }
    keyless.columns.check_one_way_to_pair()?;
    for (survey, pairs, has_key) in &systems {
        let [own, other] = pair([truth, survey], pairs, if *has_key { &keyed } else { &keyless })?;
        plans.push((own, other, survey.table.name()));
    }
    let (shared, _, first) = plans[systems.iter().position(|at| at.2).unwrap_or(0)].clone();
    for (own, other, name) in &plans {
        ensure!(
            *own == shared || (is_mixed && !other.is_keyed() && own.values == shared.values),
            "{first} and {name} have different keys or columns; choose with --key and --truth"
        );
    }
    Ok([shared].into_iter().chain(plans.into_iter().map(|(_, other, _)| other)).collect())
}

/// The plans for the truth and for one system's predictions.
fn pair(
    surveys @ [truth, predicted]: [&Survey; 2],
    pairs: &Pairs,
    options: &InputOptions,
) -> Result<[Plan; 2]> {
    let mut plans = keys::for_join(surveys, options)?;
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
    // What has a gender or the like, and no time, is a person, unless it is a recording.
    let has_trait = !is_timed && table.names().iter().any(|name| is_among(TRAIT, name));
    let rank = |&at: &usize| {
        let is_person = has_trait && is_among("id sid uid key name", survey.name(at));
        Some((person_rank(survey.name(at)).or(is_person.then_some(usize::MAX))?, at))
    };
    let person =
        survey.identifiers.iter().filter_map(rank).min().filter(|_| options.person.is_none());
    plan.person.extend(person.map(|(_, column)| Part::Column(column)));
    plan.unused = survey.others(plan.columns());
    let is_suspect = |&at: &usize| {
        [MEASURE, TASK].iter().any(|nouns| is_among(nouns, survey.name(at))) || table.is_text(at)
    };
    let unused = plan.unused.iter().copied().filter(is_suspect);
    plan.suspects =
        sets_in_key(&plan, survey).into_iter().chain(unused).take(MOST_SUSPECTS).collect();
    Ok(plan)
}

/// The columns of the truth's key that have no known job, besides the one that names the sample.
fn sets_in_key(plan: &Plan, survey: &Survey) -> Vec<usize> {
    let is_free = |part: &&Part| {
        let mut jobs = plan.by.iter().chain(&plan.person);
        survey.table.hints.holds[0]
            && survey.table.is_named()
            && jobs.all(|job| job.column() != part.column())
    };
    let is_unknown = |&at: &usize| matches!(role(survey.name(at)), Role::Unknown | Role::Value(_));
    let free = plan.label.iter().filter(is_free).filter_map(|part| part.column());
    let mut columns = Vec::from_iter(free.filter(is_unknown));
    if columns.len() + plan.by.len() >= plan.label.len() {
        let names = columns.iter().filter(|&&at| !is_among(MEASURE, survey.name(at)));
        let sample = names.min_by_key(|&&at| is_among(TASK, survey.name(at))).copied();
        columns.retain(|&at| Some(at) != sample);
    }
    columns
}
