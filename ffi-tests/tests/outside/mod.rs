//! Folders outside the checkout, where a user's project would be.
#![allow(dead_code, reason = "each test crate uses its own part")]

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use ordeval_ffi_tests::{root, run, target_dir};
use tempfile::TempDir;

/// An empty folder, which is removed afterwards.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        // The space finds any path that a script leaves unquoted.
        Self(TempDir::with_prefix("ordeval user ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// A command that runs in the folder, and shares the checkout's Cargo cache.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", target_dir());
        command
    }

    /// Commits the working tree, as it is now, to a new repository, and gives its URL.
    pub fn git_url(&self) -> String {
        let repository = self.path("ordeval.git");
        run(self.command("git").args(["init", "--bare", "--initial-branch=main", "ordeval.git"]));
        let git = || {
            let mut git = Command::new("git");
            git.current_dir(root()).env("GIT_DIR", &repository).env("GIT_WORK_TREE", root());
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
            git
        };
        run(git().args(["add", "--all"]));
        run(git().args(["commit", "--no-gpg-sign", "--no-verify", "--message=Test"]));
        format!("file://{}", repository.display()).replace(' ', "%20")
    }
}
