//! The dashboard, on a real terminal.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use super::{PATIENCE, append};
use crate::common::Folder;

/// A tmux server of the test's own, with its socket in the folder.
struct Terminal<'a>(&'a Folder);

impl Terminal<'_> {
    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"]).args(arguments);
        let output = tmux.current_dir(self.0.path()).env("SHELL", "/bin/sh").output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    }

    /// Waits until the screen shows all these texts, whatever the spacing.
    #[track_caller]
    fn shows(&self, texts: &[&str]) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
            if texts.iter().all(|text| words.contains(text)) {
                return words;
            }
            assert!(Instant::now() < deadline, "expected {texts:?} in:\n{screen}");
            thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn it_follows_rows_and_keys_and_leaves_a_summary() {
    let folder = Folder::with(&[("a.csv", "x_true,x_pred,y_true,y_pred\n1,2,1,4\n3,4,3,6\n")]);
    let terminal = Terminal(&folder);
    let watch = "\"$0\" watch a.csv --scale phq8 --window 2 --no-default-alarms --alarm 'mae>4'";
    let script = format!("{watch} --hold 1; echo status $?; read line");
    let start = ["new-session", "-d", "-x", "120", "-y", "40", "sh", "-c", &script];
    terminal.tmux(&[&start[..], &[env!("CARGO_BIN_EXE_ordeval")]].concat());
    terminal.shows(&["a.csv: 2 rows, window of 2 rows", "MAE 1.000 1.000"]);
    terminal.tmux(&["send-keys", "Tab"]);
    terminal.shows(&["MAE 3.000 3.000"]);

    append(&folder, "a.csv", "5,6,5,12\n7,8,7,14\n");
    terminal.shows(&["MAE 7.000 5.000", "y_pred against y_true (ALARM)", "raised for y_pred"]);
    append(&folder, "a.csv", "9,9,9,15.5\n");
    terminal.shows(&["tau-b at least 1.000", "tau-b at most 1.000"]);
    for (width, height, text) in [("2", "2", "─"), ("30", "6", "Scores"), ("99", "50", "q quits")]
    {
        terminal.tmux(&["resize-window", "-x", width, "-y", height]);
        terminal.shows(&[text]);
    }
    terminal.tmux(&["send-keys", "q"]);
    let summary = terminal.shows(&["x_pred against x_true: 5 rows", "is raised.", "status 0"]);
    assert!(!summary.contains("q quits"), "{summary}");
}
