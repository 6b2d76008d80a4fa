//! Each program in `c/` and `cpp/` under AddressSanitizer with UBSan, and under valgrind.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ordeval_ffi_tests::{build_program, compiler, root, run, sanitized_archive, scratch};

const FAULTS: &str = "c/sanitizer/faults.c";

/// AddressSanitizer sees only instrumented code, so the library is instrumented too.
fn sanitized(source: &str) -> Command {
    static ARCHIVE: LazyLock<PathBuf> = LazyLock::new(|| sanitized_archive("address"));
    let program = scratch(&format!("sanitized/{source}")).join("program");
    let mut compiler = compiler(&root().join("ffi-tests").join(source));
    compiler
        .args(["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]);
    run(compiler.arg(&*ARCHIVE).args(["-lm", "-o"]).arg(&program));
    let mut command = Command::new(program);
    // A stray index can miss by a whole row of a table.
    command.env("ASAN_OPTIONS", "redzone=1024:detect_stack_use_after_return=1");
    command
}

/// The library is the one that users get. Valgrind hides AVX-512, so other kernels run here.
fn under_valgrind(source: &str) -> Command {
    let program = build_program(Path::new("ffi-tests").join(source), &format!("valgrind/{source}"));
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--error-exitcode=1", "--leak-check=full", "--redzone-size=1024"]);
    // By default a vector may hang over the end of a block.
    command.arg("--partial-loads-ok=no").arg(program).env("UNDER_VALGRIND", "1");
    command
}

macro_rules! program {
    ($name:ident, $source:literal) => {
        mod $name {
            #[test]
            #[ignore = "needs AddressSanitizer and UBSan"]
            fn sanitizers() {
                super::run(&mut super::sanitized($source));
            }

            #[test]
            #[ignore = "needs valgrind"]
            fn valgrind() {
                super::run(&mut super::under_valgrind($source));
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// Checks that the tool fails on each fault, with a report that holds the finding beside it.
#[track_caller]
fn catches(tool: fn(&str) -> Command, faults: &[(&str, &str)]) {
    for (fault, finding) in faults {
        let output = tool(FAULTS).arg(fault).output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && report.contains(finding), "{fault}: {report}");
    }
}

#[test]
#[ignore = "needs AddressSanitizer and UBSan"]
fn the_sanitizers_catch_planted_faults() {
    let faults = [
        ("overrun", "AddressSanitizer: heap-buffer-overflow"),
        ("stray-store", " in ordeval_count"),
        ("overflow", "runtime error: signed integer overflow"),
    ];
    catches(sanitized, &faults);
}

#[test]
#[ignore = "needs valgrind"]
fn valgrind_catches_planted_faults() {
    let faults = [
        ("overrun", "Invalid read"),
        ("stray-store", "Invalid write of size 8"),
        ("uninitialised", "depends on uninitialised value"),
    ];
    catches(under_valgrind, &faults);
}
