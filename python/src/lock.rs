//! Lets other threads run during long work, and share what it changes.

use std::sync::{Mutex, PoisonError};

use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

/// Work on fewer samples or words than this keeps the GIL, which can take 5 ms to win back.
const LONG: usize = 8192;

/// Does `work` of some `size`, without the GIL if that is long.
pub fn released<T: Ungil>(py: Python<'_>, size: usize, work: impl FnOnce() -> T + Ungil) -> T {
    if size < LONG { work() } else { py.detach(work) }
}

/// State that threads take turns with.
pub struct Shared<T>(Mutex<T>);

impl<T: Send> Shared<T> {
    pub fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    /// As [`released`], with the state. A thread that waits for its turn holds no GIL.
    #[inline]
    pub fn with<R: Send>(
        &self,
        py: Python<'_>,
        size: usize,
        work: impl FnOnce(&mut T) -> R + Send,
    ) -> R {
        if size < LONG {
            work(&mut self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))
        } else {
            py.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
        }
    }
}
