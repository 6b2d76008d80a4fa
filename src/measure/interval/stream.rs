//! Chooses the method behind an evaluator's interval, from the measure and the config.
//!
//! A series is cut into blocks, and the jackknife leaves out one at a time. For independent
//! samples, means take Student's t instead, and rank measures and kappas each sample's influence.
//!
//! The steps are kept out of line, so that a microcontroller's stack holds one at a time.

use core::ops::Range;

use super::binned::hidden_by_bins;
use super::jackknife::{Dependence, Jackknife, Recipe};
use super::ranks::{PairInfluence, Standing, from_table, pairs_from_standings};
use super::spearman::{RhoInfluence, spearman_from_ranks};
use super::{Block, Estimate};
use crate::measure::mid_ranks::Sorted;
use crate::measure::reading;
use crate::measure::statistics::{Statistics, kept};
use crate::{Config, Measure, Result, Status};

/// A window has as many blocks as a whole stream has finished.
const BLOCKS: u32 = 15;

/// Samples that came in an order. Where a method takes `tau`, that is the tau-b of them all.
pub(crate) trait Series: Statistics {
    fn config(&self) -> &Config;

    /// All the samples.
    fn whole(&self, tau: f64) -> Block;

    /// One of a whole stream's blocks. The last is unfinished, and any after it are empty.
    fn stream_block(&self, index: u32, tau: f64) -> Block;

    /// The samples at some places in a window, counted from the oldest.
    fn window_block(&self, places: Range<u32>, tau: f64) -> Block;

    /// How the sample at a place in a window stands to all, if ranks are kept.
    fn window_standing(&self, place: u32) -> Option<Standing>;

    /// A window's samples, if they are ranked exactly.
    fn sorted_window(&self) -> Option<impl Sorted>;
}

/// Given a constant, this links only that measure's formulas.
#[inline(always)]
pub(crate) fn estimate(series: &(impl Series + ?Sized), measure: Measure) -> Result<Estimate> {
    use Measure::*;
    let config = series.config();
    match measure {
        _ if !config.has_intervals() => Err(Status::NotKept),
        Mse | Rmse | Mae | Bias | Pearson | Ccc => from_sums(series, Recipe::of(measure)?, None),
        Nrmse => from_sums(series, Recipe::of(Rmse)?, Some(reading::named(series, Nrmse)?)),
        KendallTauB if !config.is_independent() => serial_tau(series),
        KendallTauA | KendallTauB | KendallTauC | Gamma | SomersDPrediction | SomersDTruth
        | Spearman | Kappa | KappaLinear | KappaQuadratic | BandKappa | BandKappaLinear
        | BandKappaQuadratic => {
            if !config.is_independent() {
                Err(Status::NotKept)
            } else if measure.is_class() || config.has_table() || !config.has_ranks() {
                from_table(series, measure)
            } else if measure == Spearman {
                window_spearman(series, reading::named(series, measure)?)
            } else {
                let value = reading::named(series, measure)?;
                window_pairs(series, value, &PairInfluence::new(series, measure)?)
            }
        }
        _ if measure.is_screening() && config.is_independent() => from_table(series, measure),
        _ if measure.is_screening() => Err(Status::NotKept),
        _ => Err(Status::InvalidArgument),
    }
}

/// The measure of the `recipe`, or the `multiple` of it that has this value.
#[inline(never)]
fn from_sums(
    series: &(impl Series + ?Sized),
    recipe: Recipe,
    multiple: Option<f64>,
) -> Result<Estimate> {
    let all = series.whole(0.0);
    let mut jackknife = Jackknife::with(recipe, &all)?;
    let independent = series.config().is_independent();
    if !independent || recipe.always_needs_blocks() {
        add_blocks(series, &mut jackknife, 0.0, None);
    }
    let mut estimate =
        jackknife.estimate(if independent { Dependence::Independent } else { Dependence::Serial });
    if let (Ok(estimate), Some(value)) = (&mut estimate, multiple) {
        *estimate = estimate.rescaled(value);
    }
    estimate
}

#[inline(never)]
fn serial_tau(series: &(impl Series + ?Sized)) -> Result<Estimate> {
    const TAU: Measure = Measure::KendallTauB;
    let (tau, hidden) = (reading::named(series, TAU)?, hidden_by_bins(series, TAU)?);
    // A stream's pseudo-values for tau are in its checkpoints. A window's are its influences.
    let influence =
        series.config().has_window().then(|| PairInfluence::new(series, TAU)).transpose()?;
    tau_from_blocks(series, tau, hidden, influence.as_ref())
}

#[inline(never)]
fn tau_from_blocks(
    series: &(impl Series + ?Sized),
    tau: f64,
    hidden: f64,
    influence: Option<&PairInfluence>,
) -> Result<Estimate> {
    let all = series.whole(tau);
    let mut jackknife = Jackknife::of_tau(tau, &all);
    add_blocks(series, &mut jackknife, tau, influence);
    let mut estimate = jackknife.estimate(Dependence::Serial);
    Estimate::widen(&mut estimate, hidden);
    estimate
}

#[inline(always)]
fn add_blocks(
    series: &(impl Series + ?Sized),
    jackknife: &mut Jackknife<'_>,
    tau: f64,
    influence: Option<&PairInfluence>,
) {
    let window_length = series.config().has_window().then(|| series.count() as u32);
    for index in 0..BLOCKS + 1 {
        let places = window_length.map(|length| {
            let start = |block: u32| block.min(BLOCKS) * length / BLOCKS;
            start(index)..start(index + 1)
        });
        let mut block = match places.clone() {
            Some(places) => series.window_block(places, tau),
            None => series.stream_block(index, tau),
        };
        if let (Some(influence), Some(places)) = (influence, places) {
            block.tau_total += total_influence(series, places, influence);
        }
        jackknife.add(&block);
    }
}

#[inline(never)]
fn total_influence(
    series: &(impl Series + ?Sized),
    places: Range<u32>,
    influence: &PairInfluence,
) -> f64 {
    let standings = places.filter_map(|place| series.window_standing(place));
    standings.fold(0.0, |total, standing| total + influence.of(&standing))
}

#[inline(never)]
fn window_spearman(series: &(impl Series + ?Sized), value: f64) -> Result<Estimate> {
    let influence = RhoInfluence::new(series)?;
    spearman_from_ranks(value, &influence, &kept(series.sorted_window())?)
}

#[inline(never)]
fn window_pairs(
    series: &(impl Series + ?Sized),
    value: f64,
    influence: &PairInfluence,
) -> Result<Estimate> {
    let standings = (0..series.count() as u32).filter_map(|place| series.window_standing(place));
    pairs_from_standings(value, influence, standings)
}
