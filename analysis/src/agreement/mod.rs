//! How closely the measures follow one another over subsets of the subjects.

mod classes;
mod matrix;
mod study;
mod subsets;
mod tables;

pub use study::{Sampling, Study};
pub use tables::{json, text};
