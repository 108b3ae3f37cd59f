//! Alpha at the size that the matting network works at, as `model/matte_network.py` computes it.

use super::pyramid::{Map, doubled_part, doubled_row, halved, map_of, softened};
use super::sides::{NOISE, Rgb, Sides, dot, estimate, less, rgb, split};
use crate::error::Result;
use crate::model::{Area, Features, Passes, SQUARE};
use crate::raster::{Picture, Plane};

/// How little of the much softened selection, or of its outside, still lets the network decide.
/// Further from the border, a pixel is as it was selected.
const REACH: f32 = 0.004;

/// How far the selection is trusted where it is marked as doubtful.
const DOUBTFUL: f32 = 0.03;

/// Alpha this near to 0 or 1 is taken for it, so that no faint haze is left.
const HAZE: f32 = 0.02;

pub struct Solution {
    pub alphas: Plane<f32>,
    /// At half the size.
    pub sides: Map<8>,
}

/// What the user has said of a pixel, each from 0 to 1.
#[derive(Clone, Copy)]
struct Hints {
    selected: f32,
    /// The selection, much softened.
    wide: f32,
    doubt: f32,
}

#[inline(always)]
fn features(colour: Rgb, sides: Sides, alpha: f32, hints: Hints) -> Features {
    let [front, back] = split(sides);
    let (apart, from_back, from_front) =
        (less(front, back), less(colour, back), less(colour, front));
    let contrast = dot(apart, apart) + NOISE;
    let along = ((dot(from_back, apart) + NOISE * alpha) / contrast).clamp(-0.5, 1.5);
    let (to_back, to_front) =
        (dot(from_back, from_back).sqrt(), dot(from_front, from_front).sqrt());
    let gain = 1.0 / (contrast.sqrt() + 0.1);
    [
        1.0,
        2.0 * along - 1.0,
        2.0 * alpha - 1.0,
        (to_back - to_front) / (to_back + to_front + 0.01),
        from_back[0] * gain,
        from_back[1] * gain,
        from_back[2] * gain,
        2.0 * hints.selected - 1.0,
        from_front[0] * gain,
        from_front[1] * gain,
        from_front[2] * gain,
        to_back / (to_back + 0.05),
        to_front / (to_front + 0.05),
        colour[1],
        2.0 * hints.wide - 1.0,
        hints.doubt,
    ]
}

/// Where the network has a say, from the maps of half the size. That is about half of most pictures.
fn undecided(wide: &Map<1>, doubted: &Map<1>) -> Area {
    let ((width, height), side) = (wide.size(), SQUARE / 2);
    Area::around(&Plane::par_rows(width.div_ceil(side), height.div_ceil(side), |row, marks| {
        for y in row * side..height.min((row + 1) * side + 1) {
            let (wide, doubted) = (wide.row(y), doubted.row(y));
            for (column, mark) in marks.iter_mut().enumerate() {
                // A square's last pixels lie between its own samples and the next square's first.
                let mut samples = column * side..width.min((column + 1) * side + 1);
                *mark = *mark
                    || samples
                        .any(|x| doubted[x][0] > 0.0 || wide[x][0] * (1.0 - wide[x][0]) > 0.0);
            }
        }
    }))
}

