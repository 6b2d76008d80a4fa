//! The state file: a line with its version, a line of JSON, two snapshots and a saved monitor for
//! each stream and for its standby, and a CRC-32 of it all. Version 1 has no monitors, standbys,
//! milestones or cut first line.

use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ordeval::monitor::SavedMonitor;
use ordeval::{Snapshot, SnapshotForm, Status};
use serde_json::{Value, from_value, json};

use super::alarms;
use super::options::Arguments;
use super::position::Position;
use super::report::unix_time;
use super::session::{Session, Shared};
use super::span::Span;
use crate::replace::{Access, beside, replace};
use crate::snapshots::{STATE_MARK, scale_text};

const VERSION: u8 = 2;

/// Saves the session from any thread, if there is a state file.
#[derive(Clone)]
pub(super) struct Saver {
    file: Arc<Mutex<Option<StateFile>>>,
    session: Shared,
}

impl Saver {
    pub fn new(file: Option<StateFile>, session: Shared) -> Self {
        Self { file: Arc::new(Mutex::new(file)), session }
    }

    pub fn save(&self) -> Result<()> {
        self.read_and_save(|_| ())?.1
    }

    /// Reads the session, and saves just what was read. Gives the reading and how the save went.
    pub fn read_and_save<T>(&self, read: impl FnOnce(&Session) -> T) -> Result<(T, Result<()>)> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let session = self.session.scored()?;
        let (reading, progress) = (read(&session), session.progress());
        let Some(file) = file.as_mut().filter(|file| file.saved != progress) else {
            return Ok((reading, Ok(())));
        };
        let content = file.encode(&session)?;
        // Rows never wait for a disk.
        drop(session);
        let outcome = file.write(&content).inspect(|()| file.saved = progress);
        self.session.lock().is_save_failing = outcome.is_err();
        Ok((reading, outcome))
    }
}

pub(super) struct StateFile {
    path: PathBuf,
    /// The options that decide what the saved figures mean.
    settings: Value,
    /// The options that decide the rules, and the name of any reference. These may change.
    alarms: Value,
    saved: (u64, Vec<u32>),
    /// Held so that two watchers never share the file.
    _lock: File,
}

impl StateFile {
    /// Claims the file, and loads it into `session` if it exists.
    pub fn open(path: &Path, arguments: &Arguments, session: &mut Session) -> Result<Self> {
        let name = path.display();
        let lock = beside(&path.canonicalize().unwrap_or(path.into()), ".lock");
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options().read(true).append(true).create(true).open(lock);
        let lock = lock.with_context(|| format!("cannot write beside {name}"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another watcher is using {name}"),
            outcome => outcome.with_context(|| format!("cannot lock {name}"))?,
        }
        let settings = json!({
            "input": arguments.file().and_then(Path::file_name).map_or("a pipe".into(), |name| name.to_string_lossy()),
            "--window": session.window.to_string(),
            "--missing": format!("{:?}", arguments.missing),
            "--truth": arguments.columns.truth,
            "--prediction": arguments.columns.prediction,
        });
        let given = &arguments.alarms;
        let rules: Vec<_> = given.alarms.iter().map(alarms::text).collect();
        let reference = given.reference.as_deref().and_then(Path::file_name);
        let hold = given.hold.map(|hold| hold.to_string());
        let alarms =
            json!([rules, hold, given.no_default_alarms, reference.map(OsStr::to_string_lossy)]);
        let state =
            Self { path: path.into(), settings, alarms, saved: Default::default(), _lock: lock };
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            file => file.map_err(Into::into).and_then(|file| state.load(file, arguments, session)).with_context(
                || format!("cannot resume from {name}, which is left as it is (remove it to start afresh)"),
            )?,
        }
        let saved = if given.relearn { Default::default() } else { session.progress() };
        Ok(Self { saved, ..state })
    }

