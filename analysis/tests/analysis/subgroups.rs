//! How often the test finds a gap between subgroups that is not there, and one that is.
//! To see the rates: `cargo test -p ordeval-analysis subgroups:: -- --nocapture --test-threads 1`

use std::ops::Range;

use ordeval::Measure::{Ccc, KendallTauB, Rmse};
use ordeval_analysis::score::{Card, Settings};
use ordeval_analysis::subgroups::{Gap, Gaps, Refusal};
use ordeval_analysis::{Dataset, Group, Progress, Subset};

use crate::random::{ERRORS, Errors, Rows, Source};

/// The units of each subgroup. Those in both are shared.
type Members = [Range<u32>; 2];

fn gaps(both: &[Rows; 2]) -> Vec<Gap> {
    let data = [0, 1].map(|side| {
        let subset = Some(Subset { column: "part", value: ["a", "b"][side] });
        Dataset { subset, ..both[side].dataset() }
    });
    let settings = Settings { measures: vec![Ccc, KendallTauB, Rmse], ..Settings::default() };
    let cards = data.each_ref().map(|data| Card::new(data, &data.systems[0], &settings).unwrap());
    Gaps::among(&cards, Progress::default()).unwrap().remove(0).pairs
}

fn empty() -> [Rows; 2] {
    [(); 2].map(|()| Rows { systems: vec![Vec::new()], ..Rows::default() })
}

/// Skewed totals. A shared person has the same total, and half of them the same error, in both.
/// The second subgroup's errors are `worse` times the first's.
fn people(
    source: &mut Source,
    members: &Members,
    visits: u32,
    errors: Errors,
    worse: f64,
) -> [Rows; 2] {
    let mut both = empty();
    for person in 0..members[0].end.max(members[1].end) {
        let total = source.total();
        let mut estimate = source.estimate(total, errors);
        for ((rows, own), size) in both.iter_mut().zip(members).zip([1.0, worse]) {
            if source.uniform() < 0.5 {
                estimate = source.estimate(total, errors);
            }
            let wobble = if visits > 1 { 1.0 } else { 0.0 };
            let count = 1 + (source.uniform() * f64::from(2 * visits - 1)) as u32;
            for _ in (0..count).filter(|_| own.contains(&person)) {
                let truth = total + wobble * source.normal();
                rows.people.push(person);
                rows.truth.push(truth);
                rows.systems[0].push(truth + size * (estimate - total + wobble * source.normal()));
            }
        }
    }
    both
}

/// Short, slow recordings that differ in length, level and difficulty. With a `link` of -1, one
/// that is hard in the first subgroup is as easy in the second.
fn recordings(source: &mut Source, members: &Members, link: f64, worse: f64) -> [Rows; 2] {
    let mut both = empty();
    for recording in 0..members[0].end.max(members[1].end) {
        let length = 8 + (16.0 * source.uniform()) as usize;
        let [level, luck] = [0.6, 0.3].map(|spread| spread * source.normal());
        let sizes = [luck.exp(), worse * (link * luck).exp()];
        for ((rows, own), size) in both.iter_mut().zip(members).zip(sizes) {
            if own.contains(&recording) {
                let (start, offset) = (rows.truth.len(), 0.5 * source.normal());
                rows.truth.extend(source.drift(length, 0.8).iter().map(|x| x + level));
                let errors = source.drift(length, 0.8).into_iter().zip(&rows.truth[start..]);
                rows.systems[0].extend(errors.map(|(e, x)| x + 0.6 * size * (e + offset)));
                rows.groups
                    .push(Group { name: recording.to_string(), rows: start..start + length });
            }
        }
    }
    both
}

