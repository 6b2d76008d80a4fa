//! The installed package and the firmware example, built with the commands that users run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use ordeval_ffi_tests::cmake::{build, install, run_target};
use ordeval_ffi_tests::{CORTEX_M4F, STRICT, read, root, run, scratch, symbols};

static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| install("host", &[]));

/// The C example, built against the installed package.
static STREAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = format!("CMAKE_PREFIX_PATH={}", PREFIX.display());
    let flags = format!("CMAKE_C_FLAGS={}", STRICT.join(" "));
    build("examples/c", "stream", &[&prefix, &flags]).join("stream")
});

fn forrest_arousal() -> PathBuf {
    let data = env::var_os("ORDEVAL_REFERENCE_DATA").expect("ORDEVAL_REFERENCE_DATA is set");
    Path::new(&data).join("traces/forrest-arousal.csv")
}

/// The lines of scores that the firmware example prints under QEMU.
fn firmware_scores(name: &str, definitions: &[&str]) -> String {
    let log = run_target(&build("examples/firmware", name, definitions));
    log.split_inclusive('\n').filter(|line| line.starts_with("n ")).collect()
}

/// Builds a C program with the flags that pkg-config gives for the package at `prefix`.
fn link_by_pkg_config(prefix: &Path, source: &Path) -> PathBuf {
    let flags = run(Command::new("pkg-config")
        .env("PKG_CONFIG_LIBDIR", prefix.join("lib/pkgconfig"))
        .args(["--cflags", "--libs", "ordeval"]));
    let program = prefix.join("program");
    run(Command::new("cc")
        .arg(source)
        .args(flags.split_whitespace())
        .arg(format!("-Wl,-rpath,{}/lib", prefix.display()))
        .arg("-o")
        .arg(&program));
    program
}

#[test]
#[ignore = "needs CMake and pkg-config"]
fn the_shared_library_gives_the_static_one_s_bits() {
    let program = link_by_pkg_config(&PREFIX, &root().join("examples/c/stream.c"));
    let dynamic = run(Command::new("readelf").arg("--dynamic").arg(&program));
    assert!(dynamic.contains("[libordeval.so.0.1]"), "{dynamic}");
    let scores = |program: &Path| run(Command::new(program).args(["--digits", "17"]));
    assert_eq!(scores(&program), scores(&STREAM));
}

#[test]
#[ignore = "needs CMake and Rust's thumbv7em-none-eabihf target"]
fn a_bare_metal_target_installs_its_archive() {
    let prefix = install("bare-metal", &[&format!("ORDEVAL_RUST_TARGET={CORTEX_M4F}")]);
    let archive = prefix.join("lib/libordeval.a");
    assert!(run(Command::new("readelf").arg("-A").arg(&archive)).contains("v7E-M"));
    assert!(run(Command::new("nm").arg("-s").arg(&archive)).contains("ordeval_push in ordeval.o"));
    assert_eq!(symbols::exported(&archive), symbols::exported(&PREFIX.join("lib/libordeval.a")));
    assert!(prefix.join("include/ordeval.h").exists());
}

#[test]
#[ignore = "needs CMake and ORDEVAL_REFERENCE_DATA"]
fn the_c_example_scores_a_real_trace() {
    let scores = run(Command::new(&*STREAM).arg(forrest_arousal()));
    assert_eq!(
        scores.lines().last(),
        Some("n 7052  RMSE 1.4077  MAE 0.94796  Pearson 0.67140  CCC 0.66012  tau-b 0.54345")
    );
}

#[test]
#[ignore = "needs CMake, Arm GCC and QEMU"]
fn firmware_gives_the_host_s_bits_on_the_generated_trace() {
    let host = run(Command::new(&*STREAM).args(["--digits", "17"]));
    assert_eq!(firmware_scores("firmware", &[]), host);
}

#[test]
#[ignore = "needs CMake, Arm GCC, QEMU and ORDEVAL_REFERENCE_DATA"]
fn firmware_gives_the_host_s_bits_on_a_real_trace() {
    let trace = read(&forrest_arousal());
    let mut rows = trace.lines().map(|row| row.split_once(',').unwrap().1);
    assert_eq!(rows.next(), Some("truth,prediction"));
    let recording = scratch("recording").join("samples.inc");
    fs::write(&recording, rows.map(|row| format!("{{{row}}},\n")).collect::<String>()).unwrap();

    let host = run(Command::new(&*STREAM).args(["--digits", "17"]).arg(forrest_arousal()));
    let definition = format!("RECORDING={}", recording.display());
    assert_eq!(firmware_scores("firmware-recording", &[&definition]), host);
}
