//! Rewrites `include/ordeval.h`.

use ordeval_ffi_tests::header;

fn main() -> std::io::Result<()> {
    std::fs::write(header::path(), header::generate())
}
