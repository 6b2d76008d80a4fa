//! Which file to read next, when the input has been rotated, truncated or written again.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};

use super::follow::{Cause, Ending, POLL, Part};
use super::message::{Message, notify};
use super::position::Position;
use crate::replace::folder_of;

const COMPRESSED: [&str; 6] = [".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip"];

pub(super) struct Files {
    path: PathBuf,
    may_wait: bool,
    sender: SyncSender<Message>,
    /// Rotated files that are yet to be read. They are open, so a further rotation loses none.
    missed: VecDeque<(PathBuf, File)>,
    /// The losses that have been told since the input itself was last opened.
    losses: HashSet<String>,
}

impl Files {
    pub fn new(path: &Path, may_wait: bool, sender: SyncSender<Message>) -> Self {
        Self {
            path: path.into(),
            may_wait,
            sender,
            missed: VecDeque::new(),
            losses: HashSet::new(),
        }
    }

    /// The file that has the rows after `counted`, unless there is none and no waiting for one.
    pub fn next(&mut self, counted: &Position, previous: Option<Ending>) -> Result<Option<Part>> {
        let (name, cause) = (self.path.display().to_string(), previous.as_ref().map(|it| it.cause));
        let mut is_found = false;
        if counted.line > 0 && self.missed.is_empty() {
            if let Some(file) = counted.open_in(&self.path) {
                return Ok(Some(self.part(&self.path, file, counted.clone(), None)));
            }
            let siblings = siblings(&self.path);
            let holders = siblings.iter().filter_map(|it| Some((it, counted.open_in(&it.path)?)));
            if let Some((holder, file)) = holders.max_by_key(|(holder, _)| holder.length) {
                is_found = true;
                self.queue_later_than(holder, &siblings);
                if cause != Some(Cause::Replaced) {
                    let rotated = holder.path.display();
                    self.notify(format!("{name} was rotated; reading the rest of {rotated} first"));
                    return Ok(Some(self.part(&holder.path, file, counted.clone(), None)));
                }
            } else if !self.wait_while_rewritten(counted) {
                return Ok(None);
            } else if let Some(file) = counted.open_in(&self.path) {
                return Ok(Some(self.part(&self.path, file, counted.clone(), None)));
            }
        }
        if let Some((rotated, file)) = self.missed.pop_front() {
            self.notify(format!("{name} was rotated again; reading {}", rotated.display()));
            return Ok(Some(self.part(&rotated, file, Position::default(), previous)));
        }
        let file = File::open(&self.path).with_context(|| format!("cannot open {name}"))?;
        self.losses.clear();
        let loss = "and no uncompressed copy beside it has the rows that were read, so any that followed them are not counted";
        let what = match cause {
            Some(Cause::Truncated) if counted.line > 0 => Some(format!("was truncated, {loss}")),
            Some(Cause::Truncated) => Some("was truncated".into()),
            Some(_) => Some("is a new file".into()),
            None => (counted.line > 0 && !is_found).then(|| format!("has changed, {loss}")),
        };
        what.inspect(|what| self.notify(format!("{name} {what}; reading it from the start")));
        Ok(Some(self.part(&self.path, file, Position::default(), previous)))
    }

    fn notify(&self, text: String) {
        notify(&self.sender, text);
    }

    fn part(&self, path: &Path, file: File, counted: Position, previous: Option<Ending>) -> Part {
        let successor = self.missed.is_empty().then(|| self.path.clone());
        Part { name: path.display().to_string(), file, successor, counted, previous }
    }

    /// A file that is written again is at first empty, and then repeats rows that were counted.
    /// This waits until it passes them or differs from them. False if it may not wait.
    fn wait_while_rewritten(&self, counted: &Position) -> bool {
        let mut has_told = false;
        loop {
            let start = Instant::now();
            let Some(milestones) = counted.approached_in(&self.path) else { return true };
            // A header alone, which may end in two bytes, could as well begin a new file.
            if milestones > 2 && !std::mem::replace(&mut has_told, true) {
                let text = "is shorter, and so far repeats rows that have been counted";
                self.notify(format!("{} {text}", self.path.display()));
            }
            if !self.may_wait {
                return false;
            }
            thread::sleep(POLL.max(4 * start.elapsed()));
        }
    }

