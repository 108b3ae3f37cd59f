//! The data term of some clicks, for a lesson to show.

use super::border::enlarged;
use super::data_term::logits;
use super::finder::Search;
use super::prompt::{Click, Prompted};
use crate::editing::Mask;
use crate::error::Result;
use crate::raster::{Plane, Rect};

impl Search<'_> {
    /// The logits in the view of the whole picture, after each click in turn.
    pub fn logits_of(&self, clicks: &[Click]) -> Result<Plane<f32>> {
        let size = self.picture.size();
        let (view, mut now) =
            (self.view(Rect::whole(size))?, Prompted::of(Mask::empty(size).into()));
        let mut found = view.picture.map(|_| 0.0);
        for &click in clicks {
            now.clicks.push(click);
            found = logits(self.model, &view, &now, 1)?;
            now.mask = enlarged(&view, &found, None, view.part.rows()).into();
        }
        Ok(found)
    }
}
