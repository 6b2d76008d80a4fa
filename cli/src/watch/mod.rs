//! `watch`: scores rows as they arrive.
//!
//! One thread reads and scores. This one keeps the time, prints and saves. A third serves metrics.

mod alarms;
mod dashboard;
mod follow;
mod metrics;
mod options;
mod reader;
mod report;
mod session;
mod state;
mod stream;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use dashboard::Dashboard;
pub use options::Arguments;
use options::Span;
use ratatui::style::Color;
use reader::Reader;
use serde_json::json;
use session::{Message, Session, Shared};
use signal_hook::{consts, flag};
pub(crate) use state::MARK as STATE_MARK;
use state::StateFile;

use crate::output::{self, figure};

const TICK: Duration = Duration::from_millis(50);
/// When so many messages wait for a slow output, the reader waits too.
const QUEUE: usize = 512;
/// Messages gather for so long, since waking this thread for each would slow the reader. The end
/// of the input cuts the wait short.
const GATHER: Duration = Duration::from_millis(1);

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    ensure!(arguments.columns.group.is_none(), "watch has no groups; leave out --group");
    ensure!(
        arguments.input.as_os_str() != "-" || !io::stdin().is_terminal(),
        "name a file to follow, or pipe rows in"
    );
    let mut session = Session::new(arguments)?;
    let state = arguments.state.as_ref().map(|path| StateFile::open(path, arguments, &mut session));
    let (state, rows, session) = (state.transpose()?, session.rows, Shared::new(session));
    let serve = |address| metrics::serve(address, arguments.labels.clone(), session.clone());
    let address = arguments.listen.map(serve).transpose()?;
    let stop = stop_on_signals()?;
    let is_live = !arguments.json && io::stdout().is_terminal();
    let title = if arguments.input.as_os_str() == "-" {
        "standard input".into()
    } else {
        arguments.input.display().to_string()
    };
    let dashboard = is_live.then(|| Dashboard::open(&title)).transpose()?;
    let mut watcher = Watcher { session: session.clone(), state, saved_rows: rows, dashboard };
    if let Some(address) = address {
        let url = format!("http://{address}/metrics");
        watcher.say("listening", &format!("serving {url}"), Color::Reset, json!({"url": url}))?;
    }
    if rows > 0 {
        let text = format!("resuming after {}", output::counted(rows as usize, "row"));
        watcher.say("resumed", &text, Color::Reset, json!({"rows": rows}))?;
    }

    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    let reader = Reader { arguments: arguments.clone(), session, sender, complaints: 0 };
    let waiting = thread::current();
    thread::spawn(move || {
        reader.run();
        waiting.unpark();
    });
    let outcome = watcher.attend(&receiver, arguments, &stop);
    watcher.finish(outcome, &receiver).map(|()| ExitCode::SUCCESS)
}

/// The first signal asks for an orderly end. A second ends the process, as when output is stuck.
fn stop_on_signals() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register_conditional_shutdown(signal, 1, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}

/// Unlike [`output::print`], this fails on a closed pipe, which must end the watch.
fn print(line: &str) -> Result<()> {
    io::stdout().write_all(line.as_bytes()).context("cannot write the output")
}

struct Watcher {
    session: Shared,
    state: Option<StateFile>,
    saved_rows: u64,
    dashboard: Option<Dashboard>,
}

