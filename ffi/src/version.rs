//! The library's version.

use core::ffi::c_char;

/// The version of the library that is linked, such as "0.1.0", in static storage.
/// `ORDEVAL_VERSION` is the header's.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
