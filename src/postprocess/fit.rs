//! Fitting borders found at the working size to the full-size picture.
//!
//! Near a border, the working pixels around each full-size pixel vote for its label.

use fearless_simd::{Level, dispatch};

use super::ballot::{Voters, marked};
use super::number::numbered;
use crate::declare::options;
use crate::error::Result;
use crate::preprocess::Working;
use crate::progress::Progress;
use crate::raster::{LabelMap, Picture, Plane, Rect};
use crate::regions::{Components, runs};

options! {
    FitOptions for Labels {
        /// Whether borders move by a pixel or two to where the colour changes. They always do in a
        /// picture that is larger than the working size.
        snap "Snap borders to edges": bool = true;
    }
}

/// The working pixel in which a full-size pixel's centre lies, and how far from its centre.
fn locate(at: usize, full: usize, working: usize) -> (usize, f32) {
    let place = (at as f64 + 0.5) * working as f64 / full as f64;
    (place as usize, (place.fract() - 0.5) as f32)
}

/// Whether a 4-neighbour of each pixel has another label.
fn on_border(labels: &Plane<u32>) -> Plane<bool> {
    let (width, height) = labels.size();
    Plane::par_rows(width, height, |y, row| {
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| labels.row(y));
        for (span, label) in runs(here) {
            row[span.start] |= span.start > 0;
            row[span.end - 1] |= span.end < width;
            for others in [above, below] {
                for (part, _) in runs(&others[span.clone()]).filter(|run| run.1 != label) {
                    row[span.start..][part].fill(true);
                }
            }
        }
    })
}

/// Gives the rows of a labelling at the picture's size.
struct Enlarger<'a> {
    labels: &'a Plane<u32>,
    picture: &'a Picture,
    /// The part of the picture that the labels cover. Columns below count from its left.
    covers: Rect,
    /// The first full-size column of each working column.
    starts: Vec<usize>,
    /// How far each full-size column lies from the middle of its working column.
    across: Vec<f32>,
    /// The pixels on a border, and the voters. None if borders stay where they are.
    election: Option<(Plane<bool>, Voters)>,
    progress: Progress<'a>,
}

impl<'a> Enlarger<'a> {
    fn new(
        labels: &'a Plane<u32>,
        working: &Working,
        picture: &'a Picture,
        options: FitOptions,
        progress: Progress<'a>,
    ) -> Self {
        let (width, full_width) = (labels.width(), working.covers.size().0);
        let start = |x: u64| (2 * x * full_width as u64 + width as u64 - 1) / (2 * width as u64);
        let election = (options.snap || labels.size() != working.covers.size()).then(|| {
            let border = on_border(labels);
            let voters = Voters::new(labels, &border, &working.picture);
            (border, voters)
        });
        Self {
            labels,
            picture,
            covers: working.covers,
            starts: (0..=width as u64).map(|x| start(x) as usize).collect(),
            across: (0..full_width).map(|x| locate(x, full_width, width).1).collect(),
            election,
            progress,
        }
    }

    /// Writes a row, with 0 where the picture is fully transparent. Once cancelled, it does nothing.
    fn fill(&self, full_y: usize, row: &mut [u32]) {
        if self.progress.check().is_err() {
            return;
        }
        let Self { labels, picture, covers, starts, across, .. } = self;
        if !covers.rows().contains(&full_y) {
            return row.fill(0);
        }
        row[..covers.columns().start].fill(0);
        row[covers.columns().end..].fill(0);
        let (row, pixels) = (&mut row[covers.columns()], &picture.row(full_y)[covers.columns()]);
        let (y, down) = locate(full_y - covers.rows().start, covers.size().1, labels.height());
        for (span, label) in runs(labels.row(y)) {
            row[starts[span.start]..starts[span.end]].fill(label);
        }
        if let Some((border, voters)) = &self.election {
            let (near, voters) = (beside(border, y), voters.for_row(y, down));
            dispatch!(Level::baseline(), simd => {
                for x in marked(&near) {
                    let ballot = voters.ballot(simd, x);
                    for full_x in starts[x]..starts[x + 1] {
                        row[full_x] = ballot.winner(pixels[full_x], across[full_x]);
                    }
                }
            });
        }
        for (label, &pixel) in row.iter_mut().zip(pixels) {
            *label = if u32::from_le_bytes(pixel) >> 24 == 0 { 0 } else { *label };
        }
    }
}

