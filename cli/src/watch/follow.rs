//! Whole lines from a file that grows, and may be truncated or rotated.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use crc32fast::Hasher;
use same_file::Handle;

use crate::replace::folder_of;

const POLL: Duration = Duration::from_millis(50);
/// Just over the longest line, so that the table's reader is the one to refuse a longer.
const CHUNK: usize = (1 << 20) + 4096;
/// So many of the last bytes are read again, to notice a file that was cut and has regrown.
const OVERLAP: usize = 1024;

/// A place in a file that is known by its content, since names and inodes get reused.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position {
    /// The line of the last row that was counted, or zero.
    pub line: u64,
    /// The length of a start of the file that holds that line.
    pub bytes: u64,
    /// The CRC-32 of that start.
    pub crc: u32,
}

impl Position {
    /// Opens `path` if this is a place in it.
    pub fn open_in(&self, path: &Path) -> Option<File> {
        path.metadata().ok().filter(|data| data.is_file() && data.len() >= self.bytes)?;
        let file = File::open(path).ok()?;
        let (mut start, mut hasher) = ((&file).take(self.bytes), Hasher::new());
        let mut chunk = vec![0; 1 << 16];
        while let length @ 1.. = start.read(&mut chunk).ok()? {
            hasher.update(&chunk[..length]);
        }
        (hasher.finalize() == self.crc).then_some(file)
    }

    /// Looks for this place in the files that `path` was rotated to, such as `live.csv.1`.
    pub fn open_rotated(&self, path: &Path) -> Option<(PathBuf, File)> {
        let name = path.file_name()?.as_encoded_bytes();
        let entries = fs::read_dir(folder_of(path)).ok()?.flatten();
        let rotated = entries.filter(|entry| {
            let other = entry.file_name();
            matches!(other.as_encoded_bytes().strip_prefix(name), Some([b'.' | b'-' | b'_', ..]))
        });
        let found = rotated.map(|entry| path.with_file_name(entry.file_name()));
        let found = found.filter_map(|path| self.open_in(&path).map(|file| (path, file)));
        found.max_by_key(|(_, file)| file.metadata().map_or(0, |data| data.len()))
    }
}

/// Why a file has no more to give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    Truncated,
    /// Another file has its name, and has begun to grow.
    Replaced,
    /// Its end was reached, and waiting was not asked for.
    Reached,
}

/// What a [`Follower`] has done, for the owner of the table that it has been given to.
#[derive(Default)]
pub(super) struct Trail {
    bytes: AtomicU64,
    crc: AtomicU32,
    pub ending: OnceLock<Ending>,
    pub left_half_a_line: AtomicBool,
}

impl Trail {
    #[inline]
    pub fn position(&self, line: u64) -> Position {
        Position { line, bytes: self.bytes.load(Relaxed), crc: self.crc.load(Relaxed) }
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

pub(super) struct Follower {
    file: File,
    /// The name being followed, which `file` may no longer have.
    path: PathBuf,
    at_end: AtEnd,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// The last bytes that were taken from the file.
    overlap: Vec<u8>,
    /// The file's first two bytes, which may mark it as UTF-16.
    start: Option<[u8; 2]>,
    trail: Arc<Trail>,
}

impl Follower {
    pub fn new(file: File, path: &Path, at_end: AtEnd, trail: Arc<Trail>) -> Self {
        let (buffer, overlap) = (Vec::new(), Vec::new());
        Self { file, path: path.into(), at_end, buffer, unread: 0..0, overlap, start: None, trail }
    }

    /// Takes the next whole lines, unless the file has ended.
    fn fill(&mut self) -> io::Result<Option<Ending>> {
        let Position { bytes, crc, .. } = self.trail.position(0);
        let known = self.overlap.len();
        loop {
            // Asked before the read, so that the old file's last rows are not missed.
            let is_replaced = self.is_replaced()?;
            self.file.seek(SeekFrom::Start(bytes - known as u64))?;
            self.buffer.clear();
            (&self.file).take((known + CHUNK) as u64).read_to_end(&mut self.buffer)?;
            let Some(fresh) = self.buffer.strip_prefix(&self.overlap[..]) else {
                return Ok(Some(Ending::Truncated));
            };
            if bytes == 0 {
                self.start = fresh.first_chunk().copied();
            }
            let length = match whole_lines(fresh, self.start) {
                Some(length) => length,
                None if fresh.len() == CHUNK || self.at_end == AtEnd::Stop => fresh.len(),
                None => 0,
            };
            self.trail.left_half_a_line.store(length < fresh.len(), Relaxed);
            if length > 0 {
                let mut hasher = Hasher::new_with_initial(crc);
                hasher.update(&fresh[..length]);
                self.trail.crc.store(hasher.finalize(), Relaxed);
                self.trail.bytes.store(bytes + length as u64, Relaxed);
                self.unread = known..known + length;
                let end = self.unread.end;
                self.overlap = self.buffer[end.saturating_sub(OVERLAP)..end].into();
                return Ok(None);
            } else if is_replaced {
                return Ok(Some(Ending::Replaced));
            } else if self.at_end != AtEnd::Wait {
                return Ok(Some(Ending::Reached));
            }
            thread::sleep(POLL);
        }
    }

    /// While the new file is empty, the writer may still be using the old one.
    fn is_replaced(&self) -> io::Result<bool> {
        if !self.path.metadata().is_ok_and(|named| named.is_file() && named.len() > 0) {
            return Ok(false);
        }
        let own = Handle::from_file(self.file.try_clone()?)?;
        Ok(Handle::from_path(&self.path).is_ok_and(|named| named != own))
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
            && let Some(ending) = self.fill()?
        {
            self.trail.ending.get_or_init(|| ending);
        }
        let length = self.buffer.get(self.unread.clone()).unwrap_or_default().read(buffer)?;
        self.unread.start += length;
        Ok(length)
    }
}
