//! Cells: the contour map's watershed basins. No cell has a contour inside it.

use crate::raster::Plane;
use crate::regions::{Evidence, RegionGraph};

/// Below this strength the map counts as flat, so that its ripples make no basins.
const FLOOR: f32 = 0.02;

pub struct Cells {
    /// Each pixel's cell, numbered from 0 in order of first appearance. Cells are 4-connected.
    pub map: Plane<u32>,
    pub graph: RegionGraph,
}

impl Cells {
    pub fn new(evidence: Evidence) -> Self {
        let (map, count) = basins(evidence.contours);
        Self { graph: RegionGraph::measure(&map, count, evidence), map }
    }
}

/// Each pixel's lowest 4-neighbour, or itself. On level ground the lower index wins.
fn descents(strength: &Plane<f32>) -> Plane<u32> {
    let (width, height) = strength.size();
    Plane::par_rows(width, height, |y, row| {
        // Floats that are not negative have the order of their bits.
        let level = |strength: f32| (strength.to_bits() as i32).max(FLOOR.to_bits() as i32);
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| strength.row(y));
        let (up, down) = (if y > 0 { -(width as i32) } else { 0 }, width as i32);
        let descent = |x: usize, left: (f32, i32), right: f32| {
            let mut best = (level(here[x]), 0);
            for (strength, step) in [left, (above[x], up)] {
                best = if level(strength) <= best.0 && step != 0 {
                    (level(strength), step)
                } else {
                    best
                };
            }
            for (strength, step) in [(right, 1), (below[x], down)] {
                best = if level(strength) < best.0 { (level(strength), step) } else { best };
            }
            ((y * width + x) as i32 + best.1) as u32
        };
        for x in 1..width - 1 {
            row[x] = descent(x, (here[x - 1], -1), here[x + 1]);
        }
        for x in [0, width - 1] {
            row[x] = descent(
                x,
                (here[x.saturating_sub(1)], -i32::from(x > 0)),
                here[(x + 1).min(width - 1)],
            );
        }
    })
}

/// Numbers the basins: pixels whose steepest descents end at one minimum get one number.
fn basins(strength: &Plane<f32>) -> (Plane<u32>, usize) {
    const NUMBERED: u32 = 1 << 31;
    let mut map = descents(strength);
    let links = map.values_mut();
    let mut count = 0;
    for start in 0..links.len() {
        let mut at = start;
        while links[at] & NUMBERED == 0 && links[at] as usize != at {
            at = links[at] as usize;
        }
        if links[at] & NUMBERED == 0 {
            links[at] = NUMBERED | count;
            count += 1;
        }
        let (number, mut on_path) = (links[at], start);
        while on_path != at {
            on_path = std::mem::replace(&mut links[on_path], number) as usize;
        }
    }
    links.iter_mut().for_each(|number| *number &= !NUMBERED);
    (map, count as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ridge_parts_two_basins_and_ripples_part_none() {
        #[rustfmt::skip]
        let strength = Plane::from_rows(7, vec![0.01, 0.0, 0.01, 0.8, 0.9, 0.2, 0.3,
                                                0.0, 0.01, 0.0,  0.8, 0.9, 0.1, 0.2]);
        let (map, count) = basins(&strength);
        assert_eq!((map.row(0), map.row(1), count), (&[0, 0, 0, 0, 1, 1, 1][..], map.row(0), 2));
    }
}
