//! The line that each row came from, for messages.

/// Most rows lie on the line after the last, and take no memory.
#[derive(Default)]
pub struct RowLines {
    /// The first row of each run on successive lines, and its line.
    runs: Vec<(u32, u64)>,
    next: u64,
}

impl RowLines {
    /// Call it for each row in turn. Lines count from 1.
    #[inline]
    pub fn push(&mut self, row: u32, line: u64) {
        if line != self.next {
            self.runs.push((row, line));
        }
        self.next = line + 1;
    }

    /// A row's line.
    pub fn of(&self, row: u32) -> u64 {
        let (first, line) = self.runs[self.runs.partition_point(|run| run.0 <= row) - 1];
        line + u64::from(row - first)
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        size_of_val(&*self.runs)
    }
}
