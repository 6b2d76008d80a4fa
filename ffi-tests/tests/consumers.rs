//! Each way of adding the library to a C project, from a project outside the checkout.

mod outside;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ordeval_ffi_tests::{CORTEX_M4F, Library, Target, read, root, run, symbols};
use outside::Folder;
use tempfile::TempDir;

fn consumer() -> Folder {
    let folder = Folder::new();
    for name in ["CMakeLists.txt", "Makefile", "main.c"] {
        folder.write(name, &read(&root().join("ffi-tests/cmake/consumer").join(name)));
    }
    folder
}

fn cmake_build(cmake: impl Fn() -> Command, definitions: &[&str]) {
    run(cmake()
        .args(["-S", ".", "-B", "build"])
        .args(definitions.iter().map(|d| format!("-D{d}"))));
    run(cmake().args(["--build", "build"]));
}

/// Checks that only `shared` loads the shared library, and that both programs pass.
fn assert_both_work(directory: &Path, launch: impl Fn(&Path) -> Command) {
    for (name, is_shared) in [("static", false), ("shared", true)] {
        let program = directory.join(name);
        let dynamic = run(Command::new("readelf").arg("--dynamic").arg(&program));
        assert_eq!(dynamic.contains("[libordeval.so.0.1]"), is_shared, "{dynamic}");
        run(&mut launch(&program));
    }
}

#[test]
#[ignore = "needs CMake"]
fn add_subdirectory_links_and_installs_only_the_application() {
    let folder = consumer();
    cmake_build(|| folder.command("cmake"), &[&format!("CHECKOUT={}", root().display())]);
    assert_both_work(&folder.path("build"), |program| Command::new(program));

    run(folder.command("cmake").args(["--install", "build", "--prefix", "installed"]));
    let installed = read(&folder.path("build/install_manifest.txt"));
    assert_eq!(Path::new(&installed), folder.path("installed/bin/static"));
}

/// A fresh clone is compiled afresh, so this one build also tests the options.
#[test]
#[ignore = "needs CMake and git"]
fn fetch_content_builds_from_a_git_url_without_windows_and_intervals() {
    let folder = consumer();
    folder.write("check.h", &read(&root().join("ffi-tests/check.h")));
    folder.write("main.c", &read(&root().join("ffi-tests/cmake/minimal.c")));
    let url = format!("GIT_URL={}", folder.git_url());
    let definitions = [&url, "ORDEVAL_WITH_WINDOWS=OFF", "ORDEVAL_WITH_INTERVALS=OFF"];
    cmake_build(|| folder.command("cmake"), &definitions);
    assert_both_work(&folder.path("build"), |program| Command::new(program));
}

#[test]
fn the_archive_links_beside_another_rust_library() {
    let folder = Folder::new();
    let other = r#"
        #[unsafe(no_mangle)]
        extern "C" fn other_unwinds() -> bool {
            std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(vec![1]))).is_err()
        }
    "#;
    folder.write("other.rs", other);
    run(folder.command("rustc").args(["other.rs", "--edition=2024", "--crate-type=staticlib"]));
    let main = "#include <ordeval.h>
        bool other_unwinds(void);
        int main(void) { return !other_unwinds() || ordeval_config_phq8().levels != 25; }";
    folder.write("main.c", main);

    let (ours, theirs) = (Library::host().archive(), folder.path("libother.a"));
    for archives in [[&ours, &theirs], [&theirs, &ours]] {
        let mut cc = folder.command("cc");
        cc.arg("-I").arg(root().join("include")).arg("main.c").args(archives);
        run(cc.args(["-pthread", "-ldl", "-lm", "-o", "main"]));
        run(&mut Command::new(folder.path("main")));
    }
}

