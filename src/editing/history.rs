//! Undo and redo.

use std::collections::VecDeque;

/// The oldest steps are forgotten past either limit.
const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 64 << 20;

/// Steps that each hold what an edit replaced. Taking one swaps it with the present state, which
/// turns it into the step that leads back.
pub(super) struct History<Step> {
    past: VecDeque<(Step, usize)>,
    future: Vec<(Step, usize)>,
}

impl<Step> Default for History<Step> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: Vec::new() }
    }
}

impl<Step> History<Step> {
    /// Records an edit that took `bytes` of new memory. The last edit can always be undone.
    pub fn record(&mut self, step: Step, bytes: usize) {
        self.future.clear();
        let mut total = bytes + self.past.iter().map(|(_, bytes)| bytes).sum::<usize>();
        while (total > MOST_BYTES || self.past.len() >= MOST_STEPS)
            && let Some((_, bytes)) = self.past.pop_front()
        {
            total -= bytes;
        }
        self.past.push_back((step, bytes));
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The step to swap with the present state.
    pub fn undo(&mut self) -> Option<&mut Step> {
        self.future.push(self.past.pop_back()?);
        self.future.last_mut().map(|(step, _)| step)
    }

    /// The step to swap with the present state.
    pub fn redo(&mut self) -> Option<&mut Step> {
        self.past.push_back(self.future.pop()?);
        self.past.back_mut().map(|(step, _)| step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_go_when_there_are_too_many_or_they_are_too_large() {
        for (bytes, kept) in [(1, MOST_STEPS), (MOST_BYTES / 4, 4), (2 * MOST_BYTES, 1)] {
            let mut history = History::default();
            (0..2000).for_each(|step| history.record(step, bytes));
            let steps: Vec<usize> = std::iter::from_fn(|| history.undo().copied()).collect();
            assert_eq!(steps, Vec::from_iter((2000 - kept..2000).rev()));
        }
    }
}
