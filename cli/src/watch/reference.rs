//! Fits the alarms to a healthy recording, which is read as the watched input is.

use std::path::Path;
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};
use ordeval::monitor::FIT_MARGIN;

use super::message::Message;
use super::options::Arguments;
use super::reader::Reader;
use super::session::{Session, Shared};
use super::span::Span;
use crate::output::counted;

/// The learned rules need so many windows.
const FEWEST_WINDOWS: u64 = 5;

/// Gives `session` a fitted monitor for each pair of columns in the file.
pub(super) fn fit(path: &Path, arguments: &Arguments, session: &mut Session) -> Result<()> {
    ensure!(
        matches!(arguments.window, Span::Rows(_)),
        "a file has no clock; give a --window of rows"
    );
    let mut arguments = arguments.clone();
    (arguments.input, arguments.once, arguments.state) = (path.into(), true, None);
    arguments.every = Span::Rows(u32::MAX);
    let mut fitting = Session::new(&arguments)?;
    fitting.is_fitting = true;
    let (fitting, (sender, messages)) = (Shared::new(fitting), mpsc::sync_channel(0));
    let reader = Reader {
        arguments: arguments.clone(),
        session: fitting.clone(),
        sender,
        complaints: 0,
        skipped_before: 0,
    };
    thread::spawn(move || reader.run());
    for message in messages {
        match message {
            Message::End(outcome) => outcome?,
            Message::Notice(text) => session.notices.push(format!("in the reference: {text}")),
            _ => {}
        }
    }

    let Session { streams, standbys, .. } = &mut *fitting.lock();
    for mut stream in streams.drain(..).chain(standbys.drain(..).flatten()) {
        let monitor = &mut stream.monitor;
        let least = FEWEST_WINDOWS * u64::from(monitor.options().horizon);
        ensure!(
            monitor.counters().predictions >= least,
            "it needs {}",
            counted(least as usize, "row")
        );
        let given: Vec<_> = monitor.rules().enumerate().collect();
        monitor.finish_fit(FIT_MARGIN)?;
        for (index, rule) in given.iter().filter(|(_, rule)| arguments.alarms.names(rule.subject)) {
            monitor.set_rule(*index, rule)?;
        }
        monitor.reset()?;
        session.fitted.push((stream.names, stream.monitor));
    }
    Ok(())
}
