//! The committed header matches the sources and the library.

use std::collections::BTreeSet;

use ordeval_ffi_tests::{Library, compiler, header, read, run, symbols};
use regex_lite::Regex;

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

#[test]
fn compiles_alone_as_c99() {
    run(compiler(&header::path()).args(["-std=c99", "-fsyntax-only"]));
}
