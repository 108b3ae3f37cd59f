//! The edits that change a picture's selection.

use std::sync::Arc;

use super::choices::Choices;
use super::drawing::{self, Point};
use super::mask::Mask;
use super::objects::{Focus, Prompt};
use super::pick::Meanings;
use super::selection::{Mode, Selection, Tool};
use super::{Annotations, Workspace};
use crate::error::{Result, bail};

/// How many of the latest gestures can still grow and shrink when undo returns to them.
const GESTURES_KEPT: usize = 8;

/// A piece of the selection is a speck if the largest piece is this many times as large.
const SPECK_RATIO: u64 = 20;

impl Workspace {
    /// Selects the segments or the object that a gesture points at.
    pub fn select(
        &mut self,
        picture: u32,
        choices: &Choices,
        tool: Tool,
        points: &[Point],
        mode: Mode,
    ) -> Result<()> {
        self.select_with(picture, choices, (tool, points), mode, Focus::default())
    }

    /// Like [`select`](Self::select), with more to guide the tools that take objects.
    pub fn select_with(
        &mut self,
        picture: u32,
        choices: &Choices,
        (tool, points): (Tool, &[Point]),
        mode: Mode,
        focus: Focus,
    ) -> Result<()> {
        let annotations = self.fitting(picture, choices)?;
        let selection = &annotations.selection;
        let picked = if tool.takes_objects() {
            let prompt = Prompt::new(annotations, tool, points, mode, focus)?;
            selection.answered(choices, selection.asked(choices, prompt, mode, true)?, mode)
        } else {
            selection.picked(choices, tool, points, mode)?
        };
        self.pick(picture, picked)
    }

    /// The selection that [`select_with`](Self::select_with) would give. It changes nothing.
    ///
    /// A `quick` preview of an object does not zoom in on it, so it is rougher but keeps up with a
    /// moving pointer.
    pub fn preview(
        &self,
        picture: u32,
        choices: &Choices,
        (tool, points): (Tool, &[Point]),
        mode: Mode,
        (focus, quick): (Focus, bool),
    ) -> Result<Arc<Mask>> {
        let annotations = self.fitting(picture, choices)?;
        if !tool.takes_objects() {
            return Ok(annotations.selection.picked(choices, tool, points, mode)?.0.mask);
        }
        let prompt = Prompt::new(annotations, tool, points, mode, focus)?;
        Ok(annotations.selection.asked(choices, prompt, mode, !quick)?.now.mask)
    }

    /// Selects what the other prompts give without one of the [clicks](Annotations::clicks).
    pub fn remove_click(&mut self, picture: u32, choices: &Choices, index: usize) -> Result<()> {
        let selection = &self.fitting(picture, choices)?.selection;
        let Some(&click) = selection.clicks().get(index) else {
            bail!(BadInput, "there is no click {index}: there are {}", selection.clicks().len());
        };
        let picked = selection.answered(choices, selection.unclicked(choices, click)?, Mode::Add);
        self.pick(picture, picked)
    }

    /// Moves the last gesture on to the next larger object, or choice among the hypotheses.
    pub fn grow(&mut self, picture: u32) -> Result<()> {
        self.reselect(picture, self.annotations(picture)?.selection.stepped(true)?)
    }

    /// Moves it to the next smaller one.
    pub fn shrink(&mut self, picture: u32) -> Result<()> {
        self.reselect(picture, self.annotations(picture)?.selection.stepped(false)?)
    }

    /// Paints a line with a round brush, whatever the segments. One point makes a dot.
    pub fn brush(&mut self, picture: u32, points: &[Point], radius: f64, mode: Mode) -> Result<()> {
        self.paint(picture, drawing::line(self.annotations(picture)?.size(), points, radius)?, mode)
    }

    /// Marks the pixels under a round brush as doubtful, so that a cut-out looks there for fronds,
    /// spokes and stray hair, and for gaps between them. The marks stay with the selection when it
    /// is kept, and change no mask.
    pub fn refine(
        &mut self,
        picture: u32,
        points: &[Point],
        radius: f64,
        mode: Mode,
    ) -> Result<()> {
        let annotations = self.annotations(picture)?;
        let stroke = drawing::line(annotations.size(), points, radius)?;
        self.reselect(picture, annotations.selection.clone().doubting(Some(&stroke), mode))
    }

    /// Selects exactly the pixels whose middles lie in a polygon.
    pub fn polygon(&mut self, picture: u32, corners: &[Point], mode: Mode) -> Result<()> {
        self.paint(picture, drawing::enclosed(self.annotations(picture)?.size(), corners)?, mode)
    }

    /// Selects the pixels of any mask.
    pub fn paint(&mut self, picture: u32, mask: Mask, mode: Mode) -> Result<()> {
        let annotations = self.annotations(picture)?;
        mask.check_size(annotations.size())?;
        self.reselect(picture, annotations.selection.painted(mask, mode))
    }

    /// Also selects all that the selection encloses.
    pub fn fill_holes(&mut self, picture: u32) -> Result<()> {
        let selection = self.annotations(picture)?.selection();
        let (size, gaps) = (selection.size(), selection.complement().pieces());
        let is_hole = |gap: &&Mask| {
            let (columns, rows) = (gap.bounds().columns(), gap.bounds().rows());
            columns.start > 0 && rows.start > 0 && columns.end < size.0 && rows.end < size.1
        };
        self.paint(picture, Mask::of_masks(size, gaps.iter().filter(is_hole)), Mode::Add)
    }

    /// Drops each piece of the selection that is under a twentieth of the largest.
    pub fn remove_specks(&mut self, picture: u32) -> Result<()> {
        let selection = self.annotations(picture)?.selection();
        let pieces = selection.pieces();
        let largest = u64::from(pieces.iter().map(Mask::area).max().unwrap_or(0));
        let specks = pieces.iter().filter(|piece| u64::from(piece.area()) * SPECK_RATIO < largest);
        self.paint(picture, Mask::of_masks(selection.size(), specks), Mode::Subtract)
    }

    /// Selects what was not selected.
    pub fn invert(&mut self, picture: u32) -> Result<()> {
        let Selection { mask, doubt, .. } = &self.annotations(picture)?.selection;
        self.reselect(
            picture,
            Selection::of(mask.complement()).doubting(doubt.as_deref(), Mode::Add),
        )
    }

    /// Selects nothing.
    pub fn clear(&mut self, picture: u32) -> Result<()> {
        self.paint(picture, Mask::empty(self.annotations(picture)?.size()), Mode::Replace)
    }

    /// The work on a picture, if the choices are of its size.
    fn fitting(&self, picture: u32, choices: &Choices) -> Result<&Annotations> {
        let annotations = self.annotations(picture)?;
        annotations.selection().check_size(choices.size())?;
        Ok(annotations)
    }

    fn pick(
        &mut self,
        picture: u32,
        (selection, meanings): (Selection, Arc<Meanings>),
    ) -> Result<()> {
        self.meanings.truncate(GESTURES_KEPT - 1);
        self.meanings.push_front(meanings);
        self.reselect(picture, selection)
    }
}
