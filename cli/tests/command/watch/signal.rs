//! Each system's way of asking a process to stop.

use std::process::Child;

#[cfg(unix)]
pub fn ask_to_stop(child: &Child) {
    let kill = format!("kill -TERM {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Delivers Ctrl+C or Ctrl+Break, by turns, as a console does: on a new thread in the child.
#[cfg(windows)]
pub fn ask_to_stop(child: &Child) {
    use std::ffi::c_char;
    use std::os::windows::io::AsRawHandle;
    use std::sync::atomic::{AtomicUsize, Ordering};

    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> usize;
        fn GetProcAddress(module: usize, name: *const c_char) -> usize;
        fn CreateRemoteThread(
            process: usize,
            attributes: usize,
            stack: usize,
            start: usize,
            argument: usize,
            flags: u32,
            id: usize,
        ) -> usize;
    }
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let event = CALLS.fetch_add(1, Ordering::Relaxed) % 2;
    // SAFETY: the names end in zeros, the handle is open, and the system's DLLs have the same
    // addresses in every process.
    let thread = unsafe {
        let module = GetModuleHandleA(c"kernelbase.dll".as_ptr());
        let routine = GetProcAddress(module, c"CtrlRoutine".as_ptr());
        CreateRemoteThread(child.as_raw_handle() as usize, 0, 0, routine, event, 0, 0)
    };
    assert_ne!(thread, 0);
}