/// Two small stand-ins for the project, both written before either is built.
#[test]
fn checkouts_that_share_a_build_directory_each_get_their_own_library() {
    let folder = Folder::new();
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let core = package("ordeval")
        + "version = \"0.1.0\"\n[workspace]\nmembers = ['ffi']
           [profile.capi]\ninherits = 'release'\nlto = true\ncodegen-units = 1\npanic = 'abort'";
    let ffi = package("ordeval-ffi")
        + "[features]\nwindows = []\nintervals = []\n[dependencies]\nordeval.path = '..'";
    let export = "#[unsafe(no_mangle)] extern \"C\" fn ordeval_name() -> *const u8 {
        ordeval::NAME.as_ptr()
    }";
    // Without this line, Cargo would rebuild whenever any file's date differed.
    let build_script = r#"fn main() { println!("cargo::rerun-if-changed=build.rs") }"#;
    for name in ["first", "second"] {
        let source = format!("pub const NAME: &str = \"the {name} checkout\";");
        for directory in ["src", "ffi/src", "scripts"] {
            fs::create_dir_all(folder.path(name).join(directory)).unwrap();
        }
        folder.write(&format!("{name}/Cargo.toml"), &core);
        folder.write(&format!("{name}/build.rs"), build_script);
        folder.write(&format!("{name}/src/lib.rs"), &source);
        folder.write(&format!("{name}/ffi/Cargo.toml"), &ffi);
        folder.write(&format!("{name}/ffi/src/lib.rs"), export);
        let script = "scripts/build-library";
        fs::copy(root().join(script), folder.path(name).join(script)).unwrap();
    }

    // Gives the time at which Cargo last wrote its archive.
    let build = |name: &str| {
        let mut script = folder.command(folder.path(name).join("scripts/build-library"));
        run(script.env("CARGO_TARGET_DIR", folder.path("shared")).arg("lib"));
        let text = run(folder.command("strings").arg("lib/libordeval.a"));
        assert!(text.contains(&format!("the {name} checkout")), "{name} got the other's library");
        folder.path("shared/capi/libordeval_ffi.a").metadata().unwrap().modified().unwrap()
    };
    build("first");
    assert_eq!(build("second"), build("second"), "the same sources were built again");
}

/// A consumer beside an unpacked bundle, on a machine that has no Rust.
struct Bundle {
    folder: Folder,
    prefix: PathBuf,
    tools: TempDir,
}

impl Bundle {
    fn unpack(target: &str) -> Self {
        let folder = consumer();
        let tarball = run(folder.command(root().join("scripts/bundle")).args(["dist", target]));
        run(folder.command("tar").args(["-xf", tarball.trim_end()]));
        let prefix = folder.path(&format!("ordeval-{}-{target}", env!("CARGO_PKG_VERSION")));

        let licences = ["LICENSE-MIT", "LICENSE-APACHE", "third-party/libm/LICENSE.txt"];
        for file in licences.into_iter().chain(["README.md", "docs/firmware.md"]) {
            assert!(prefix.join("share/doc/ordeval").join(file).is_file(), "no {file}");
        }
        // Defining nothing else, it cannot stand in for a routine of libc or libgcc.
        let exported = symbols::exported(&prefix.join("lib/libordeval.a"));
        assert!(exported.contains("ordeval_push"));
        assert!(exported.iter().all(|name| name.starts_with("ordeval_")), "{exported:?}");

        // Rust may share a directory with the C tools, so those are linked into one of their own.
        let tools = TempDir::new().unwrap();
        let path = env::var_os("PATH").unwrap();
        for tool in env::split_paths(&path).filter_map(|dir| dir.read_dir().ok()).flatten() {
            let tool = tool.unwrap();
            let name = tool.file_name().to_string_lossy().into_owned();
            let link = tools.path().join(&name);
            if !name.starts_with("cargo") && !name.starts_with("rust") && !link.is_symlink() {
                std::os::unix::fs::symlink(tool.path(), link).unwrap();
            }
        }
        Self { folder, prefix, tools }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.folder.command(program);
        command.env_clear().env("PATH", self.tools.path());
        command.env("CMAKE_PREFIX_PATH", &self.prefix);
        command.env("PKG_CONFIG_LIBDIR", self.prefix.join("lib/pkgconfig"));
        command
    }
}

/// Builds with `find_package` and with pkg-config, static and shared, and runs all four.
fn linux_bundle_works(target: &str, compiler: &str, launcher: &[&str]) {
    let bundle = Bundle::unpack(target);
    let shared = bundle.prefix.join("lib/libordeval.so");
    assert_eq!(
        symbols::list(&shared, &["--dynamic", "--extern-only", "--defined-only"]),
        symbols::exported(&shared.with_extension("a"))
    );
    let launch = |program: &Path| {
        let mut command = Command::new("env");
        command.args(launcher).arg(program);
        command
    };

    cmake_build(|| bundle.command("cmake"), &[&format!("CMAKE_C_COMPILER={compiler}")]);
    assert_both_work(&bundle.folder.path("build"), launch);

    run(bundle.command("make").env("CC", compiler).args(["static", "shared"]));
    assert_both_work(&bundle.folder.path(""), |program| {
        let mut command = launch(program);
        command.env("LD_LIBRARY_PATH", bundle.prefix.join("lib"));
        command
    });
}

#[test]
#[ignore = "needs CMake and pkg-config"]
fn the_host_s_bundle_works_without_rust() {
    let host = run(Command::new("rustc").args(["--print", "host-tuple"]));
    linux_bundle_works(host.trim_end(), "cc", &[]);
}

#[test]
#[ignore = "needs CMake, pkg-config, aarch64 GCC and QEMU"]
fn the_aarch64_bundle_works_without_rust() {
    let qemu = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];
    linux_bundle_works("aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc", &qemu);
}

