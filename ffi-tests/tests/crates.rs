//! The crates as a Rust user gets them: packaged, or from a git URL.

mod outside;

use ordeval_ffi_tests::{CORTEX_M4F, read, root, run, symbols, target_dir};
use outside::Folder;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes a manifest with the checkout's profiles and versions, so that Cargo's cache serves it.
fn write_manifest(folder: &Folder, manifest: &str) {
    let ours = read(&root().join("Cargo.toml"));
    let profiles = &ours[ours.find("[profile.").unwrap()..];
    folder.write("Cargo.toml", &format!("{manifest}\n{profiles}"));
    folder.write("Cargo.lock", &read(&root().join("Cargo.lock")));
}

/// The workspace's crates that may be published.
fn publishable() -> Vec<String> {
    let members = root().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let manifests = members.chain([root().into()]).map(|member| member.join("Cargo.toml"));
    let name =
        |manifest: String| Some(manifest.split_once("\nname = \"")?.1.split_once('"')?.0.into());
    manifests
        .filter(|path| path.is_file())
        .map(|path| read(&path))
        .filter(|manifest| !manifest.contains("publish = false"))
        .filter_map(name)
        .collect()
}

/// Cargo's own verification generates code for every crate, and the core twice. Checking the
/// unpacked crates finds a missing file just as well.
#[test]
#[ignore = "needs the crate registry"]
fn the_packaged_crates_compile_and_carry_their_licences() {
    let (folder, crates) = (Folder::new(), publishable());
    assert!(
        ["ordeval", "ordeval-analysis", "ordeval-ffi"]
            .iter()
            .all(|name| crates.contains(&name.to_string()))
    );
    run(folder
        .command("cargo")
        .current_dir(root())
        .args(["package", "--allow-dirty", "--no-verify"])
        .args(crates.iter().map(|name| format!("--package={name}"))));

    let unpacked: Vec<_> = crates.iter().map(|name| format!("{name}-{VERSION}")).collect();
    for name in &unpacked {
        let package = target_dir().join(format!("package/{name}.crate"));
        run(folder.command("tar").args(["--extract", "--touch", "--file"]).arg(package));
        for file in ["LICENSE-MIT", "LICENSE-APACHE", "README.md"] {
            assert!(folder.path(name).join(file).is_file(), "{name} has no {file}");
        }
    }
    let manifest = format!(
        "workspace = {{ members = {unpacked:?}, resolver = '3' }}
         patch.crates-io.ordeval.path = 'ordeval-{VERSION}'
         patch.crates-io.ordeval-analysis.path = 'ordeval-analysis-{VERSION}'"
    );
    write_manifest(&folder, &manifest);
    run(folder.command("cargo").args(["check", "--workspace"]));
}

#[test]
#[ignore = "needs git, the crate registry and Rust's thumbv7em-none-eabihf target"]
fn a_no_std_program_builds_against_a_git_url() {
    let folder = Folder::new();
    let manifest = format!(
        "package = {{ name = 'sensor', edition = '2024' }}
         bin = [{{ name = 'sensor', path = 'main.rs' }}]
         dependencies.ordeval.git = '{}'",
        folder.git_url()
    );
    write_manifest(&folder, &manifest);
    let program = r#"
        #![no_std]
        #![no_main]
        use core::hint::black_box;
        use ordeval::{Config, Memory, Result, Scale};

        fn score() -> Result<f64> {
            const CONFIG: Config = Config::new(Scale::PHQ8);
            let mut memory = Memory::<{ CONFIG.size() }>::new();
            let evaluator = memory.init(&CONFIG)?;
            evaluator.push(black_box(3.0), black_box(4.0))?;
            evaluator.rmse()
        }

        #[unsafe(no_mangle)]
        extern "C" fn _start() -> ! { loop { let _ = black_box(score()); } }

        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo<'_>) -> ! { loop {} }
    "#;
    folder.write("main.rs", program);
    let mut cargo = folder.command(root().join("scripts/cargo-for"));
    run(cargo.args([CORTEX_M4F, "build", "--profile=capi-firmware"]));
    let program = target_dir().join(CORTEX_M4F).join("capi-firmware/sensor");
    assert!(symbols::exported(&program).contains("_start"));
}
