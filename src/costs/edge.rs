//! The edge cost (eq. 2), for all layers at once: a pixel holds one bit for each.

use std::ops::{BitAnd, BitOr};

use super::{CostOptions, CostTable, Term};
use crate::error::Result;
use crate::hypotheses::Volume;
use crate::progress::Progress;
use crate::raster::Plane;

/// What eq. 2 sees at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Agreement {
    /// Neither a border nor a contour.
    Neither,
    /// Both, or one within the tolerance of the other. It costs nothing.
    Both,
    /// A border with no contour. It costs 1.
    BorderOnly,
    /// A contour with no border. It costs 1.
    ContourOnly,
}

/// E_S: the layers in which a 4-neighbour of the pixel lies in another segment.
fn borders(volume: &Volume) -> Plane<u64> {
    let table = |atom| volume.layers.iter().map(move |layer| layer.segments.parts[atom]);
    let segments: Vec<Vec<u32>> =
        (0..volume.atom_count()).map(|atom| table(atom).collect()).collect();
    let (width, height) = volume.atoms.size();
    Plane::par_rows(width, height, |y, row| {
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| volume.atoms.row(y));
        let mut last = ([0, 0], 0);
        for (x, bits) in row.iter_mut().enumerate() {
            for other in
                [here[x.saturating_sub(1)], above[x], below[x], here[(x + 1).min(width - 1)]]
            {
                if other == here[x] {
                    continue;
                }
                let pair = [other.min(here[x]), other.max(here[x])];
                if last.0 != pair {
                    let layers = segments[pair[0] as usize].iter().zip(&segments[pair[1] as usize]);
                    last =
                        (pair, layers.rev().fold(0, |bits, (a, b)| bits << 1 | u64::from(a != b)));
                }
                *bits |= last.1;
            }
        }
    })
}

/// Combines each pixel with those up to `before` to its left and above, and `after` the other way.
fn window<T>(
    map: &Plane<T>,
    before: usize,
    after: usize,
    combine: impl Fn(T, T) -> T + Sync,
) -> Plane<T>
where
    T: Copy + Default + Send + Sync,
{
    let (width, height) = map.size();
    let fold = |into: &mut [T], from: &[T]| {
        into.iter_mut().zip(from).for_each(|(a, &b)| *a = combine(*a, b))
    };
    Plane::par_rows(width, height, |y, row| {
        let mut line = map.row(y).to_vec();
        (y.saturating_sub(before)..=(y + after).min(height - 1))
            .for_each(|y| fold(&mut line, map.row(y)));
        row.copy_from_slice(&line);
        (1..=before.min(width)).for_each(|shift| fold(&mut row[shift..], &line));
        (1..=after.min(width)).for_each(|shift| fold(row, &line[shift..]));
    })
}

/// E_R as it is compared, and the layers in which |E_S − E_R| is 1.
///
/// As in the authors' program, both maps are dilated 5×5 and their difference is eroded 2×2, so
/// that a border one pixel from a contour costs nothing.
fn compare(
    volume: &Volume,
    contours: &Plane<bool>,
    options: CostOptions,
) -> (Plane<bool>, Plane<u64>) {
    let (reach, erosion) = if options.literal { (0, 0) } else { (2, 1) };
    let contours = window(contours, reach, reach, BitOr::bitor);
    let mut differences = window(&borders(volume), reach, reach, BitOr::bitor);
    let all = u64::MAX >> (64 - volume.layers.len());
    for (bits, &contour) in differences.values_mut().iter_mut().zip(contours.iter()) {
        *bits ^= if contour { all } else { 0 };
    }
    (contours, window(&differences, 0, erosion, BitAnd::bitand))
}

/// Where a segment's border and the contours disagree, over its length of contour (at least 1).
pub fn edge_cost(
    volume: &Volume,
    contours: &Plane<bool>,
    options: CostOptions,
    progress: Progress,
) -> Result<Term> {
    let (contours, differences) = compare(volume, contours, options);
    progress.check()?;
    let layers = volume.layers.len();
    let mut wrong = vec![0u32; volume.atom_count() * layers];
    let mut reference = vec![0u32; volume.atom_count()];
    let mut at = 0;
    while at < differences.len() {
        let (atom, mut bits, start) = (volume.atoms[at], differences[at], at);
        while at < differences.len() && (volume.atoms[at], differences[at]) == (atom, bits) {
            reference[atom as usize] += u32::from(contours[at]);
            at += 1;
        }
        while bits != 0 {
            wrong[atom as usize * layers + bits.trailing_zeros() as usize] += (at - start) as u32;
            bits &= bits - 1;
        }
    }

    progress.check()?;
    let ratios = |index: usize| {
        let segments = &volume.layers[index].segments;
        let mut sums = vec![(0, 0); segments.count];
        for (atom, &segment) in segments.parts.iter().enumerate() {
            sums[segment as usize].0 += wrong[atom * layers + index];
            sums[segment as usize].1 += reference[atom];
        }
        sums.iter().map(|&(wrong, reference)| wrong as f32 / reference.max(1) as f32).collect()
    };
    Ok(Term::of_paper(
        CostTable::from_segments(volume, &Vec::from_iter((0..layers).map(ratios))),
        volume,
        options,
    ))
}

/// One layer's borders against the contours, as [`edge_cost`] counts them.
pub fn agreement(
    volume: &Volume,
    contours: &Plane<bool>,
    layer: usize,
    options: CostOptions,
) -> Plane<Agreement> {
    let (contours, differences) = compare(volume, contours, options);
    let case = |(&contour, bits): (&bool, &u64)| match (contour, bits >> layer & 1 == 1) {
        (false, false) => Agreement::Neither,
        (true, false) => Agreement::Both,
        (false, true) => Agreement::BorderOnly,
        (true, true) => Agreement::ContourOnly,
    };
    Plane::from_rows(contours.width(), contours.iter().zip(differences.iter()).map(case).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costs(literal: bool) -> CostTable {
        let split_at = |at: usize| Vec::from_iter((0..30).map(|x| u32::from(x >= at)));
        let volume =
            Volume::of_greys(30, &[0.0; 30], &[&split_at(10), &split_at(22), &split_at(0)]);
        edge_cost(
            &volume,
            &Plane::from_fn(30, 1, |x, _| x == 10),
            CostOptions { literal },
            Progress::default(),
        )
        .unwrap()
        .raw
    }

    #[test]
    fn a_border_on_a_contour_is_free_and_a_stray_or_missing_one_is_not() {
        // The first atom's segment holds the contour (5 pixels) and half of the stray border.
        assert_eq!(costs(false).row(0), [0.0, (4.0 + 3.0) / 5.0, 4.0 / 5.0]);
    }

    #[test]
    fn taken_literally_even_a_border_on_a_contour_costs() {
        assert_eq!(costs(true).row(0), [1.0, 2.0, 1.0]);
    }
}
