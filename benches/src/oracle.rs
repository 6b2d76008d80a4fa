//! Plain, slow ways to the answers that contestants are held to.

/// The two variances, the covariance and the bias, in two passes.
fn moments<T: Copy + Into<f64>>(truth: &[T], prediction: &[T]) -> [f64; 4] {
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        let terms = truth.iter().zip(prediction).map(|(&x, &y)| term(x.into(), y.into()));
        terms.sum::<f64>() / truth.len() as f64
    };
    let [mx, my] = [mean(&|x, _| x), mean(&|_, y| y)];
    let covariance = mean(&|x, y| (x - mx) * (y - my));
    [mean(&|x, _| (x - mx).powi(2)), mean(&|_, y| (y - my).powi(2)), covariance, my - mx]
}

/// Pearson's r.
pub fn pearson<T: Copy + Into<f64>>(truth: &[T], prediction: &[T]) -> f64 {
    let [truth, prediction, covariance, _] = moments(truth, prediction);
    covariance / (truth * prediction).sqrt()
}

/// Lin's CCC.
pub fn ccc<T: Copy + Into<f64>>(truth: &[T], prediction: &[T]) -> f64 {
    let [truth, prediction, covariance, bias] = moments(truth, prediction);
    2.0 * covariance / (truth + prediction + bias * bias)
}

fn mid_ranks<T: Copy + PartialOrd>(values: &[T]) -> Vec<f64> {
    let mut sorted: Vec<_> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0.0);
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        run.iter().for_each(|&(_, index)| ranks[index] = below + run.len() as f64 / 2.0);
        below += run.len() as f64;
    }
    ranks
}

/// Spearman's rho.
pub fn spearman<T: Copy + PartialOrd>(truth: &[T], prediction: &[T]) -> f64 {
    pearson(&mid_ranks(truth), &mid_ranks(prediction))
}

/// RMSE plus MAE.
pub fn both_errors<T: Copy + Into<f64>>(truth: &[T], prediction: &[T]) -> f64 {
    let errors = truth.iter().zip(prediction).map(|(&x, &y)| (y.into() - x.into()).abs());
    let count = truth.len() as f64;
    (errors.clone().map(|error| error * error).sum::<f64>() / count).sqrt()
        + errors.sum::<f64>() / count
}

/// Exact tau-b, from the `kendalls` crate. It is a peer as well.
pub fn kendalls<T: PartialOrd + Clone + Default>(truth: &[T], prediction: &[T]) -> f64 {
    kendalls::tau_b_with_comparator(truth, prediction, |a, b| a.partial_cmp(b).unwrap()).unwrap().0
}
