//! One implementation at work on one case's data.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use libloading::Library;

use crate::{Data, Element, python, work_file};

/// How ordeval is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interface {
    /// The crate, from a Rust loop.
    Rust,
    /// The optimised static library, from a C loop.
    C,
    /// The same library, through `ordeval.hpp`.
    Cpp,
    /// The `ordeval` command, as a process.
    Command,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Ours(Interface),
    Peer,
    /// Not a rival, but a bound on how fast any contestant could be.
    Floor,
}

/// Scores the data this many times, and gives the last answer and the time for all.
pub(crate) type Run<'a> = Box<dyn FnMut(u64) -> (f64, Duration) + 'a>;

/// An implementation with its data. Preparing the data is not timed.
pub struct Contestant<'a> {
    pub(crate) name: &'a str,
    pub(crate) side: Side,
    pub(crate) samples: usize,
    pub(crate) tolerance: f64,
    /// The right answer, where it is not the case's.
    pub(crate) expected: Option<f64>,
    pub(crate) run: Run<'a>,
}

impl<'a> Contestant<'a> {
    pub(crate) fn new(name: &'a str, samples: usize, run: Run<'a>) -> Self {
        Self { name, side: Side::Peer, samples, tolerance: 1e-9, expected: None, run }
    }

    pub(crate) fn through(self, interface: Interface) -> Self {
        let name = match interface {
            Interface::Rust => "ordeval, Rust",
            Interface::C => "ordeval, C",
            Interface::Cpp => "ordeval, C++",
            Interface::Command => "ordeval",
        };
        Self { name, side: Side::Ours(interface), ..self }
    }

    /// ordeval through Rust.
    pub fn ours_in_rust<T: Copy>(
        data: &'a Data<T>,
        score: impl FnMut(&[T], &[T]) -> f64 + 'a,
    ) -> Self {
        Self::rust("", data, score).through(Interface::Rust)
    }

    /// ordeval through C. The arguments are those of [`c`](Self::c).
    pub fn ours_in_c<T: Element>(data: &'a Data<T>, function: &str, parameter: u32) -> Self {
        Self::c("", data, function, parameter).through(Interface::C)
    }

    /// ordeval through C++, for a contestant that takes no parameter.
    pub fn ours_in_cpp<T: Element>(data: &'a Data<T>, function: &str) -> Self {
        Self::c("", data, &format!("{function}_cpp"), 0).through(Interface::Cpp)
    }

    /// A peer in Rust.
    pub fn rust<T: Copy>(
        name: &'a str,
        data: &'a Data<T>,
        mut score: impl FnMut(&[T], &[T]) -> f64 + 'a,
    ) -> Self {
        let pass = move || black_box(data).mean_of(&mut score);
        Self::new(name, data.truth.len(), timed(pass))
    }

    /// A peer in `c/`, declared there as `CONTESTANT(function, type)` with the type of `data`.
    /// `parameter` is passed on, for a number of levels or the like.
    pub fn c<T: Element>(name: &'a str, data: &'a Data<T>, function: &str, parameter: u32) -> Self {
        type Function<T> = unsafe extern "C" fn(*const T, *const T, usize, u32) -> f64;
        // SAFETY: `CONTESTANT` gives a symbol with this ending this signature.
        let function: Function<T> = unsafe { c_function(&format!("{function}_{}", T::NAME)) };
        Self::rust(name, data, move |x, y| {
            // SAFETY: the function only reads, and no further than the length it is given.
            unsafe { function(x.as_ptr(), y.as_ptr(), x.len().min(y.len()), parameter) }
        })
    }

    /// A peer in `python/`, named as `module.function`. It is timed inside Python.
    pub fn python<T: Element>(name: &'a str, data: &'a Data<T>, function: &'a str) -> Self {
        let mut file = None;
        let run =
            move |times| file.get_or_insert_with(|| python::Job::new(data)).run(function, times);
        Self::new(name, data.truth.len(), Box::new(run))
    }

    /// Allows the answer to be off by this much, in place of 1e-9.
    #[must_use]
    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Makes this the floor for [`Row::near_floor`](crate::Row::near_floor), with its own answer.
    #[must_use]
    pub fn into_floor(self, expected: f64) -> Self {
        Self { side: Side::Floor, expected: Some(expected), ..self }
    }
}

pub(crate) fn timed<'a>(mut pass: impl FnMut() -> f64 + 'a) -> Run<'a> {
    Box::new(move |times| {
        let (start, mut answer) = (Instant::now(), f64::NAN);
        for _ in 0..times {
            answer = black_box(black_box(&mut pass)());
        }
        (answer, start.elapsed())
    })
}

/// # Safety
///
/// `F` is a pointer to a function of the type that `symbol` has in `c/`.
pub(crate) unsafe fn c_function<F: Copy>(symbol: &str) -> F {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        // SAFETY: `scripts/bench` has built this from `c/`, where nothing runs on loading.
        unsafe { Library::new(work_file("contestants.so")) }.expect("the library loads")
    });
    // SAFETY: the caller vouches for the type.
    *unsafe { LIBRARY.get::<F>(symbol.as_bytes()) }.unwrap_or_else(|error| panic!("{error}"))
}
