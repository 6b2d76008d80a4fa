//! The estimator's tests, in one binary.

mod classifier;
mod command;
mod paper;