/// Whether each pixel of row `y`, or a 4-neighbour of it, is marked.
fn beside(marks: &Plane<bool>, y: usize) -> Vec<bool> {
    let [above, here, below] =
        [y.saturating_sub(1), y, (y + 1).min(marks.height() - 1)].map(|y| marks.row(y));
    let mut near: Vec<bool> =
        above.iter().zip(below).zip(here).map(|((a, b), h)| a | b | h).collect();
    near[1..].iter_mut().zip(here).for_each(|(near, left)| *near |= left);
    near.iter_mut().zip(&here[1..]).for_each(|(near, right)| *near |= right);
    near
}

/// Carries labels of the working picture over to the whole one, with 0 where that is fully
/// transparent. No label is 0 to begin with.
pub fn enlarged(
    labels: &Plane<u32>,
    working: &Working,
    picture: &Picture,
    options: FitOptions,
    progress: Progress,
) -> Result<Plane<u32>> {
    let enlarger = Enlarger::new(labels, working, picture, options, progress);
    let full = Plane::par_rows(picture.width(), picture.height(), |y, row| enlarger.fill(y, row));
    progress.check().map(|()| full)
}

/// Turns labels of the working picture, none of them 0, into numbered regions of the whole one.
pub fn fit(
    labels: &Plane<u32>,
    working: &Working,
    picture: &Picture,
    options: FitOptions,
    progress: Progress,
) -> Result<LabelMap> {
    let enlarger = Enlarger::new(labels, working, picture, options, progress);
    let components = Components::of_rows(picture.size(), &|y, row| enlarger.fill(y, row));
    drop(enlarger);
    progress.check()?;
    let covered = working.covers.width * working.covers.height;
    Ok(numbered(&components, (covered as f32 / labels.len() as f32).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(width: usize, height: usize, light: impl Fn(usize, usize) -> bool) -> Picture {
        let pixels = Plane::from_fn(width, height, |x, y| {
            if light(x, y) { [200, 200, 200, 255] } else { [40, 40, 40, 255] }
        });
        Picture::from_rgba(width, height, pixels.as_flattened().to_vec()).unwrap()
    }

    #[test]
    fn a_pixel_is_on_a_border_if_one_beside_it_has_another_label() {
        let labels = Plane::from_rows(4, vec![1, 1, 1, 1, 1, 1, 1, 2, 3, 1, 1, 2]);
        assert_eq!(
            *on_border(&labels).map(|&on| u8::from(on)),
            [0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1]
        );
    }

    #[test]
    fn a_border_one_pixel_out_moves_to_the_change_of_colour() {
        let picture = grey(20, 8, |x, _| x >= 10);
        let labels = Plane::from_fn(20, 8, |x, _| 1 + u32::from(x >= 11));
        let working = Working { picture: picture.clone().into(), covers: Rect::whole((20, 8)) };
        let fitted =
            fit(&labels, &working, &picture, FitOptions { snap: true }, Progress::default())
                .unwrap();
        assert_eq!(*fitted, Plane::from_fn(20, 8, |x, _| 1 + u32::from(x >= 10)));
    }

    #[test]
    fn an_enlarged_border_follows_the_picture_and_not_the_blocks() {
        let light = |x: usize, y: usize| 3 * x > 100 + y;
        let working = grey(16, 16, |x, y| light(7 * x + 3, 7 * y + 3));
        let labels = working.map(|pixel| pixel[0].into());
        let fitted = fit(
            &labels,
            &Working { picture: working.into(), covers: Rect::whole((112, 112)) },
            &grey(112, 112, light),
            FitOptions { snap: false },
            Progress::default(),
        )
        .unwrap();
        assert_eq!(*fitted, Plane::from_fn(112, 112, |x, y| 1 + u32::from(light(x, y))));
    }
}
