//! Proves from the library's undefined symbols that no exported function can panic or allocate.

use std::fs;
use std::process::Command;

use ordeval_ffi_tests::{
    CORTEX_M4F, Features, Library, Target, read, root, run, scratch, symbols, target_dir,
};

fn assert_no_hazards(library: &Library) {
    let hazards = symbols::hazards(&library.archive());
    assert!(hazards.is_empty(), "{library:?} can panic or allocate, or needs libm: {hazards:#?}");
}

#[test]
fn on_the_host() {
    assert_no_hazards(Library::host());
}

#[test]
#[ignore = "needs Rust's cross targets and aarch64-linux-gnu-gcc"]
fn on_every_target() {
    let minimal = Library::build(Some(CORTEX_M4F), Features::Minimal);
    for library in Target::all().map(|target| target.library()).chain([minimal]) {
        assert_no_hazards(&library);
        let mut strangers = symbols::exported(&library.archive());
        strangers.retain(|symbol| !symbol.starts_with("ordeval_"));
        assert!(strangers.is_empty(), "{library:?} also exports {strangers:?}");
    }
}

const PLANTED: &str = r#"
    #![no_std]
    unsafe extern "C" { safe fn abort() -> !; safe fn malloc(size: usize) -> *mut u8; }
    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo<'_>) -> ! { abort() }
    #[unsafe(no_mangle)]
    extern "C" fn ordeval_planted(cells: &[u8; 4], index: usize) -> u8 { cells[index] }
    #[unsafe(no_mangle)]
    extern "C" fn ordeval_greedy(size: usize) -> *mut u8 { malloc(size) }
    #[unsafe(no_mangle)]
    extern "C" fn ordeval_sound(cells: &[u8; 4], index: usize) -> u8 { cells[index % 4] }
"#;

/// Builds [`PLANTED`] with the library's own profiles, and so with the `core` already compiled.
fn assert_planted_hazards_are_traced(target: Option<Target>) {
    let directory = scratch(&format!("planted-{}", target.map_or("host", |target| target.rust)));
    let manifest = read(&root().join("Cargo.toml"));
    let profiles = &manifest[manifest.find("[profile.capi]").unwrap()..];
    let package = "package = { name = 'planted', edition = '2024' }\nlib.path = 'planted.rs'";
    fs::write(directory.join("Cargo.toml"), format!("{package}\n[workspace]\n{profiles}")).unwrap();
    fs::write(directory.join("planted.rs"), PLANTED).unwrap();

    let mut cargo = Command::new("cargo");
    if let Some(target) = target {
        cargo = Command::new(root().join("scripts/cargo-for"));
        cargo.arg(target.rust);
    }
    let is_firmware = target.is_some_and(|target| target.is_bare_metal());
    let is_cross_linux = target.is_some() && !is_firmware;
    let object = directory.join("planted.o");
    run(cargo
        .current_dir(&directory)
        .env("CARGO_TARGET_DIR", target_dir().join(if is_cross_linux { "cross" } else { "" }))
        .args(["rustc", "--crate-type=staticlib", "--profile"])
        .arg(if is_firmware { "capi-firmware" } else { "capi" })
        .args(["--", &format!("--emit=obj={}", object.display())]));

    let hazards = symbols::hazards(&object).join("\n");
    for chain in ["ordeval_planted -> core::panicking::", "ordeval_greedy -> malloc"] {
        assert!(hazards.contains(chain), "{target:?}: {hazards}");
    }
    assert!(!hazards.contains("ordeval_sound"), "{target:?}: {hazards}");
}

#[test]
fn a_planted_panic_is_traced_on_the_host() {
    assert_planted_hazards_are_traced(None);
}

#[test]
#[ignore = "needs Rust's cross targets"]
fn a_planted_panic_is_traced_on_every_target() {
    // Chains are read from ELF's relocations. On Windows, only the missing symbols are named.
    let elf = Target::all().filter(|target| !target.is_windows());
    elf.map(Some).for_each(assert_planted_hazards_are_traced);
}
