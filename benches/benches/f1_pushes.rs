//! Single pushes to an `Evaluator`, against sums in doubles and a textbook Fenwick tree. The baseline
//! does less: it checks no input, and keeps neither ties nor each level's errors.

use ordeval::{Config, Evaluator, Scale};
use ordeval_benches::{Data, Job, Row};

fn push_all(evaluator: &mut Evaluator, data: &Data<f32>) -> f64 {
    evaluator.reset();
    for (&x, &y) in data.truth.iter().zip(&data.prediction) {
        evaluator.push(x, y).unwrap();
    }
    evaluator.ccc().unwrap() + evaluator.mae().unwrap() + evaluator.kendall_tau_a().unwrap_or(0.0)
}

fn cases(row: &mut Row, name: &str, config: Config) {
    for (kind, data) in Data::every_kind(config.scale(), 100_000) {
        let (job, mut memory) = (Job::new(config, &data), Vec::new());
        let evaluator = job.evaluator(&mut memory);
        let expected = push_all(evaluator, &data);
        let ours = job.ours("push", || push_all(evaluator, &data));
        let plain = job.c("plain C", "push_plain").within(1e-6);
        row.case(&format!("{name}, {kind}"), expected, ours.into_iter().chain([plain]));
    }
}

fn main() {
    let mut row = Row::new("F1 push, ranks off", 1.0);
    cases(&mut row, "ordinal", Config::new(Scale::PHQ8).without_ranks());
    cases(&mut row, "continuous", Config::new(Scale::AFFECT).without_ranks());
    row.finish();

    let mut row = Row::new("F1 push with tau", 1.0);
    for levels in [2, 5, 11, 28, 64, 101, 256, 1024] {
        cases(&mut row, &format!("{levels} levels"), Config::new(Scale::ordinal(0, levels - 1)));
    }
    cases(&mut row, "64 bins", Config::new(Scale::AFFECT));
    cases(&mut row, "64 bins, intervals", Config::new(Scale::AFFECT).with_intervals());
    row.finish();
}
