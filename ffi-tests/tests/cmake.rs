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
#[ignore = "needs CMake"]
fn the_manual_and_the_notices_go_where_the_packager_says() {
    let prefix = install("docdir", &["CMAKE_INSTALL_DOCDIR=manual"]);
    for file in ["README.md", "docs/c.md", "third-party/INDEX", "third-party/libm/LICENSE.txt"] {
        assert!(prefix.join("manual").join(file).is_file(), "no {file}");
    }
    assert!(!prefix.join("share").exists());
}

#[test]
#[ignore = "needs CMake, Clang, aarch64 GCC and Rust's aarch64-unknown-linux-gnu target"]
fn the_shared_library_is_linked_with_the_toolchain_s_sysroot_and_flags() {
    // Only a linker that is given this root can find the script in it.
    let sysroot = scratch("a sysroot");
    fs::write(sysroot.join("mark.ld"), "ordeval_from_the_sysroot = 1;").unwrap();
    let [libc, libgcc] = ["libc.so.6", "libgcc.a"].map(|name| {
        let path =
            run(Command::new("aarch64-linux-gnu-gcc").arg(format!("-print-file-name={name}")));
        path.trim_end().to_owned()
    });
    let definitions = [
        "ORDEVAL_RUST_TARGET=aarch64-unknown-linux-gnu",
        "ORDEVAL_INSTALL=OFF",
        "CMAKE_SYSTEM_NAME=Linux",
        "CMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        "CMAKE_C_COMPILER=clang",
        "CMAKE_C_COMPILER_TARGET=aarch64-linux-gnu",
        &format!("CMAKE_SYSROOT={}", sysroot.display()),
        "CMAKE_C_FLAGS=-static -Wl,--defsym=ordeval_from_c_flags=1",
        &format!("CMAKE_SHARED_LINKER_FLAGS=-nostdlib -Wl,-L=/,-l:mark.ld {libc} {libgcc}"),
    ];
    let shared = build(".", "sysroot", &definitions).join("lib/libordeval.so");
    let names = symbols::list(&shared, &["--defined-only"]);
    assert!(names.contains("ordeval_from_the_sysroot") && names.contains("ordeval_from_c_flags"));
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
