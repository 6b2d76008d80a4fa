//! A place in a file that is known by its content, since names and inodes get reused.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crc32fast::Hasher;

#[derive(Clone, Debug, Default)]
pub(super) struct Position {
    /// The line of the last row that was counted, or zero.
    pub line: u64,
    /// The length of a start of the file that holds that line.
    pub bytes: u64,
    /// The CRC-32 of that start.
    pub crc: u32,
    /// The CRC-32 up to some of its line endings, by which a shorter start is known.
    pub milestones: Vec<u32>,
    /// The file's first line is the rest of one that a rotation cut.
    pub starts_mid_line: bool,
}

impl Position {
    /// Opens `path` if this is a place in it.
    pub fn open_in(&self, path: &Path) -> Option<File> {
        path.metadata().ok().filter(|data| data.is_file() && data.len() >= self.bytes)?;
        let file = File::open(path).ok()?;
        (Digest::of(&file, self.bytes)?.position.crc == self.crc).then_some(file)
    }

    /// If `path` falls short of this place but has so far repeated the way to it, as a file that is
    /// being written again does: how many milestones it has passed.
    pub fn approached_in(&self, path: &Path) -> Option<usize> {
        let found = Digest::of(&File::open(path).ok()?, self.bytes)?.position;
        let is_on_the_way =
            found.bytes < self.bytes && self.milestones.starts_with(&found.milestones);
        is_on_the_way.then_some(found.milestones.len())
    }
}

/// Takes a file's bytes from its start, and keeps their [`Position`].
#[derive(Default)]
pub(super) struct Digest {
    pub position: Position,
    /// Line endings to pass before the next milestone.
    endings_to_skip: usize,
    endings_at_milestone: usize,
}

impl Digest {
    fn of(file: &File, most: u64) -> Option<Self> {
        let (mut start, mut digest, mut chunk) = (file.take(most), Self::default(), [0; 1 << 16]);
        while let length @ 1.. = start.read(&mut chunk).ok()? {
            digest.add(&chunk[..length]);
        }
        Some(digest)
    }

    /// Each milestone is an eighth further than the last, so that any file has only a few hundred.
    pub fn add(&mut self, mut bytes: &[u8]) {
        self.position.bytes += bytes.len() as u64;
        let mut hasher = Hasher::new_with_initial(self.position.crc);
        let mut endings = bytes.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
        while endings > self.endings_to_skip
            && let Some(last) = memchr::memchr2_iter(b'\n', b'\r', bytes).nth(self.endings_to_skip)
        {
            hasher.update(&bytes[..=last]);
            bytes = &bytes[last + 1..];
            self.position.milestones.push(hasher.clone().finalize());
            endings -= self.endings_to_skip + 1;
            self.endings_to_skip = self.endings_at_milestone / 8;
            self.endings_at_milestone += self.endings_to_skip + 1;
        }
        self.endings_to_skip -= endings;
        hasher.update(bytes);
        self.position.crc = hasher.finalize();
    }
}
