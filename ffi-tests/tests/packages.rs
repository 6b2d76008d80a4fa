//! The Conan recipe, the library for Arduino and PlatformIO, and the build for macOS.

mod outside;

use std::fs;
use std::path::Path;
use std::process::Command;

use ordeval_ffi_tests::{CORTEX_M4F, Library, Target, read, root, run, symbols};
use outside::Folder;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Creates the package and builds the consumer's `static` against it, whatever the linkage.
fn consume_by_conan(folder: &Folder, options: &[&str]) {
    let conan = |subcommand: &str| {
        let mut conan = folder.command("conan");
        conan.env("CONAN_HOME", folder.path("conan")).arg(subcommand);
        conan
    };
    for name in ["CMakeLists.txt", "main.c"] {
        folder.write(name, &read(&root().join("ffi-tests/cmake/consumer").join(name)));
    }
    let generators = "[generators]\nCMakeDeps\nCMakeToolchain\n";
    folder.write("conanfile.txt", &format!("[requires]\nordeval/{VERSION}\n{generators}"));
    fs::remove_dir_all(folder.path("build")).ok();
    run(conan("profile").args(["detect", "--force"]));
    run(conan("create").arg(root().join("packaging")).arg("--no-remote").args(options));
    run(conan("install").args([".", "--no-remote", "--output-folder=build"]).args(options));
    run(folder.command("cmake").args(["--preset", "conan-release"]));
    run(folder.command("cmake").args(["--build", "build"]));
}

#[test]
fn conan_packages_the_static_and_the_shared_library() {
    let folder = Folder::new();
    for (option, is_shared) in [("*:shared=False", false), ("*:shared=True", true)] {
        consume_by_conan(&folder, &["--options", option]);
        let program = folder.path("build/static");
        let dynamic = run(Command::new("readelf").arg("--dynamic").arg(&program));
        assert_eq!(dynamic.contains("[libordeval.so.0.1]"), is_shared, "{dynamic}");
        run(&mut Command::new(program));
    }
    let notices = ["conan/p", "-path", "*/p/licenses/third-party/libm/LICENSE.txt"];
    assert_eq!(run(folder.command("find").args(notices)).lines().count(), 2);
}

