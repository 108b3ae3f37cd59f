//! Answers one prompt after another on a picture.

use std::sync::{Arc, Weak};

use super::border::enlarged;
use super::data_term::{logits, reach};
use super::framing::{closer, frame, suits};
use super::prompt::{Click, Prompt, Prompted};
use super::recent::Recent;
use super::view::View;
use crate::editing::Mask;
use crate::error::{Result, bail};
use crate::model::Model;
use crate::parallel::on_pool;
use crate::raster::{Picture, Rect};

/// How many views are remembered. Each takes about 2 MB.
const VIEWS_KEPT: usize = 5;

/// How many masks are remembered. A click repeats the steps of its preview, which are at most four.
const MASKS_KEPT: usize = 4;

/// How often one prompt may move the view to follow the mask.
const MOST_MOVES: usize = 2;

/// Up to this many clicks still say which object is meant, and may add or take away anywhere in it.
/// Later ones correct it, and stay local.
const OPENING_CLICKS: usize = 3;

pub struct Finder {
    /// Weak, so that a closed session's picture is freed.
    picture: Weak<Picture>,
    model: Arc<Model>,
    /// The pixels that are not fully transparent.
    visible: Mask,
    is_opaque: bool,
    views: Recent<Rect, Arc<View>, VIEWS_KEPT>,
    /// By the prompts, the part that was looked at, and how many of the clicks were new.
    masks: Recent<(Prompted, Rect, usize), Mask, MASKS_KEPT>,
}

/// A finder whose picture is there.
pub struct Search<'a> {
    finder: &'a Finder,
    pub picture: Arc<Picture>,
    pub model: &'a Model,
    /// Whether it may move the view, which takes a few times as long as an answer.
    zooms: bool,
}

impl Finder {
    pub fn new(picture: &Arc<Picture>, model: Arc<Model>, visible: Mask) -> Self {
        let (is_opaque, picture) = (picture.is_opaque(), Arc::downgrade(picture));
        Self { picture, model, visible, is_opaque, views: Recent::new(), masks: Recent::new() }
    }

    pub fn is_of(&self, picture: &Arc<Picture>, model: &Arc<Model>) -> bool {
        self.picture.as_ptr() == Arc::as_ptr(picture) && Arc::ptr_eq(&self.model, model)
    }

    pub fn search(&self, zooms: bool) -> Result<Search<'_>> {
        let Some(picture) = self.picture.upgrade() else {
            bail!(BadInput, "the picture's session has been closed");
        };
        Ok(Search { finder: self, picture, model: &self.model, zooms })
    }
}

