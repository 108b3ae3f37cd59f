//! How far the whole picture has moved since the last frame, if it shows the same scene.

use crate::raster::{Picture, Plane};

/// The coarsest level has no more pixels than this.
const COARSEST: usize = 1500;

/// The search on it reaches this share of its longer side.
const REACH: usize = 5;

/// Two frames are of one scene if they differ by less than this share of their own contrast, or by
/// less than noise does in a frame that has none.
const MOST_CHANGE: f32 = 0.6;
const NOISE: f32 = 3.0;

/// Across and down, in pixels.
pub type Shift = [isize; 2];

/// Lightness at the working size, and then at half the size again and again.
pub struct Pyramid(Vec<Plane<u8>>);

impl Pyramid {
    pub fn new(picture: &Picture) -> Self {
        let grey = |&[r, g, b, _]: &[u8; 4]| mean([r, g, g, b]);
        let halved = |plane: &Plane<u8>| {
            let (width, height) = plane.size();
            (plane.len() > COARSEST && width.min(height) >= 4).then(|| {
                Plane::from_fn(width / 2, height / 2, |x, y| {
                    let [above, below] = [2 * y, 2 * y + 1].map(|y| &plane.row(y)[2 * x..][..2]);
                    mean([above[0], above[1], below[0], below[1]])
                })
            })
        };
        Self(std::iter::successors(Some(picture.map(grey)), halved).collect())
    }

    /// The shift that best lays the last frame over this one. There is none after a cut.
    pub fn shift_from(&self, last: &Self) -> Option<Shift> {
        if self.0[0].size() != last.0[0].size() {
            return None;
        }
        let mut levels = self.0.iter().zip(&last.0).rev();
        let (now, before) = levels.next()?;
        let (shift, change) = best(now, before, [0; 2], now.width().max(now.height()) / REACH);
        let is_same_scene = change < NOISE + MOST_CHANGE * contrast(now).max(contrast(before));
        let refine = |shift: Shift, (now, before)| best(now, before, shift.map(|at| 2 * at), 1).0;
        is_same_scene.then(|| levels.fold(shift, refine))
    }
}

fn mean(levels: [u8; 4]) -> u8 {
    ((levels.map(u16::from).iter().sum::<u16>() + 2) / 4) as u8
}

/// The mean distance from the mean.
fn contrast(plane: &Plane<u8>) -> f32 {
    let mean_of = |of: &dyn Fn(f32) -> f32| {
        plane.iter().map(|&level| of(level.into())).sum::<f32>() / plane.len() as f32
    };
    let middle = mean_of(&|level| level);
    mean_of(&|level| (level - middle).abs())
}

/// The shift within `reach` of `around` that leaves the least difference, and that difference.
fn best(now: &Plane<u8>, before: &Plane<u8>, around: Shift, reach: usize) -> (Shift, f32) {
    // At least half of each side must overlap.
    let span = |middle: isize, side: usize| {
        let most = (side / 2) as isize;
        (middle - reach as isize).clamp(-most, most)..=(middle + reach as isize).clamp(-most, most)
    };
    let rows = span(around[1], now.height());
    let shifts =
        rows.flat_map(|down| span(around[0], now.width()).map(move |across| [across, down]));
    // Of shifts that fit alike, as on a blank wall, the shortest wins.
    let merit =
        |&([across, down], change): &(Shift, f32)| (change.to_bits(), across.abs() + down.abs());
    shifts
        .map(|shift| (shift, difference(now, before, shift)))
        .min_by_key(merit)
        .unwrap_or_default()
}

/// The mean difference where the two overlap.
fn difference(now: &Plane<u8>, before: &Plane<u8>, [across, down]: Shift) -> f32 {
    let skipped = |shift: isize| shift.max(0) as usize;
    let rows = now.rows().skip(skipped(down)).zip(before.rows().skip(skipped(-down)));
    let (mut sum, mut count) = (0, 0);
    for (now, before) in rows.step_by(1 + now.height() / 64) {
        let pairs = now[skipped(across)..].iter().zip(&before[skipped(-across)..]);
        count += pairs.len();
        sum += u64::from(pairs.map(|(a, &b)| u32::from(a.abs_diff(b))).sum::<u32>());
    }
    sum as f32 / count as f32
}

/// A map moved by a shift. What comes into view is as the nearest pixel was.
pub fn moved(map: &Plane<u32>, [across, down]: Shift) -> Plane<u32> {
    let (width, height) = map.size();
    Plane::par_rows(width, height, |y, row| {
        let source = map.row(y.saturating_add_signed(-down).min(height - 1));
        for (x, value) in row.iter_mut().enumerate() {
            *value = source[x.saturating_add_signed(-across).min(width - 1)];
        }
    })
}
