//! SS3's equations: from a word's count in each category to its global value (gv) there.

use super::Parameters;

/// A value for each of `counts`, whose rows are words. `highest` has each column's top count.
pub fn global_values(counts: &[u64], highest: &[u64], parameters: Parameters) -> Vec<f64> {
    let Parameters { sigma, lambda, rho } = parameters;
    let categories = highest.len() as f64;
    let mut values = Vec::with_capacity(counts.len());
    let (mut local, mut sorted, mut significant) = (Vec::new(), Vec::new(), Vec::new());
    for row in counts.chunks(highest.len()) {
        local.clear();
        local.extend(row.iter().zip(highest).map(|(&count, &top)| local_value(count, top, sigma)));
        sorted.clone_from(&local);
        sorted.sort_by(f64::total_cmp);
        let (median, deviation) = centre_and_spread(&sorted);
        significant.clear();
        significant.extend(local.iter().map(|&lv| significance(lv, median, lambda * deviation)));

        for (column, (lv, sg)) in local.iter().zip(&significant).enumerate() {
            let others = significant[..column].iter().chain(&significant[column + 1..]);
            let claims = others.sum::<f64>() + 1.0;
            let sanction = ((categories - claims) / ((categories - 1.0) * claims)).powf(rho);
            values.push(lv * sg * sanction);
        }
    }
    values
}

/// A word seen once counts as noise.
fn local_value(count: u64, highest: u64, sigma: f64) -> f64 {
    if count > 1 { (count as f64 / highest as f64).powf(sigma) } else { 0.0 }
}

/// The lower median, and the mean distance from it. Of two values, the smaller serves as both.
fn centre_and_spread(sorted: &[f64]) -> (f64, f64) {
    let median = sorted[(sorted.len() - 1) / 2];
    if sorted.len() == 2 {
        return (median, median);
    }
    (median, sorted.iter().map(|value| (value - median).abs()).sum::<f64>() / sorted.len() as f64)
}

fn significance(local: f64, median: f64, spread: f64) -> f64 {
    if spread == 0.0 {
        return f64::from(local > 0.0);
    }
    0.5 * (3.0 * (local - median) / spread - 3.0).tanh() + 0.5
}
