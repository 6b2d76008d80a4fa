//! Screening at a PHQ-8 of 10.
//! To see the rates: `cargo test -p ordeval-analysis screening:: -- --nocapture --test-threads 1`

use ordeval::Measure::{self, Auc, F1, Npv, Ppv, Sensitivity, Specificity};
use ordeval::{Scale, Status};
use ordeval_analysis::compare::{Board, Rules};
use ordeval_analysis::score::{Card, Entry, Settings};
use ordeval_analysis::{Dataset, Intervals};

use crate::people::study;
use crate::random::{ERRORS, Errors, Rows, Source};

const MEASURES: [Measure; 6] = [Sensitivity, Specificity, Ppv, Npv, F1, Auc];

fn on_scale(mut rows: Rows) -> Rows {
    rows.truth.iter_mut().for_each(|truth| *truth = truth.round().clamp(0.0, 24.0));
    rows
}

fn dataset(rows: &Rows) -> Dataset<'_> {
    Dataset { scale: Some(Scale::PHQ8), ..rows.dataset() }
}

fn entries(rows: Rows, intervals: Intervals) -> Vec<Entry> {
    let settings = Settings { measures: MEASURES.into(), intervals, ..Settings::default() };
    let rows = on_scale(rows);
    let data = dataset(&rows);
    Card::new(&data, &data.systems[0], &settings).unwrap().entries
}

/// The worst measure's share of intervals that hold the long-run value. Most studies must have one.
fn coverage(mut draw: impl FnMut(u32) -> Rows, size: u32, intervals: Intervals) -> f64 {
    const STUDIES: u32 = 400;
    let (long_run, mut tallies) = (entries(draw(50_000), Intervals::Off), [[0; 2]; 6]);
    for _ in 0..STUDIES {
        let found = entries(draw(size), intervals);
        for (([hits, given], entry), target) in tallies.iter_mut().zip(found).zip(&long_run) {
            let Some(Ok(bounds)) = entry.interval else { continue };
            *hits += u32::from((bounds.low..=bounds.high).contains(&target.value.unwrap()));
            *given += 1;
        }
    }
    assert!(tallies.iter().all(|&[_, given]| given > STUDIES / 2), "{tallies:?}");
    let shares = tallies.map(|[hits, given]| f64::from(hits) / f64::from(given));
    println!("{size}, {intervals:?}: {shares:.3?}");
    shares.into_iter().fold(1.0, f64::min)
}

#[test]
fn intervals_cover_for_people() {
    let mut source = Source::new(1);
    for errors in ERRORS {
        for (people, visits) in [(56, 1), (275, 1), (30, 6), (100, 6)] {
            let draw = |people| study(&mut source, people, visits, errors);
            assert!(coverage(draw, people, Intervals::Auto) >= 0.92);
        }
    }
    // The same data shows what is at stake.
    let draw = |people| study(&mut source, people, 6, Errors::Even);
    assert!(coverage(draw, 100, Intervals::Independent) < 0.8);
}

fn trace(source: &mut Source, rows: u32, memory: f64) -> Rows {
    let [level, error] = [(); 2].map(|()| source.drift(rows as usize, memory));
    let values = level.iter().zip(error).map(|(level, error)| 8.0 + 3.0 * level + 2.0 * error);
    let truth = level.iter().map(|level| 8.0 + 4.0 * level).collect();
    Rows { truth, systems: vec![values.collect()], ..Rows::default() }
}

#[test]
fn intervals_cover_for_a_trace_unless_it_is_too_slow() {
    let mut source = Source::new(2);
    assert!(coverage(|rows| trace(&mut source, rows, 0.8), 1500, Intervals::Auto) >= 0.92);
    for entry in entries(trace(&mut source, 1500, 0.99), Intervals::Auto) {
        assert_eq!(entry.interval, Some(Err(Status::TooFewEffectiveSamples)));
    }
}

#[test]
fn equal_systems_seldom_differ() {
    const STUDIES: u32 = 500;
    let rules = Rules { tested: MEASURES.into(), ..Rules::default() };
    for (people, visits) in [(56, 1), (30, 6)] {
        let (mut source, mut found) = (Source::new(people.into()), [0; 6]);
        for _ in 0..STUDIES {
            let rows = on_scale(study(&mut source, people, visits, Errors::Growing));
            let (data, names) = (dataset(&rows), ["a".into(), "b".into()]);
            let board = Board::new(&data, &names, &rules).unwrap();
            for (found, pair) in found.iter_mut().zip(&board.pairs) {
                *found += u32::from(pair.test.unwrap().is_ok_and(|test| test.p < 0.05));
            }
        }
        let shares = found.map(|found| f64::from(found) / f64::from(STUDIES));
        println!("{people} people, {visits} visits: {shares:.3?} differ");
        assert!(shares.iter().all(|&share| share <= 0.07));
    }
}
