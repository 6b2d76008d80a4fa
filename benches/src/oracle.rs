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

/// Exact tau-b, from the `kendalls` crate. It is a peer as well.
pub fn kendalls<T: PartialOrd + Clone + Default>(truth: &[T], prediction: &[T]) -> f64 {
    kendalls::tau_b_with_comparator(truth, prediction, |a, b| a.partial_cmp(b).unwrap()).unwrap().0
}
