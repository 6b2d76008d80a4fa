//! Lists the programs in `c/` and `cpp/` as calls of `program!`, which makes a test of each, so
//! that they run in parallel and by name.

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
                tests += &format!("program!({language}_{stem}, {path:?});\n");
            }
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("programs.rs"), tests)
}
