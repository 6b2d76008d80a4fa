//! Standard output, on a thread of its own, so that a reader who stalls stops nothing else.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ratatui::style::Color;
use serde_json::{Value, json};

use super::dashboard::Dashboard;
use super::report;
use super::session::Shared;
use crate::output::counted;

pub(super) const TICK: Duration = Duration::from_millis(50);
/// A reader who takes nothing for so long has stalled, and is not merely slow.
const PATIENCE: Duration = Duration::from_secs(2);
/// The bytes that may wait. Later scores make up for lost ones, so alarms and notices get more.
const ROOM_FOR_SCORES: usize = 1 << 20;
const ROOM_FOR_EVENTS: usize = 16 << 20;

/// Text to print or, with a colour, an entry for the dashboard's log.
type Item = (String, Option<Color>);

/// The text that has yet to be written.
#[derive(Clone)]
struct Backlog(Arc<Mutex<(usize, Instant)>>);

impl Backlog {
    /// Its bytes, and when it last began or shrank.
    fn get(&self) -> MutexGuard<'_, (usize, Instant)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, bytes: usize) {
        let (waiting, moved) = &mut *self.get();
        if *waiting == 0 {
            *moved = Instant::now();
        }
        *waiting += bytes;
    }

    fn remove(&self, bytes: usize) {
        let (waiting, moved) = &mut *self.get();
        (*waiting, *moved) = (*waiting - bytes, Instant::now());
    }
}

pub(super) struct Screen {
    pub is_dashboard: bool,
    /// Whether rows matter more than lines, as they do in a watch that has no end.
    may_leave_out: bool,
    left_out: usize,
    items: Sender<Item>,
    backlog: Backlog,
    outcome: Receiver<Result<()>>,
}

impl Screen {
    /// The dashboard's key to quit sets `stop`.
    pub fn open(
        dashboard: Option<Dashboard>,
        may_leave_out: bool,
        session: Shared,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let ((items, receiver), (finished, outcome)) = (mpsc::channel(), mpsc::channel());
        let backlog = Backlog(Arc::new(Mutex::new((0, Instant::now()))));
        let (is_dashboard, writer) =
            (dashboard.is_some(), Writer { receiver, backlog: backlog.clone() });
        thread::spawn(move || {
            let first = dashboard.map_or(Ok(None), |it| writer.show(it, &session, &stop));
            finished.send(first.and_then(|first| writer.print(first))).ok();
        });
        Self { is_dashboard, may_leave_out, left_out: 0, items, backlog, outcome }
    }

    fn is_stalled_beyond(&self, room: usize) -> bool {
        let (waiting, moved) = *self.backlog.get();
        self.may_leave_out && waiting >= room && moved.elapsed() >= PATIENCE
    }

    fn has_room(&self) -> bool {
        self.backlog.get().0 < ROOM_FOR_SCORES
    }

    /// False while lines must wait for a slow reader.
    pub fn is_ready(&self) -> bool {
        self.has_room() || self.is_stalled_beyond(ROOM_FOR_SCORES)
    }

    fn send(&self, item: Item) {
        self.backlog.add(item.0.len());
        // If the writer has failed, `check` says why.
        self.items.send(item).ok();
    }

    pub fn scores(&mut self, line: String) {
        if self.is_stalled_beyond(ROOM_FOR_SCORES) {
            self.left_out += 1;
        } else if !self.is_dashboard {
            self.send((line, None));
        }
    }

    pub fn event(&mut self, event: &str, text: &str, color: Color, fields: Value) {
        if self.is_stalled_beyond(ROOM_FOR_EVENTS) {
            self.left_out += 1;
        } else if self.is_dashboard {
            self.send((format!("  {text}"), Some(color)));
        } else {
            self.send((report::line(event, fields), None));
        }
    }

    pub fn notice(&mut self, text: &str) {
        self.event("notice", text, Color::Yellow, json!({"message": text}));
    }

    fn tell_of_left_out(&mut self) {
        if let lines @ 1.. = std::mem::take(&mut self.left_out) {
            self.notice(&format!(
                "left out {} while the output was not read",
                counted(lines, "line")
            ));
        }
    }

    /// Fails if the output has, as on a closed pipe.
    pub fn check(&mut self) -> Result<()> {
        if self.has_room() {
            self.tell_of_left_out();
        }
        match self.outcome.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => Ok(()),
            Err(TryRecvError::Disconnected) => bail!("the output has stopped"),
        }
    }

    /// Prints `last`, and waits for all to be written. False if `stop` cut that short.
    pub fn close(mut self, last: String, stop: &AtomicBool) -> Result<bool> {
        self.may_leave_out = false;
        self.tell_of_left_out();
        self.send((last, None));
        drop(self.items);
        let mut waited = Duration::ZERO;
        while waited < PATIENCE {
            match self.outcome.recv_timeout(TICK) {
                Ok(outcome) => return outcome.map(|()| true),
                Err(RecvTimeoutError::Timeout) if stop.load(Ordering::Relaxed) => waited += TICK,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("the output has stopped"),
            }
        }
        Ok(false)
    }
}

struct Writer {
    receiver: Receiver<Item>,
    backlog: Backlog,
}

impl Writer {
    /// Keeps the dashboard up until there is text to print, and gives that.
    fn show(
        &self,
        mut dashboard: Dashboard,
        session: &Shared,
        stop: &AtomicBool,
    ) -> Result<Option<Item>> {
        loop {
            match self.receiver.recv_timeout(TICK) {
                Ok((text, Some(color))) => {
                    dashboard.log(&text, color);
                    self.backlog.remove(text.len());
                }
                Err(RecvTimeoutError::Timeout) => {}
                last => return Ok(last.ok()),
            }
            if dashboard.wants_to_quit()? {
                stop.store(true, Ordering::Relaxed);
            }
            if dashboard.is_due() {
                let view = dashboard.observe(&*session.scored()?)?;
                dashboard.draw(view)?;
            }
        }
    }

    /// Unlike [`crate::output::print`], this fails on a closed pipe, which must end the watch.
    fn print(&self, first: Option<Item>) -> Result<()> {
        for (text, _) in first.into_iter().chain(&self.receiver) {
            io::stdout().write_all(text.as_bytes()).context("cannot write the output")?;
            self.backlog.remove(text.len());
        }
        Ok(())
    }
}
