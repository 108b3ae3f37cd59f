//! The selected pixels of one picture, and how they came to be selected.

use std::sync::Arc;

use serde::Deserialize;

use super::choices::Choices;
use super::drawing::{self, Point};
use super::ladder::Ladder;
use super::mask::Mask;
use super::objects::{Click, Dialogue, Prompt};
use super::pick::{Meanings, Pick};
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

/// A way of pointing at segments or objects.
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
    /// Takes the whole object under the points, or corrects the selection there. Each point is a
    /// positive click, or in [`Mode::Subtract`] a negative one.
    Object,
    /// Takes the object in the box of which the two points are opposite corners.
    Box,
    /// Takes the object within the loop of the points.
    Loop,
}

impl Tool {
    /// Whether the network answers it. The other tools take segments.
    pub fn takes_objects(self) -> bool {
        matches!(self, Self::Object | Self::Box | Self::Loop)
    }
}

#[derive(Clone)]
pub(super) struct Selection {
    pub mask: Arc<Mask>,
    /// What the Refine brush has marked. It is never empty.
    pub doubt: Option<Arc<Mask>>,
    pick: Option<Pick>,
    /// The prompts that it answers. Any other edit makes them part of the mask, and forgets them.
    dialogue: Dialogue,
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
        (&self.mask, self.clicks(), self.corrects) == (&other.mask, other.clicks(), other.corrects)
            && self.doubt == other.doubt
    }
}

impl Mode {
    pub(super) fn apply(self, before: &Mask, region: Mask) -> Arc<Mask> {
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
        let (wanted, unwanted, mask) = (nowhere.clone(), nowhere, Arc::new(mask));
        let dialogue = Dialogue::about(mask.clone());
        let (doubt, pick, corrects) = (None, None, None);
        Self { mask, doubt, pick, dialogue, wanted, unwanted, corrects, is_local: false }
    }

    pub fn clicks(&self) -> &[Click] {
        &self.dialogue.now.clicks
    }

    /// As the new shape of an object. An empty selection is the shape of none.
    pub fn correcting(self, object: Option<u32>) -> Self {
        Self { corrects: object.filter(|_| !self.mask.is_empty()), ..self }
    }

    /// With some pixels marked as doubtful, or no longer.
    pub fn doubting(self, region: Option<&Mask>, mode: Mode) -> Self {
        let nothing = Mask::empty(self.mask.size());
        let before = self.doubt.as_deref().unwrap_or(&nothing);
        let doubt = mode.apply(before, region.unwrap_or(&nothing).clone());
        Self { doubt: Some(doubt).filter(|doubt| !doubt.is_empty()), ..self }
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

    /// What a gesture in the given mode starts from.
    fn start(&self, mode: Mode) -> Self {
        if mode == Mode::Replace { Self::of(Mask::empty(self.mask.size())) } else { self.clone() }
    }

    /// With the segments that a gesture points at. The caller keeps its meanings alive.
    pub fn picked(
        &self,
        choices: &Choices,
        tool: Tool,
        points: &[Point],
        mode: Mode,
    ) -> Result<(Self, Arc<Meanings>)> {
        let (size, before) = (self.mask.size(), self.start(mode));
        let nothing = Mask::empty(size);
        let mark = match tool {
            Tool::Click => drawing::dots(size, points)?,
            Tool::Stroke => drawing::line(size, points, drawing::THINNEST)?,
            _ => nothing.clone(),
        };
        let ladder = match (tool, mode) {
            // A click takes exactly the segment that hovering shows.
            (Tool::Click, _) => Ladder::touching(choices, &mark, &nothing),
            (Tool::Stroke, Mode::Subtract) => Ladder::touching(choices, &mark, &before.wanted),
            (Tool::Stroke, _) => Ladder::touching(choices, &mark, &before.unwanted),
            _ => Ladder::within(choices, &drawing::enclosed(size, points)?),
        };
        let mask = mode.apply(&before.mask, ladder.rung(ladder.first));
        let meanings = Arc::new(Meanings { ladder, finder: None });
        let pick = Pick::of_segments(&meanings, before.mask.clone(), mode);
        let mut after = before.changed_to(mask, Some(pick));
        let marks = if mode == Mode::Subtract { &mut after.unwanted } else { &mut after.wanted };
        *marks = marks.union(&mark).into();
        Ok((after, meanings))
    }

    /// The dialogue with one more prompt.
    pub fn asked(
        &self,
        choices: &Choices,
        prompt: Prompt,
        mode: Mode,
        zooms: bool,
    ) -> Result<Dialogue> {
        self.start(mode).dialogue.then(&choices.finder()?.search(zooms)?, prompt)
    }

    /// The dialogue without one of its clicks.
    pub fn unclicked(&self, choices: &Choices, click: Click) -> Result<Dialogue> {
        self.dialogue.without(&choices.finder()?.search(true)?, click)
    }

    /// With the mask that a dialogue has come to. The caller keeps its meanings alive.
    pub fn answered(
        &self,
        choices: &Choices,
        dialogue: Dialogue,
        mode: Mode,
    ) -> (Self, Arc<Meanings>) {
        let (mask, clicks) = (dialogue.now.mask.clone(), &dialogue.now.clicks);
        let dots = |positive: bool| {
            let clicks = clicks.iter().filter(|click| click.is_positive == positive);
            Mask::of_rects(mask.size(), clicks.map(Click::pixel))
        };
        let ladder = match dots(true) {
            none if none.is_empty() => Ladder::within(choices, &mask),
            wanted => Ladder::touching(choices, &wanted, &dots(false)),
        };
        let meanings = Arc::new(Meanings { ladder, finder: choices.finder.clone() });
        let pick = Pick::of_object(&meanings, mask.clone());
        (Self { dialogue, ..self.start(mode).changed_to(mask, Some(pick)) }, meanings)
    }

    /// Whether the last gesture may have a larger (`grow`) or a smaller meaning.
    pub fn can_step(&self, grow: bool) -> bool {
        self.pick.as_ref().is_some_and(|pick| pick.can_step(grow))
    }

    /// With the last gesture's next meaning that makes a difference, if there is one.
    pub fn stepped(&self, grow: bool) -> Result<Self> {
        let mut next = self.clone();
        if let Some(pick) = &mut next.pick
            && let Some(mask) = pick.step(&self.mask, &self.dialogue, grow)?
        {
            (next.dialogue.now.mask, next.dialogue.now.bounds) = (mask.clone(), None);
            next.mask = mask;
        }
        Ok(next.correcting(self.corrects))
    }

    /// Forgets the prompts, and the marks that the new mask overrules.
    fn changed_to(&self, mask: Arc<Mask>, pick: Option<Pick>) -> Self {
        let (wanted, unwanted) = (self.wanted.intersection(&mask), self.unwanted.without(&mask));
        let dialogue = Dialogue::about(mask.clone());
        let (wanted, unwanted, doubt) = (wanted.into(), unwanted.into(), self.doubt.clone());
        Self { mask, doubt, pick, dialogue, wanted, unwanted, ..*self }.correcting(self.corrects)
    }
}
