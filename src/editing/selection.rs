//! The selected pixels of one picture, and how they came to be selected.

use std::sync::{Arc, Weak};

use serde::Deserialize;

use super::choices::Choices;
use super::drawing::{self, Point};
use super::ladder::Ladder;
use super::mask::Mask;
use crate::error::Result;

/// What an edit does to the selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Selects these pixels and no others.
    Replace,
    /// Selects these pixels too.
    Add,
    /// Takes these pixels out of the selection.
    Subtract,
}

/// A way of pointing at segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    /// Takes the segment under each point.
    Click,
    /// Takes the segments that a line through the points crosses. Where one of them holds an
    /// earlier click or stroke of the opposite mode, it is split along a finer hypothesis.
    Stroke,
    /// Takes the segments that lie within the loop of the points.
    Lasso,
}

/// The last gesture, which can still be moved up and down its ladder.
#[derive(Clone)]
struct Pick {
    before: Arc<Mask>,
    mode: Mode,
    /// The workspace keeps only the last few alive: a ladder is far larger than a mask.
    ladder: Weak<Ladder>,
    rung: u32,
}

#[derive(Clone)]
pub(super) struct Selection {
    pub mask: Arc<Mask>,
    pick: Option<Pick>,
    /// Where the user has clicked or stroked to add.
    wanted: Arc<Mask>,
    /// Where the user has clicked or stroked to subtract.
    unwanted: Arc<Mask>,
    /// The object whose new shape this is meant to be.
    pub corrects: Option<u32>,
    /// False if it came from saved work or from another copy of the workspace.
    pub is_local: bool,
}

/// Two selections are equal if a user could not tell them apart.
impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        (&self.mask, self.corrects) == (&other.mask, other.corrects)
    }
}

impl Mode {
    fn apply(self, before: &Mask, region: Mask) -> Arc<Mask> {
        Arc::new(match self {
            Self::Replace => region,
            Self::Add => before.union(&region),
            Self::Subtract => before.without(&region),
        })
    }
}

impl Selection {
    pub fn of(mask: Mask) -> Self {
        let nowhere = Arc::new(Mask::empty(mask.size()));
        let (wanted, unwanted) = (nowhere.clone(), nowhere);
        Self { mask: mask.into(), pick: None, wanted, unwanted, corrects: None, is_local: false }
    }

    /// As the new shape of an object. An empty selection is the shape of none.
    pub fn correcting(self, object: Option<u32>) -> Self {
        Self { corrects: object.filter(|_| !self.mask.is_empty()), ..self }
    }

    /// Marked as the work of this copy of the workspace.
    pub fn made_here(self) -> Self {
        Self { is_local: !self.mask.is_empty(), ..self }
    }

    /// With the given pixels, whatever the segments.
    pub fn painted(&self, region: Mask, mode: Mode) -> Self {
        if mode == Mode::Replace {
            return Self::of(region);
        }
        self.changed_to(mode.apply(&self.mask, region), None)
    }

    /// With the segments that a gesture points at. The caller keeps the ladder alive.
    pub fn picked(
        &self,
        choices: &Choices,
        tool: Tool,
        points: &[Point],
        mode: Mode,
    ) -> Result<(Self, Arc<Ladder>)> {
        let size = self.mask.size();
        let nothing = Mask::empty(size);
        let before = if mode == Mode::Replace { Self::of(nothing.clone()) } else { self.clone() };
        let mark = match tool {
            Tool::Click => drawing::dots(size, points)?,
            Tool::Stroke => drawing::line(size, points, drawing::THINNEST)?,
            Tool::Lasso => nothing.clone(),
        };
        let ladder = Arc::new(match (tool, mode) {
            // A click takes exactly the segment that hovering shows.
            (Tool::Click, _) => Ladder::touching(choices, &mark, &nothing),
            (Tool::Stroke, Mode::Subtract) => Ladder::touching(choices, &mark, &before.wanted),
            (Tool::Stroke, _) => Ladder::touching(choices, &mark, &before.unwanted),
            (Tool::Lasso, _) => Ladder::within(choices, &drawing::enclosed(size, points)?),
        });
        let mask = mode.apply(&before.mask, ladder.rung(ladder.first));
        let (before_mask, rung) = (before.mask.clone(), ladder.first);
        let pick = Pick { before: before_mask, mode, ladder: Arc::downgrade(&ladder), rung };
        let mut after = before.changed_to(mask, Some(pick));
        let marks = if mode == Mode::Subtract { &mut after.unwanted } else { &mut after.wanted };
        *marks = marks.union(&mark).into();
        Ok((after, ladder))
    }

    /// Whether the last gesture has a rung above (`grow`) or below the present one.
    pub fn can_step(&self, grow: bool) -> bool {
        let Some(Pick { ladder, rung, .. }) = &self.pick else { return false };
        ladder.upgrade().is_some_and(|ladder| if grow { *rung < ladder.top } else { *rung > 0 })
    }

    /// With the last gesture on the next rung that makes a difference, if there is one.
    pub fn stepped(&self, grow: bool) -> Option<Self> {
        let pick = self.pick.as_ref()?;
        let ladder = pick.ladder.upgrade()?;
        let next = |&rung: &u32| if grow { rung.checked_add(1) } else { rung.checked_sub(1) };
        let rungs = std::iter::successors(next(&pick.rung), next);
        rungs.take_while(|&rung| rung <= ladder.top).find_map(|rung| {
            let mask = pick.mode.apply(&pick.before, ladder.rung(rung));
            let pick = Some(Pick { rung, ..pick.clone() });
            (mask != self.mask)
                .then(|| Self { mask, pick, ..self.clone() }.correcting(self.corrects))
        })
    }

    /// Forgets the marks that the new mask overrules.
    fn changed_to(&self, mask: Arc<Mask>, pick: Option<Pick>) -> Self {
        let (wanted, unwanted) = (self.wanted.intersection(&mask), self.unwanted.without(&mask));
        Self { mask, pick, wanted: wanted.into(), unwanted: unwanted.into(), ..*self }
            .correcting(self.corrects)
    }
}
