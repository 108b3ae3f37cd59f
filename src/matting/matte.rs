//! An object's soft alpha and true colours, at the picture's full size.

use std::ops::Range;

use fast_image_resize::{FilterType, ResizeAlg};

use super::alpha::{Solution, solve};
use super::pyramid::between;
use super::sides::{NOISE, dot, less, rgb, split, unmixed};
use crate::editing::Mask;
use crate::error::Result;
use crate::preprocess::{WorkingOptions, resized_over_grey};
use crate::raster::{Picture, Rect};

/// A larger object is shrunk to about this many pixels for the network.
const WORKING: WorkingOptions = WorkingOptions { working_pixels: 640_000 };

/// How far around the selection the network looks, in its own pixels.
const MARGIN: f32 = 56.0;

/// Where the picture has more pixels than the network saw, their own colours add detail to alpha.
/// That fades out within this of 0 and of 1.
const SURE: f32 = 0.05;

pub struct Matte {
    /// The part of the picture that the network saw. Alpha is 0 outside it.
    part: Rect,
    /// That part as it saw it.
    seen: Picture,
    solution: Solution,
}

impl Matte {
    pub fn new(picture: &Picture, selection: &Mask, doubt: &Mask) -> Result<Self> {
        let subject = selection.bounds().union(doubt.bounds());
        let shrinking = subject.width as f32 / WORKING.size_of(subject.size()).0 as f32;
        let part = subject.padded((MARGIN * shrinking) as u32, picture.size());
        let size = WORKING.size_of(part.size());
        let algorithm = ResizeAlg::Convolution(FilterType::Hamming);
        let seen = resized_over_grey(picture, part, size, algorithm, picture.is_opaque())?;
        let [selection, doubt] = [selection, doubt].map(|mask| mask.sample(part, size, 1));
        Ok(Self { part, solution: solve(&seen, &selection, &doubt)?, seen })
    }

    /// How many of the picture's pixels one of the network's spans, across and down.
    fn scale(&self) -> [f32; 2] {
        let (width, height) = self.seen.size();
        [self.part.width as f32 / width as f32, self.part.height as f32 / height as f32]
    }

    /// A rectangle that holds every pixel whose alpha is above 0.
    pub fn bounds(&self) -> Rect {
        let Some(shown) = self.solution.alphas.bounds_of(|&alpha| alpha > 0.0) else {
            return Rect::default();
        };
        let span = |range: Range<usize>, scale: f32, length: u32| {
            // A pixel has some alpha up to the middles of the samples on either side.
            let first = |at: f32| ((at * scale - 0.5).ceil() as u32).min(length);
            let start = first(range.start as f32 - 0.499);
            (start, first(range.end as f32 + 0.499) - start)
        };
        let ([across, down], part) = (self.scale(), self.part);
        let (x, width) = span(shown.columns(), across, part.width);
        let (y, height) = span(shown.rows(), down, part.height);
        Rect { x: part.x + x, y: part.y + y, width, height }
    }

    /// Writes row `y` of the cut-out into a clear row of the picture's width.
    pub fn row(&self, picture: &Picture, y: usize, out: &mut [[u8; 4]]) {
        let Self { part, solution: Solution { alphas, .. }, .. } = self;
        if !part.rows().contains(&y) {
            return;
        }
        let ([across, down], (width, height)) = (self.scale(), alphas.size());
        let place = |at: usize, scale: f32| ((at as f32 + 0.5) / scale - 0.5).max(0.0);
        let at = place(y - part.y as usize, down);
        let [above, below] = [at, at.ceil()].map(|y| alphas.row((y as usize).min(height - 1)));
        let (own, out) = (&picture.row(y)[part.columns()], &mut out[part.columns()]);

        // Each stretch lies between the middles of two samples.
        let mut start = 0;
        for x in 0..width {
            let next = (x + 1).min(width - 1);
            let middle = ((next as f32 + 0.5) * across - 0.5).ceil() as usize;
            let stretch = start..if next > x { middle.min(own.len()) } else { own.len() };
            start = stretch.end;
            let sum = above[x] + above[next] + below[x] + below[next];
            if sum == 4.0 {
                stretch.for_each(|column| out[column] = faded(own[column], 255));
            } else if sum > 0.0 {
                stretch.for_each(|x| out[x] = self.pixel(own[x], [place(x, across), at]));
            }
        }
    }

    /// The cut-out's pixel at a place among the network's samples.
    fn pixel(&self, own: [u8; 4], at: [f32; 2]) -> [u8; 4] {
        let ([rough], colour) = (between(&self.solution.alphas, at, |alpha| [alpha]), rgb(own));
        let level = |value: f32| (value * 255.0 + 0.5) as u8;
        if own[3] < 255 {
            // The picture was cut out before, and has its own alpha and true colour here.
            return faded(own, level(rough * 255.0 / f32::from(own[3].max(1))));
        }
        let sides = between(&self.solution.sides, at.map(|at| at / 2.0), |sides| sides);
        let [front, back] = split(sides);
        let (apart, detail) = (less(front, back), less(colour, between(&self.seen, at, rgb)));
        let say = (rough.min(1.0 - rough) / SURE).min(1.0);
        let alpha = rough + say * dot(detail, apart) / (dot(apart, apart) + 5.0 * NOISE);
        match level(alpha) {
            alpha @ (0 | 255) => faded(own, alpha),
            _ => {
                let [red, green, blue] = unmixed(colour, alpha, sides).map(level);
                [red, green, blue, level(alpha)]
            }
        }
    }
}

/// A pixel with its alpha multiplied by another. If none is left, its colour is erased too.
pub fn faded(pixel: [u8; 4], alpha: u8) -> [u8; 4] {
    // Whole pixels, and a division by 255 as shifts, so that a loop of these is vectorised.
    let own = u32::from_le_bytes(pixel);
    let product = (own >> 24) * u32::from(alpha) + 128;
    let alpha = (product + (product >> 8)) >> 8;
    if alpha == 0 { 0 } else { own & 0x00ff_ffff | alpha << 24 }.to_le_bytes()
}
