//! Generates the C header, and drives the C, C++ and firmware tests.
//!
//! Whatever goes wrong here is a failed test, so these functions panic with the tool's output.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub mod cmake;
pub mod header;
mod library;
pub mod symbols;
mod target;

pub use library::{CORTEX_M4F, Features, Library, sanitized_archive};
pub use target::Target;

/// The warnings that all C and C++ in the project is built with.
pub const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is inside the checkout")
}

/// Cargo's build directory.
pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A directory for build products, made if need be. Each test takes its own `name`.
pub fn scratch(name: &str) -> PathBuf {
    let directory = target_dir().join("ffi-tests").join(name);
    fs::create_dir_all(&directory).expect("the build directory is writable");
    directory
}

/// The text of a file.
pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Runs a command that must succeed, and gives its standard output.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout
}

/// The host's compiler for `source`, by its extension: `$CC` for C11, or `$CXX` for C++17.
pub fn compiler(source: &Path) -> Command {
    let (variable, default, standard) = if source.extension().is_some_and(|end| end == "cpp") {
        ("CXX", "c++", "-std=c++17")
    } else {
        ("CC", "cc", "-std=c11")
    };
    let words = env::var(variable).unwrap_or(default.into());
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(default));
    command.args(words).args([standard, "-O1", "-g", "-pthread"]).args(STRICT);
    command.arg("-I").arg(root().join("include")).arg("-I").arg(root().join("ffi-tests"));
    command.arg(source);
    command
}

/// Builds a host program from `source`, a path from the root, in the directory `scratch(name)`.
pub fn build_program(source: impl AsRef<Path>, name: &str) -> PathBuf {
    let program = scratch(name).join("program");
    let archive = Library::host().archive();
    run(compiler(&root().join(source)).arg(archive).args(["-lm", "-o"]).arg(&program));
    program
}
