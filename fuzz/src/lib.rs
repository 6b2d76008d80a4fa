//! What the fuzz targets share. `scripts/fuzz` runs them.

pub mod draw;
pub mod forge;
pub mod possible;
pub mod samples;

/// Makes `$check` a target of cargo-fuzz. In any other build, it replays the files that it is given.
#[macro_export]
macro_rules! target {
    ($check:path) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|input: &[u8]| $check(input));

        #[cfg(not(fuzzing))]
        fn main() {
            for path in std::env::args_os().skip(1) {
                eprintln!("{}", path.display());
                $check(&std::fs::read(path).unwrap());
            }
        }
    };
}
