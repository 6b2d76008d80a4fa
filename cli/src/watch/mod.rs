//! `watch`: scores rows as they arrive.
//!
//! One thread reads and scores. This one keeps the time and saves. A third prints, and a fourth
//! serves metrics.

mod alarms;
mod barren;
mod dashboard;
mod follow;
mod message;
mod metrics;
mod options;
mod position;
mod reader;
mod reference;
mod report;
mod resolution;
mod rotation;
mod screen;
mod server;
mod session;
mod span;
mod state;
mod stream;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use dashboard::Dashboard;
use message::Message;
pub use options::Arguments;
use ratatui::style::Color;
use reader::Reader;
use same_file::Handle;
use screen::{Screen, TICK};
use serde_json::json;
use session::{Session, Shared};
use span::Span;
use state::{Saver, StateFile};

use crate::output::{self, figure};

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
    if let Some(path) = &arguments.alarms.reference {
        reference::fit(path, arguments, &mut session)
            .with_context(|| format!("cannot fit the alarms to {}", path.display()))?;
    }
    let state = arguments.state.as_ref().map(|path| StateFile::open(path, arguments, &mut session));
    let (state, rows, session) = (state.transpose()?, session.rows, Shared::new(session));
    let saver = Saver::new(state, session.clone());
    let serve = |address| metrics::serve(address, arguments.labels.clone(), saver.clone());
    let address = arguments.listen.map(serve).transpose()?;
    let stop = stop_on_signals()?;
    let is_live = !arguments.json && io::stdout().is_terminal();
    let title = if arguments.input.as_os_str() == "-" {
        "standard input".into()
    } else {
        arguments.input.display().to_string()
    };
    let dashboard = is_live.then(|| Dashboard::open(&title)).transpose()?;
    let mut screen = Screen::open(dashboard, !arguments.once, session.clone(), stop.clone());
    if let Some(address) = address {
        let url = format!("http://{address}/metrics");
        screen.event("listening", &format!("serving {url}"), Color::Reset, json!({"url": url}));
    }
    if rows > 0 {
        let text = format!("resuming after {}", output::counted(rows as usize, "row"));
        screen.event("resumed", &text, Color::Reset, json!({"rows": rows}));
    }
    let mut watcher = Watcher { session: session.clone(), saver, screen, is_save_failing: false };

    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    let reader =
        Reader { arguments: arguments.clone(), session, sender, complaints: 0, skipped_before: 0 };
    let waiting = thread::current();
    thread::spawn(move || {
        reader.run();
        waiting.unpark();
    });
    let outcome = watcher.attend(&receiver, arguments, &stop);
    watcher.finish(outcome, &receiver, &stop)
}

/// The first signal asks for an orderly end. A second ends the process at once.
fn stop_on_signals() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, stop.clone())?;
        signal_hook::flag::register(signal, stop.clone())?;
    }
    #[cfg(windows)]
    {
        let stop = stop.clone();
        let on_ctrl_c = move || {
            if stop.swap(true, Ordering::Relaxed) {
                std::process::exit(1);
            }
        };
        ctrlc::set_handler(on_ctrl_c).map_err(io::Error::other)?;
    }
    Ok(stop)
}

struct Watcher {
    session: Shared,
    saver: Saver,
    screen: Screen,
    /// As far as the user has been told.
    is_save_failing: bool,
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
        let (mut rows, resumed_at) = {
            let session = self.session.lock();
            (session.rows, session.now)
        };
        while !stop.load(Ordering::Relaxed) {
            let is_ready = self.screen.is_ready();
            let message = if is_ready {
                messages.try_recv().or_else(|_| {
                    thread::park_timeout(GATHER);
                    messages.recv_timeout(TICK.saturating_sub(ticked.elapsed()))
                })
            } else {
                thread::sleep(GATHER);
                Err(RecvTimeoutError::Timeout)
            };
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
            self.screen.check()?;
            let mut session = self.session.scored()?;
            session.now = resumed_at.saturating_add(start.elapsed().as_millis() as u64);
            // While rows flow, they move the clock and prompt the checks.
            let is_idle = std::mem::replace(&mut rows, session.rows) == session.rows;
            let mut due = if is_idle { session.tick()? } else { Vec::new() };
            due.extend(session.cautions());
            if is_ready
                && !self.screen.is_dashboard
                && matches!(arguments.every, Span::Time(every) if reported.elapsed() >= every)
            {
                reported = ticked;
                due.push(Message::Report(report::scores(&session, "scores")?));
            }
            drop(session);
            due.into_iter().try_for_each(|message| self.tell(message))?;
            if saved.elapsed() >= arguments.save_every {
                self.save_and_tell();
                saved = Instant::now();
            }
        }
        Ok(())
    }

    /// Saves, whatever ended the watch, and gives the last scores.
    fn finish(
        mut self,
        outcome: Result<()>,
        messages: &Receiver<Message>,
        stop: &AtomicBool,
    ) -> Result<ExitCode> {
        // The reader stops, so the state and the last scores cover the same rows.
        self.session.lock().is_closed = true;
        let alarms = self.session.lock().tick();
        let saved = self.saver.save();
        let mut last = outcome.and_then(|()| self.last_words(messages, alarms?));
        let closed = self.screen.close(last.as_mut().map(std::mem::take).unwrap_or_default(), stop);
        let is_written = saved.and(last).and(closed)?;
        // An error would wait for ever where both streams go to the reader that has stalled.
        ensure!(
            is_written || Handle::stdout()? == Handle::stderr()?,
            "stopped before all of the output was read"
        );
        Ok(if is_written { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn last_words(&mut self, messages: &Receiver<Message>, alarms: Vec<Message>) -> Result<String> {
        let shared = self.session.clone();
        let mut session = shared.scored()?;
        let due = messages.try_iter().chain(alarms).chain(session.cautions());
        due.into_iter().try_for_each(|message| self.tell(message))?;
        if self.screen.is_dashboard {
            report::summary(&session)
        } else {
            report::scores(&session, "end")
        }
    }

    /// A failed save does not end the watch. It is told once, and tried again.
    fn save_and_tell(&mut self) {
        let outcome = self.saver.save();
        match (std::mem::replace(&mut self.is_save_failing, outcome.is_err()), outcome) {
            (false, Err(error)) => self.screen.notice(&error.to_string()),
            (true, Ok(())) => self.screen.notice("the state is being saved again"),
            _ => {}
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
                self.screen.event("alarm", &text, color, fields);
            }
            Message::Notice(text) => self.screen.notice(&text),
            Message::Report(line) => self.screen.scores(line),
            Message::End(outcome) => return outcome,
        }
        Ok(())
    }
}
