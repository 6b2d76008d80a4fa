//! The C library, as `scripts/build-library` makes it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::{Target, root, run, scratch, target_dir};

/// Rust's name for a Cortex-M4F with the hard-float ABI.
pub const CORTEX_M4F: &str = "thumbv7em-none-eabihf";

/// Which optional parts a build has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Features {
    /// Windows and intervals, as by default.
    All,
    /// Neither.
    Minimal,
}

/// An up-to-date build of the C library.
#[derive(Debug)]
pub struct Library {
    directory: PathBuf,
}

impl Library {
    /// Builds the library for a Rust target, or for the host.
    pub fn build(target: Option<&str>, features: Features) -> Self {
        let directory = scratch(&format!("library-{}-{features:?}", target.unwrap_or("host")));
        let mut command = Command::new(root().join("scripts/build-library"));
        command.env("CARGO_TARGET_DIR", target_dir());
        if let Some(target) = target {
            command.args(["--target", target]);
            command.envs(Target::find(target).map(|target| ("CC", target.cc())));
        }
        if features == Features::Minimal {
            command.args(["--without", "windows", "--without", "intervals"]);
        }
        run(command.arg(&directory));
        Self { directory }
    }

    /// The default build for the host, made once a process.
    pub fn host() -> &'static Self {
        static HOST: LazyLock<Library> = LazyLock::new(|| Library::build(None, Features::All));
        &HOST
    }

    /// The static library.
    pub fn archive(&self) -> PathBuf {
        self.directory.join("libordeval.a")
    }

    /// The shared library, which bare-metal targets lack.
    pub fn shared(&self) -> PathBuf {
        self.directory.join("libordeval.so")
    }
}

/// The host's static library, instrumented for the `address` or `thread` sanitizer, and with Rust's
/// own checks for overflow and for misuse of unsafe functions.
pub fn sanitized_archive(sanitizer: &str) -> PathBuf {
    let host = run(Command::new("rustc").args(["--print", "host-tuple"])).trim_end().to_owned();
    let directory = scratch("library-sanitized");
    // Both sanitizers' builds leave their archive at the same path.
    let turn = File::create(directory.join("lock")).expect("the build directory is writable");
    turn.lock().expect("files can be locked");
    // As in scripts/build-library, builds with RUSTC_BOOTSTRAP keep away from the host's.
    let cargo_dir = target_dir().join("cross");
    let flags = "-Cunsafe-allow-abi-mismatch=sanitizer -Cdebug-assertions";
    run(Command::new("cargo")
        .current_dir(root())
        .env("CARGO_TARGET_DIR", &cargo_dir)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTFLAGS", format!("-Zsanitizer={sanitizer} {flags}"))
        .args(["rustc", "--package=ordeval-ffi", "--profile=capi", "--crate-type=staticlib"])
        .args(["--target", &host]));
    // Renamed into place, since another test may be linking the last copy.
    let (copy, archive) = (directory.join("copy"), directory.join(format!("{sanitizer}.a")));
    fs::copy(cargo_dir.join(host).join("capi/libordeval_ffi.a"), &copy)
        .and_then(|_| fs::rename(&copy, &archive))
        .expect("cargo built the archive");
    archive
}
