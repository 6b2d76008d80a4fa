//! The quick start in the firmware manual, followed from an empty folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use ordeval_ffi_tests::{STRICT, read, root, run, scratch, target_dir};

#[test]
#[ignore = "needs Rust's thumbv7em-none-eabihf target, arm-none-eabi-gcc and QEMU"]
fn the_firmware_quick_start_prints_what_the_page_says() {
    let page = read(&root().join("docs/firmware.md"));
    let block = |language: &str| {
        page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
    };
    fs::remove_dir_all(scratch("firmware-quick-start")).unwrap();
    let folder = scratch("firmware-quick-start");
    symlink(root(), folder.join("ordeval")).unwrap();
    fs::write(folder.join("main.c"), block("c")).unwrap();

    let mut shell = Command::new("sh");
    shell.env("CFLAGS", STRICT.join(" ")).env("CARGO_TARGET_DIR", target_dir());
    let output = run(shell.current_dir(&folder).stdin(Stdio::null()).args(["-ec", block("sh")]));
    // A link back to the checkout would send tools that follow it round in circles.
    fs::remove_file(folder.join("ordeval")).unwrap();
    assert!(page.contains(&format!("It prints `{}`.", output.trim_end())), "{output}");
}