#[test]
#[ignore = "needs CMake, pkg-config, Arm Linux GCC and QEMU"]
fn the_armv7_bundle_works_without_rust() {
    let qemu = ["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"];
    linux_bundle_works("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf-gcc", &qemu);
}

#[test]
#[ignore = "needs CMake, MinGW and Wine"]
fn the_windows_bundle_works_without_rust() {
    let target = Target::all().find(Target::is_windows).unwrap();
    let bundle = Bundle::unpack(target.rust);
    let compiler = format!("CMAKE_C_COMPILER={}", target.cc());
    cmake_build(|| bundle.command("cmake"), &["CMAKE_SYSTEM_NAME=Windows", &compiler]);
    let program = |name| target.emulate(&bundle.folder.path("build").join(name));
    run(&mut program("static.exe"));
    assert!(!program("shared.exe").output().unwrap().status.success(), "it needs no DLL");
    run(program("shared.exe").current_dir(bundle.prefix.join("bin")));

    let mut imports = symbols::exported(&bundle.prefix.join("lib/libordeval.dll.a"));
    imports.retain(|name| name.starts_with("__imp_"));
    let exported = symbols::exported(&bundle.prefix.join("lib/libordeval.a"));
    assert_eq!(imports, exported.iter().map(|name| format!("__imp_{name}")).collect());
}

/// A tool that builds for `target`, with no board's start-up code.
fn firmware_tool(bundle: &Bundle, program: &str, target: Target) -> Command {
    let (compiler, flags) = target.cc().split_once(' ').unwrap();
    let mut command = bundle.command(program);
    command.env("CC", compiler).env("CFLAGS", flags.replace("nano.specs", "nosys.specs"));
    command
}

/// The linker refuses an archive for another architecture or float ABI.
#[test]
#[ignore = "needs CMake, pkg-config, Arm and RISC-V GCC, and Rust's bare-metal targets"]
fn the_bare_metal_bundles_link_without_rust() {
    for target in Target::all().filter(Target::is_bare_metal) {
        let bundle = Bundle::unpack(target.rust);
        cmake_build(|| firmware_tool(&bundle, "cmake", target), &["CMAKE_SYSTEM_NAME=Generic"]);
        run(firmware_tool(&bundle, "make", target).arg("static"));
        for program in ["build/static", "static"] {
            let (linked, name) = (symbols::exported(&bundle.folder.path(program)), target.name);
            assert!(linked.contains("ordeval_rmse"), "{name}: {program}");
            assert!(!linked.contains("ordeval_prometheus"), "{name}: {program} keeps everything");
        }
    }
}

#[test]
#[ignore = "needs CMake, Arm and RISC-V GCC, and Rust's bare-metal targets"]
fn find_package_takes_a_bundle_only_for_a_machine_that_can_run_it() {
    let is_found = |bundle: &Bundle, system: &str, compiler: &str| {
        fs::remove_dir_all(bundle.folder.path("build")).ok();
        let (compiler, flags) = compiler.split_once(' ').unwrap_or((compiler, ""));
        let mut cmake = bundle.command("cmake");
        cmake.env("CC", compiler).env("CFLAGS", flags).args(["-S", ".", "-B", "build"]);
        cmake.arg("-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY");
        let output = cmake.arg(format!("-DCMAKE_SYSTEM_NAME={system}")).output().unwrap();
        let is_refused = String::from_utf8_lossy(&output.stderr).contains(" (for ");
        assert_ne!(output.status.success(), is_refused, "{output:?}");
        !is_refused
    };
    let bundle = Bundle::unpack(CORTEX_M4F);
    for compiler in ["cc", "arm-linux-gnueabihf-gcc"] {
        assert!(!is_found(&bundle, "Linux", compiler), "{compiler}");
    }
    for (compiler, fits) in [
        ("riscv64-unknown-elf-gcc", false),
        ("arm-none-eabi-gcc -mcpu=cortex-m3", false),
        ("arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=softfp", false),
        ("arm-none-eabi-gcc -mcpu=cortex-m7 -mfloat-abi=hard -Wundef -Wpedantic -Werror", true),
        // The project may name its processor later.
        ("arm-none-eabi-gcc", true),
    ] {
        assert_eq!(is_found(&bundle, "Generic", compiler), fits, "{compiler}");
    }
    // The linker would accept these, though the processor lacks some of their instructions.
    for (target, compiler) in [
        ("thumbv7em-none-eabihf+cortex-m7", "arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard"),
        ("riscv32imac-unknown-none-elf", "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32"),
    ] {
        assert!(!is_found(&Bundle::unpack(target), "Generic", compiler), "{target}");
    }
}
