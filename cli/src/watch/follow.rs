//! Whole lines from one file that grows, until it is truncated or replaced.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use same_file::Handle;

use super::message::{Message, notify};
use super::position::{Digest, Position};
use crate::output::counted;

pub(super) const POLL: Duration = Duration::from_millis(50);
/// Just over the longest line, so that the table's reader is the one to refuse a longer.
const CHUNK: usize = (1 << 20) + 4096;
/// So many of the last bytes are read again, to notice a file that was cut and has regrown.
const OVERLAP: usize = 1024;

/// Why a file has no more to give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    Truncated,
    /// A later file has begun to grow.
    Replaced,
    /// Its end was reached, and waiting was not asked for.
    Reached,
}

/// How a file ended.
#[derive(Clone)]
pub(super) struct Ending {
    pub cause: Cause,
    name: String,
    /// All the bytes that were seen.
    length: u64,
    /// Those after the last line ending.
    half_line: Vec<u8>,
}

impl Ending {
    pub fn tell_of_half_line(&self, sender: &SyncSender<Message>) {
        if !self.half_line.is_empty() {
            let text = "the last line has no ending, so it is not counted";
            notify(sender, format!("{}: {text}", self.name));
        }
    }
}

/// What a [`Follower`] has done, for the owner of the table that it has been given to.
#[derive(Default)]
pub(super) struct Trail {
    position: Mutex<Position>,
    /// The position's [`stamp`], so that most rows need no lock.
    stamp: AtomicU64,
    pub ending: OnceLock<Ending>,
}

fn stamp(position: &Position) -> u64 {
    position.bytes << 32 | u64::from(position.crc)
}

impl Trail {
    /// Moves `position` to a line that the follower has given.
    #[inline]
    pub fn advance(&self, position: &mut Position, line: u64) {
        if stamp(position) != self.stamp.load(Relaxed) {
            position.clone_from(&self.position.lock().unwrap_or_else(PoisonError::into_inner));
        }
        position.line = line;
    }

    fn set(&self, position: &Position) {
        self.position.lock().unwrap_or_else(PoisonError::into_inner).clone_from(position);
        self.stamp.store(stamp(position), Relaxed);
    }
}

/// What to do at the end of the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AtEnd {
    Wait,
    /// A last line with no ending may be half written, and is left for a later run.
    Pause,
    /// The file is complete.
    Stop,
}

/// A file to read, and what is known of it.
pub(super) struct Part {
    pub name: String,
    pub file: File,
    /// The name under which a later file will appear, or none if there already is one.
    pub successor: Option<PathBuf>,
    /// How far its rows have been counted.
    pub counted: Position,
    /// The file that came before it, if none of this one has been counted.
    pub previous: Option<Ending>,
}

pub(super) struct Follower {
    part: Part,
    at_end: AtEnd,
    sender: SyncSender<Message>,
    digest: Digest,
    /// The start of the first line, if the previous file had it.
    lead: VecDeque<u8>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// The last bytes that were taken from the file, and those seen after them.
    overlap: Vec<u8>,
    half_line: Vec<u8>,
    /// The file's first two bytes, which may mark it as UTF-16.
    start: Option<[u8; 2]>,
    has_given_lines: bool,
    pub trail: Arc<Trail>,
}

impl Follower {
    pub fn new(part: Part, at_end: AtEnd, sender: SyncSender<Message>) -> Self {
        Self {
            part,
            at_end,
            sender,
            digest: Digest::default(),
            lead: VecDeque::new(),
            buffer: Vec::new(),
            unread: 0..0,
            overlap: Vec::new(),
            half_line: Vec::new(),
            start: None,
            has_given_lines: false,
            trail: Arc::default(),
        }
    }

