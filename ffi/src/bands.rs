//! The class measures, with each severity band as a class.

use ordeval::{Bands, Chance, Classes, Evaluator, Result, Status};

use crate::classes::write_matrix;
use crate::evaluator::{ordeval_evaluator, read};
use crate::pointer::{array, shared};
use crate::report::checked_measure;

/// The classes of `bands`, or of the scale's own bands if it is null.
#[inline(always)]
pub(crate) unsafe fn by_bands(
    evaluator: &Evaluator,
    bands: *const Bands,
) -> Result<Classes<'_, Evaluator>> {
    if bands.is_null() {
        evaluator.by_band()
    } else {
        // SAFETY: the crate's contract.
        evaluator.by_bands(unsafe { shared(bands) }?)
    }
}

/// Writes what `reading` gives for the bands, and nothing if it fails.
#[inline(always)]
unsafe fn read_bands<T>(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    output: *mut T,
    reading: impl FnOnce(&Classes<'_, Evaluator>) -> Result<T>,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read(evaluator, output, |evaluator| reading(&by_bands(evaluator, bands)?)) }
}

/// Makes 2 to 9 bands on the evaluator's scale from the rising values at which they start, the
/// first being its minimum. Every `ordeval_band_` function takes such bands, or null for those in
/// the evaluator's config.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_make_bands(
    evaluator: *const ordeval_evaluator,
    starts: *const f32,
    count: usize,
    bands: *mut Bands,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read(evaluator, bands, |evaluator| {
            Bands::new(evaluator.config().scale(), array(starts, count)?)
        })
    }
}

/// The number of bands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_count(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    count: *mut u32,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, count, |classes| Ok(classes.classes())) }
}

/// The share of predictions in the right band.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_accuracy(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.accuracy()) }
}

/// The share of predictions at most one band out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_accuracy_within_one(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.accuracy_within_one()) }
}

/// The mean of each band's accuracy against the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_macro_accuracy(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.macro_accuracy()) }
}

/// The mean of each band's accuracy against the rest, weighted by its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_awa(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.awa()) }
}

/// The mean recall of the bands that occur in the truth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_uar(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.uar()) }
}

/// Cohen's kappa over bands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.kappa()) }
}

/// Cohen's kappa over bands, with linear weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_linear(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.kappa_linear()) }
}

/// Cohen's kappa over bands, with quadratic weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_quadratic(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.kappa_quadratic()) }
}

/// `ordeval_kappa_weighted` over bands: `count` must be the number of bands, squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_kappa_weighted(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    weights: *const f64,
    count: usize,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read_bands(evaluator, bands, value, |classes| {
            classes.kappa_weighted(array(weights, count)?)
        })
    }
}

/// The share of a band's samples that were predicted in it. The lowest band is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_recall(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    band: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.recall(band)) }
}

/// The share of the samples predicted in a band that belong to it. The lowest band is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_precision(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    band: u32,
    value: *mut f64,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { read_bands(evaluator, bands, value, |classes| classes.precision(band)) }
}

/// Writes the confusion matrix, one row for each true band. `capacity` counts cells, and must be at
/// least the number of bands, squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_confusion(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    cells: *mut u64,
    capacity: usize,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe { write_matrix(evaluator, (cells, capacity), |evaluator| by_bands(evaluator, bands)) }
}

/// `ordeval_get_chance` for a class measure over bands, such as `ORDEVAL_MEASURE_BAND_ACCURACY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ordeval_band_chance(
    evaluator: *const ordeval_evaluator,
    bands: *const Bands,
    measure: u32,
    chance: *mut Chance,
) -> Status {
    // SAFETY: the crate's contract.
    unsafe {
        read_bands(evaluator, bands, chance, |classes| classes.chance(checked_measure(measure)?))
    }
}
