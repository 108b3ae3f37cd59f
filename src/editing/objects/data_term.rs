//! The cost of leaving each of a view's pixels out of the object, and which changes a click may make.
//!
//! The costs are logits: a pixel is in the object if its own is above 0.

use std::ops::Range;

use super::prompt::{Click, Prompted};
use super::view::View;
use crate::error::Result;
use crate::model::Model;
use crate::raster::Plane;
use crate::regions::{connected, runs};

/// How far around itself a click overrules the network, in a view's pixels.
const CLICK_RADIUS: usize = 6;

/// An island or a hole of fewer of a view's pixels is noise, unless it holds a click or the network
/// is surer of it than `SURE`.
const SPECK: usize = 20;
const SURE: f32 = 2.0;

/// A correction is redrawn this far beyond the pixels that change sides, in a view's pixels.
const SEAM: usize = 2;

/// The places within `radius` of `at`, among the first `limit`.
pub fn near(at: usize, radius: usize, limit: usize) -> Range<usize> {
    at.saturating_sub(radius)..limit.min(at + radius + 1)
}

/// The logits in a view. The last `new` clicks came after the mask so far.
pub fn logits(model: &Model, view: &View, now: &Prompted, new: usize) -> Result<Plane<f32>> {
    let mut logits = view.ask(model, &now.mask, (&now.clicks, new), now.bounds)?.object;
    // Later clicks are mostly where the hypotheses are wrong.
    if now.clicks.len() <= 1 {
        view.spread(model, &mut logits)?;
    }
    let clicked = || now.clicks.iter().filter_map(|click| Some((click, view.under(click)?)));
    drop_specks(&mut logits, clicked().map(|(_, at)| at));
    clicked().for_each(|(click, at)| overrule(&mut logits, at, click.is_positive));
    Ok(logits)
}

fn drop_specks(logits: &mut Plane<f32>, spared: impl Iterator<Item = (usize, usize)>) {
    let mut pieces = logits.map(|&logit| u32::from(logit > 0.0));
    let mut sizes = vec![0; connected(&mut pieces).len()];
    pieces.iter().for_each(|&piece| sizes[piece as usize] += 1);
    spared.for_each(|(x, y)| sizes[pieces.row(y)[x] as usize] = SPECK);
    for (logit, &piece) in logits.values_mut().iter_mut().zip(pieces.iter()) {
        if sizes[piece as usize] < SPECK && logit.abs() < SURE {
            *logit = if *logit > 0.0 { -0.1 } else { 0.1 };
        }
    }
}

/// Adds a bump that brings a click's own pixel to its side, if it is not there.
fn overrule(logits: &mut Plane<f32>, (x, y): (usize, usize), is_positive: bool) {
    let (sign, (width, height)) = (if is_positive { 1.0 } else { -1.0 }, logits.size());
    let lack = (1.0 - sign * logits.row(y)[x]).max(0.0);
    for v in near(y, CLICK_RADIUS, height) {
        for u in near(x, CLICK_RADIUS, width) {
            let away = (u.abs_diff(x).pow(2) + v.abs_diff(y).pow(2)) as f32;
            let share = (1.0 - away / CLICK_RADIUS.pow(2) as f32).max(0.0);
            logits.values_mut()[v * width + u] += sign * lack * share;
        }
    }
}

/// Where the logits may replace the `old` mask, as 1 and elsewhere −1: on the changes that go the way
/// of a new click and, if they must be `local`, that touch it.
pub fn reach(
    view: &View,
    logits: &Plane<f32>,
    old: &Plane<bool>,
    new: &[Click],
    local: bool,
) -> Plane<f32> {
    let (width, height) = logits.size();
    let kind = |adds: bool| 1 + u32::from(adds);
    let change = |(&logit, &was): (&f32, &bool)| u32::from((logit > 0.0) != was) * kind(!was);
    let mut pieces = Plane::from_rows(width, logits.iter().zip(old.iter()).map(change).collect());
    let kinds = connected(&mut pieces);
    let mut is_taken = vec![false; kinds.len()];
    for click in new {
        let Some((x, y)) = view.under(click) else { continue };
        let mut take = |piece: usize| is_taken[piece] |= kinds[piece] == kind(click.is_positive);
        if local {
            let touched = near(y, SEAM, height).flat_map(|v| &pieces.row(v)[near(x, SEAM, width)]);
            touched.for_each(|&piece| take(piece as usize));
        } else {
            (0..kinds.len()).for_each(take);
        }
    }
    let mut reach = Plane::from_rows(width, vec![-1.0; width * height]);
    for (y, row) in pieces.rows().enumerate() {
        for (span, _) in runs(row).filter(|run| is_taken[run.1 as usize]) {
            let columns = span.start.saturating_sub(SEAM)..width.min(span.end + SEAM);
            for v in near(y, SEAM, height) {
                reach.values_mut()[v * width..][columns.clone()].fill(1.0);
            }
        }
    }
    reach
}
