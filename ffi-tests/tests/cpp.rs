//! What the C++ header costs, and the server example.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ordeval_ffi_tests::{
    STRICT, cmake, compiler, read, root, run, sanitized_archive, scratch, symbols,
};

#[test]
fn a_wrapper_compiles_to_no_more_code_than_the_c_call() {
    let object = scratch("cpp-cost").join("cost.o");
    let mut compiler = compiler(&root().join("ffi-tests/cpp/cost/pairs.cpp"));
    run(compiler.args(["-O2", "-fno-exceptions", "-fno-rtti", "-c", "-o"]).arg(&object));

    let listing = run(Command::new("nm").args(["--portability", "--defined-only"]).arg(&object));
    let sizes: BTreeMap<_, _> = listing
        .lines()
        .filter_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
            [name, "T" | "t" | "W", _, size] => {
                Some((name, u32::from_str_radix(size, 16).unwrap()))
            }
            _ => None,
        })
        .collect();
    assert_eq!(sizes.len(), 6, "something was not inlined: {sizes:?}");
    for call in ["push", "push_many", "rmse"] {
        assert!(sizes[&*format!("cpp_{call}")] <= sizes[&*format!("c_{call}")], "{sizes:?}");
    }
    let needed = symbols::list(&object, &["--undefined-only"]);
    assert!(needed.iter().filter(|name| name.starts_with("ordeval_")).count() == 3, "{needed:?}");
}

/// Where ONNX Runtime is installed.
fn onnx_runtime() -> String {
    env::var("ORDEVAL_ONNXRUNTIME").expect("ORDEVAL_ONNXRUNTIME is set, as .ci/run sets it")
}

/// The server's build against the installed package, which trains its model too.
static SERVER: LazyLock<PathBuf> = LazyLock::new(|| {
    let ordeval = cmake::install("for-server", &[]);
    let prefixes = format!("CMAKE_PREFIX_PATH={};{}", ordeval.display(), onnx_runtime());
    let flags = format!("CMAKE_CXX_FLAGS={}", STRICT.join(" "));
    cmake::build("examples/cpp", "server", &[&prefixes, &flags])
});

fn assert_serves(program: &Path) {
    let output = Command::new(program).arg(SERVER.join("model/model.onnx")).output().unwrap();
    let (text, log) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{log}");

    // Only the two planted faults raise alarms.
    let faults = [("stream 17 arousal", "stuck>"), ("stream 42 valence", "refused>")];
    for (stream, rule) in faults {
        assert!(log.contains(&format!("{stream}  raised: {rule}")), "{log}");
    }
    assert!(
        log.lines().all(|line| faults.iter().any(|(stream, _)| line.contains(stream))),
        "{log}"
    );

    let value = |metric: &str, dimension: &str, stream: &str| -> f64 {
        let series =
            format!("\nordeval_{metric}{{dimension=\"{dimension}\",stream=\"{stream}\"}} ");
        let (_, rest) = text.split_once(&series).unwrap_or_else(|| panic!("no {series}"));
        rest.lines().next().unwrap().parse().unwrap()
    };
    // Each of a stream's 1,500 frames is scored, or else counted as NaN.
    assert_eq!(value("bad_predictions_total", "valence", "all"), 750.0);
    assert_eq!(value("samples", "arousal", "all"), 200.0 * 1500.0);
    assert_eq!(value("samples", "valence", "all"), 200.0 * 1500.0 - 750.0);
    assert_eq!(value("samples", "valence", "199"), 250.0);
    assert_eq!(value("ccc", "arousal", "17"), 0.0);
    // Each stream plays the whole recording, which the trainer scored with numpy.
    let trained = read(&SERVER.join("model/rmse.txt"));
    let expected: f64 = trained.lines().nth(1).unwrap().parse().unwrap();
    assert!((value("rmse", "valence", "all") - expected).abs() < 2e-5);
}

#[test]
#[ignore = "needs CMake, ONNX Runtime and examples/model/requirements.txt"]
fn the_server_loses_no_sample_and_finds_both_faults() {
    assert_serves(&SERVER.join("server"));
}

#[test]
#[ignore = "needs CMake, ONNX Runtime and examples/model/requirements.txt"]
fn the_server_names_a_model_that_it_cannot_load() {
    let output = Command::new(SERVER.join("server")).arg("absent.onnx").output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &[][..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("absent.onnx"));
}

/// ThreadSanitizer sees only instrumented code, so the library is instrumented too.
fn with_thread_sanitizer(name: &str, source: &str, flags: &[&str]) -> PathBuf {
    static ARCHIVE: LazyLock<PathBuf> = LazyLock::new(|| sanitized_archive("thread"));
    let program = scratch("thread-sanitizer").join(name);
    let mut compiler = compiler(&root().join(source));
    compiler.arg(root().join("ffi-tests/cpp/sanitizer/shims.cpp")).arg(&*ARCHIVE).args(flags);
    run(compiler.args(["-fsanitize=thread", "-o"]).arg(&program));
    program
}

#[test]
#[ignore = "needs ThreadSanitizer, CMake, ONNX Runtime and examples/model/requirements.txt"]
fn thread_sanitizer_passes_the_server() {
    let (prefix, cache) = (onnx_runtime(), read(&SERVER.join("CMakeCache.txt")));
    let headers = cache.lines().find_map(|line| line.strip_prefix("ONNXRUNTIME_HEADERS:PATH="));
    let flags = [
        &format!("-isystem{}", headers.unwrap()),
        &format!("-I{}", SERVER.join("model").display()),
        &format!("-L{prefix}/lib"),
        &format!("-Wl,-rpath,{prefix}/lib"),
        "-lonnxruntime",
    ];
    assert_serves(&with_thread_sanitizer("server", "examples/cpp/server.cpp", &flags));
}

#[test]
#[ignore = "needs ThreadSanitizer"]
fn thread_sanitizer_passes_the_inbox_only_with_each_of_its_orderings() {
    let wrap = "-Wl,--wrap=__tsan_atomic32_load,--wrap=__tsan_atomic32_store";
    let program = with_thread_sanitizer("inbox", "ffi-tests/cpp/sanitizer/inbox.cpp", &[wrap]);
    run(&mut Command::new(&program));
    for weakened in [["put", "load"], ["put", "store"], ["drain", "load"], ["drain", "store"]] {
        let race = Command::new(&program).args(weakened).output().unwrap();
        let report = String::from_utf8_lossy(&race.stderr);
        let is_found = !race.status.success() && report.contains("ThreadSanitizer: data race");
        assert!(is_found, "{weakened:?}: {report}");
    }
}
