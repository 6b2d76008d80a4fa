//! Searches for the delay between predictions and their annotation.

use anyhow::{Result, bail, ensure};
use ordeval::{CccVariant, Moments};

use crate::dataset::Dataset;
use crate::progress::Progress;

const MOST_ROWS: f64 = 10_000.0;

/// The shift with the highest CCC. Every shift is scored on the same rows of truth.
#[derive(Clone, Copy, Debug)]
pub struct Lag {
    /// How many rows the truth comes after the predictions.
    pub rows: isize,
    /// The same in the time column's units.
    pub time: Option<f64>,
    /// The CCC at that shift.
    pub ccc: f64,
    /// The CCC of the same truth with no shift.
    pub unshifted: ordeval::Result<f64>,
    /// Whether it is the largest shift that was tried.
    pub is_at_limit: bool,
}

pub(super) fn search(
    data: &Dataset,
    prediction: &[f64],
    most: f64,
    variant: CccVariant,
    progress: Progress,
) -> Result<Lag> {
    let reach = (most / data.time_step.unwrap_or(1.0)).round();
    ensure!(
        (1.0..=MOST_ROWS).contains(&reach),
        "--search-lag {most} is {reach} rows; it must be from 1 to 10,000"
    );
    let reach = reach as usize;
    // No shift may cross into another recording, or over rows that were left out.
    let mut edges: Vec<_> = data.groups.iter().map(|group| group.rows.start).collect();
    edges.extend(data.gaps.iter().chain(&[0, data.truth.len()]));
    edges.sort_unstable();
    let long = edges.windows(2).filter(|edge| edge[1] - edge[0] > 2 * reach);
    let stretches: Vec<_> = long.map(|edge| edge[0] + reach..edge[1] - reach).collect();
    ensure!(
        !stretches.is_empty(),
        "--search-lag {most} needs an unbroken run of more than {} rows",
        2 * reach
    );

    let advance = progress.start("Searching for lag", 2 * reach);
    let ccc_at = |shift: isize| {
        let mut moments = Moments::new();
        for rows in &stretches {
            let earlier = &prediction[rows.start.wrapping_add_signed(-shift)..][..rows.len()];
            moments.push_many_f64(&data.truth[rows.clone()], earlier)?;
        }
        advance(1);
        moments.ccc_as(variant)
    };
    let unshifted = ccc_at(0);
    let mut best = unshifted.ok().map(|ccc| (0, ccc));
    // Outwards from zero, so that a tie goes to the smaller shift.
    for shift in (1..=reach as isize).flat_map(|shift| [shift, -shift]) {
        if let Ok(ccc) = ccc_at(shift)
            && best.is_none_or(|(_, best)| ccc > best)
        {
            best = Some((shift, ccc));
        }
    }
    let Some((rows, ccc)) = best else { bail!("'{}' has no CCC at any lag", data.name) };
    // Times are read to a millionth, so further digits of the product are rounding error.
    let time = data.time_step.map(|step| (rows as f64 * step * 1e6).round() / 1e6);
    Ok(Lag { rows, time, ccc, unshifted, is_at_limit: rows.unsigned_abs() == reach })
}