    fn load(&self, mut file: File, arguments: &Arguments, session: &mut Session) -> Result<()> {
        let mut bytes = Vec::new();
        (&file).take(mark(VERSION).len() as u64).read_to_end(&mut bytes)?;
        let version = (1..=VERSION).find(|&version| bytes == mark(version));
        let version = version.context("it is not a state file, or is of a later release")?;
        file.read_to_end(&mut bytes)?;
        let intact = bytes.split_last_chunk().and_then(|(content, crc)| {
            let content =
                (crc32fast::hash(content) == u32::from_le_bytes(*crc)).then_some(content)?;
            let content = content.get(mark(version).len()..)?;
            content.split_at_checked(memchr::memchr(b'\n', content)? + 1)
        });
        let (head, mut rest) = intact.context("it is damaged")?;
        let mut head: Value = serde_json::from_slice(head)?;
        for (key, now) in self.settings.as_object().into_iter().flatten() {
            let then = &head["settings"][key];
            ensure!(then == now, "its {key} is {then}, not {now}");
        }
        let (line, bytes, crc) = from_value(head["position"].take())?;
        let (milestones, starts_mid_line, has_standby): (_, _, Vec<bool>) = match version {
            1 => Default::default(),
            _ => (
                from_value(head["milestones"].take())?,
                from_value(head["starts_mid_line"].take())?,
                from_value(head["standbys"].take())?,
            ),
        };
        session.position = Position { line, bytes, crc, milestones, starts_mid_line };
        (session.rows, session.unreadable, session.width) = from_value(head["counts"].take())?;
        // A count that no stream reaches would overflow.
        ensure!(session.unreadable <= session.rows && session.rows < 1 << 63, "it is damaged");
        let age = unix_time() - from_value::<f64>(head["time"].take())?;
        let has_expired = matches!(session.window, Span::Time(time) if age > time.as_secs_f64());
        let clock = head["clock"].as_u64().unwrap_or(0);
        session.now = clock.saturating_add((1000.0 * age) as u64);
        let has_same_rules = head["alarms"] == self.alarms;
        // Another reference, or other rules to fit to it, replace all that was learned.
        let is_refitted = arguments.alarms.reference.is_some() && !has_same_rules;
        let streams: Vec<([String; 2], [usize; 2], u64)> = from_value(head["streams"].take())?;
        session.check_room_for(streams.len())?;
        let has_forgotten = std::cell::Cell::new(false);
        for (place, (names, columns, missing_truth)) in streams.into_iter().enumerate() {
            ensure!(missing_truth <= session.rows, "it is damaged");
            ensure!(columns.iter().all(|&column| column < session.width), "it is damaged");
            let restore = |[window, total]: [Snapshot; 2], monitor: Option<&[u8]>, scale| {
                let mut stream = session.new_stream(&names, columns, scale)?;
                stream.missing_truth = missing_truth;
                let rules: Vec<_> = stream.monitor.rules().collect();
                match monitor.map(|bytes| stream.monitor.restore(session.now, bytes)) {
                    Some(Ok(())) if has_same_rules => {}
                    Some(Ok(())) => stream.monitor.set_rules(&rules)?,
                    // The first alarm on ranks has come, or the last has gone.
                    Some(Err(Status::SnapshotUnlikeConfig | Status::NotKept)) => {
                        has_forgotten.set(true)
                    }
                    None => {}
                    Some(Err(status)) => bail!(status),
                }
                if arguments.alarms.relearn {
                    stream.monitor.relearn()?;
                }
                stream.load(session.now, (!has_expired).then_some(&window), &total)?;
                Ok(stream)
            };
            // Options such as --ordinal may now rule out the stream, or its standby.
            let mut restored = Vec::new();
            let mut saved = session.scales[0];
            for _ in 0..=u8::from(has_standby.get(place) == Some(&true)) {
                let snapshots = [next_snapshot(&mut rest)?, next_snapshot(&mut rest)?];
                let monitor = (version > 1).then(|| SavedMonitor::find(rest)).transpose()?;
                let monitor = monitor.and_then(|found| rest.split_off(..found.bytes().len()));
                saved = *snapshots[1].config().scale();
                if let Some(scale) = arguments.scale_like(&saved) {
                    restored.push(restore(snapshots, monitor.filter(|_| !is_refitted), scale)?);
                }
            }
            let (then, now) = (scale_text(&saved), scale_text(&session.scales[0]));
            let mut restored = restored.into_iter();
            let stream =
                restored.next().with_context(|| format!("its --scale is {then}, not {now}"))?;
            let scale = *stream.scopes()?[1].config().scale();
            if place == 0 && !session.scales.contains(&scale) {
                let text = "as the state has it; a new state would take it as score does";
                session.notices.push(format!("the scale stays {then}, {text}"));
            }
            session.add(stream, restored.next())?;
        }
        if has_forgotten.get() {
            let text = "the first alarm on ranks has come, or the last has gone, so the alarms start afresh, and will learn whatever the model now does as normal";
            session.notices.push(text.into());
        }
        Ok(())
    }

    fn encode(&self, session: &Session) -> Result<Vec<u8>> {
        let Position { line, bytes, crc, milestones, starts_mid_line } = &session.position;
        let streams = session.streams.iter();
        let streams =
            streams.map(|stream| json!([stream.names, stream.columns, stream.missing_truth]));
        let head = json!({
            "settings": self.settings,
            "time": unix_time(),
            "clock": session.now,
            "alarms": self.alarms,
            "position": [line, bytes, crc],
            "counts": [session.rows, session.unreadable, session.width],
            "streams": streams.collect::<Value>(),
            "standbys": session.standbys.iter().map(Option::is_some).collect::<Value>(),
            "milestones": milestones,
            "starts_mid_line": starts_mid_line,
        });
        let mut content = [mark(VERSION), format!("{head}\n").into()].concat();
        let pairs = session.streams.iter().zip(&session.standbys);
        for stream in pairs.flat_map(|(stream, standby)| [stream].into_iter().chain(standby)) {
            for scope in stream.scopes()? {
                let start = content.len();
                content.resize(start + scope.snapshot_size(SnapshotForm::Full), 0);
                scope.save(&mut content[start..])?;
            }
            let start = content.len();
            content.resize(start + stream.monitor.saved_size()?, 0);
            stream.monitor.save(&mut content[start..])?;
        }
        content.extend(crc32fast::hash(&content).to_le_bytes());
        Ok(content)
    }

    /// Replaces the file in one step, or leaves it as it was.
    fn write(&self, content: &[u8]) -> Result<()> {
        // The lock makes one name safe for every draft, so kills leave no more than one.
        replace(&self.path, ".tmp", Access::Owner, content).map_err(|error| {
            anyhow!("cannot save {}: {error}; the last good state is kept", self.path.display())
        })
    }
}

fn next_snapshot<'a>(rest: &mut &'a [u8]) -> Result<Snapshot<'a>> {
    let bytes = rest.split_off(..Snapshot::stated_length(rest)?);
    Ok(Snapshot::open(bytes.context("it is damaged")?)?)
}

fn mark(version: u8) -> Vec<u8> {
    format!("{STATE_MARK}{version}\n").into()
}
