//! The quick starts in the C and C++ manuals, followed from an empty folder.

mod outside;

use std::os::unix::fs::symlink;

use ordeval_ffi_tests::{STRICT, read, root, run};
use outside::Folder;

/// Saves the page's first program and CMake project beside the checkout, and runs its commands.
fn follow(page: &str, language: &str) {
    let page = read(&root().join(page));
    let block = |language: &str| {
        page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
    };
    let folder = Folder::new();
    symlink(root(), folder.path("ordeval")).unwrap();
    folder.write(&format!("main.{language}"), block(language));
    folder.write("CMakeLists.txt", block("cmake"));

    let mut shell = folder.command("sh");
    shell.envs(["CFLAGS", "CXXFLAGS"].map(|flags| (flags, STRICT.join(" "))));
    let output = run(shell.args(["-e", "-c", block("sh")]));
    let printed = output.lines().last().unwrap();
    assert!(page.contains(&format!("It prints `{printed}`.")), "{output}");
}

#[test]
#[ignore = "needs CMake"]
fn the_c_quick_start_prints_what_the_page_says() {
    follow("docs/c.md", "c");
}

#[test]
#[ignore = "needs CMake"]
fn the_cpp_quick_start_prints_what_the_page_says() {
    follow("docs/cpp.md", "cpp");
}
