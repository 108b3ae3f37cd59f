//! The last gesture, which Grow and Shrink can still move to its other meanings.

use std::sync::{Arc, Weak};

use super::ladder::Ladder;
use super::mask::Mask;
use super::objects::{Dialogue, Finder};
use super::selection::Mode;
use crate::error::Result;
use crate::parallel::on_pool;

/// What a gesture's other meanings are found with. The workspace keeps only the last few alive,
/// because they are far larger than a mask.
pub(super) struct Meanings {
    pub ladder: Ladder,
    pub finder: Option<Arc<Finder>>,
}

#[derive(Clone)]
pub(super) struct Pick {
    meanings: Weak<Meanings>,
    rung: u32,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    /// A rung of the ladder, applied to the selection as it was.
    Segments { before: Arc<Mask>, mode: Mode },
    /// One of the objects found so far, which are in order of size. More are looked for on demand,
    /// unless there are known to be none below or above.
    Object { found: Vec<Arc<Mask>>, ends: [bool; 2] },
}

impl Pick {
    pub fn of_segments(meanings: &Arc<Meanings>, before: Arc<Mask>, mode: Mode) -> Self {
        let kind = Kind::Segments { before, mode };
        Self { meanings: Arc::downgrade(meanings), rung: meanings.ladder.first, kind }
    }

    pub fn of_object(meanings: &Arc<Meanings>, mask: Arc<Mask>) -> Self {
        let kind = Kind::Object { ends: [mask.is_empty(); 2], found: vec![mask] };
        Self { meanings: Arc::downgrade(meanings), rung: 0, kind }
    }

    /// Whether there may be a meaning above (`grow`) or below the present one.
    pub fn can_step(&self, grow: bool) -> bool {
        let Some(meanings) = self.meanings.upgrade() else { return false };
        let (top, is_open) = match &self.kind {
            Kind::Segments { .. } => (meanings.ladder.top, false),
            Kind::Object { found, ends } => (found.len() as u32 - 1, !ends[usize::from(grow)]),
        };
        is_open || if grow { self.rung < top } else { self.rung > 0 }
    }

    /// Moves to the next meaning that differs from `mask`, and gives its mask if there is one.
    pub fn step(
        &mut self,
        mask: &Mask,
        dialogue: &Dialogue,
        grow: bool,
    ) -> Result<Option<Arc<Mask>>> {
        let Some(meanings) = self.meanings.upgrade().filter(|_| self.can_step(grow)) else {
            return Ok(None);
        };
        let Meanings { ladder, finder } = &*meanings;
        let next = |&rung: &u32| if grow { rung.checked_add(1) } else { rung.checked_sub(1) };
        let (found, ends) = match &mut self.kind {
            Kind::Object { found, ends } => (found, ends),
            Kind::Segments { before, mode } => {
                let rungs = std::iter::successors(next(&self.rung), next);
                let mut masks = rungs
                    .take_while(|&rung| rung <= ladder.top)
                    .map(|rung| (rung, mode.apply(before, ladder.rung(rung))));
                let Some((rung, other)) = masks.find(|other| *other.1 != *mask) else {
                    return Ok(None);
                };
                self.rung = rung;
                return Ok(Some(other));
            }
        };
        match next(&self.rung).filter(|&rung| (rung as usize) < found.len()) {
            Some(known) => self.rung = known,
            None => {
                let search = finder.as_ref().and_then(|finder| finder.search(true).ok());
                let relative = search.map(|search| {
                    let other = on_pool(|| search.relative(&dialogue.now, ladder, grow))?;
                    Ok(other.map(|other| search.allowed(&other, mask, dialogue.barred())))
                });
                let Some(other) = relative.transpose()?.flatten().filter(|other| other != mask)
                else {
                    ends[usize::from(grow)] = true;
                    return Ok(None);
                };
                self.rung += u32::from(grow);
                found.insert(self.rung as usize, other.into());
            }
        }
        Ok(Some(found[self.rung as usize].clone()))
    }
}