#[test]
fn conan_packages_a_bare_metal_library() {
    let folder = Folder::new();
    let profile = format!(
        "include(default)
         [settings]\nos=baremetal\narch=armv7
         [options]\nordeval/*:rust_target={CORTEX_M4F}
         [conf]\ntools.build:compiler_executables={{'c': 'arm-none-eabi-gcc'}}
         tools.build:cflags=['-mcpu=cortex-m4', '-mfloat-abi=hard', '--specs=nosys.specs']"
    );
    folder.write("board", &profile);
    consume_by_conan(&folder, &["--profile", "./board"]);
    let linked = symbols::exported(&folder.path("build/static"));
    assert!(linked.contains("ordeval_rmse") && !linked.contains("ordeval_prometheus"));
}

/// All of Arduino's core that the example sketch uses.
const SKETCH_RUNNER: &str = r#"
#include <ordeval.h>
#include <stdio.h>
static struct {
    void begin(long) {}
    explicit operator bool() { return true; }
    void print(const char *text) { printf("%s", text); }
    void println(const char *text) { puts(text); }
    void println(double value) { printf("%.2f\n", value); }
} Serial;
#include "../lib/ordeval/examples/Score/Score.ino"
extern "C" int main() { setup(); loop(); return 0; }
"#;

/// A project with the zip unpacked in `lib/`.
fn arduino_project() -> Folder {
    let folder = Folder::new();
    let zip = run(folder.command(root().join("scripts/bundle-arduino")).arg("dist"));
    for directory in ["lib", "src"] {
        fs::create_dir(folder.path(directory)).unwrap();
    }
    run(Command::new("cmake").current_dir(folder.path("lib")).args([
        "-E",
        "tar",
        "xf",
        zip.trim_end(),
    ]));
    assert!(folder.path("lib/ordeval/third-party/libm/LICENSE.txt").is_file());
    folder.write("src/main.cpp", SKETCH_RUNNER);
    folder
}

/// PlatformIO's own platforms are in its registry. This one uses the compilers that are installed.
fn write_platform(folder: &Folder) {
    let scons = r#""name": "tool-scons", "version": "4.41101.0""#;
    let builder = "env = DefaultEnvironment()
compiler, *flags = env.GetProjectOption('custom_compiler').split()
env.Replace(CC=compiler, CXX=compiler, LINK=compiler, PROGSUFFIX='.elf')
env.Append(CCFLAGS=flags + ['-fno-exceptions'], LINKFLAGS=flags + env.GetProjectOption('custom_link').split())
Default(env.BuildProgram())";
    let board = r#"{"name": "board", "url": "", "vendor": "", "build": {"mcu": "chip"},
        "upload": {"maximum_size": 262144, "maximum_ram_size": 16384}}"#;
    for (name, text) in [
        (
            "core/platforms/local/platform.json",
            r#"{"name": "local", "title": "Local", "version": "1.0.0"}"#,
        ),
        (
            "core/platforms/local/.piopm",
            r#"{"type": "platform", "name": "local", "version": "1.0.0", "spec": {"name": "local"}}"#,
        ),
        ("core/platforms/local/builder/main.py", builder),
        ("core/platforms/local/boards/board.json", board),
        ("core/packages/tool-scons/package.json", &format!("{{{scons}}}")),
        (
            "core/packages/tool-scons/.piopm",
            &format!(
                r#"{{"type": "tool", {scons}, "spec": {{"owner": "platformio", "name": "tool-scons"}}}}"#
            ),
        ),
        ("core/packages/tool-scons/scons.py", "import SCons.Script\nSCons.Script.main()"),
    ] {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, text);
    }
}

#[test]
fn platformio_links_the_right_archive_and_the_sketch_runs() {
    let folder = arduino_project();
    write_platform(&folder);
    let pio = || {
        let mut pio = folder.command("pio");
        pio.env("PLATFORMIO_CORE_DIR", folder.path("core"));
        pio.env("PLATFORMIO_SETTING_ENABLE_TELEMETRY", "no");
        pio.env("PLATFORMIO_DISABLE_UPGRADE_CHECK", "true");
        pio
    };
    // It checks the manifest, which names no licence, since that check would use the network.
    run(pio().args(["pkg", "pack", "lib/ordeval", "--output", "dist"]));
    // The files of flags name others from the checkout's root.
    for name in ["examples", "ffi-tests"] {
        std::os::unix::fs::symlink(root().join(name), folder.path(name)).unwrap();
    }
    let configure = |target: Target, mcu: &str| {
        let (compiler, link) = (target.cc(), target.runtime());
        let settings = format!(
            "[env:it]\nplatform = local\nboard = board\nboard_build.mcu = {mcu}\n\
             custom_compiler = {compiler}\ncustom_link = {link} -Wl,-Map=map"
        );
        folder.write("platformio.ini", &settings);
    };
    for target in Target::all().filter(Target::is_bare_metal) {
        let mcu = match target.name {
            "RV32IMC" => "esp32c3",
            "RV32IMAC" => "esp32c6",
            "RV32IMAFC" => "esp32p4",
            _ => "chip",
        };
        configure(target, mcu);
        run(pio().arg("run"));
        let map = read(&folder.path("map"));
        let linked = map
            .lines()
            .find_map(|line| line.strip_prefix("LOAD ").filter(|it| it.ends_with("libordeval.a")));
        let is_right = fs::read(folder.path(linked.unwrap())).unwrap()
            == fs::read(target.library().archive()).unwrap();
        assert!(is_right, "{}: {linked:?}", target.name);
        let printed = run(&mut target.emulate(&folder.path(".pio/build/it/program.elf")));
        assert_eq!(printed, "tau-b 0.33\n", "{}", target.name);
    }
    configure(Target::find("riscv32imc-unknown-none-elf").unwrap(), "unheard-of");
    let refusal = String::from_utf8(pio().arg("run").output().unwrap().stderr).unwrap();
    assert!(refusal.contains("no library for 'unheard-of'"), "{refusal}");
}

/// Arduino's builder names the folder after the board's processor, FPU and float ABI.
#[test]
fn each_of_arduino_s_arm_folders_links_with_the_flags_that_name_it() {
    let folder = arduino_project();
    let rows = read(&root().join("packaging/arduino/folders.txt"));
    let rows = rows.lines().filter_map(|row| row.split_once(" thumb"));
    for (name, _) in rows {
        let (mcu, fpu) = name.split_once('/').unwrap_or((name, ""));
        let mut gcc = folder.command("arm-none-eabi-gcc");
        gcc.arg(format!("-mcpu={}", mcu.replace("imxrt1062", "cortex-m7")));
        if let Some(fpu) = fpu.strip_suffix("-hard") {
            gcc.args(["-mfloat-abi=hard", &format!("-mfpu={fpu}")]);
        }
        gcc.args(["-fno-exceptions", "--specs=nosys.specs", "-Ilib/ordeval/src", "src/main.cpp"]);
        run(gcc.arg(format!("-Llib/ordeval/src/{name}")).args(["-lordeval", "-Wl,--gc-sections"]));
    }
}

/// With no SDK here, the C library's routines are left for the loader to find. Nothing runs it.
#[test]
fn the_macos_library_has_its_system_s_names_and_exports() {
    let folder = Folder::new();
    let tools = run(Command::new("rustc").args(["--print", "target-libdir"]));
    let linker = Path::new(tools.trim_end()).join("../bin/gcc-ld");
    let mut script = folder.command(root().join("scripts/build-library"));
    script.env("CC", "clang --target=arm64-apple-macos11").env("AR", "llvm-ar");
    script.env("LDFLAGS", "-fuse-ld=lld -nostdlib -Wl,-undefined,dynamic_lookup");
    script.args(["--link-flag", &format!("-B{}", linker.display())]);
    run(script.args(["--target", "aarch64-apple-darwin", "lib"]));

    let read = |tool: &str, options: &[&str]| {
        run(folder.command(tool).args(options).arg("lib/libordeval.dylib"))
    };
    let id = read("llvm-objdump", &["--macho", "--dylib-id"]);
    assert!(id.ends_with("\n@rpath/libordeval.0.1.dylib\n"), "{id}");
    let exported = read("llvm-nm", &["--extern-only", "--defined-only", "--just-symbol-name"]);
    let host = symbols::exported(&Library::host().archive());
    assert_eq!(exported, host.iter().map(|name| format!("_{name}\n")).collect::<String>());
}
