//! The command's rows. A run is a process of up to several seconds, whose peak memory counts too, so
//! `python/command.py` takes these figures in place of criterion.

mod f9_subcommands;
mod h7_score;
mod h8_agreement;
mod runner;

pub const ALL: [(&str, fn()); 3] =
    [("h7", h7_score::run), ("h8", h8_agreement::run), ("f9", f9_subcommands::run)];
