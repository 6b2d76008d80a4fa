//! Talks to `python/worker.py`, which runs and times the Python peers.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use zerocopy::IntoBytes;

use crate::{Data, Element, path_from, work_file};

static WORKER: LazyLock<Mutex<(ChildStdin, BufReader<ChildStdout>)>> = LazyLock::new(|| {
    #[expect(clippy::zombie_processes, reason = "it serves until this process ends")]
    let child = Command::new(path_from("ORDEVAL_BENCH_PYTHON"))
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

/// Data in a file, for the worker to read.
pub(crate) struct Job {
    file: String,
    element: &'static str,
    length: usize,
}

impl Job {
    pub(crate) fn new<T: Element>(data: &Data<T>) -> Self {
        static JOBS: AtomicU64 = AtomicU64::new(0);
        let file = format!("data-{}", JOBS.fetch_add(1, Ordering::Relaxed));
        let bytes = [data.truth.as_bytes(), data.prediction.as_bytes()].concat();
        fs::write(work_file(&file), bytes).expect("the build directory is writable");
        Self { file, element: T::NAME, length: data.length }
    }

    pub(crate) fn run(&self, function: &str, times: u64) -> (f64, Duration) {
        let Self { file, element, length } = self;
        let (requests, replies) = &mut *WORKER.lock().expect("no earlier request failed");
        writeln!(requests, "{function} {file} {element} {length} {times}").expect("Python listens");
        let mut reply = String::new();
        replies.read_line(&mut reply).expect("Python replies");
        let numbers: Vec<f64> = reply.split_whitespace().flat_map(str::parse).collect();
        let [answer, seconds] = numbers[..] else { panic!("{function} replied {reply:?}") };
        (answer, Duration::from_secs_f64(seconds))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // A file left behind costs only space.
        fs::remove_file(work_file(&self.file)).ok();
    }
}
