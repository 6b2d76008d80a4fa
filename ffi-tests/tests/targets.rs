//! Under QEMU or Wine, every target gives the host's bits and reads and writes the host's snapshots.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ordeval_ffi_tests::{CORTEX_M4F, Target, build_program, run, scratch, symbols};

const SAVE: &str = "ffi-tests/targets/save.c";
const LOAD: &str = "ffi-tests/targets/load.c";
const ARRAYS: &str = "ffi-tests/targets/arrays.c";

fn empty_directory(name: &str) -> PathBuf {
    fs::remove_dir_all(scratch(name)).unwrap();
    scratch(name)
}

#[track_caller]
fn assert_same_lines(target: Target, actual: &str, host: &str) {
    for (line, (actual, host)) in actual.lines().zip(host.lines()).enumerate() {
        assert_eq!(actual, host, "{}, line {line}", target.name);
    }
    assert_eq!(actual.lines().count(), host.lines().count(), "{}", target.name);
    assert!(host.contains("\nccc 0 3f"), "no score was printed");
}

#[test]
#[ignore = "needs Rust's cross targets, their C compilers and QEMU"]
fn one_trace_gives_the_same_bits_and_snapshots_everywhere() {
    let host = empty_directory("trace-host");
    let host_load = build_program(LOAD, "trace-load");
    let scores = run(Command::new(build_program(SAVE, "trace-save")).current_dir(&host));
    let resumed = run(Command::new(&host_load).current_dir(&host));

    let mut previous = host.clone();
    for target in Target::all() {
        let (library, own) = (target.library(), empty_directory(&format!("trace-{}", target.rust)));
        let [save, load] =
            [SAVE, LOAD].map(|c| target.build_large_program(c.as_ref(), &library, &own));
        assert_same_lines(target, &run(target.emulate(&save).current_dir(&own)), &scores);
        for file in fs::read_dir(&host).unwrap().map(|entry| entry.unwrap().file_name()) {
            let bytes = |directory: &Path| fs::read(directory.join(&file)).unwrap();
            assert!(bytes(&own) == bytes(&host), "{}: {file:?} differs", target.name);
        }
        assert_same_lines(target, &run(target.emulate(&load).current_dir(previous)), &resumed);
        assert_same_lines(target, &run(Command::new(&host_load).current_dir(&own)), &resumed);
        previous = own;
    }
}

#[test]
#[ignore = "needs Rust's cross targets, their C compilers and QEMU"]
fn the_size_macros_hold_everywhere() {
    for target in Target::all() {
        let (source, directory) = (Path::new("ffi-tests/c/sizes.c"), scratch("sizes"));
        run(&mut target.emulate(&target.build_program(source, &target.library(), &directory)));
    }
}

#[test]
#[ignore = "needs Rust's aarch64-unknown-linux-gnu target, its C compiler and QEMU"]
fn neon_gives_the_host_s_bits_on_long_arrays() {
    let target = Target::find("aarch64-unknown-linux-gnu").unwrap();
    let program = target.build_program(ARRAYS.as_ref(), &target.library(), &scratch("neon"));
    let host = run(&mut Command::new(build_program(ARRAYS, "arrays")));
    assert_same_lines(target, &run(&mut target.emulate(&program)), &host);
}

#[test]
#[ignore = "needs Rust's thumbv7em-none-eabihf and riscv32imafc-unknown-none-elf targets"]
fn a_floating_point_unit_is_used() {
    for (without, with, routine) in [
        ("thumbv7em-none-eabihf", "thumbv7em-none-eabihf+cortex-m7", "__aeabi_dmul"),
        ("riscv32imc-unknown-none-elf", "riscv32imafc-unknown-none-elf", "__mulsf3"),
    ] {
        let calls = |target| {
            let archive = Target::find(target).unwrap().library().archive();
            symbols::list(&archive, &["--undefined-only"]).contains(routine)
        };
        assert!(calls(without) && !calls(with), "{with}");
    }
}

#[test]
#[ignore = "needs Rust's cross targets, their C compilers and QEMU"]
fn the_caller_s_settings_change_no_answer() {
    let directory = scratch("settings");
    let emulate = |target: Target, source: &str| {
        target.emulate(&target.build_large_program(source.as_ref(), &target.library(), &directory))
    };
    for target in Target::all().filter(|target| !target.rust.starts_with("riscv")) {
        run(&mut emulate(target, "ffi-tests/c/settings.c"));
    }
    let m4f = Target::find(CORTEX_M4F).unwrap();
    let control = emulate(m4f, "ffi-tests/targets/misaligned.c").output().unwrap();
    assert_eq!(control.status.code(), Some(70), "the emulator does not trap");
}
