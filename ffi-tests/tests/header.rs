//! The committed header matches the sources and the library.

use std::collections::BTreeSet;
use std::process::Command;

use ordeval_ffi_tests::{
    CORTEX_M4F, Library, STRICT, Target, compiler, header, read, root, run, scratch, symbols,
};
use regex_lite::Regex;

const CPP_FIRMWARE: &str = "ffi-tests/cpp/freestanding.cpp";

#[test]
fn is_up_to_date() {
    assert!(
        read(&header::path()) == header::generate(),
        "include/ordeval.h is stale: run scripts/generate-header"
    );
}

#[test]
fn declares_exactly_the_exported_functions() {
    // The preprocessor takes out comments and macros, which may also name functions.
    let code = run(compiler(&header::path()).arg("-E"));
    let function = Regex::new(r"\b(ordeval_\w+)\(").unwrap();
    let declared: BTreeSet<_> = function.captures_iter(&code).map(|f| f[1].to_owned()).collect();
    assert!(declared.contains("ordeval_status_name"));

    let library = Library::host();
    let shared = symbols::list(&library.shared(), &["--dynamic", "--defined-only"]);
    for exported in [symbols::exported(&library.archive()), shared] {
        let unmatched: Vec<_> = declared.symmetric_difference(&exported).collect();
        assert!(unmatched.is_empty(), "in the header or the library, not both: {unmatched:?}");
    }
}

/// Compiles a program that uses the header's macros or templates, as each of the standards.
fn compiles(compiler: &str, source: &str, standards: &[&str], options: &[&str]) {
    for standard in standards {
        let mut command = Command::new(compiler);
        command.current_dir(root()).arg(format!("-std={standard}")).args(STRICT).args(options);
        run(command.args([
            "-Wconversion",
            "-Wshadow",
            "-Wundef",
            "-Iinclude",
            "-fsyntax-only",
            source,
        ]));
    }
}

fn compiles_as_c_and_cpp(c: &str, cpp: &str) {
    compiles(c, "ffi-tests/cmake/consumer/main.c", &["c99", "c11"], &[]);
    compiles(cpp, CPP_FIRMWARE, &["c++17", "c++20"], &["-fno-exceptions", "-fno-rtti"]);
}

#[test]
#[ignore = "needs GCC"]
fn compiles_with_gcc() {
    compiles_as_c_and_cpp("gcc", "g++");
}

#[test]
#[ignore = "needs Clang"]
fn compiles_with_clang() {
    compiles_as_c_and_cpp("clang", "clang++");
}

#[test]
fn compiles_alone_as_c99() {
    run(compiler(&header::path()).args(["-std=c99", "-fsyntax-only"]));
}

/// The C driver links no C++ run-time, so the header can need none.
#[test]
fn freestanding_cpp_needs_no_run_time() {
    let object = scratch("freestanding").join("program.o");
    let mut compiler = compiler(&root().join(CPP_FIRMWARE));
    compiler.args(["-O0", "-ffreestanding", "-fno-exceptions", "-fno-rtti", "-c", "-o"]);
    run(compiler.arg(&object));
    let program = object.with_extension("");
    run(Command::new("cc").arg(&object).arg(Library::host().archive()).arg("-o").arg(&program));
    run(&mut Command::new(program));
}

/// The C driver links it, since Debian's package of headers has no C++ library.
#[test]
#[ignore = "needs Arm GCC with libstdc++'s headers, QEMU and Rust's thumbv7em-none-eabihf target"]
fn cpp_links_and_runs_on_a_microcontroller() {
    let target = Target::find(CORTEX_M4F).unwrap();
    let (library, directory) = (target.library(), scratch("cpp-firmware"));
    let (gcc, processor) = target.cc().split_once(' ').unwrap();
    for environment in [None, Some("-ffreestanding")] {
        let object = directory.join("program.o");
        let mut cpp = Command::new(gcc);
        cpp.current_dir(root()).args(processor.split(' ')).args(STRICT);
        cpp.args(["-std=c++17", "-Os", "-fno-exceptions", "-fno-rtti", "-Iinclude"]);
        run(cpp.args(environment).args(["-c", CPP_FIRMWARE, "-o"]).arg(&object));
        run(&mut target.emulate(&target.build_program(&object, &library, &directory)));
    }
}
