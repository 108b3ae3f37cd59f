//! The weights of edges, as 16-bit codes that sort by counting.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};

use super::GraphOptions;
use crate::raster::{Colour, Plane};
use crate::regions::{Border, RegionGraph, distance};

/// Weights are whole numbers of these steps, so that they compare exactly.
pub const STEPS_PER_UNIT: f32 = 4096.0;

/// Of a float's 23 bits of mantissa, a weight keeps 12.
const DROPPED_BITS: u32 = 11;

/// The code of an edge that would leave the picture.
pub const ABSENT: u16 = u16::MAX;

/// Quantises a weight: its code is the top 16 bits that vary in the float 1 + weight, so small
/// weights get fine steps. Uniform steps would be too coarse. A component of n pixels stops growing
/// at a gap of κ/n between weights, so steps of 1/16 would stop every component larger than 16 κ.
fn code(weight: f32) -> u16 {
    let code = ((1.0 + weight).to_bits() - 1_f32.to_bits()) >> DROPPED_BITS;
    code.min(u32::from(ABSENT) - 1) as u16
}

/// The weight of a code, in whole steps.
pub fn steps(code: usize) -> u32 {
    let weight = f32::from_bits(((code as u32) << DROPPED_BITS) + 1_f32.to_bits()) - 1.0;
    (weight * STEPS_PER_UNIT) as u32
}

/// Each border's code. Neighbouring cells differ far more than neighbouring pixels, so here colour
/// counts for a hundredth, and one κ suits both graphs.
pub fn of_cells(cells: &RegionGraph, options: GraphOptions) -> Vec<u16> {
    let weight = |border: &Border| {
        let [a, b] = border.ends.map(|end| cells.regions[end as usize].mean_colour());
        options.colour_weight as f32 * distance(a, b) / 100.0
            + options.contour_weight as f32 * border.mean_contour()
    };
    cells.borders.iter().map(weight).map(code).collect()
}

/// The codes of each pixel's edges: right, down, down and right, and down and left.
///
/// As in the authors' program, all four grow heavier for each direction in which the binary
/// contour map changes there.
pub fn of_pixels(
    colours: &Plane<Colour>,
    contours: Option<&Plane<bool>>,
    options: GraphOptions,
) -> Plane<[u16; 4]> {
    let (width, height) = colours.size();
    let (colour, contour) = (options.colour_weight as f32, options.contour_weight as f32);
    Plane::<[u16; 4]>::par_rows(width, height, |y, row| {
        let lines = [y, (y + 1).min(height - 1)];
        let changes = contours.map_or_else(|| vec![0; width], |map| changes(map, lines));
        let squares = dispatch!(Level::baseline(), simd => squared_distances(simd, colours, lines));
        for ((codes, squares), changes) in row.iter_mut().zip(squares).zip(changes) {
            *codes = squares.map(|square| code(colour * square.sqrt() + contour * changes as f32));
        }
        (row[0][3], row[width - 1][0], row[width - 1][2]) = (ABSENT, ABSENT, ABSENT);
        if y == height - 1 {
            row.iter_mut().for_each(|codes| codes[1..].fill(ABSENT));
        }
    })
}

fn changes(contours: &Plane<bool>, lines: [usize; 2]) -> Vec<u8> {
    map_ends(contours, lines, |own, ends| ends.iter().map(|&end| u8::from(end != own)).sum())
}

#[inline(always)]
fn squared_distances<S: Simd>(simd: S, colours: &Plane<Colour>, lines: [usize; 2]) -> Vec<Colour> {
    map_ends(colours, lines, |own, ends| {
        let [a, b, c, d] = ends.map(|end| {
            let apart = f32x4::simd_from(simd, end) - f32x4::simd_from(simd, own);
            apart * apart
        });
        // Transposed, so that one sum of three channels serves all four edges.
        let (low, high) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
        (low[0].zip_low(low[1]) + low[0].zip_high(low[1]) + high[0].zip_low(high[1])).into()
    })
}

/// The `value` of each pixel in the first of two `lines`, given the far ends of its edges. Past
/// the picture's side, the nearest pixel stands in.
#[inline(always)]
fn map_ends<T: Copy, U: Clone + Default>(
    plane: &Plane<T>,
    lines: [usize; 2],
    value: impl Fn(T, [T; 4]) -> U,
) -> Vec<U> {
    let ([here, below], last) = (lines.map(|y| plane.row(y)), plane.width() - 1);
    let mut values = vec![U::default(); plane.width()];
    for (out, (here, below)) in values[1..].iter_mut().zip(here.windows(3).zip(below.windows(3))) {
        *out = value(here[1], [here[2], below[1], below[2], below[0]]);
    }
    for x in [0, last] {
        let (left, right) = (x.saturating_sub(1), (x + 1).min(last));
        values[x] = value(here[x], [here[right], below[x], below[right], below[left]]);
    }
    values
}