/// The network's alpha where it has a say, and beside it the much softened selection at half size.
fn both_passes(
    picture: &Picture,
    selection: &Plane<bool>,
    doubt: &Plane<bool>,
) -> Result<(Solution, Map<1>)> {
    let colours = halved(picture, rgb);
    let [selected, doubted] = [selection, doubt].map(|mask| halved(mask, |on| [f32::from(on)]));
    let (guess, wide) = (softened(&selected, 2), softened(&selected, 4));
    let (mut passes, width) = (Passes::default(), colours.width());

    let sides = estimate(&colours, &guess, |at| 1.0 - (1.0 - DOUBTFUL) * doubted[at][0], 2);
    let change = passes.next(colours.size(), None, &|y, columns, emit| {
        for at in columns.map(|x| y * width + x) {
            let hints =
                Hints { selected: selected[at][0], wide: wide[at][0], doubt: doubted[at][0] };
            emit(features(colours[at], sides[at], guess[at][0], hints));
        }
    })?;
    let guess = map_of(guess.size(), &|y, row| {
        for ((alpha, [old]), change) in row.iter_mut().zip(guess.row(y)).zip(change.row(y)) {
            *alpha = [(old + change).clamp(0.0, 1.0)];
        }
    });

    let mut sides = estimate(&colours, &guess, |_| 1.0, 0);
    // The two spare channels carry the other maps that must be doubled.
    for ((sides, [alpha]), [wide]) in sides.values_mut().iter_mut().zip(&*guess).zip(&*wide) {
        (sides[3], sides[7]) = (*alpha, *wide);
    }
    let area = undecided(&wide, &doubted);
    let change = passes.next(picture.size(), Some(&area), &|y, columns, emit| {
        let (pixels, selection, doubt) = (picture.row(y), selection.row(y), doubt.row(y));
        for (x, sides) in columns.clone().zip(doubled_part(&sides, y, columns)) {
            let (pixel, selected, doubt) = (pixels[x], selection[x], doubt[x]);
            let hints = Hints { selected: selected.into(), wide: sides[7], doubt: doubt.into() };
            emit(features(rgb(pixel), sides, sides[3], hints));
        }
    })?;
    let alphas = Plane::par_rows(picture.width(), picture.height(), |y, row: &mut [f32]| {
        for ((alpha, [old]), change) in
            row.iter_mut().zip(doubled_row(&guess, y)).zip(change.row(y))
        {
            *alpha = (old + change).clamp(0.0, 1.0);
        }
    });
    Ok((Solution { alphas, sides }, wide))
}

/// The object's alpha in an opaque picture.
pub fn solve(picture: &Picture, selection: &Plane<bool>, doubt: &Plane<bool>) -> Result<Solution> {
    let (Solution { alphas, sides }, wide) = both_passes(picture, selection, doubt)?;
    let alphas = Plane::par_rows(picture.width(), picture.height(), |y, row: &mut [f32]| {
        let said = selection.row(y).iter().zip(doubt.row(y));
        let found = alphas.row(y).iter().zip(doubled_row(&wide, y));
        for ((out, (&selected, &doubt)), (alpha, [wide])) in row.iter_mut().zip(said).zip(found) {
            let say = if doubt { 1.0 } else { (wide.min(1.0 - wide) / REACH).min(1.0) };
            let alpha = f32::from(selected) + (alpha - f32::from(selected)) * say;
            *out = ((alpha - HAZE) / (1.0 - 2.0 * HAZE)).clamp(0.0, 1.0);
        }
    });
    Ok(Solution { alphas, sides })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_area_holds_every_pixel_at_which_the_network_has_a_say_and_six_around_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let (width, height) = (random.usize(150..200), random.usize(150..200));
            let [wide, doubted] = [0.5, 1.0].map(|value| {
                let spot = (random.usize(..width / 2), random.usize(..height / 2));
                let at = |x, y| [if (x, y) == spot { value } else { 0.0 }];
                Plane::from_fn(width.div_ceil(2), height.div_ceil(2), at)
            });
            let area = undecided(&wide, &doubted);
            let holds = |x, y| area.columns(y, 1, width).any(|columns| columns.contains(&x));
            for y in 0..height {
                let said = doubled_row(&wide, y).into_iter().zip(doubled_row(&doubted, y));
                for (x, _) in (0..width).zip(said).filter(|(_, said)| *said != ([0.0], [0.0])) {
                    let [xs, ys] = [(x, width), (y, height)]
                        .map(|(at, length)| [at.saturating_sub(6), (at + 6).min(length - 1)]);
                    assert!(xs.iter().all(|&x| ys.iter().all(|&y| holds(x, y))));
                }
            }
            assert!((0..height).any(|y| area.columns(y, 1, width).next().is_none()));
        }
    }

    #[test]
    fn both_passes_match_pytorch() {
        let [picture, expected] = [
            &include_bytes!("../../tests/fixtures/network-input.png")[..],
            include_bytes!("../../tests/fixtures/matting-output.png"),
        ]
        .map(|file| Picture::decode(file).unwrap());
        // As in model/matte_export.py.
        let [selection, doubt] = [(30..70, 20..60), (10..50, 40..70)].map(|(columns, rows)| {
            let inside = |x, y| columns.contains(&x) && rows.contains(&y);
            Plane::from_fn(picture.width(), picture.height(), inside)
        });
        let alphas = both_passes(&picture, &selection, &doubt).unwrap().0.alphas;
        let errors = alphas.iter().zip(expected.iter()).map(|(a, &e)| (a - rgb(e)[0]).abs());
        let worst = errors.fold(0.0, f32::max);
        assert!(alphas.contains(&0.0) && alphas.contains(&1.0) && worst < 0.05, "{worst}");
    }
}
