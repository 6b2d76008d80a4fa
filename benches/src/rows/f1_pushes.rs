//! Pushes to an `Evaluator`, against the plain ways to keep CCC, MAE and tau-a. The answer is the
//! sum of those at the end.

use std::hint::black_box;

use ordeval::{Config, Evaluator, Scale};

use crate::contestant::{Contestant, RUST};
use crate::data::{Data, Shape};
use crate::plain::{Sums, Table, Tree, against_all};
use crate::suite::Suite;

const SAMPLES: usize = 100_000;

/// A baseline's name, and its pass over the truth and the predictions.
type Baseline<'a> = (&'a str, &'a dyn Fn(&[f32], &[f32]) -> f64);

/// With a `batch`, tau is read after each one.
fn case(
    suite: &mut Suite,
    group: &str,
    name: &str,
    config: Config,
    batch: Option<usize>,
    baselines: &[Baseline],
) {
    let data = Data::on(config.scale(), Shape::Shuffled, SAMPLES.max(2 * config.window() as usize));
    let mut memory = vec![0; config.words()];
    let ours = |truth: &[f32], prediction: &[f32]| {
        let evaluator = Evaluator::init(&mut memory, &config).unwrap();
        if let Some(batch) = batch {
            for (x, y) in truth.chunks(batch).zip(prediction.chunks(batch)) {
                evaluator.push_many(x, y).unwrap();
                black_box(evaluator.kendall_tau_a().unwrap_or(0.0));
            }
        } else {
            for (&x, &y) in truth.iter().zip(prediction) {
                evaluator.push(x, y).unwrap();
            }
        }
        evaluator.ccc().unwrap()
            + evaluator.mae().unwrap()
            + evaluator.kendall_tau_a().unwrap_or(0.0)
    };
    let plain = baselines.iter().map(|&(name, pass)| Contestant::rust(name, &data, pass));
    let contestants = [Contestant::rust(RUST, &data, ours).within(1e-6)].into_iter().chain(plain);
    suite.case(group, name, || data.mean_of(baselines[0].1), contestants);
}

fn ordinal(levels: usize) -> Config {
    Config::new(Scale::ordinal(0, levels as i32 - 1))
}

/// Gives each sample as it comes with a change of 1, and as it leaves the window with -1. A window
/// needs no ring here: it is the latest part of the arrays.
#[inline]
fn slide(truth: &[f32], prediction: &[f32], window: usize, mut change: impl FnMut(f32, f32, i32)) {
    let samples = || truth.iter().zip(prediction);
    samples().take(window).for_each(|(&x, &y)| change(x, y, 1));
    for ((&old_x, &old_y), (&x, &y)) in samples().zip(samples().skip(window)) {
        change(old_x, old_y, -1);
        change(x, y, 1);
    }
}

fn sums(window: usize) -> impl Fn(&[f32], &[f32]) -> f64 {
    move |truth, prediction| {
        let mut sums = Sums::default();
        slide(truth, prediction, window, |x, y, change| sums.add(x, y, change));
        sums.ccc() + sums.mae()
    }
}

fn tree(levels: usize, window: usize) -> impl Fn(&[f32], &[f32]) -> f64 {
    move |truth, prediction| {
        let mut tree = Tree::new(levels);
        slide(truth, prediction, window, |x, y, change| tree.add(x, y, change));
        tree.sums().ccc() + tree.sums().mae() + tree.tau_a()
    }
}

fn table(levels: usize, batch: usize) -> impl Fn(&[f32], &[f32]) -> f64 {
    move |truth, prediction| {
        let (mut table, mut tau) = (Table::of(levels, &[], &[]), 0.0);
        for (x, y) in truth.chunks(batch).zip(prediction.chunks(batch)) {
            x.iter().zip(y).for_each(|(&x, &y)| table.add(x, y));
            tau = black_box(table.tau_a());
        }
        table.sums.ccc() + table.sums.mae() + tau
    }
}

/// Each sample that enters or leaves the window is compared with all the others.
fn every_pair(window: usize) -> impl Fn(&[f32], &[f32]) -> f64 {
    move |truth, prediction| {
        let (mut sums, mut score, mut held) = (Sums::default(), 0, 0..0);
        slide(truth, prediction, window, |x, y, change| {
            score += i64::from(change)
                * against_all(&truth[held.clone()], &prediction[held.clone()], x, y);
            *(if change > 0 { &mut held.end } else { &mut held.start }) += 1;
            sums.add(x, y, change);
        });
        sums.ccc() + sums.mae() + sums.tau_a(score)
    }
}

pub fn single(suite: &mut Suite) {
    for (name, config) in [("ordinal", ordinal(25)), ("continuous", Config::new(Scale::AFFECT))] {
        case(
            suite,
            "f1_push_without_ranks",
            name,
            config.without_ranks(),
            None,
            &[("sums", &sums(SAMPLES))],
        );
    }
    for levels in [7, 1024] {
        let (name, tree) = (format!("{levels} levels"), tree(levels, SAMPLES));
        case(suite, "f1_push_with_tau", &name, ordinal(levels), None, &[("tree", &tree)]);
    }
}

pub fn batches(suite: &mut Suite) {
    for batch in [10, 10_000] {
        let (name, config) = (format!("batches of {batch}"), ordinal(25));
        case(
            suite,
            "f2_batch_without_ranks",
            &name,
            config.without_ranks(),
            Some(batch),
            &[("sums", &sums(SAMPLES))],
        );
        let baselines: [Baseline; 2] = [("tree", &tree(25, SAMPLES)), ("table", &table(25, batch))];
        case(suite, "f2_batch_then_tau", &name, config, Some(batch), &baselines);
    }
}

pub fn windows(suite: &mut Suite) {
    for (window, exact) in [(16, 16), (100_000, 1_000)] {
        let (name, config) =
            (format!("window of {window}"), ordinal(25).with_window(window as u32));
        case(
            suite,
            "f3_window_without_ranks",
            &name,
            config.without_ranks(),
            None,
            &[("sums", &sums(window))],
        );
        case(
            suite,
            "f3_window_in_a_table",
            &name,
            config.with_window_table(),
            None,
            &[("tree", &tree(25, window))],
        );
        let (name, config) =
            (format!("window of {exact}"), Config::new(Scale::AFFECT).with_window(exact as u32));
        case(suite, "f3_exact_window", &name, config, None, &[("every pair", &every_pair(exact))]);
    }
}
