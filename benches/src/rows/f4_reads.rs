//! Reads of a filled `Evaluator`, against sums in doubles and a scan of a plain table of counts.

use std::hint::black_box;

use ordeval::questionnaire::{Answer, Form, Questionnaire};
use ordeval::{Config, Evaluator, Measure, Scale};

use crate::contestant::{Contestant, RUST};
use crate::data::{Data, Shape};
use crate::plain::{Sums, Table};
use crate::suite::Suite;

const SAMPLES: usize = 100_000;

fn accuracy(table: &Table) -> f64 {
    f64::from(table.cells.iter().step_by(table.levels + 1).sum::<i32>()) / table.sums.n
}

/// With two bands, the upper starting half way.
fn band_accuracy(table: &Table) -> f64 {
    let cut = table.levels / 2;
    let hits = |(level, row): (usize, &[i32])| -> i32 {
        if level < cut { row[..cut].iter().sum() } else { row[cut..].iter().sum() }
    };
    f64::from(table.rows().enumerate().map(hits).sum::<i32>()) / table.sums.n
}

fn dot(counts: &[i32], weights: impl IntoIterator<Item = f64>) -> f64 {
    counts.iter().zip(weights).map(|(&count, weight)| f64::from(count) * weight).sum()
}

fn kappa(table: &Table) -> f64 {
    let [rows, columns] = table.margins();
    let chance = dot(&rows, columns.into_iter().map(f64::from)) / table.sums.n.powi(2);
    (accuracy(table) - chance) / (1.0 - chance)
}

fn spearman(table: &Table) -> f64 {
    let [(x, xx), (y, yy)] = table.margins().map(|counts| {
        let mut below = -table.sums.n / 2.0;
        let centred_rank = |&count: &i32| {
            below += f64::from(count);
            below - f64::from(count) / 2.0
        };
        let ranks: Vec<_> = counts.iter().map(centred_rank).collect();
        let squares = dot(&counts, ranks.iter().map(|rank| rank * rank));
        (ranks, squares)
    });
    let products = table.rows().zip(x).map(|(row, x)| x * dot(row, y.iter().copied()));
    products.sum::<f64>() / (xx * yy).sqrt()
}

/// The RMSE of the best constant.
fn chance_rmse(Table { sums, .. }: &Table) -> f64 {
    let mean = sums.x / sums.n;
    (sums.xx / sums.n - mean * mean).sqrt()
}

fn reads(suite: &mut Suite, levels: usize) {
    let scale =
        Scale::ordinal(0, levels as i32 - 1).with_bands(&[0.0, (levels / 2) as f32]).unwrap();
    let (config, data) =
        (Config::new(scale).with_intervals(), Data::on(&scale, Shape::Shuffled, SAMPLES));
    let mut memory = vec![0; config.words()];
    let evaluator = Evaluator::init(&mut memory, &config).unwrap();
    evaluator.push_many(&data.truth, &data.prediction).unwrap();
    let table = Table::of(levels, &data.truth, &data.prediction);

    type Ours = fn(&Evaluator) -> ordeval::Result<f64>;
    let mut read = |name: &str, tolerance: f64, ours: Ours, plain: &dyn Fn(&mut Table) -> f64| {
        let mut own = table.clone();
        let contestants = [
            Contestant::call(RUST, || ours(black_box(evaluator)).unwrap()).within(tolerance),
            Contestant::call("plain", || plain(black_box(&mut own))),
        ];
        let (group, case) = (format!("f4_read_{name}"), format!("{levels} levels"));
        suite.case(&group, &case, || plain(&mut table.clone()), contestants);
    };
    read("ccc", 1e-9, Evaluator::ccc, &|table| table.sums.ccc());
    read("tau", 1e-9, Evaluator::kendall_tau_a, &Table::tau_a);
    read("spearman", 1e-9, Evaluator::spearman, &|table| spearman(table));
    read("accuracy", 1e-9, Evaluator::accuracy, &|table| accuracy(table));
    read("kappa", 1e-9, Evaluator::kappa, &|table| kappa(table));
    read("band_accuracy", 1e-9, |it| it.by_band()?.accuracy(), &|table| band_accuracy(table));
    read("chance", 1e-9, |it| Ok(it.chance(Measure::Rmse)?.score), &|table| chance_rmse(table));

    // The two sides cut their blocks differently, so their bounds agree only roughly.
    let pieces = data.truth.chunks(SAMPLES / 10).zip(data.prediction.chunks(SAMPLES / 10));
    let blocks: Vec<_> = pieces.map(|(x, y)| Sums::of(x, y)).collect();
    let upper_bound = |table: &mut Table| {
        const STUDENTS_T: f64 = 2.262;
        let (whole, blocks) = (table.sums.mae(), black_box(&blocks));
        let squares: f64 = blocks.iter().map(|block| (block.mae() - whole).powi(2)).sum();
        whole + STUDENTS_T * (squares / 90.0).sqrt()
    };
    let margin = upper_bound(&mut table.clone()) - table.sums.mae();
    read("interval", 0.9 * margin, |it| Ok(it.mae_interval(0.95)?.high), &upper_bound);
}

/// The plain code keeps only the share of answers that are right, and their closeness.
fn questionnaire(suite: &mut Suite, subjects: usize) {
    let data = Data::ordinal(Shape::Shuffled, 8 * subjects, 4).map(|answer| Answer(answer as u8));
    let mut form = Questionnaire::new(&Form::PHQ8);
    let ours = |truth: &[Answer], prediction: &[Answer]| {
        form.reset();
        truth.chunks(8).zip(prediction.chunks(8)).for_each(|(x, y)| form.push(x, y).unwrap());
        form.scores().map(|scores| scores.ahr + scores.acr).unwrap()
    };
    let plain = |truth: &[Answer], prediction: &[Answer]| {
        let gaps = truth.iter().zip(prediction).map(|(x, y)| u32::from(x.0.abs_diff(y.0)));
        let thirds: u32 = gaps.map(|gap| 3 * u32::from(gap == 0) + 3 - gap).sum();
        f64::from(thirds) / 3.0 / truth.len() as f64
    };
    let contestants =
        [Contestant::rust(RUST, &data, ours), Contestant::rust("plain", &data, plain)];
    let case = format!("{subjects} subjects");
    suite.case("f4_questionnaire", &case, || data.mean_of(plain), contestants);
}

pub fn run(suite: &mut Suite) {
    for (levels, subjects) in [(7, 20), (256, 10_000)] {
        reads(suite, levels);
        questionnaire(suite, subjects);
    }
}
