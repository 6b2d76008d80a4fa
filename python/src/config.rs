//! A scale, and what to keep on it.

use anyhow::{Context, ensure};
use ordeval::{CccVariant, Measure, Scale};
use ordeval_analysis::scale::{Named, with_cutoff};
use ordeval_analysis::{Caller, ensure_room};
use pyo3::prelude::*;

use crate::outcome::raised;

/// A preset's name, or the lowest and highest truth and whether all between are whole numbers.
#[derive(FromPyObject)]
enum Bounds {
    Preset(String),
    Between(f64, f64, bool),
}

impl Bounds {
    fn named(self) -> anyhow::Result<Named> {
        match self {
            Self::Preset(name) => Named::preset(&name).with_context(|| {
                format!(
                    "no scale is called '{name}': give {}, (low, high) or a range",
                    Named::PRESETS
                )
            }),
            Self::Between(low, high, true) => {
                let scale = Scale::ordinal(low as i32, high as i32);
                scale.check().ok().context(
                    "an ordinal scale has 2 to 4,096 whole numbers, within 2**24 of zero",
                )?;
                Ok(Named::Preset(scale))
            }
            Self::Between(low, high, false) => Named::range(low, high)
                .context("(low, high) must rise, and lie within 1e20 of zero"),
        }
    }
}

#[pyclass(frozen, from_py_object, module = "ordeval._native")]
#[derive(Clone, Copy)]
pub struct Config(pub ordeval::Config);

#[pymethods]
impl Config {
    #[new]
    fn new(
        bounds: Bounds,
        levels: Option<u32>,
        bands: Vec<f32>,
        cutoff: Option<f32>,
    ) -> PyResult<Self> {
        let scale = || {
            ensure!(levels.is_none_or(|levels| levels > 1), "levels= must be 2 or more");
            let scale = bounds.named()?.resolve(levels, &bands, || false, Caller::Python)?;
            with_cutoff(scale, cutoff, Caller::Python)
        };
        Ok(Self(ordeval::Config::new(scale().map_err(raised)?)))
    }

    /// The same scale, with an evaluator's options.
    #[pyo3(signature = (
        window, *, ranks=true, intervals="off", fixed_bins=false, window_table=false,
        prediction_levels=0, output_range=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn options(
        &self,
        window: u32,
        ranks: bool,
        intervals: &str,
        fixed_bins: bool,
        window_table: bool,
        prediction_levels: u32,
        output_range: Option<[f32; 2]>,
    ) -> PyResult<Self> {
        let checked = |scale: Scale, fault: &'static str| {
            scale.check().ok().context(fault).map(|()| scale).map_err(raised)
        };
        let mut scale = checked(
            self.0.scale().with_prediction_levels(prediction_levels),
            "prediction_levels= must be from the scale's levels up to 4,096",
        )?;
        if let Some([low, high]) = output_range {
            // Two zeros would mean no range, where the user has given one.
            let high = if low < high { high } else { f32::NAN };
            let fault = "output_range= must rise, and lie within 1e20 of zero";
            scale = checked(scale.with_output_range(low, high), fault)?;
        }
        let config = ordeval::Config::new(scale).with_window(window);
        let config = match intervals {
            "off" => config,
            "serial" => config.with_intervals(),
            "independent" => config.with_independent_intervals(),
            _ => return Err(unknown("intervals", intervals, "'off', 'serial' or 'independent'")),
        };
        let config = if ranks { config } else { config.without_ranks() };
        let config = if fixed_bins { config.with_fixed_bins() } else { config };
        let config = if window_table { config.with_window_table() } else { config };
        config.check().ok().context("window= may be at most 2**24").map_err(raised)?;
        Ok(Self(config))
    }

    /// The scale, much as a user would write it.
    fn __str__(&self) -> String {
        let scale = self.0.scale();
        match (scale.min(), scale.max()) {
            (min, max) if scale.is_ordinal() => format!("range({min}, {})", max + 1.0),
            (min, max) => format!("({min}, {max})"),
        }
    }

    #[getter]
    fn window(&self) -> u32 {
        self.0.window()
    }
}

/// Zeroed memory, if the system has it.
pub fn allocate(words: usize, purpose: &str) -> anyhow::Result<Vec<u64>> {
    ensure_room(words.saturating_mul(8), purpose)?;
    Ok(vec![0; words])
}

/// The error for a word that an argument does not take.
pub fn unknown(argument: &str, word: &str, choices: &str) -> PyErr {
    raised(anyhow::anyhow!("{argument} cannot be '{word}': give {choices}"))
}

pub fn measure_of(key: &str) -> PyResult<Measure> {
    Measure::from_key(key)
        .ok_or_else(|| unknown("a measure", key, &Measure::ALL.map(Measure::key).join(", ")))
}

pub fn ccc_variant(name: &str) -> PyResult<CccVariant> {
    match name {
        "lin" => Ok(CccVariant::Lin),
        "avec" => Ok(CccVariant::Avec),
        "muse" => Ok(CccVariant::Muse),
        _ => Err(unknown("CCC's variant", name, "'lin', 'avec' or 'muse'")),
    }
}