    /// Takes the next whole lines, unless the file has ended.
    fn fill(&mut self) -> io::Result<Option<Cause>> {
        loop {
            let (taken, known) = (self.digest.position.bytes, self.overlap.len());
            // Asked before the read, so that the old file's last rows are not missed.
            let is_replaced = self.is_replaced()?;
            self.part.file.seek(SeekFrom::Start(taken - known as u64))?;
            self.buffer.clear();
            (&self.part.file).take((known + CHUNK) as u64).read_to_end(&mut self.buffer)?;
            let Some(fresh) = self.buffer.strip_prefix(&self.overlap[..]) else {
                return Ok(Some(Cause::Truncated));
            };
            // A writer that does not append keeps its offset when the file is truncated, and so
            // leaves zeros before its next byte.
            if !self.has_given_lines && fresh.first() == Some(&0) {
                self.take_bytes(known..known + fresh.iter().take_while(|&&byte| byte == 0).count());
                continue;
            }
            if taken == 0 {
                self.start = fresh.first_chunk().copied();
            }
            let length = match whole_lines(fresh, self.start) {
                Some(length) => length,
                None if fresh.len() == CHUNK || self.at_end == AtEnd::Stop => fresh.len(),
                None => 0,
            };
            fresh[length..].clone_into(&mut self.half_line);
            if length > 0 {
                self.unread = known..known + length;
                self.take_bytes(self.unread.clone());
                if !std::mem::replace(&mut self.has_given_lines, true) {
                    self.join_to_previous(taken);
                }
                self.trail.set(&self.digest.position);
                return Ok(None);
            } else if is_replaced {
                return Ok(Some(Cause::Replaced));
            } else if self.at_end != AtEnd::Wait {
                return Ok(Some(Cause::Reached));
            }
            thread::sleep(POLL);
        }
    }

    fn take_bytes(&mut self, bytes: Range<usize>) {
        self.overlap = self.buffer[bytes.end.saturating_sub(OVERLAP)..bytes.end].into();
        self.digest.add(&self.buffer[bytes]);
    }

    /// The zeros at the start are as many as the writer's earlier bytes. So they show whether a
    /// line that was cut can be mended, and how much was never seen.
    fn join_to_previous(&mut self, zeros: u64) {
        let mut starts_mid_line = self.part.counted.starts_mid_line;
        if let Some(previous) = self.part.previous.take() {
            starts_mid_line = zeros >= previous.length && !previous.half_line.is_empty();
            if zeros == previous.length {
                self.lead = previous.half_line.into();
            } else {
                previous.tell_of_half_line(&self.sender);
            }
            if zeros > previous.length {
                let lost = counted((zeros - previous.length) as usize, "byte");
                let text = "before they could be read; their rows are not counted";
                notify(&self.sender, format!("{} lost {lost} {text}", self.part.name));
            }
        }
        if starts_mid_line && self.lead.is_empty() {
            // The line's ending stays, so that later lines keep their numbers.
            let lines = &self.buffer[self.unread.clone()];
            self.unread.start += memchr::memchr2(b'\n', b'\r', lines).unwrap_or(0);
        }
        self.digest.position.starts_mid_line = starts_mid_line;
    }

    /// While the new file is empty, the writer may still be using the old one.
    fn is_replaced(&self) -> io::Result<bool> {
        let Some(path) = &self.part.successor else { return Ok(true) };
        // Opening a pipe would wait for its writer.
        if !path.is_file() {
            return Ok(false);
        }
        // The length is the open file's, since the name may pass to an empty one at any moment.
        let Ok(named) = Handle::from_path(path) else { return Ok(false) };
        let own = Handle::from_file(self.part.file.try_clone()?)?;
        Ok(named != own && named.as_file().metadata()?.len() > 0)
    }
}

/// The length of `text` up to the end of its last line ending. In UTF-16, an ending's byte may be
/// half of it, or half of another character.
fn whole_lines(text: &[u8], start_of_file: Option<[u8; 2]>) -> Option<usize> {
    let decode = match start_of_file {
        Some([0xFF, 0xFE]) => u16::from_le_bytes,
        Some([0xFE, 0xFF]) => u16::from_be_bytes,
        _ => return memchr::memrchr2(b'\n', b'\r', text).map(|last| last + 1),
    };
    let is_ending = |&unit: &[u8; 2]| matches!(u8::try_from(decode(unit)), Ok(b'\n' | b'\r'));
    text.as_chunks().0.iter().rposition(is_ending).map(|last| 2 * (last + 1))
}

impl Read for Follower {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty()
            && self.trail.ending.get().is_none()
            && let Some(cause) = self.fill()?
        {
            let (name, half_line) = (self.part.name.clone(), std::mem::take(&mut self.half_line));
            let length = self.digest.position.bytes + half_line.len() as u64;
            self.trail.ending.get_or_init(|| Ending { cause, name, length, half_line });
        }
        if !self.lead.is_empty() {
            return self.lead.read(buffer);
        }
        let length = self.buffer.get(self.unread.clone()).unwrap_or_default().read(buffer)?;
        self.unread.start += length;
        Ok(length)
    }
}
