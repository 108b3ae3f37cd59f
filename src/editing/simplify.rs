//! Outlines with few corners, which still hold the middles of exactly the same pixels.

use super::drawing::Point;
use super::mask::Mask;
use super::outline::Ring;

/// A place in half pixels.
type Half = [i64; 2];

/// A side stands for at most this many points of the exact outline, which bounds the time.
const LONGEST: usize = 96;

/// A corner may lie this share of the way from a side to the nearest pixel's middle. The rest is
/// left for programs that round.
const SLACK: f64 = 0.8;

/// A ring is joined to the nearest of about this many corners of the first.
const ANCHORS: usize = 200;

impl Mask {
    /// For each 4-connected piece, its outer ring and then one for each hole.
    pub(crate) fn simple_polygons(&self) -> Vec<Vec<Vec<Point>>> {
        self.polygons().iter().map(|rings| rings.iter().map(simplified).collect()).collect()
    }

    /// One loop around all of it. Its pieces and holes are joined by bridges of no width.
    pub(crate) fn single_loop(&self) -> Vec<Point> {
        let mut rings = self.simple_polygons().concat();
        let Some(longest) = (0..rings.len()).max_by_key(|&at| rings[at].len()) else {
            return Vec::new();
        };
        let main = rings.swap_remove(longest);
        let mut detours = vec![Vec::new(); main.len()];
        for ring in &rings {
            let some = |ring: &[Point], most: usize| (0..ring.len()).step_by(1 + ring.len() / most);
            let pairs = some(&main, ANCHORS).flat_map(|a| some(ring, 16).map(move |b| (a, b)));
            let apart = |&(a, b): &(usize, usize)| {
                let [across, down] = [0, 1].map(|axis| 2.0 * (main[a][axis] - ring[b][axis]));
                (across * across + down * down) as u64
            };
            let (anchor, entry) = pairs.min_by_key(apart).unwrap_or_default();
            detours[anchor].extend([&ring[entry..], &ring[..=entry], &[main[anchor]]].concat());
        }
        main.iter().zip(detours).flat_map(|(&corner, more)| [vec![corner], more].concat()).collect()
    }
}

/// Takes the longest side that fits, again and again. Sides end at the corners of the ring, or
/// halfway between two.
fn simplified(ring: &Ring) -> Vec<Point> {
    let corners = ring.iter().chain(&ring[..1]).map(|corner| corner.map(|at| 2 * i64::from(at)));
    let mut points: Vec<Half> = Vec::new();
    for corner in corners {
        let middle = points.last().map(|last| [0, 1].map(|axis| (last[axis] + corner[axis]) / 2));
        points.extend(middle.into_iter().chain([corner]));
    }
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < points.len() - 1 {
        kept.push(points[at].map(|half| half as f64 / 2.0));
        let ahead = &points[at..points.len().min(at + LONGEST)];
        let stairs = &ahead[..staircase(ahead)];
        at += (1..stairs.len()).rfind(|&end| fits(&stairs[..=end])).unwrap_or(1);
    }
    kept
}

/// How many of the first points go one way across and one way down.
fn staircase(points: &[Half]) -> usize {
    let mut ways = [0; 2];
    let goes_on = |pair: &&[Half]| {
        let axis = usize::from(pair[0][0] == pair[1][0]);
        let way = (pair[1][axis] - pair[0][axis]).signum();
        std::mem::replace(&mut ways[axis], way) != -way
    };
    1 + points.windows(2).take_while(goes_on).count()
}

/// Whether a straight side from the first point to the last passes each pixel's middle on the same
/// side as the staircase does.
fn fits(stairs: &[Half]) -> bool {
    let (from, to) = (stairs[0], stairs[stairs.len() - 1]);
    let (across, down) = (to[0] - from[0], to[1] - from[1]);
    let most = (SLACK * (across.abs() + down.abs()) as f64) as i64;
    stairs.iter().all(|[x, y]| (across * (y - from[1]) - down * (x - from[0])).abs() <= most)
}

#[cfg(test)]
mod tests {
    use super::super::drawing::{enclosed, line};
    use super::super::testing::{drawn, random_mask};

    #[test]
    fn a_rectangle_has_four_corners_and_a_disc_few() {
        assert_eq!(drawn(&["####"; 3]).single_loop(), [[0., 0.], [4., 0.], [4., 3.], [0., 3.]]);
        let disc = line((220, 220), &[[110.0, 110.0]], 100.0).unwrap();
        assert!(2 * disc.single_loop().len() < disc.polygons()[0][0].len());
        assert_eq!(enclosed(disc.size(), &disc.single_loop()).unwrap(), disc);
    }

    #[test]
    fn the_single_loop_holds_exactly_the_mask() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..400 {
            let size = (random.usize(1..40), random.usize(1..40));
            let points = [(); 3].map(|()| [size.0, size.1].map(|side| random.f64() * side as f64));
            let smooth = line(size, &points, random.f64() * 9.0).unwrap();
            for mask in [random_mask(&mut random, size), smooth] {
                assert_eq!(enclosed(size, &mask.single_loop()).unwrap(), mask);
            }
        }
    }
}
