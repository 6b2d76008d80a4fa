//! One implementation at work on one case's data.

use std::hint::black_box;
use std::sync::LazyLock;

use criterion::Bencher;
use libloading::Library;

use crate::data::{Data, Element};
use crate::{python, settings};

/// The names by which `python/leads.py` tells ordeval from its peers.
pub const RUST: &str = "ordeval in Rust";
pub const C: &str = "ordeval in C";
pub const CPP: &str = "ordeval in C++";
pub const PYTHON: &str = "ordeval in Python";

/// What `scripts/bench` has built from `c/`.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    let path = settings::work_file("contestants.so")?;
    // SAFETY: nothing in `c/` runs on loading.
    Some(unsafe { Library::new(path) }.expect("the library loads"))
});

/// A pass over the data, which gives an answer.
pub enum Run<'a> {
    Here(Box<dyn FnMut() -> f64 + 'a>),
    Python(python::Job<'a>),
}

impl Run<'_> {
    pub fn answer(&mut self) -> f64 {
        match self {
            Self::Here(pass) => pass(),
            Self::Python(job) => job.run(1).0,
        }
    }

    pub fn time(&mut self, bencher: &mut Bencher) {
        match self {
            Self::Here(pass) => bencher.iter(black_box(pass)),
            Self::Python(job) => bencher.iter_custom(|passes| job.run(passes).1),
        }
    }
}

/// An implementation with its data. Preparing the data is not timed.
pub struct Contestant<'a> {
    pub name: &'a str,
    /// The samples, or calls, in a pass.
    pub units: usize,
    pub tolerance: f64,
    /// None if its language is not part of this run.
    pub run: Option<Run<'a>>,
}

impl<'a> Contestant<'a> {
    fn new(name: &'a str, units: usize, run: Option<Run<'a>>) -> Self {
        Self { name, units, tolerance: 1e-9, run }
    }

    /// Work in Rust that is timed as a whole.
    pub fn call(name: &'a str, pass: impl FnMut() -> f64 + 'a) -> Self {
        Self::new(name, 1, Some(Run::Here(Box::new(pass))))
    }

    /// Work in Rust on each piece of the data, which is timed for each sample.
    pub fn rust<T: Copy>(
        name: &'a str,
        data: &'a Data<T>,
        mut score: impl FnMut(&[T], &[T]) -> f64 + 'a,
    ) -> Self {
        let pass = move || black_box(data).mean_of(&mut score);
        Self { units: data.truth.len(), ..Self::call(name, pass) }
    }

    /// The same in `c/`, declared there as `CONTESTANT(function, type)` with the type of `data`.
    /// `parameter` is passed on, for a number of levels or the like.
    pub fn c<T: Element>(name: &'a str, data: &'a Data<T>, function: &str, parameter: u32) -> Self {
        type Function<T> = unsafe extern "C" fn(*const T, *const T, usize, u32) -> f64;
        let Some(library) = &*LIBRARY else { return Self::new(name, 0, None) };
        let symbol = format!("{function}_{}", T::NAME);
        // SAFETY: `CONTESTANT` gives a symbol with this ending this signature.
        let function = *unsafe { library.get::<Function<T>>(symbol.as_bytes()) }.expect(&symbol);
        Self::rust(name, data, move |x, y| {
            // SAFETY: the function only reads, and no further than the length it is given.
            unsafe { function(x.as_ptr(), y.as_ptr(), x.len().min(y.len()), parameter) }
        })
    }

    /// The same in `python/`, named as `module.function`. Python reads the clock.
    pub fn python<T: Element>(name: &'a str, data: &'a Data<T>, function: &'a str) -> Self {
        let run = settings::python().map(|_| Run::Python(python::Job::new(data, function)));
        Self::new(name, data.truth.len(), run)
    }

    /// Allows the answer to be off by this much, in place of 1e-9.
    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }
}
