//! Tests that ordinary samples take the quick paths. The careful paths give the same answers, so
//! no reading can tell.

use super::level_tally::LevelTally;
use super::moments::Central;
use super::moments_block::{Block, Value};
use super::open_table::OpenTable;
use super::rank_table::{Entry, TableMut};
use super::run::Run;
use super::sums::Sums;
#[cfg(simd)]
use super::{rank_table::TableRef, table_merge::Filling};
use crate::scale::{Intake, Sample};
use crate::simd::tree_walk::Walk;
use crate::{Config, Scale};

#[test]
fn long_batches_of_levels_on_a_short_scale_are_tallied() {
    let suits = |scale, samples| LevelTally::suits(&Intake::new(&scale), samples);
    assert!(suits(Scale::PHQ8, 100_000) && suits(Scale::ordinal(0, 63), 100_000));
    assert!(!suits(Scale::PHQ8, 10) && !suits(Scale::ordinal(0, 64), 100_000));
    assert!(!suits(Scale::continuous(0.0, 1.0, 8), 100_000));

    let mut tally = LevelTally::new(&Intake::new(&Scale::PHQ8));
    assert!(tally.add(&[3.0, 3.0, 24.0], &[0.0, 0.0, 7.0]));
    assert!(!tally.add(&[3.0, 3.0], &[0.0, 0.5]));
    assert_eq!(tally.samples().map(|(_, count)| count).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn only_a_run_with_a_bad_or_wild_sample_needs_mending() {
    for scale in [Scale::PHQ8, Scale::PHQ8.with_output_range(-10.0, 10.0)] {
        let is_usual = |last| Run::new().convert(&Intake::new(&scale), &[1.0, 2.0], &[0.5, last]);
        assert_eq!([3.5, f32::NAN, 1e9].map(is_usual), [true, false, false]);
    }
}

#[cfg(simd)]
#[test]
fn samples_in_one_cell_share_a_visit() {
    let (intake, mut run, mut visits) = (Intake::new(&Scale::PHQ8), Run::new(), Vec::new());
    run.convert(&intake, &[3.0, 5.0, 3.0, 5.0, 5.0], &[4.0, 1.0, 4.1, 1.0, 1.0]);
    run.place(crate::scale::Leveller::new(&Scale::PHQ8, &intake), 25);
    run.for_each_cell(|row, column, times| visits.push((row, column, times)));
    assert_eq!(visits, [(3, 4, 2), (5, 1, 3)]);
}

#[test]
fn ordinary_values_are_told_from_extreme_ones() {
    for (value, is_ordinary) in [(0.0, true), (-1e100, true), (1e-100, true), (1e-130, false)] {
        assert_eq!(f64::both_ordinary(1.0, value), is_ordinary);
        assert_eq!(f64::both_ordinary(value, 1.0), is_ordinary);
    }
    assert!(!f64::both_ordinary(1e130, 1.0));
    assert!(f32::both_ordinary(f32::MAX, 0.0) && !f32::both_ordinary(1.0, f32::NAN));
}

fn block_after(past: &Central) -> Block {
    let mut block = Block::CLOSED;
    block.open(past, [0.0; 2]);
    block
}

#[test]
fn a_block_takes_any_batch_whose_squares_fit() {
    let takes = |truth: &[f64], prediction: &[f64]| {
        block_after(&Central::EMPTY).try_push_many(truth, prediction)
    };
    assert!(takes(&[1.0, 2e100], &[3.0, -4e100]));
    // Sums of zero, which underflow could also have left.
    assert!(takes(&[0.0], &[0.0]) && takes(&[1.0, 2.0], &[1.0, 2.0]));
    // Beside other values, a tiny one is lost in any case.
    assert!(takes(&[1e-200, 1e-100], &[1e-200, 3e-100]));
    assert!(!takes(&[1e-200, 2e-200], &[3e-200, 1e-200]) && !takes(&[1e200], &[1.0]));
}

#[test]
fn blocks_lengthen_with_the_stream_up_to_a_limit() {
    let room = |count| block_after(&Central { count, ..Central::EMPTY }).room();
    assert!(room(0) < room(64) && room(64) >= 1024);
    assert_eq!(room(10_000), room(1 << 40));
}

#[cfg(simd)]
#[test]
fn a_full_queue_drains_whole() {
    let mut block = block_after(&Central { count: 1000, ..Central::EMPTY });
    block.drain();
    assert!(block.try_push(1.0, 2.0) && !block.try_drain_full());
    while block.try_push(1.0, 2.0) {}
    assert!(block.try_drain_full() && block.try_push(1.0, 2.0));
}

#[test]
fn unequal_variances_are_seen_from_their_low_bits() {
    let may_be_equal = |samples: [(i32, i32); 2]| {
        let samples = samples.map(|(truth, prediction)| Sample { truth, prediction });
        Sums::of_run(samples.into_iter()).variances_may_be_equal()
    };
    assert!(may_be_equal([(1, 9), (4, 6)]) && !may_be_equal([(1, 9), (4, 7)]));
}

#[test]
fn a_first_block_lengthens_once_it_knows_its_means() {
    let mut block = block_after(&Central::EMPTY);
    assert!(!block.try_lengthen());
    let values: Vec<f64> = (0..block.room()).map(|index| index as f64).collect();
    assert!(block.try_push_many(&values, &values) && block.try_lengthen());
    assert!(block.room() > 10 * values.len());
}

fn empty_table(levels: u32) -> Vec<u64> {
    let mut words = vec![0; Config::new(Scale::continuous(0.0, 1.0, levels)).words()];
    TableMut::init(&mut words, levels, levels);
    words
}

#[cfg(simd)]
#[test]
fn a_table_is_unfolded_only_for_many_changes() {
    for (levels, few, many) in [(25, 4, 200), (256, 500, 20_000)] {
        let unfolds =
            |changes| OpenTable::new(&mut empty_table(levels), changes).unwrap().is_histogram();
        assert_eq!([few, many].map(unfolds), [false, true]);
    }
    let mut words = empty_table(256);
    assert!((2..100).contains(&OpenTable::cost_in_pushes(&TableRef::new(&words).unwrap().tree)));
    for (cells, is_walked) in [(10, true), (1000, false)] {
        let filling = Filling::new(TableMut::new(&mut words).unwrap().tree, 0, cells);
        assert_eq!(matches!(filling, Filling::Walked { .. }), is_walked);
    }
}

#[test]
fn an_open_table_takes_samples_singly_or_repeated_as_a_closed_one_does() {
    let entry = |row, column| Entry {
        row,
        column,
        error: -7,
        truth_sign: 1,
        prediction_sign: -1,
        rounded: true,
    };
    let mut walked = empty_table(5);
    for entry in [entry(0, 1), entry(3, 4), entry(3, 4), entry(3, 4)] {
        TableMut::change(Walk, &mut walked, entry, 1).unwrap();
    }
    for changes in [4, usize::MAX] {
        let mut opened = empty_table(5);
        let mut table = OpenTable::new(&mut opened, changes).unwrap();
        table.add(entry(0, 1)).unwrap();
        table.add_repeated(entry(3, 4), 3).unwrap();
        table.close(4);
        assert_eq!(opened, walked);
    }
}

#[test]
fn a_saved_table_tells_roughly_how_many_cells_it_has() {
    const CONFIG: Config = Config::new(Scale::PHQ8);
    let (mut memory, mut bytes) = (vec![0; CONFIG.words()], vec![0; 4096]);
    let evaluator = crate::Evaluator::init(&mut memory, &CONFIG).unwrap();
    (0..625).for_each(|cell| _ = evaluator.push_integers(cell / 25, cell % 25));
    let length = evaluator.save(&mut bytes).unwrap();
    let cells = crate::Snapshot::open(&bytes[..length]).unwrap().table().most_cells();
    assert!((625..1000).contains(&cells), "{cells}");
}
