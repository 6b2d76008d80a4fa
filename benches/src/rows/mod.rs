//! The library's rows. H rows have a goal against the fastest peer. F rows set one small and one
//! large case of each feature beside plain code.

mod f1_pushes;
mod f4_reads;
mod f5_fleet;
mod f6_monitor;
mod h10_real_values;
mod h12_long_window;
mod h13_python;
mod h1_moments_push;
mod h2_moments_batch;
mod h3_running_tau;
mod h4_batch_tau;
mod h5_slices;
mod h6_window;

use crate::suite::Suite;

type Row = (&'static str, fn(&mut Suite));

pub const ALL: [Row; 18] = [
    ("h1", h1_moments_push::run),
    ("h2", h2_moments_batch::run),
    ("h3", h3_running_tau::run),
    ("h4", h4_batch_tau::run),
    ("h5", h5_slices::run),
    ("h6", h6_window::run),
    ("h10", h10_real_values::running),
    ("h11", h10_real_values::batches),
    ("h12", h12_long_window::run),
    ("h13", h13_python::arrays),
    ("h14", h13_python::batches),
    ("h15", h13_python::single),
    ("f1", f1_pushes::single),
    ("f2", f1_pushes::batches),
    ("f3", f1_pushes::windows),
    ("f4", f4_reads::run),
    ("f5", f5_fleet::run),
    ("f6", f6_monitor::run),
];
