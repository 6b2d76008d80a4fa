//! Notices input that keeps coming but holds no rows, such as a model's error messages. No monitor
//! sees it, and before the first row there is none.

use std::io::{self, Read};
use std::sync::mpsc::SyncSender;

use super::message::{Message, notify};
use super::session::Shared;

/// More than any title or header may take.
const MOST_LINES: u64 = 200;

/// Passes bytes on. When more are asked for, the last have been looked through for rows.
pub(super) struct Barren<R> {
    bytes: R,
    session: Shared,
    sender: SyncSender<Message>,
    /// The lines that are yet to be passed over, as counted by an earlier run.
    counted: u64,
    /// The lines of the last read, and the rows before it.
    last: (u64, u64),
    /// Packed formats have no lines, and always have a zero byte early on.
    is_text: bool,
}

impl<R> Barren<R> {
    pub fn new(bytes: R, counted: u64, session: Shared, sender: SyncSender<Message>) -> Self {
        Self { bytes, session, sender, counted, last: (0, 0), is_text: true }
    }
}

impl<R: Read> Read for Barren<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut session = self.session.lock();
        let (before, rows) = (session.lines_since_row, session.rows);
        let now = if rows == self.last.1 { before + self.last.0 } else { 0 };
        session.lines_since_row = now;
        drop(session);
        self.last = (0, rows);
        if before <= MOST_LINES && now > MOST_LINES {
            let text = "lines have come with no row among them, so nothing is being scored";
            notify(&self.sender, format!("over {MOST_LINES} {text}"));
        }
        let length = self.bytes.read(buffer)?;
        let fresh = &buffer[..length];
        self.is_text &= memchr::memchr(0, fresh).is_none();
        let lines = if self.is_text { memchr::memchr_iter(b'\n', fresh).count() as u64 } else { 0 };
        self.last.0 = lines.saturating_sub(self.counted);
        self.counted = self.counted.saturating_sub(lines);
        Ok(length)
    }
}
