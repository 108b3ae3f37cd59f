//! The prompts that led to a selection, so that one more can follow and any can be taken back.

use std::sync::Arc;

use super::finder::Search;
use super::prompt::{Click, Prompt, Prompted};
use crate::editing::Mask;
use crate::error::Result;

#[derive(Clone)]
pub struct Dialogue {
    /// Each prompt, oldest first, with what it was asked of.
    steps: Vec<Arc<(Prompted, Prompt)>>,
    pub now: Prompted,
}

impl Dialogue {
    pub fn about(mask: Arc<Mask>) -> Self {
        Self { steps: Vec::new(), now: Prompted::of(mask) }
    }

    pub fn then(mut self, search: &Search, prompt: Prompt) -> Result<Self> {
        let after = search.answer(&self.now, &prompt)?;
        self.steps.push((std::mem::replace(&mut self.now, after), prompt).into());
        Ok(self)
    }

    /// As if a click had never been made.
    pub fn without(&self, search: &Search, click: Click) -> Result<Self> {
        let first = self.steps.iter().position(|step| step.1.clicks.contains(&click));
        let (kept, replayed) = self.steps.split_at(first.unwrap_or(self.steps.len()));
        let now = replayed.first().map_or(&self.now, |step| &step.0).clone();
        replayed.iter().try_fold(Self { steps: kept.to_vec(), now }, |dialogue, step| {
            let mut prompt = step.1.clone();
            prompt.clicks.retain(|&other| other != click);
            dialogue.then(search, prompt)
        })
    }

    /// The pixels that the last prompt was not to add.
    pub fn barred(&self) -> Option<&Mask> {
        self.steps.last()?.1.barred.as_deref()
    }
}
