//! Work that needs an untimed set-up, such as reading a filled evaluator, in each language.

use std::ffi::c_void;
use std::time::Duration;

use ordeval::{Config, Evaluator};

use crate::contestant::{c_function, timed};
use crate::{Contestant, Data, Interface};

/// What every contestant in a case is given.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// Its scale is ordinal from 0, or continuous from -1 to 1.
    pub config: Config,
    /// The samples.
    pub data: &'a Data<f32>,
    /// Anything else that the work depends on, such as a batch's length or a measure's number.
    pub parameter: u32,
    /// How many samples or calls one pass stands for. Times are given for one.
    pub units: usize,
}

/// `bench_job` in `c/job.h`.
#[repr(C)]
struct JobInC {
    truth: *const f32,
    prediction: *const f32,
    n: usize,
    length: usize,
    ordinal: u32,
    levels: u32,
    prediction_levels: u32,
    window: u32,
    flags: u32,
    parameter: u32,
    passes: u64,
    seconds: f64,
}

impl<'a> Job<'a> {
    /// A job that is timed for each of its samples.
    pub fn new(config: Config, data: &'a Data<f32>) -> Self {
        Self { config, data, parameter: 0, units: data.truth.len() }
    }

    /// An empty evaluator of the job's config, set up in `memory`.
    pub fn evaluator<'m>(&self, memory: &'m mut Vec<u64>) -> &'m mut Evaluator {
        memory.resize(self.config.words(), 0);
        Evaluator::init(memory, &self.config).expect("the config is valid")
    }

    /// ordeval through Rust, C and C++. `pass` is the Rust; `c/` has `JOB(NAME_c)` and
    /// `JOB(NAME_cpp)`.
    pub fn ours(self, name: &str, pass: impl FnMut() -> f64 + 'a) -> [Contestant<'a>; 3] {
        [
            self.rust("", pass).through(Interface::Rust),
            self.c("", &format!("{name}_c")).through(Interface::C),
            self.c("", &format!("{name}_cpp")).through(Interface::Cpp),
        ]
    }

    /// A peer in Rust.
    pub fn rust(self, name: &'a str, pass: impl FnMut() -> f64 + 'a) -> Contestant<'a> {
        Contestant::new(name, self.units, timed(pass))
    }

    /// A peer in `c/`, declared there as `JOB(function)`.
    pub fn c(self, name: &'a str, function: &str) -> Contestant<'a> {
        // SAFETY: `JOB` gives a symbol with this beginning this signature.
        let function: unsafe extern "C" fn(*mut c_void) -> f64 =
            unsafe { c_function(&format!("job_{function}")) };
        let (data, scale) = (self.data, *self.config.scale());
        let run = move |passes| {
            let mut job = JobInC {
                truth: data.truth.as_ptr(),
                prediction: data.prediction.as_ptr(),
                n: data.truth.len().min(data.prediction.len()),
                length: data.length,
                ordinal: scale.is_ordinal().into(),
                levels: scale.levels(),
                prediction_levels: scale.prediction_levels(),
                window: self.config.window(),
                flags: self.config.flags(),
                parameter: self.parameter,
                passes,
                seconds: 0.0,
            };
            // SAFETY: the struct is laid out as in C, and a job reads no more than `n` samples.
            let answer = unsafe { function((&raw mut job).cast()) };
            (answer, Duration::from_secs_f64(job.seconds))
        };
        Contestant::new(name, self.units, Box::new(run))
    }
}
