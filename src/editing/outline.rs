//! Masks as polygons along the edges of their pixels.

use super::mask::{Mask, Run};

/// The corners `[x, y]` of a closed line. The first is not repeated at the end.
pub type Ring = Vec<[u32; 2]>;

/// One 4-connected piece of a mask: its outer ring, then a ring for each hole.
///
/// No ring touches itself, so the polygon is valid by the rules of OGC Simple Features. The outer
/// ring has a positive signed area (clockwise on a screen) and holes a negative one.
pub type Polygon = Vec<Ring>;

impl Mask {
    /// Its exact outline.
    pub fn polygons(&self) -> Vec<Polygon> {
        self.pieces().iter().map(|piece| trace(piece.runs())).collect()
    }

    /// Its outline as SVG path data, which either fill rule draws with the right holes.
    pub fn path(&self) -> String {
        path(&self.polygons(), 0)
    }

    /// The same as [`path`](Self::path), and then a rougher one that is quicker to draw: it stays
    /// within about a thousandth of the picture's longer side.
    pub fn paths(&self) -> [String; 2] {
        let (polygons, (width, height)) = (self.polygons(), self.size());
        [0, width.max(height) as u32 / 1000].map(|tolerance| path(&polygons, tolerance))
    }
}

/// The rings of one 4-connected piece.
///
/// Run `i` has two upright sides: `2i` on its left, walked upwards, and `2i + 1` on its right,
/// walked downwards. Along the line between two rows, the sides that end there pair off from left
/// to right, and each pair is joined by a level stretch of outline.
fn trace(runs: &[Run]) -> Polygon {
    let is_right = |side: usize| side % 2 == 1;
    let column =
        |side: usize| if is_right(side) { runs[side / 2].end } else { runs[side / 2].start };
    let row = |side: usize| runs[side / 2].y;

    let mut next = vec![0; 2 * runs.len()];
    let mut meeting = Vec::new();
    let (mut above, mut below) = (0..0, 0..0);
    for line in row(0)..=row(next.len() - 1) + 1 {
        let sides_below = runs[below.end / 2..].iter().take_while(|run| run.y == line).count() * 2;
        below = below.end..below.end + sides_below;
        meeting.clear();
        meeting.extend(above.chain(below.clone()));
        // Where two pixels meet at a corner, the left side comes first. That joins the pixels and
        // parts the two empty ones, which would otherwise share a ring that touches itself.
        meeting.sort_by_key(|&side| (column(side), is_right(side)));
        for &[a, b] in meeting.as_chunks().0 {
            let a_arrives = is_right(a) == (row(a) < line);
            if a_arrives { next[a] = b } else { next[b] = a }
        }
        above = below.clone();
    }

    let mut rings = Vec::new();
    let mut walked = vec![false; next.len()];
    for mut side in 0..next.len() {
        let mut ring = Ring::new();
        while !std::mem::replace(&mut walked[side], true) {
            let (from, to) = (column(side), column(next[side]));
            if from != to {
                let y = row(side) + u32::from(is_right(side));
                ring.extend([[from, y], [to, y]]);
            }
            side = next[side];
        }
        if !ring.is_empty() {
            rings.push(ring);
        }
    }
    rings
}

/// SVG path data that skips each corner within `tolerance` pixels of the last one drawn.
fn path(polygons: &[Polygon], tolerance: u32) -> String {
    let mut data = String::new();
    for ring in polygons.iter().flatten() {
        let mut pen = ring[0];
        command(&mut data, 'M', &pen.map(i64::from));
        // A short ring keeps more of its corners, or it would vanish.
        let tolerance = tolerance.min(ring.len() as u32 / 16);
        for &corner in &ring[1..] {
            let [dx, dy] = [0, 1].map(|axis| i64::from(corner[axis]) - i64::from(pen[axis]));
            match (dx, dy) {
                _ if dx.abs().max(dy.abs()) <= tolerance.into() => continue,
                (_, 0) => command(&mut data, 'h', &[dx]),
                (0, _) => command(&mut data, 'v', &[dy]),
                _ => command(&mut data, 'l', &[dx, dy]),
            }
            pen = corner;
        }
        data.push('z');
    }
    data
}

fn command(data: &mut String, letter: char, numbers: &[i64]) {
    for (i, &number) in numbers.iter().enumerate() {
        data.push(if i == 0 { letter } else { ' ' });
        data.push_str(itoa::Buffer::new().format(number));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::testing::{drawn, random_mask};
    use super::*;

    fn edges(ring: &Ring) -> impl Iterator<Item = ([u32; 2], [u32; 2])> {
        ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
    }

    fn signed_area(ring: &Ring) -> i64 {
        edges(ring).map(|(a, b)| i64::from(a[0]) * (i64::from(b[1]) - i64::from(a[1]))).sum()
    }

    #[test]
    fn a_hole_is_a_ring_of_its_own() {
        assert_eq!(drawn(&["###", "#.#", "###"]).path(), "M0 0h3v3h-3zM1 2h1v-1h-1z");
    }

    #[test]
    fn pixels_that_meet_at_a_corner_are_two_polygons() {
        assert_eq!(drawn(&["#.", ".#"]).polygons().len(), 2);
    }

    #[test]
    fn a_hole_that_touches_the_outside_at_a_corner_is_still_a_hole() {
        let polygons = drawn(&["##.", "#.#", "###"]).polygons();
        assert_eq!(polygons.len(), 1);
        assert_eq!(polygons[0].iter().map(signed_area).collect::<Vec<_>>(), [8, -1]);
    }

    #[test]
    fn rings_are_simple_and_enclose_exactly_the_mask() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let size = (random.usize(1..14), random.usize(1..14));
            let mask = random_mask(&mut random, size);
            let mut windings = vec![0; size.0 * size.1];
            for polygon in mask.polygons() {
                for (i, ring) in polygon.iter().enumerate() {
                    assert_eq!(signed_area(ring) > 0, i == 0);
                    assert_eq!(ring.iter().collect::<HashSet<_>>().len(), ring.len());
                    for ([x, from], [_, to]) in edges(ring) {
                        for y in from.min(to)..from.max(to) {
                            let left = &mut windings[y as usize * size.0..][..x as usize];
                            left.iter_mut()
                                .for_each(|turns| *turns += if to > from { 1 } else { -1 });
                        }
                    }
                }
            }
            assert_eq!(windings, *mask.to_plane().map(|&inside| i32::from(inside)));
        }
    }
}
