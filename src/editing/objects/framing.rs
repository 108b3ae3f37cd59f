//! Which part of the picture the network looks at, and at what size.

use crate::raster::Rect;

/// The side of a square view. The network learned on squares of this size.
const VIEW_SIDE: f32 = 257.0;

/// The same for a view of the whole picture, in which small objects must still show.
const WHOLE_SIDE: f32 = 289.0;

/// The network's coarsest stride. It learned on sides that are one more than a multiple of it.
const STRIDE: f32 = 32.0;

/// No view enlarges the picture more than this.
const MOST_ZOOM: f32 = 4.0;

/// How many times as wide as its subject a new view is, and how many times an old one must be.
const MARGIN: f32 = 1.7;
const LEAST_MARGIN: f32 = 1.1;

/// A view is given up once it has this many times the pixels of a new one.
const MOST_SLACK: f32 = 1.6;

/// A closer look at a correction spans at least this share of the view, to keep some context.
const CLOSEST: f32 = 0.4;

/// It is not worth taking if it spans more than this share.
const FARTHEST: f32 = 0.55;

fn longest(rect: Rect) -> f32 {
    rect.width.max(rect.height) as f32
}

/// The size at which the network sees a part of the picture. Long parts are somewhat squashed.
pub fn view_size(part: Rect, is_whole: bool) -> (usize, usize) {
    let side = if is_whole { WHOLE_SIDE } else { VIEW_SIDE };
    let ratio = (part.width as f32 / part.height as f32).clamp(1.0 / 16.0, 16.0);
    let stretch = libm::powf(ratio, 0.35);
    let cells = |pixels: f32| ((pixels / STRIDE).round() * STRIDE) as usize + 1;
    (cells(side * stretch), cells(side / stretch))
}

/// A part of the picture that shows `subject` with a margin.
pub fn frame(subject: Rect, size: (usize, usize)) -> Rect {
    around(subject, MARGIN, size)
}

/// Whether `part` still shows `subject` about as well as a new frame would.
pub fn suits(part: Rect, subject: Rect, size: (usize, usize)) -> bool {
    let pixels = |rect: Rect| rect.width as f32 * rect.height as f32;
    let sides = [subject.width, subject.height].map(|side| LEAST_MARGIN * side as f32);
    part.union(grown(subject, sides, size)) == part
        && pixels(part) < MOST_SLACK * pixels(frame(subject, size))
}

/// The part in which to look again at a change that is small beside the `part` that it was found
/// in. The user sees `shown`, and the further they have zoomed in, the closer it may be.
pub fn closer(change: Rect, part: Rect, shown: Rect, size: (usize, usize)) -> Option<Rect> {
    let least = CLOSEST * longest(part).min(longest(shown)) / longest(change);
    let close = around(change, least.max(2.0), size);
    (longest(close) < FARTHEST * longest(part)).then_some(close)
}

/// `subject` made `factor` times as large, and more nearly square.
pub fn around(subject: Rect, factor: f32, size: (usize, usize)) -> Rect {
    let side = |side: u32| factor * (side as f32).max(0.65 * longest(subject));
    let sides = [subject.width, subject.height].map(|s| side(s).max(VIEW_SIDE / MOST_ZOOM));
    grown(subject, sides, size)
}

/// A rectangle with the given sides around the middle of `rect`, cut off at the picture's frame.
fn grown(rect: Rect, sides: [f32; 2], size: (usize, usize)) -> Rect {
    let margin = |length: u32, side: f32| ((side - length as f32) / 2.0).ceil() as u32;
    rect.padded_by([margin(rect.width, sides[0]), margin(rect.height, sides[1])], size)
}
