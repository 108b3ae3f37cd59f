//! The other objects that a click may mean: the shirt, the person, the person and the horse.

use super::border::enlarged;
use super::finder::Search;
use super::framing::{around, frame};
use super::prompt::Prompted;
use crate::editing::Mask;
use crate::editing::ladder::{Ladder, STEP};
use crate::error::Result;
use crate::model::KEY_STRIDE;
use crate::raster::Plane;

/// How many times as wide as an object the view is in which its whole is looked for.
const SURROUNDINGS: f32 = 2.5;

impl Search<'_> {
    /// The next larger or smaller object that agrees with every click, if there is one.
    ///
    /// The network proposes one, and after it the hypotheses do, by the rungs of `ladder`. The
    /// network then redraws the proposal as it does any rough mask.
    pub fn relative(&self, now: &Prompted, ladder: &Ladder, grow: bool) -> Result<Option<Mask>> {
        if now.mask.is_empty() {
            return Ok(None);
        }
        let nested =
            |other: Mask| if grow { now.mask.union(&other) } else { now.mask.intersection(&other) };
        let is_step = |other: &Mask| {
            let [here, there] = [now.mask.area(), other.area()].map(f64::from);
            there > 0.0
                && here.max(there) > STEP * here.min(there)
                && now.clicks.iter().all(|click| click.agrees_with(other))
        };
        let rungs = (0..=ladder.top).map(|rung| if grow { rung } else { ladder.top - rung });
        let proposals =
            [self.proposed(now, grow)?].into_iter().chain(rungs.map(|r| ladder.rung(r)));
        let Some(rough) = proposals.map(nested).find(is_step) else { return Ok(None) };

        let part = frame(rough.bounds(), rough.size());
        let asked = Prompted { mask: rough.clone().into(), bounds: None, ..now.clone() };
        Ok(Some(Some(nested(self.redrawn(&asked, part, 0)?)).filter(is_step).unwrap_or(rough)))
    }

    fn proposed(&self, now: &Prompted, grow: bool) -> Result<Mask> {
        let (subject, size) = (now.mask.bounds(), now.mask.size());
        let view = self.view(if grow {
            around(subject, SURROUNDINGS, size)
        } else {
            frame(subject, size)
        })?;
        let answer = view.ask(self.model, &now.mask, (&now.clicks, 0), None)?;
        let (cells, (width, height)) = (&answer.relatives[usize::from(grow)], view.picture.size());
        let logits = Plane::from_fn(width, height, |x, y| {
            let mix = |at: usize, value: &dyn Fn(usize) -> f32| {
                let (before, after) = (value(at / KEY_STRIDE), value(at.div_ceil(KEY_STRIDE)));
                before + (after - before) * (at % KEY_STRIDE) as f32 / KEY_STRIDE as f32
            };
            mix(y, &|row| mix(x, &|column| cells.row(row)[column]))
        });
        Ok(enlarged(&view, &logits, None, view.part.rows()))
    }
}
