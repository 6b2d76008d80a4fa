//! People as the independent unit, on skewed scores.
//! To see the rates: `cargo test -p ordeval-analysis people:: -- --nocapture --test-threads 1`

use ordeval::Measure::{self, Ccc, KendallTauB, Mae, Pearson, Rmse, Spearman};
use ordeval_analysis::compare::{Board, Rules};
use ordeval_analysis::score::{self, Card, Entry, Settings};
use ordeval_analysis::{Group, Intervals, Unit};

use crate::random::{ERRORS, Errors, Rows, Source};

const MEASURES: [Measure; 6] = [Ccc, Pearson, Spearman, KendallTauB, Rmse, Mae];

/// Two equally good systems, which each err on a person in much the same way at every visit.
/// With several visits, people have from one to twice as many, and their rows are interleaved.
pub fn study(source: &mut Source, people: u32, visits: u32, errors: Errors) -> Rows {
    let person = |person| {
        let total = source.total();
        let estimates = [(); 2].map(|()| source.estimate(total, errors));
        (person, 1 + (source.uniform() * f64::from(2 * visits - 1)) as u32, total, estimates)
    };
    let everyone: Vec<_> = (0..people).map(person).collect();
    let mut rows = Rows { systems: vec![Vec::new(); 2], ..Rows::default() };
    let wobble = if visits > 1 { 1.0 } else { 0.0 };
    for visit in 0..2 * visits {
        for &(person, _, total, estimates) in everyone.iter().filter(|own| visit < own.1) {
            let change = 1.5 * wobble * source.normal();
            rows.people.push(person);
            rows.truth.push(total + change);
            for (system, estimate) in rows.systems.iter_mut().zip(estimates) {
                system.push(estimate + 0.6 * change + wobble * source.normal());
            }
        }
    }
    rows
}

fn entries(rows: &Rows, intervals: Intervals) -> Vec<Entry> {
    let settings = Settings { measures: MEASURES.into(), intervals, ..Settings::default() };
    let data = rows.dataset();
    Card::new(&data, &data.systems[0], &settings).unwrap().entries
}

/// For each of [`MEASURES`], the share of studies whose interval holds the long-run value.
fn coverage(people: u32, visits: u32, errors: Errors, intervals: Intervals) -> [f64; 6] {
    const STUDIES: u32 = 1000;
    let (mut source, mut hits) = (Source::new(people.into()), [0; 6]);
    let long_run = entries(&study(&mut source, 200_000 / visits, visits, errors), Intervals::Off);
    for _ in 0..STUDIES {
        let found = entries(&study(&mut source, people, visits, errors), intervals);
        for ((hits, entry), target) in hits.iter_mut().zip(found).zip(&long_run) {
            let (interval, target) = (entry.interval.unwrap(), target.value.unwrap());
            *hits += u32::from(interval.is_ok_and(|own| (own.low..=own.high).contains(&target)));
        }
    }
    let shares = hits.map(|hits| f64::from(hits) / f64::from(STUDIES));
    println!("{people} people, {visits} visits, {errors:?} errors, {intervals:?}: {shares:.3?}");
    shares
}

#[test]
fn intervals_cover_with_one_score_each() {
    for errors in ERRORS {
        for people in [56, 275] {
            let shares = coverage(people, 1, errors, Intervals::Auto);
            assert!(shares.iter().all(|&share| share >= 0.9), "{shares:?}");
        }
    }
}

#[test]
fn intervals_cover_with_several_visits_each() {
    for errors in ERRORS {
        for people in [3, 10, 56] {
            let shares = coverage(people, 6, errors, Intervals::Auto);
            assert!(shares.iter().all(|&share| share >= 0.9), "{shares:?}");
        }
    }
    // The same data shows what is at stake.
    assert!(coverage(30, 6, Errors::Even, Intervals::Independent)[0] < 0.75);
}

#[test]
fn equal_systems_seldom_differ() {
    const STUDIES: u32 = 1000;
    let rules = Rules { tested: vec![Ccc, Rmse, KendallTauB], ..Rules::default() };
    for errors in ERRORS {
        for (people, visits) in [(3, 6), (10, 6), (30, 6), (56, 1)] {
            let (mut source, mut found) = (Source::new(people.into()), [0; 3]);
            for _ in 0..STUDIES {
                let rows = study(&mut source, people, visits, errors);
                let (data, names) = (rows.dataset(), ["a".into(), "b".into()]);
                let board = Board::new(&data, &names, &rules).unwrap();
                for (found, pair) in found.iter_mut().zip(&board.pairs) {
                    *found += u32::from(pair.test.unwrap().is_ok_and(|test| test.p < 0.05));
                }
            }
            let shares = found.map(|found| f64::from(found) / f64::from(STUDIES));
            println!("{people} people, {visits} visits, {errors:?} errors: {shares:.3?} differ");
            assert!(shares.iter().all(|&share| share <= 0.07));
        }
    }
}

#[test]
fn groups_change_neither_the_unit_nor_the_intervals_of_people() {
    for (visits, unit) in [(1, Unit::Row), (6, Unit::Person)] {
        let mut rows = study(&mut Source::new(1), 40, visits, Errors::Even);
        let bounds = |rows: &Rows| entries(rows, Intervals::Auto)[0].interval.unwrap().unwrap();
        let (ungrouped, count) = (bounds(&rows), rows.truth.len());
        for groups in [2, 5] {
            let rows_of = |group| group * count / groups..(group + 1) * count / groups;
            let group = |group| Group { name: String::new(), rows: rows_of(group) };
            rows.groups = (0..groups).map(group).collect();
            assert_eq!(bounds(&rows), ungrouped);
            let data = rows.dataset();
            let unit_for = |intervals| {
                let settings = Settings { intervals, ..Settings::default() };
                Card::new(&data, &data.systems[0], &settings).unwrap().unit
            };
            assert_eq!(
                [Intervals::Auto, Intervals::Groups].map(unit_for),
                [unit, Unit::Group].map(Some)
            );
        }
    }
}

#[test]
fn people_too_many_to_take_singly_stay_whole_in_their_sets() {
    // Each person's two errors cancel, so any split person would give the bias some variance.
    let people: Vec<u32> = (0..2).flat_map(|_| (0..3000).map(|person| 7 * person)).collect();
    let truth: Vec<_> = (0..6000).map(|row| f64::from(row % 11)).collect();
    let error = |row: usize| (row % 3000 % 13) as f64 * if row < 3000 { 1.0 } else { -1.0 };
    let values = truth.iter().enumerate().map(|(row, truth)| truth + error(row)).collect();
    let rows = Rows { truth, systems: vec![values], people, ..Rows::default() };
    let settings = Settings { measures: vec![Measure::Bias], ..Settings::default() };
    let data = rows.dataset();
    let card = Card::new(&data, &data.systems[0], &settings).unwrap();
    let bounds = card.entries[0].interval.unwrap().unwrap();
    assert!(bounds.high - bounds.low < 1e-9, "{bounds:?}");
    let method = "Intervals: jackknife over 3,000 people (speaker) in 666 sets.";
    assert!(score::notes(&card).contains(&method.into()), "{:?}", score::notes(&card));
}
