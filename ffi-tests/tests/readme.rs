//! The README's C program. Its Rust program is a doc test of the core.

use std::process::Command;

use ordeval_ffi_tests::{build_program, read, root, run, scratch};

#[test]
fn the_c_program_prints_what_the_readme_says() {
    let readme = read(&root().join("README.md"));
    let program = readme.split_once("```c\n").unwrap().1.split_once("```").unwrap().0;
    let source = scratch("readme-source").join("main.c");
    std::fs::write(&source, program).unwrap();
    let printed = run(&mut Command::new(build_program(source, "readme")));
    assert!(readme.contains(&format!("It prints `{}`.", printed.trim())), "{printed}");
}
