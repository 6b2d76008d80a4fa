//! The program in the C manual does what the page says.

use std::fs;
use std::process::Command;

use ordeval_ffi_tests::{build_program, read, root, run, scratch};

#[test]
fn the_first_program_prints_what_the_page_says() {
    let page = read(&root().join("docs/c.md"));
    let (code, after) = page.split_once("```c\n").unwrap().1.split_once("```").unwrap();
    let source = scratch("docs").join("first.c");
    fs::write(&source, code).unwrap();
    let output = run(&mut Command::new(build_program(source, "docs")));
    assert!(after.contains(&format!("It prints `{}`.", output.trim_end())), "{output}");
}
