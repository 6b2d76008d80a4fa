//! Compiles and runs each program in `c/` and `cpp/`. It passes by exiting with 0.

use std::path::Path;
use std::process::Command;

use ordeval_ffi_tests::{build_program, run};

fn passes(source: &str) {
    run(&mut Command::new(build_program(Path::new("ffi-tests").join(source), source)));
}

macro_rules! program {
    ($name:ident, $source:literal) => {
        #[test]
        fn $name() {
            passes($source)
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));
