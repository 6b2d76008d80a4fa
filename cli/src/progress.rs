//! Progress on standard error, shown only on a terminal and only once a run has proved long.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::output::printable;

const QUIET: Duration = Duration::from_millis(400);
static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Shows a bar for each stage of an analysis.
pub(crate) const BARS: ordeval_analysis::Progress = ordeval_analysis::Progress(|task, steps| {
    let bar = Progress::new(task, Some(steps));
    Box::new(move |steps| bar.advance(steps))
});

/// One stage of the work. Its bar is wiped when the last clone is dropped.
#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    /// A stage of `steps` steps, or of an unknown number of bytes.
    pub fn new(task: &str, steps: Option<u64>) -> Self {
        let template =
            if steps.is_some() { "{msg} [{bar:30}] {percent}%" } else { "{msg} {bytes}" };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(steps, ProgressDrawTarget::hidden());
        let progress =
            Self(bar.with_style(style.progress_chars("=> ")).with_message(printable(task)));
        progress.advance(0);
        progress
    }

    /// Counts finished steps.
    pub fn advance(&self, steps: u64) {
        if START.elapsed() > QUIET && self.0.is_hidden() {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(steps);
    }
}
