//! Keeps the blocks behind intervals in step with the stream.

use super::Evaluator;
use crate::state::blocks::{Blocks, Checkpoint};

impl Evaluator {
    #[inline]
    pub(super) fn blocks(&self) -> Option<&Blocks> {
        Blocks::new(self.cells.get(self.header.layout.blocks())?)
    }

    #[inline]
    pub(super) fn blocks_mut(&mut self) -> Option<&mut Blocks> {
        Blocks::new_mut(self.cells.get_mut(self.header.layout.blocks())?)
    }

    /// The totals so far.
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { tau_total: self.tau_total(), sums: self.header.sums }
    }

    /// The count times tau-b.
    #[inline]
    pub(super) fn tau_total(&self) -> f64 {
        self.kendall_tau_b().unwrap_or(0.0) * f64::from(self.header.sums.count)
    }

    /// Takes on the blocks of a stream whose samples have just been merged in. `before` is this
    /// stream's totals until then, and `theirs` the other's.
    pub(super) fn append_blocks(
        &mut self,
        before: &Checkpoint,
        theirs: &Checkpoint,
        ends: impl Iterator<Item = Checkpoint>,
    ) {
        // A small part stays whole: the tau at a checkpoint inside it is only approximate.
        if theirs.sums.count <= before.sums.count / 5 {
            return;
        }
        // Pairs that span the two streams change tau. All the new samples share that change: in
        // one block it would pass for noise.
        let change = self.tau_total() - before.tau_total - theirs.tau_total;
        if let Some(blocks) = self.blocks_mut() {
            blocks.append(before, ends, change / f64::from(theirs.sums.count.max(1)));
        }
    }

    /// How many more samples the current block takes, and at least one.
    pub(super) fn left_in_block(&self) -> usize {
        let left =
            |blocks: &Blocks| blocks.next_end().saturating_sub(self.header.sums.count).max(1);
        self.blocks().map_or(usize::MAX, |blocks| left(blocks) as usize)
    }

    #[inline]
    pub(super) fn end_block_if_due(&mut self) {
        if self.blocks().is_some_and(|blocks| self.header.sums.count >= blocks.next_end()) {
            self.end_block(self.tau_total());
        }
    }

    /// Out of line, so that the checkpoint is off the stack while tau is read.
    #[inline(never)]
    fn end_block(&mut self, tau_total: f64) {
        let now = Checkpoint { sums: self.header.sums, tau_total };
        if let Some(blocks) = self.blocks_mut() {
            blocks.end_block(now);
        }
        self.choose_push_path();
    }
}
