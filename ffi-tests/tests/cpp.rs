//! What the C++ header costs, and the server example.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ordeval_ffi_tests::{build_program, compiler, root, run, sanitized_archive, scratch, symbols};

const SERVER: &str = "examples/cpp/server.cpp";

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

fn assert_serves(program: &Path) {
    let output = Command::new(program).output().unwrap();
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
    assert_eq!(value("samples", "arousal", "all"), 200.0 * 1500.0);
    assert_eq!(value("samples", "valence", "all"), 200.0 * 1500.0 - 750.0);
    assert_eq!(value("samples", "valence", "199"), 250.0);
    assert_eq!(value("ccc", "arousal", "17"), 0.0);
    // A tenth of a sine of amplitude 0.7, and uniform noise within 0.25.
    let expected = (0.07_f64.powi(2) / 2.0 + 0.25_f64.powi(2) / 3.0).sqrt();
    assert!((value("rmse", "valence", "all") - expected).abs() < 1e-3);
}

#[test]
fn the_server_scores_every_stream_and_finds_both_faults() {
    assert_serves(&build_program(SERVER, "server"));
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
#[ignore = "needs ThreadSanitizer"]
fn thread_sanitizer_passes_the_server() {
    assert_serves(&with_thread_sanitizer("server", SERVER, &[]));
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
