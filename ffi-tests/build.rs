//! Makes one test of each program in `c/` and `cpp/`, so that they run in parallel and by name.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut tests = String::new();
    for language in ["c", "cpp"] {
        println!("cargo::rerun-if-changed={language}");
        for entry in fs::read_dir(language)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == language) {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
                tests += &format!("#[test] fn {language}_{stem}() {{ passes({path:?}) }}\n");
            }
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("programs.rs"), tests)
}
