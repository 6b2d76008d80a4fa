//! Tells the caller how far long work has come.

/// Takes a count of steps that have just finished. It is dropped when its stage ends.
pub type Stage = Box<dyn Fn(u64) + Send + Sync>;

/// Starts a [`Stage`], given its name and number of steps. The default reports to nobody.
#[derive(Clone, Copy, Debug)]
pub struct Progress(pub fn(&str, u64) -> Stage);

impl Progress {
    pub(crate) fn start(self, task: &str, steps: usize) -> Stage {
        self.0(task, steps as u64)
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self(|_, _| Box::new(|_| {}))
    }
}
