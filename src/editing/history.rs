//! Undo and redo.

use std::collections::VecDeque;

/// The oldest steps are forgotten past either limit.
const MOST_STEPS: usize = 1000;
const MOST_BYTES: usize = 64 << 20;

/// The steps that can be undone and redone, each with the memory that it holds.
pub(super) struct History<Step> {
    past: VecDeque<(Step, usize)>,
    future: VecDeque<(Step, usize)>,
}

/// Which way to go through a [`History`].
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Undo,
    Redo,
}

impl<Step> Default for History<Step> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: VecDeque::new() }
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

    /// Takes back the nearest step that `reverse` can, and forgets those that it cannot.
    /// `reverse` gives the step that it made in doing so.
    pub fn travel(&mut self, direction: Direction, mut reverse: impl FnMut(&Step) -> Option<Step>) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        while let Some((step, bytes)) = from.pop_back() {
            if let Some(reversal) = reverse(&step) {
                return to.push_back((reversal, bytes));
            }
        }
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
            let mut steps = Vec::new();
            while history.can_undo() {
                history.travel(Direction::Undo, |&step| Some(*steps.push_mut(step)));
            }
            assert_eq!(steps, Vec::from_iter((2000 - kept..2000).rev()));
        }
    }
}
