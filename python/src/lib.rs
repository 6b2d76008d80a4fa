//! `ordeval._native`, which lends flat columns of numbers to the core and to the analysis. The
//! package in `python/ordeval` makes those columns, and is what users call.

#![cfg(feature = "extension")]

mod analysis;
mod command;
mod config;
mod evaluator;
mod gate;
mod lock;
mod measure;
mod monitor;
mod numbers;
mod outcome;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::analysis::{Rows, compare, score};
    #[pymodule_export]
    use crate::command::run_command;
    #[pymodule_export]
    use crate::config::Config;
    #[pymodule_export]
    use crate::evaluator::Evaluator;
    #[pymodule_export]
    use crate::gate::{refusals, status_name};
    #[pymodule_export]
    use crate::measure::measure;
    #[pymodule_export]
    use crate::monitor::Monitor;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const FIT_MARGIN: f64 = ordeval::monitor::FIT_MARGIN;
}
