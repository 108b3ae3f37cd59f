//! What a user has said of an object.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::editing::{Annotations, Mask, Mode, Point, Tool, drawing};
use crate::error::{Result, bail};
use crate::raster::Rect;

/// The most points that one gesture of [`Tool::Object`] may have.
const MOST_CLICKS: usize = 256;

/// A pixel that the user has said is on the object, or off it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Click {
    /// Its column.
    pub x: u32,
    /// Its row.
    pub y: u32,
    /// Whether it is on the object.
    pub is_positive: bool,
}

impl Click {
    pub(crate) fn check_count(count: usize) -> Result<()> {
        if count > MOST_CLICKS {
            bail!(TooLarge, "{count} clicks at once are past the limit of {MOST_CLICKS}");
        }
        Ok(())
    }

    pub(super) fn middle(&self) -> [f32; 2] {
        [self.x, self.y].map(|at| at as f32 + 0.5)
    }

    pub(crate) fn pixel(&self) -> Rect {
        Rect { x: self.x, y: self.y, width: 1, height: 1 }
    }

    pub(super) fn agrees_with(&self, mask: &Mask) -> bool {
        mask.holds(self.x, self.y) == self.is_positive
    }
}

/// What guides the tools that take objects, besides their points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// The part of the picture that the user has zoomed in on. The search starts there.
    pub view: Option<Rect>,
    /// Whether the selection stays out of the kept objects.
    pub protect: bool,
}

/// One gesture.
#[derive(Clone)]
pub struct Prompt {
    pub clicks: Vec<Click>,
    /// A box or a loop around a whole object, and whether that is added or taken away.
    pub around: Option<(Mask, bool)>,
    pub view: Option<Rect>,
    /// The pixels that it may not add.
    pub barred: Option<Arc<Mask>>,
}

impl Prompt {
    pub fn new(
        annotations: &Annotations,
        tool: Tool,
        points: &[Point],
        mode: Mode,
        focus: Focus,
    ) -> Result<Self> {
        let (size, adds) = (annotations.size(), mode != Mode::Subtract);
        let (mut clicks, mut around) = (Vec::new(), None);
        match (tool, points) {
            (Tool::Box, &[[left, top], [right, bottom]]) => {
                let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
                around = Some((drawing::enclosed(size, &corners)?, adds));
            }
            (Tool::Box, _) => bail!(BadInput, "a box has two corners, and not {}", points.len()),
            (Tool::Loop, _) => around = Some((drawing::enclosed(size, points)?, adds)),
            _ => {
                Click::check_count(points.len())?;
                for [x, y] in drawing::pixels_under(size, points)? {
                    let click = Click { x, y, is_positive: adds };
                    clicks.extend(Some(click).filter(|click| !clicks.contains(click)));
                }
            }
        }
        let corrected = annotations.correcting().filter(|_| mode != Mode::Replace);
        let others = annotations.objects().iter().filter(|object| Some(object.id) != corrected);
        let barred = focus.protect.then(|| Mask::of_masks(size, others.map(|o| &*o.mask)).into());
        let view = focus.view.and_then(|view| view.within(size));
        Ok(Self { clicks, around, view, barred })
    }
}

/// A mask, and the prompts that it answers.
#[derive(Clone, PartialEq)]
pub struct Prompted {
    pub mask: Arc<Mask>,
    /// Oldest first.
    pub clicks: Vec<Click>,
    pub bounds: Option<Rect>,
    /// The part of the picture that the network last looked at.
    pub part: Option<Rect>,
    /// Whether the mask began with a click, and so holds nothing that the user drew.
    pub is_prompted: bool,
}

impl Prompted {
    pub fn of(mask: Arc<Mask>) -> Self {
        Self { mask, clicks: Vec::new(), bounds: None, part: None, is_prompted: false }
    }

    /// The rectangle around the positive clicks.
    pub(super) fn around_clicks(&self) -> Rect {
        let positive = self.clicks.iter().filter(|click| click.is_positive);
        positive.map(Click::pixel).fold(Rect::default(), Rect::union)
    }
}
