//! The analysis, through its public interface.

mod coverage;
mod datasets;
mod differences;
mod people;
mod random;
mod screening;
mod subgroups;