    /// Queues the rotations after `holder`, and tells of any that cannot be read. Tools number
    /// their files in both directions, so a file is later only if its name and its date agree.
    fn queue_later_than(&mut self, holder: &Sibling, siblings: &[Sibling]) {
        let mut last = holder.age.as_ref();
        for sibling in siblings.iter().filter(|it| it.age.is_some() && it.age != holder.age) {
            let is_named_later = holder.age.is_none() || sibling.age > holder.age;
            let name = sibling.path.display();
            let file = match (is_named_later, sibling.modified.cmp(&holder.modified)) {
                (false, date) if date.is_le() => continue,
                (true, date) if date.is_lt() && holder.age.is_none() => continue,
                (true, date) if date.is_ge() && sibling.is_compressed => {
                    Err("is compressed".into())
                }
                (true, date) if date.is_ge() => {
                    File::open(&sibling.path).map_err(|error| format!("cannot be opened ({error})"))
                }
                _ => Err(format!("may be older or newer than {}", holder.path.display())),
            };
            if is_named_later {
                self.tell_of_gap(last, sibling.age.as_ref());
                last = sibling.age.as_ref();
            }
            match file {
                Ok(file) => self.missed.push_back((sibling.path.clone(), file)),
                Err(why) => self.tell_of_loss(format!("{name} {why}")),
            }
        }
        self.tell_of_gap(last, Some(&Age::Numbered(0)));
    }

    fn tell_of_gap(&mut self, earlier: Option<&Age>, later: Option<&Age>) {
        if let (Some(Age::Numbered(earlier)), Some(Age::Numbered(later))) = (earlier, later)
            && later - earlier > 1
        {
            let name = format!("{}.{}", self.path.display(), -earlier - 1);
            self.tell_of_loss(format!("{name} is missing"));
        }
    }

    fn tell_of_loss(&mut self, cause: String) {
        if self.losses.insert(cause.clone()) {
            self.notify(format!("{cause}, so its rows are not counted"));
        }
    }
}

/// What a rotated file's name says of its age. The oldest sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Age {
    /// Such as -2 for `live.csv.2`.
    Numbered(i32),
    /// Such as `20260101` for `live.csv-20260101`.
    Dated(String),
}

/// A file that is named after the input.
struct Sibling {
    path: PathBuf,
    /// None for a name such as `live.csv.old`.
    age: Option<Age>,
    is_compressed: bool,
    modified: SystemTime,
    length: u64,
}

/// The files that are named like `live.csv.1` or `live.csv-20260101`, oldest first.
fn siblings(path: &Path) -> Vec<Sibling> {
    let sibling = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let rest = name.as_encoded_bytes().strip_prefix(path.file_name()?.as_encoded_bytes())?;
        let rest = str::from_utf8(rest).ok()?.strip_prefix(['.', '-', '_'])?;
        let stem = COMPRESSED.iter().find_map(|ending| rest.strip_suffix(ending));
        let (rest, is_compressed) = (stem.unwrap_or(rest), stem.is_some());
        let is_date = rest.starts_with(|first: char| first.is_ascii_digit())
            && rest.chars().all(|each| each.is_ascii_digit() || "-_.:T".contains(each));
        let number = rest.parse::<u16>().ok().map(|number| Age::Numbered(-i32::from(number)));
        let age = number.or(is_date.then(|| Age::Dated(rest.into())));
        let path = path.with_file_name(&name);
        let data = path.metadata().ok().filter(|data| data.is_file())?;
        Some(Sibling {
            path,
            age,
            is_compressed,
            modified: data.modified().ok()?,
            length: data.len(),
        })
    };
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let mut siblings: Vec<_> = entries.filter_map(sibling).collect();
    siblings.sort_by(|a, b| a.age.cmp(&b.age));
    siblings
}
