//! The pixels under a line that the user has drawn. A pixel counts if its centre does.

use super::mask::{Mask, Run};
use crate::error::{Result, bail};
use crate::raster::Rect;

/// `[x, y]` in pixels. The pixel at column x and row y covers x to x + 1 and y to y + 1.
pub type Point = [f64; 2];

/// Far outside any picture, and small enough that no product of two overflows or loses a pixel.
const FARTHEST: f64 = 1e9;

/// No point of a pixel is further from its centre, so a brush this wide leaves no gaps.
pub(super) const THINNEST: f64 = 0.7072;

fn check(points: &[Point]) -> Result<()> {
    if let Some([x, y]) = points.iter().find(|point| !point.iter().all(|c| c.abs() <= FARTHEST)) {
        bail!(BadInput, "the point {x},{y} is not a place in or near the picture");
    }
    Ok(())
}

/// The pixels, among `count`, whose centres lie from `low` up to `high`.
fn centres(low: f64, high: f64, count: usize) -> std::ops::Range<u32> {
    let first = |at: f64| (at - 0.5).ceil().clamp(0.0, count as f64) as u32;
    first(low)..first(high)
}

fn run(y: u32, left: f64, right: f64, width: usize) -> Run {
    let columns = centres(left, right, width);
    Run { y, start: columns.start, end: columns.end }
}

/// Where the line from `a` to `b` crosses the height `y`, if it does.
fn crossing(a: Point, b: Point, y: f64) -> Option<f64> {
    ((a[1] <= y) != (b[1] <= y)).then(|| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]))
}

/// The column and row under each point that is in the picture.
pub(super) fn pixels_under(size: (usize, usize), points: &[Point]) -> Result<Vec<[u32; 2]>> {
    check(points)?;
    let inside = |&&[x, y]: &&Point| x.min(y) >= 0.0 && x < size.0 as f64 && y < size.1 as f64;
    Ok(points.iter().filter(inside).map(|point| point.map(|at| at as u32)).collect())
}

/// Those pixels as a mask.
pub(super) fn dots(size: (usize, usize), points: &[Point]) -> Result<Mask> {
    let pixels = pixels_under(size, points)?.into_iter();
    Ok(Mask::of_rects(size, pixels.map(|[x, y]| Rect { x, y, width: 1, height: 1 })))
}

/// The pixels within `radius` of the line through the points.
pub(super) fn line(size: (usize, usize), points: &[Point], radius: f64) -> Result<Mask> {
    check(points)?;
    if !(0.0..=FARTHEST).contains(&radius) {
        bail!(BadInput, "a brush cannot have the radius {radius}");
    }
    let radius = radius.max(THINNEST);
    let mut painted = Mask::empty(size);
    let stretches: Vec<_> = points.iter().zip(points.iter().skip(1).chain(points.last())).collect();
    // In batches, so that a long scribble with a wide brush never holds a run for each of its rows.
    for batch in stretches.chunks(64) {
        let runs = batch.iter().flat_map(|&(&a, &b)| capsule(size, a, b, radius));
        painted = painted.union(&Mask::from_unsorted(size, runs.collect()));
    }
    Ok(painted)
}

/// Two discs and the band between them. That is convex, so it meets each row in one run.
fn capsule(size: (usize, usize), a: Point, b: Point, radius: f64) -> impl Iterator<Item = Run> {
    let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
    let length = (dx * dx + dy * dy).sqrt().max(f64::MIN_POSITIVE);
    let sides = [radius, -radius]
        .map(|reach| [a, b].map(|[x, y]| [x + dy / length * reach, y - dx / length * reach]));
    centres(a[1].min(b[1]) - radius, a[1].max(b[1]) + radius, size.1).map(move |row| {
        let y = f64::from(row) + 0.5;
        let chords =
            [a, b].into_iter().filter(|end| (end[1] - y).abs() <= radius).flat_map(|end| {
                let half = (radius * radius - (end[1] - y).powi(2)).sqrt();
                [end[0] - half, end[0] + half]
            });
        let edges = chords.chain(sides.iter().filter_map(|&[from, to]| crossing(from, to, y)));
        let (left, right) = edges.fold((f64::MAX, f64::MIN), |(l, r), x| (l.min(x), r.max(x)));
        run(row, left, right, size.0)
    })
}

/// The pixels that the loop through the points winds around, however often.
pub(crate) fn enclosed(size: (usize, usize), points: &[Point]) -> Result<Mask> {
    check(points)?;
    // Each crossing as a row, a column, and in `end` whether the loop goes down there.
    let mut crossings = Vec::new();
    for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
        for y in centres(a[1].min(b[1]), a[1].max(b[1]), size.1) {
            if let Some(x) = crossing(a, b, f64::from(y) + 0.5) {
                crossings.push(Run { end: u32::from(b[1] > a[1]), ..run(y, x, x, size.0) });
            }
        }
    }
    crossings.sort();
    let mut runs = Vec::new();
    for row in crossings.chunk_by(|a, b| a.y == b.y) {
        let mut turns = 0;
        for pair in row.windows(2) {
            turns += if pair[0].end == 1 { 1 } else { -1 };
            if turns != 0 {
                runs.push(Run { end: pair[1].start, ..pair[0] });
            }
        }
    }
    Ok(Mask::from_runs(size, runs))
}

#[cfg(test)]
mod tests {
    use super::super::testing::drawn;
    use super::*;

    fn distance([x, y]: Point, a: Point, b: Point) -> f64 {
        let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
        let along = ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy).max(1e-30);
        (a[0] + along.clamp(0.0, 1.0) * dx - x).hypot(a[1] + along.clamp(0.0, 1.0) * dy - y)
    }

    #[test]
    fn a_brush_paints_the_pixels_within_its_radius() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let radius = 1.0 + 6.0 * random.f64();
            let points: Vec<Point> = (0..random.usize(1..5))
                .map(|_| [0; 2].map(|_| 40.0 * random.f64() - 10.0))
                .collect();
            let expected = crate::raster::Plane::from_fn(20, 16, |x, y| {
                let centre = [x as f64 + 0.5, y as f64 + 0.5];
                let mut stretches = points.iter().zip(points.iter().skip(1).chain(points.last()));
                stretches.any(|(&a, &b)| distance(centre, a, b) <= radius)
            });
            assert_eq!(line((20, 16), &points, radius).unwrap(), Mask::from_plane(&expected));
        }
    }

    #[test]
    fn the_finest_brush_still_paints() {
        assert_eq!(line((2, 1), &[[0.1, 0.1]], 0.0).unwrap(), drawn(&["#."]));
    }

    #[test]
    fn a_loop_drawn_twice_round_encloses_what_it_does_once() {
        let triangle = [[0.0, -0.2], [3.2, 3.0], [-5.0, 3.0]];
        for points in [triangle.to_vec(), triangle.repeat(2)] {
            assert_eq!(
                enclosed((4, 4), &points).unwrap(),
                drawn(&["#...", "##..", "###.", "...."])
            );
        }
    }

    #[test]
    fn numbers_that_are_no_place_or_radius_are_errors() {
        assert!(dots((2, 2), &[[f64::NAN, 0.0]]).is_err());
        assert!(enclosed((2, 2), &[[0.0, f64::INFINITY]]).is_err());
        assert!(line((2, 2), &[[0.0, 0.0]], -1.0).is_err());
    }
}
