//! Talks to `python/worker.py`, which runs and times the Python peers.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use zerocopy::IntoBytes;

use crate::data::{Data, Element};
use crate::settings;

fn work_file(name: &str) -> PathBuf {
    settings::work_file(name).expect("Python peers have a directory")
}

static WORKER: LazyLock<Mutex<(ChildStdin, BufReader<ChildStdout>)>> = LazyLock::new(|| {
    #[expect(clippy::zombie_processes, reason = "it serves until this process ends")]
    let child = Command::new(settings::python().expect("Python peers have an interpreter"))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/python/worker.py"))
        .current_dir(work_file(""))
        // Let OpenBLAS choose its best kernels, on one core like everyone else.
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE")
        .env("OPENBLAS_NUM_THREADS", "1")
        // Spare numpy's temporary arrays a page fault for each page on every call.
        .env("MALLOC_MMAP_MAX_", "0")
        .env("MALLOC_TRIM_THRESHOLD_", "4000000000")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Python starts");
    Mutex::new((child.stdin.expect("piped"), BufReader::new(child.stdout.expect("piped"))))
});

/// A peer and its data, which goes to the worker in a file when it is first needed.
pub struct Job<'a> {
    function: &'a str,
    arrays: [&'a [u8]; 2],
    element: &'static str,
    length: usize,
    file: Option<String>,
}

impl<'a> Job<'a> {
    pub fn new<T: Element>(data: &'a Data<T>, function: &'a str) -> Self {
        let arrays = [data.truth.as_bytes(), data.prediction.as_bytes()];
        Self { function, arrays, element: T::NAME, length: data.length, file: None }
    }

    /// Scores the data so many times, and gives the answer and the time for all.
    pub fn run(&mut self, times: u64) -> (f64, Duration) {
        static JOBS: AtomicU64 = AtomicU64::new(0);
        let Self { function, arrays, element, length, file } = self;
        let file = file.get_or_insert_with(|| {
            let file = format!("data-{}", JOBS.fetch_add(1, Ordering::Relaxed));
            fs::write(work_file(&file), arrays.concat()).expect("the build directory is writable");
            file
        });
        let (requests, replies) = &mut *WORKER.lock().expect("no earlier request failed");
        writeln!(requests, "{function} {file} {element} {length} {times}").expect("Python listens");
        let mut reply = String::new();
        replies.read_line(&mut reply).expect("Python replies");
        let numbers: Vec<f64> = reply.split_whitespace().flat_map(str::parse).collect();
        let [answer, seconds] = numbers[..] else { panic!("{function} replied {reply:?}") };
        (answer, Duration::from_secs_f64(seconds))
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        // A file left behind costs only space.
        self.file.take().map(|file| fs::remove_file(work_file(&file)));
    }
}
