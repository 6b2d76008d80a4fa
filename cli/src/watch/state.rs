//! The state file: a mark, a line of JSON, two snapshots for each stream, and a CRC-32 of it all.

use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ordeval::{Snapshot, SnapshotForm};
use serde_json::{Value, from_value, json};

use super::follow::Position;
use super::options::{Arguments, Span};
use super::report::unix_time;
use super::session::Session;
use crate::replace::{beside, replace};
use crate::snapshots::scale_text;

pub(crate) const MARK: &[u8] = b"ordeval watch state 1\n";

pub(super) struct StateFile {
    path: PathBuf,
    /// The options that decide what the saved figures mean.
    settings: Value,
    /// Held so that two watchers never share the file.
    _lock: File,
}

impl StateFile {
    /// Claims the file, and loads it into `session` if it exists.
    pub fn open(path: &Path, arguments: &Arguments, session: &mut Session) -> Result<Self> {
        let name = path.display();
        let lock = beside(&path.canonicalize().unwrap_or(path.into()), ".lock");
        let lock = File::options().append(true).create(true).open(lock);
        let lock = lock.with_context(|| format!("cannot write beside {name}"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another watcher is using {name}"),
            outcome => outcome.with_context(|| format!("cannot lock {name}"))?,
        }
        let settings = json!({
            "input": arguments.file().and_then(Path::file_name).map_or("a pipe".into(), |name| name.to_string_lossy()),
            "--scale": scale_text(&session.scale),
            "--window": session.window.to_string(),
            "--missing": format!("{:?}", arguments.missing),
            "--truth": arguments.columns.truth,
            "--prediction": arguments.columns.prediction,
        });
        let state = Self { path: path.into(), settings, _lock: lock };
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            file => file.map_err(Into::into).and_then(|file| state.load(file, session)).with_context(
                || format!("cannot resume from {name}, which is left as it is (remove it to start afresh)"),
            )?,
        }
        Ok(state)
    }

    fn load(&self, mut file: File, session: &mut Session) -> Result<()> {
        let mut bytes = Vec::new();
        (&file).take(MARK.len() as u64).read_to_end(&mut bytes)?;
        ensure!(bytes == MARK, "it is not a state file of this release");
        file.read_to_end(&mut bytes)?;
        let intact = bytes.split_last_chunk().and_then(|(content, crc)| {
            let content =
                (crc32fast::hash(content) == u32::from_le_bytes(*crc)).then_some(content)?;
            let content = content.get(MARK.len()..)?;
            content.split_at_checked(memchr::memchr(b'\n', content)? + 1)
        });
        let (head, mut rest) = intact.context("it is damaged")?;
        let mut head: Value = serde_json::from_slice(head)?;
        for (key, now) in self.settings.as_object().into_iter().flatten() {
            let then = &head["settings"][key];
            ensure!(then == now, "its {key} is {then}, not {now}");
        }
        let (line, bytes, crc) = from_value(head["position"].take())?;
        session.position = Position { line, bytes, crc };
        (session.rows, session.unreadable, session.width) = from_value(head["counts"].take())?;
        // A count that no stream reaches would overflow.
        ensure!(session.unreadable <= session.rows && session.rows < 1 << 63, "it is damaged");
        let age = unix_time() - from_value::<f64>(head["time"].take())?;
        let has_expired = matches!(session.window, Span::Time(time) if age > time.as_secs_f64());
        let mut next_snapshot = || -> Result<Snapshot<'_>> {
            let bytes = rest.split_off(..Snapshot::stated_length(rest)?);
            Ok(Snapshot::open(bytes.context("it is damaged")?)?)
        };
        let streams: Vec<_> = from_value(head["streams"].take())?;
        session.check_room_for(streams.len())?;
        for (names, columns, missing_truth) in streams {
            let width = session.width;
            ensure!(missing_truth <= session.rows, "it is damaged");
            let stream = session.add_stream(names, columns)?;
            ensure!(columns.iter().all(|&column| column < width), "it is damaged");
            stream.missing_truth = missing_truth;
            let window = next_snapshot()?;
            stream.load((!has_expired).then_some(&window), &next_snapshot()?)?;
        }
        Ok(())
    }

    /// The file's content. It is made apart from [`Self::save`], so that rows never wait for a disk.
    pub fn encode(&self, session: &Session) -> Result<Vec<u8>> {
        let Position { line, bytes, crc } = session.position;
        let streams = session.streams.iter();
        let streams =
            streams.map(|stream| json!([stream.names, stream.columns, stream.missing_truth]));
        let head = json!({
            "settings": self.settings,
            "time": unix_time(),
            "position": [line, bytes, crc],
            "counts": [session.rows, session.unreadable, session.width],
            "streams": streams.collect::<Value>(),
        });
        let mut content = [MARK, format!("{head}\n").as_bytes()].concat();
        for stream in &session.streams {
            for scope in stream.scopes()? {
                let start = content.len();
                content.resize(start + scope.snapshot_size(SnapshotForm::Full), 0);
                scope.save(&mut content[start..])?;
            }
        }
        content.extend(crc32fast::hash(&content).to_le_bytes());
        Ok(content)
    }

    /// Replaces the file in one step, or leaves it as it was.
    pub fn save(&self, content: &[u8]) -> Result<()> {
        // The lock makes one name safe for every draft, so kills leave no more than one.
        replace(&self.path, ".tmp", content).map_err(|error| {
            anyhow!("cannot save {}: {error}; the last good state is kept", self.path.display())
        })
    }
}
