//! Proves from the library's undefined symbols that no exported function can panic or allocate.

use std::fs;
use std::process::Command;

use ordeval_ffi_tests::{CORTEX_M4F, Features, Library, run, scratch, symbols};

fn assert_no_hazards(library: &Library) {
    let hazards = symbols::hazards(&library.archive());
    assert!(hazards.is_empty(), "it can panic or allocate, or needs libm:\n{}", hazards.join("\n"));
}

#[test]
fn on_the_host() {
    assert_no_hazards(Library::host());
}

#[test]
#[ignore = "needs Rust's thumbv7em-none-eabihf target"]
fn on_a_cortex_m4f() {
    for features in [Features::All, Features::Minimal] {
        let library = Library::build(Some(CORTEX_M4F), features);
        assert_no_hazards(&library);
        let mut strangers = symbols::exported(&library.archive());
        strangers.retain(|symbol| !symbol.starts_with("ordeval_"));
        assert!(strangers.is_empty(), "the library also exports {strangers:?}");
    }
}

#[test]
fn a_planted_panic_is_traced_to_its_function() {
    let directory = scratch("planted-panic");
    let source = r#"
        #![no_std]
        unsafe extern "C" { safe fn abort() -> !; }
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo<'_>) -> ! { abort() }
        #[unsafe(no_mangle)]
        extern "C" fn ordeval_planted(cells: &[u8; 4], index: usize) -> u8 { cells[index] }
        #[unsafe(no_mangle)]
        extern "C" fn ordeval_sound(cells: &[u8; 4], index: usize) -> u8 { cells[index % 4] }
    "#;
    fs::write(directory.join("planted.rs"), source).unwrap();
    run(Command::new("rustc")
        .current_dir(&directory)
        .args(["planted.rs", "--edition=2024", "--crate-type=staticlib", "--emit=obj,link", "-O"])
        .args(["-Clto=fat", "-Ccodegen-units=1", "-Cpanic=abort"]));

    let hazards = symbols::hazards(&directory.join("planted.o")).join("\n");
    assert!(
        hazards.contains("ordeval_planted -> core::panicking::panic_bounds_check"),
        "{hazards}"
    );
    assert!(!hazards.contains("ordeval_sound"), "{hazards}");
}
