//! From logits in a view to a mask of the full-size picture.
//!
//! The border runs where the interpolated logits pass 0. Where the picture has more pixels than the
//! view, each pixel's own colour moves it further, towards the side whose colour it has.

use std::array::from_fn;
use std::ops::Range;

use super::data_term::near;
use super::view::View;
use crate::editing::mask::{Mask, Run};
use crate::parallel::for_each_chunk;
use crate::raster::{Picture, Plane};

/// A pixel's colour moves the border by at most about this many of the view's pixels. So it adds
/// little where the logits are shallow, and the border does not fray there.
const MOST_SHIFT: f32 = 0.8;

/// Nor does it ever add more than this to a logit, or take more from it.
const MOST_LEAN: f32 = 3.0;

/// The two sides' colours are their means within this many of the view's pixels.
const RADIUS: usize = 2;

/// Two sides that differ by much less than this in colour leave the border where it is.
const NOISE: f32 = 16.0;

/// What a pixel's colour adds to its logit.
#[derive(Clone, Copy, Default)]
struct Lean {
    /// The weights of red, green, blue and a constant 1.
    terms: [f32; 4],
    limit: f32,
}

impl Lean {
    fn of(self, pixel: [u8; 4]) -> f32 {
        let ([r, g, b, constant], [red, green, blue, _]) = (self.terms, pixel.map(f32::from));
        (r * red + g * green + b * blue + constant).max(-self.limit).min(self.limit)
    }
}

/// The pixels whose logits are above 0, in some `rows` of the view's part. If the `full` picture is
/// given, its colours move the border.
pub fn enlarged(
    view: &View,
    logits: &Plane<f32>,
    full: Option<&Picture>,
    rows: Range<usize>,
) -> Mask {
    let (part, (width, height)) = (view.part, logits.size());
    let [across, down] = view.scale();
    // At the view's own scale, its pixels have nothing to add.
    let shift = MOST_SHIFT * (across.min(down) - 1.0).clamp(0.0, 1.0);
    let leans =
        full.filter(|_| shift > 0.0).map(|full| (full, leans(&view.picture, logits, shift)));
    let least = if leans.is_some() { -MOST_LEAN } else { 0.0 };
    // In each of the view's rows, the first and the last pixel that may be inside.
    let extents = Vec::from_iter(logits.rows().map(|row| {
        let may_be_inside = |&logit: &f32| logit > least;
        let first = row.iter().position(may_be_inside).unwrap_or(width);
        (first, row.iter().rposition(may_be_inside).unwrap_or(0))
    }));
    let place = |x: u32| view.place([x as f32 + 0.5, 0.0])[0].clamp(0.0, (width - 1) as f32);
    let places = Vec::from_iter((part.x..part.x + part.width).map(place));
    // The columns from the middle of each of the view's pixels to the middle of the next.
    let starts = Vec::from_iter((0..=width).map(|x| places.partition_point(|&at| at < x as f32)));

    let mut found = vec![Vec::new(); rows.len()];
    for_each_chunk(&mut found, 1, 32, &|index, row| {
        let (y, runs) = ((rows.start + index) as u32, &mut row[0]);
        let at = view.place([0.0, y as f32 + 0.5])[1].clamp(0.0, (height - 1) as f32);
        let [(above, upper), (below, lower)] =
            [at as usize, at.ceil() as usize].map(|y| (logits.row(y), extents[y]));
        let line = |x: usize| above[x] + (below[x] - above[x]) * at.fract();
        let (pixels, leans) = (leans.as_ref())
            .map(|(full, leans)| {
                (&full.row(y as usize)[part.columns()], leans.row((at + 0.5) as usize))
            })
            .unzip();
        let mut take = |start: usize, end: usize| {
            let (start, end) = (part.x + start as u32, part.x + end as u32);
            match runs.last_mut() {
                Some(Run { end: last, .. }) if *last == start => *last = end,
                _ => runs.push(Run { y, start, end }),
            }
        };
        for x in upper.0.min(lower.0).saturating_sub(1)..=upper.1.max(lower.1) {
            let (left, right, columns) = (line(x), line((x + 1).min(width - 1)), &starts[x..]);
            let lean_at = |x: usize| leans.map_or(Lean::default(), |leans| leans[x.min(width - 1)]);
            let pair = [lean_at(x), lean_at(x + 1)];
            let limit = pair[0].limit.max(pair[1].limit);
            if left.min(right) > limit {
                take(columns[0], columns[1]);
            } else if left.max(right) > -limit {
                for column in columns[0]..columns[1] {
                    let share = places[column] - x as f32;
                    let lean =
                        pixels.map_or(0.0, |row| pair[usize::from(share > 0.5)].of(row[column]));
                    if left + (right - left) * share + lean > 0.0 {
                        take(column, column + 1);
                    }
                }
            }
        }
    });
    Mask::from_runs(view.full_size, found.into_iter().flatten())
}

/// For each pixel beside the border, what tells the colour inside from the colour outside.
fn leans(picture: &Picture, logits: &Plane<f32>, shift: f32) -> Plane<Lean> {
    let (width, height) = logits.size();
    Plane::par_rows(width, height, |y, row| {
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| logits.row(y));
        for (x, lean) in row.iter_mut().enumerate() {
            let around =
                [above[x], below[x], here[x.saturating_sub(1)], here[(x + 1).min(width - 1)]];
            if around.iter().all(|&other| (other > 0.0) == (here[x] > 0.0)) {
                continue;
            }
            let mut sums = [[0.0, 0.0, 0.0, f32::MIN_POSITIVE]; 2];
            for v in near(y, RADIUS, height) {
                for u in near(x, RADIUS, width) {
                    let (logit, [r, g, b, _]) =
                        (logits.row(v)[u], picture.row(v)[u].map(f32::from));
                    let sum = &mut sums[usize::from(logit > 0.0)];
                    crate::regions::add(sum, [r, g, b, 1.0].map(|c| c * logit.abs()));
                }
            }
            let [outside, inside] = sums.map(|sum| from_fn::<_, 3, _>(|c| sum[c] / sum[3]));
            let apart: [f32; 3] = from_fn(|c| inside[c] - outside[c]);
            let slope =
                around.iter().fold(0.0, |most: f32, other| most.max((other - here[x]).abs()));
            let limit = (shift * slope).min(MOST_LEAN);
            let gain = 2.0 * limit / (apart.iter().map(|c| c * c).sum::<f32>() + NOISE * NOISE);
            let middle: f32 = (0..3).map(|c| apart[c] * (inside[c] + outside[c]) / 2.0).sum();
            *lean =
                Lean { terms: [apart[0], apart[1], apart[2], -middle].map(|t| gain * t), limit };
        }
    })
}
