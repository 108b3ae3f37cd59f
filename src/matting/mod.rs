//! Cutting an object out of its picture, with soft alpha and none of the background's colour.
//!
//! ```
//! use cmmh::editing::Mask;
//! use cmmh::export::Framing;
//! use cmmh::matting::{Cutout, Edge};
//!
//! # let picture = cmmh::Picture::from_rgba(2, 1, vec![255; 8])?;
//! # let mask_file = cmmh::export::label_png(&cmmh::LabelMap::new(2, 1, vec![0, 1])?)?;
//! let selection = Mask::from_picture(&cmmh::Picture::decode(&mask_file)?);
//! let cutout = Cutout::new(&picture, &selection, None, Edge::Matte)?;
//! let framing = Framing { crop: true, padding: 20, background: Some([255; 3]) };
//! let png = cutout.png(&picture, framing)?;
//! # Ok::<(), cmmh::Error>(())
//! ```

mod alpha;
mod feather;
mod matte;
mod pyramid;
mod sides;
#[cfg(test)]
mod tests;

use crate::declare::choices;
use crate::editing::Mask;
use crate::error::{Result, bail};
use crate::parallel::on_pool;
use crate::raster::{Metadata, Picture, Plane, Rect};
use feather::Feather;
use matte::Matte;

choices! {
    /// How a cut-out ends.
    Edge {
        /// Where the object does, with soft alpha in hair and none of the background's colour.
        Matte = "matte",
        /// Where the selection does, smoothed over about two pixels, in the picture's own colours.
        Hard = "hard",
    }
}

/// An object that has been cut out. It does not hold the picture, so its methods take that again.
pub struct Cutout {
    size: (usize, usize),
    bounds: Rect,
    rows: Rows,
}

enum Rows {
    Matte(Matte),
    Hard(Feather),
}

impl Cutout {
    /// Cuts out the object that `selection` roughly covers. Alpha is in doubt near its border, and
    /// everywhere in `doubt`.
    pub fn new(
        picture: &Picture,
        selection: &Mask,
        doubt: Option<&Mask>,
        edge: Edge,
    ) -> Result<Self> {
        let (size, nowhere) = (picture.size(), Mask::empty(picture.size()));
        let doubt = doubt.unwrap_or(&nowhere);
        selection.check_size(size).and(doubt.check_size(size))?;
        if selection.is_empty() {
            bail!(BadInput, "nothing is selected");
        }
        if edge == Edge::Matte {
            let matte = on_pool(|| Matte::new(picture, selection, doubt))?;
            // The network takes a selection of a few pixels for a slip of the hand.
            if let bounds @ Rect { width: 1.., .. } = matte.bounds() {
                return Ok(Self { size, bounds, rows: Rows::Matte(matte) });
            }
        }
        let feather = Feather::new(selection);
        Ok(Self { size, bounds: feather.bounds(), rows: Rows::Hard(feather) })
    }

    /// The rectangle outside which it is fully transparent.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// A part of it as RGBA with straight alpha. What is cut away is erased, and not just hidden.
    pub fn pixels(&self, picture: &Picture, part: Rect) -> Result<Picture> {
        self.check_fit(picture)?;
        if part.within(self.size) != Some(part) {
            bail!(
                BadInput,
                "{}×{} pixels there do not lie in the picture",
                part.width,
                part.height
            );
        }
        let pixels = Plane::par_rows(part.size().0, part.size().1, |y, out: &mut [[u8; 4]]| {
            let mut row = vec![[0; 4]; self.size.0];
            self.row(picture, part.y as usize + y, &mut row);
            out.copy_from_slice(&row[part.columns()]);
        });
        Ok(Picture::new(pixels, Metadata::default()))
    }

    /// Writes row `y` into a clear row of the picture's width.
    pub(crate) fn row(&self, picture: &Picture, y: usize, out: &mut [[u8; 4]]) {
        match &self.rows {
            Rows::Matte(matte) => matte.row(picture, y, out),
            Rows::Hard(feather) => feather.row(picture, y, out),
        }
    }

    pub(crate) fn check_fit(&self, picture: &Picture) -> Result<()> {
        Mask::empty(self.size).check_size(picture.size())
    }
}