impl Watcher {
    /// Runs until the input ends or the user stops it.
    fn attend(
        &mut self,
        messages: &Receiver<Message>,
        arguments: &Arguments,
        stop: &AtomicBool,
    ) -> Result<()> {
        let start = Instant::now();
        let (mut ticked, mut saved, mut reported) = (start, start, start);
        let mut rows = self.saved_rows;
        while !stop.load(Ordering::Relaxed) {
            let message = messages.try_recv().or_else(|_| {
                thread::park_timeout(GATHER);
                messages.recv_timeout(TICK.saturating_sub(ticked.elapsed()))
            });
            match message {
                Ok(Message::End(outcome)) => return outcome,
                Ok(message) => self.tell(message)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("the reader has stopped"),
            }
            if ticked.elapsed() < TICK {
                continue;
            }
            ticked = Instant::now();
            let mut session = self.session.scored()?;
            session.now = start.elapsed().as_millis() as u64;
            // While rows flow, they move the clock and prompt the checks.
            let is_idle = std::mem::replace(&mut rows, session.rows) == session.rows;
            let mut due = if is_idle { session.tick()? } else { Vec::new() };
            if self.dashboard.is_none()
                && matches!(arguments.every, Span::Time(every) if reported.elapsed() >= every)
            {
                reported = ticked;
                due.push(Message::Report(report::scores(&session, "scores")?));
            }
            drop(session);
            due.into_iter().try_for_each(|message| self.tell(message))?;
            if saved.elapsed() >= arguments.save_every {
                self.save_and_tell()?;
                saved = Instant::now();
            }
            if let Some(dashboard) = &mut self.dashboard {
                if dashboard.wants_to_quit()? {
                    break;
                }
                if dashboard.is_due() {
                    let view = dashboard.observe(&*self.session.scored()?)?;
                    dashboard.draw(view)?;
                }
            }
        }
        Ok(())
    }

    /// Saves, whatever ended the watch, and gives the last scores.
    fn finish(mut self, outcome: Result<()>, messages: &Receiver<Message>) -> Result<()> {
        // The lock stops the reader, so the state and the last scores cover the same rows.
        let shared = self.session.clone();
        let mut session = shared.scored()?;
        let content = self.unsaved(&session)?;
        let saved = content.zip(self.state.as_ref()).map(|(content, state)| state.save(&content));
        let told = outcome.and_then(|()| {
            let last = messages.try_iter().chain(session.tick()?);
            last.into_iter().try_for_each(|message| self.tell(message))?;
            let last = match self.dashboard.take() {
                Some(_) => report::summary(&session)?,
                None => report::scores(&session, "end")?,
            };
            print(&last)
        });
        saved.unwrap_or(Ok(())).and(told)
    }

    /// The state's content, if there is a state file and it is out of date.
    fn unsaved(&self, session: &Session) -> Result<Option<Vec<u8>>> {
        let state = self.state.as_ref().filter(|_| session.rows != self.saved_rows);
        state.map(|state| state.encode(session)).transpose()
    }

    /// A failed save does not end the watch. It is told once, and tried again.
    fn save_and_tell(&mut self) -> Result<()> {
        let session = self.session.scored()?;
        let (rows, content) = (session.rows, self.unsaved(&session)?);
        drop(session);
        let (Some(state), Some(content)) = (&self.state, content) else { return Ok(()) };
        let outcome = state.save(&content);
        if outcome.is_ok() {
            self.saved_rows = rows;
        }
        let was_failing =
            std::mem::replace(&mut self.session.lock().is_save_failing, outcome.is_err());
        match (outcome, was_failing) {
            (Err(error), false) => self.tell(Message::Notice(error.to_string())),
            (Ok(()), true) => self.tell(Message::Notice("the state is being saved again".into())),
            _ => Ok(()),
        }
    }

    fn tell(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Alarm { names: [truth, prediction], rule, raised, value, row } => {
                let (word, color) =
                    if raised { ("raised", Color::Red) } else { ("cleared", Color::Green) };
                let text =
                    format!("row {row}: {rule} {word} for {prediction}, at {}", figure(value));
                let fields = json!({
                    "row": row, "truth": truth, "prediction": prediction,
                    "rule": rule, "raised": raised, "value": value,
                });
                self.say("alarm", &text, color, fields)
            }
            Message::Notice(text) => {
                self.say("notice", &text, Color::Yellow, json!({"message": text}))
            }
            Message::Report(line) if self.dashboard.is_none() => print(&line),
            Message::Report(_) => Ok(()),
            Message::End(outcome) => outcome,
        }
    }

    fn say(
        &mut self,
        event: &str,
        text: &str,
        color: Color,
        fields: serde_json::Value,
    ) -> Result<()> {
        let Some(dashboard) = &mut self.dashboard else {
            return print(&report::line(event, fields));
        };
        dashboard.log(&format!("  {text}"), color);
        Ok(())
    }
}
