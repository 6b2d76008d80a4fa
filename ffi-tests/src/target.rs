//! The processors in `targets/table.txt`, and how to build and run a program for each.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Features, Library, STRICT, root, run};

/// A processor other than the host's.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// What the docs call it.
    pub name: &'static str,
    /// Rust's name for it, with any `+CPU`.
    pub rust: &'static str,
    compiler: &'static str,
    runtime: &'static str,
    emulator: &'static str,
}

impl Target {
    /// Every target.
    pub fn all() -> impl Iterator<Item = Self> {
        let rows = include_str!("../targets/table.txt").lines().filter(|row| !row.starts_with('#'));
        rows.map(|row| {
            let cells: Vec<_> = row.split(" | ").collect();
            let [name, rust, compiler, runtime, emulator, _] = cells.try_into().expect("six cells");
            Self { name, rust, compiler, runtime, emulator }
        })
    }

    /// The target with this Rust name, if it is in the table.
    pub fn find(rust: &str) -> Option<Self> {
        Self::all().find(|target| target.rust == rust)
    }

    /// Whether it has no operating system.
    pub fn is_bare_metal(&self) -> bool {
        self.rust.contains("-none")
    }

    /// Whether it is Windows, whose files are not ELF.
    pub fn is_windows(&self) -> bool {
        self.rust.contains("-windows-")
    }

    /// Its C compiler, and the flags that choose the processor.
    pub fn cc(&self) -> &'static str {
        self.compiler
    }

    /// The argument that gives its compiler, run from the root, a program's start-up code.
    pub fn runtime(&self) -> String {
        format!("@ffi-tests/targets/{}", self.runtime)
    }

    /// Its default build of the library.
    pub fn library(&self) -> Library {
        Library::build(Some(self.rust), Features::All)
    }

    /// Its C compiler, run from the root, with no start-up code chosen.
    pub fn compiler(&self) -> Command {
        let mut gcc = command(self.compiler);
        gcc.args(["-std=c11", "-O2", "-Iinclude", "-Iffi-tests"]).args(STRICT);
        gcc.args((!self.is_windows()).then_some("-Wl,--gc-sections,-z,noexecstack"));
        gcc.current_dir(root());
        gcc
    }

    /// Builds a program in `directory` from `source`, a path from the root.
    pub fn build_program(&self, source: &Path, library: &Library, directory: &Path) -> PathBuf {
        self.build_with(&[], source, library, directory)
    }

    /// The same for a program that needs more than the 16 KB of RAM that a Cortex-M is given.
    pub fn build_large_program(
        &self,
        source: &Path,
        library: &Library,
        directory: &Path,
    ) -> PathBuf {
        self.build_with(&["-Wl,--defsym=ram_size=0x10000"], source, library, directory)
    }

    fn build_with(
        &self,
        flags: &[&str],
        source: &Path,
        library: &Library,
        directory: &Path,
    ) -> PathBuf {
        let program = directory.join(source.file_stem().expect("the source is a file"));
        let program = program.with_extension(if self.is_windows() { "exe" } else { "" });
        let mut gcc = self.compiler();
        gcc.arg(self.runtime()).args(flags).arg(source);
        run(gcc.arg(library.archive()).args(["-lm", "-o"]).arg(&program));
        program
    }

    /// A command that runs `program` under QEMU or Wine, and fails if it hangs.
    pub fn emulate(&self, program: &Path) -> Command {
        let mut qemu = command("timeout 300");
        if self.is_windows() {
            qemu.arg(root().join(self.emulator));
        } else {
            qemu.args(self.emulator.split(' '));
        }
        if self.is_bare_metal() {
            // The micro:bit's RAM is enlarged; a program's linker script says how much it uses.
            qemu.args(["-global", "nrf51-soc.sram-size=0x10000"]);
            qemu.args(["-display", "none", "-chardev", "stdio,id=console"]);
            qemu.args(["-semihosting-config", "enable=on,chardev=console", "-kernel"]);
        }
        qemu.arg(program).stdin(Stdio::null());
        qemu
    }
}

fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().expect("a split gives at least one piece"));
    command.args(words);
    command
}
