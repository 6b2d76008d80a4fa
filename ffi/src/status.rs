//! Names of statuses.

use core::ffi::c_char;

use ordeval::Status;

/// A short phrase that describes `status`, in static storage. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn ordeval_status_name(status: i32) -> *const c_char {
    Status::from_code(status).map_or(c"unknown status", Status::name).as_ptr()
}
