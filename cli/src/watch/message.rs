//! What the threads that read have to tell the one that keeps the time.

use std::sync::mpsc::SyncSender;

use anyhow::Result;

pub(super) enum Message {
    Alarm {
        names: [String; 2],
        rule: String,
        raised: bool,
        value: f64,
        row: u64,
    },
    Notice(String),
    /// The scores, as a line of JSON.
    Report(String),
    End(Result<()>),
}

/// Sends a notice, unless the watch has ended.
pub(super) fn notify(sender: &SyncSender<Message>, text: String) {
    sender.send(Message::Notice(text)).ok();
}