impl Search<'_> {
    pub fn view(&self, part: Rect) -> Result<Arc<View>> {
        let new = || View::new(&self.picture, part, self.finder.is_opaque, self.model);
        self.finder.views.get(part, || new().map(Arc::new))
    }

    /// The object after one more prompt.
    pub fn answer(&self, before: &Prompted, prompt: &Prompt) -> Result<Prompted> {
        let mut after = on_pool(|| match &prompt.around {
            Some((area, adds)) => self.enclosed(before, area, *adds),
            None => self.clicked(before, &prompt.clicks, prompt.view),
        })?;
        after.mask = self.allowed(&after.mask, &before.mask, prompt.barred.as_deref()).into();
        Ok(after)
    }

    /// A mask without the transparent or barred pixels that it would add to the one `before`.
    pub fn allowed(&self, mask: &Mask, before: &Mask, barred: Option<&Mask>) -> Mask {
        let added = mask.without(before);
        let mut refused = added.without(&self.finder.visible);
        if let Some(barred) = barred {
            refused = refused.union(&added.intersection(barred));
        }
        mask.without(&refused)
    }

    /// With the object in an area added, or taken away.
    fn enclosed(&self, before: &Prompted, area: &Mask, adds: bool) -> Result<Prompted> {
        if area.is_empty() {
            return Ok(before.clone());
        }
        let part = frame(area.bounds(), area.size());
        let mut found = Prompted::of(Mask::empty(area.size()).into());
        (found.bounds, found.part) = (Some(area.bounds()), Some(part));
        // The second answer improves on the first.
        for _ in 0..2 {
            found.mask = self.redrawn(&found, part, 0)?.intersection(area).into();
        }
        if before.mask.is_empty() && adds {
            return Ok(found);
        }
        let mask =
            if adds { before.mask.union(&found.mask) } else { before.mask.without(&found.mask) };
        let clicks = Vec::from_iter(before.clicks.iter().filter(|c| c.agrees_with(&mask)).copied());
        Ok(Prompted { clicks, ..Prompted::of(mask.into()) })
    }

    /// With some more clicks, made while the user saw the part `shown`.
    fn clicked(&self, before: &Prompted, new: &[Click], shown: Option<Rect>) -> Result<Prompted> {
        let size = self.picture.size();
        let shown = shown.unwrap_or(Rect::whole(size));
        let mut now = before.clone();
        if new.is_empty() {
            return Ok(now);
        }
        // A click overrules the older ones on its pixel, and a box that it lies outside.
        now.clicks.retain(|old| new.iter().all(|click| click.pixel() != old.pixel()));
        now.clicks.extend(new);
        now.bounds.take_if(|area| new.iter().any(|c| c.is_positive && !area.holds(c.x, c.y)));
        let marked = new.iter().map(Click::pixel).fold(Rect::default(), Rect::union);
        let subject_of = |mask: &Mask| now.around_clicks().union(marked).union(mask.bounds());

        let is_first = before.mask.is_empty();
        let mut part = match now.part {
            _ if is_first => shown.union(marked),
            Some(part) if suits(part, subject_of(&now.mask), size) => part,
            _ if self.zooms => frame(subject_of(&now.mask), size),
            Some(part) if part.union(marked) == part => part,
            _ => shown.union(marked),
        };
        let mut found = self.redrawn(&now, part, new.len())?;
        for _ in 0..MOST_MOVES {
            if !self.zooms || suits(part, subject_of(&found), size) {
                break;
            }
            part = frame(subject_of(&found), size);
            found = match is_first {
                true => self.redrawn(&Prompted { mask: found.into(), ..now.clone() }, part, 0)?,
                false => self.redrawn(&now, part, new.len())?,
            };
        }
        let change = found.without(&now.mask).bounds().union(now.mask.without(&found).bounds());
        if let Some(close) = closer(change.union(marked), part, shown, size)
            && self.zooms
            && !is_first
        {
            found = self.redrawn(&now, close, new.len())?;
        }

        // A view may be too coarse to tell two clicks apart.
        for click in &now.clicks {
            if !click.agrees_with(&found) {
                let dot = Mask::of_rects(size, [click.pixel()]);
                found = if click.is_positive { found.union(&dot) } else { found.without(&dot) };
            }
        }
        let is_prompted = now.is_prompted || is_first;
        Ok(Prompted { mask: found.into(), part: Some(part), is_prompted, ..now })
    }

    /// The mask with the changes in `part` that its last `new` clicks ask for, and no others. With
    /// no new clicks, all of the part is drawn anew.
    pub fn redrawn(&self, now: &Prompted, part: Rect, new: usize) -> Result<Mask> {
        self.finder.masks.get((now.clone(), part, new), || {
            let (view, count) = (self.view(part)?, now.clicks.len());
            let logits = logits(self.model, &view, now, new)?;
            let local = !(now.is_prompted && (2..=OPENING_CLICKS).contains(&count));
            let reach = match &now.clicks[count - new..] {
                [] => Mask::of_rects(now.mask.size(), [part]),
                new => {
                    let reach = reach(&view, &logits, &view.sample(&now.mask, 1), new, local);
                    enlarged(&view, &reach, None, part.rows())
                }
            };
            let inside = enlarged(&view, &logits, Some(&self.picture), reach.bounds().rows());
            Ok(now.mask.without(&reach).union(&inside.intersection(&reach)))
        })
    }
}