/// For CCC, tau-b and RMSE, the share of the tests given that have p < 0.05 before correction.
fn rates(name: &str, studies: u32, mut draw: impl FnMut(&mut Source) -> [Rows; 2]) -> [f64; 3] {
    let (mut source, mut counts) = (Source::new(1), [(0, 0); 3]);
    for _ in 0..studies {
        for ((given, found), gap) in counts.iter_mut().zip(gaps(&draw(&mut source))) {
            let Ok(test) = gap.test.unwrap() else { continue };
            assert_eq!(test.p < 0.05, test.interval.low > 0.0 || test.interval.high < 0.0);
            *given += 1;
            *found += u32::from(test.p < 0.05);
        }
    }
    let rates = counts.map(|(given, found)| f64::from(found) / f64::from(given));
    println!("{name}: {rates:.3?}");
    assert!(counts.iter().all(|&(given, _)| 2 * given > studies), "few tests: {counts:?}");
    rates
}

#[track_caller]
fn assert_level(all: &[[f64; 3]]) {
    assert!(all.iter().flatten().all(|&rate| rate <= 0.07), "{all:?}");
}

#[test]
fn equal_subgroups_of_people_seldom_differ() {
    let (mut all, apart) =
        (Vec::new(), [[0..4, 4..8], [0..4, 4..64], [0..10, 10..110], [0..30, 30..60]]);
    let shared = [[0..4, 0..4], [0..30, 0..30], [0..30, 15..45], [0..6, 0..60]];
    for members in apart.iter().chain(&shared) {
        for (errors, visits) in ERRORS.into_iter().flat_map(|errors| [(errors, 1), (errors, 3)]) {
            let name = format!("people {members:?}, {visits} visits, {errors:?}");
            all.push(rates(&name, 500, |source| people(source, members, visits, errors, 1.0)));
        }
    }
    assert_level(&all);
}

#[test]
fn equal_subgroups_of_recordings_seldom_differ() {
    let apart = [[0..4, 4..8], [0..4, 4..34], [0..8, 8..38], [0..12, 12..24]].map(|own| (own, 1.0));
    let shared = [[0..4, 0..4], [0..12, 0..12], [0..12, 6..18], [0..5, 0..20]];
    let shared = shared.into_iter().flat_map(|own| [(own.clone(), 1.0), (own, -1.0)]);
    let level = |(members, link): (Members, f64)| {
        let name = format!("recordings {members:?}, link {link}");
        rates(&name, 1000, |source| recordings(source, &members, link, 1.0))
    };
    assert_level(&Vec::from_iter(apart.into_iter().chain(shared).map(level)));
}

#[test]
fn traces_whose_errors_move_apart_seldom_differ() {
    let draw = |source: &mut Source| {
        let (mut both, luck) = (empty(), source.drift(600, 0.9));
        for (rows, link) in both.iter_mut().zip([0.5, -0.5]) {
            rows.truth = source.drift(600, 0.6);
            let predict = |(x, luck): (&f64, &f64)| x + 0.5 * (link * luck).exp() * source.normal();
            rows.systems[0] = rows.truth.iter().zip(&luck).map(predict).collect();
        }
        both
    };
    assert_level(&[rates("traces", 500, draw)]);
}

#[test]
fn a_real_gap_is_found_and_more_often_in_shared_recordings() {
    let twice = |source: &mut Source| people(source, &[0..100, 100..200], 1, Errors::Growing, 2.0);
    assert!(rates("100 people each, errors x2", 100, twice).iter().all(|&rate| rate >= 0.7));
    let [apart, shared] = [[0..20, 20..40], [0..20, 0..20]].map(|members| {
        let name = format!("recordings {members:?}, errors x2");
        rates(&name, 200, |source| recordings(source, &members, 1.0, 2.0))
    });
    assert!(shared.iter().zip(apart).all(|(&shared, apart)| shared > apart));
    assert!(shared.iter().all(|&rate| rate >= 0.6));
}

#[test]
fn too_few_people_or_recordings_get_no_test() {
    let mut source = Source::new(1);
    for few in 1..4 {
        for members in [[0..few, few..40], [0..few, 0..2]] {
            let all = [
                people(&mut source, &members, 30, Errors::Even, 3.0),
                recordings(&mut source, &members, 1.0, 3.0),
            ];
            for gap in all.iter().flat_map(gaps) {
                assert!(gap.difference.is_ok());
                assert_eq!(gap.test.unwrap().err(), Some(Refusal::TooFewUnits), "{members:?}");
            }
        }
    }
}
