//! CMake projects, built with the commands that users run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{root, run, scratch, target_dir};

/// Configures and builds the project at `source`, from nothing but Cargo's cache.
pub fn build(source: &str, name: &str, definitions: &[&str]) -> PathBuf {
    let directory = scratch(&format!("cmake-{name}"));
    fs::remove_dir_all(&directory).unwrap();
    run(Command::new("cmake")
        .args([Path::new("-S"), &root().join(source), Path::new("-B"), &directory])
        .arg(format!("-DORDEVAL_CARGO_TARGET_DIR={}", target_dir().display()))
        .args(definitions.iter().map(|definition| format!("-D{definition}"))));
    run(Command::new("cmake").arg("--build").arg(&directory));
    directory
}

/// Installs the library, then moves it, as a package must bear.
pub fn install(name: &str, definitions: &[&str]) -> PathBuf {
    let directory = build(".", name, definitions);
    let (first, moved) = (directory.join("first"), directory.join("moved"));
    run(Command::new("cmake").arg("--install").arg(&directory).arg("--prefix").arg(&first));
    fs::rename(first, &moved).unwrap();
    moved
}

/// What the target `run` of a build prints.
pub fn run_target(directory: &Path) -> String {
    run(Command::new("timeout")
        .args(["600", "cmake", "--build"])
        .arg(directory)
        .args(["-t", "run"]))
}
