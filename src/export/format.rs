//! The kinds of file that can be exported.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, bail};

/// A kind of exported file. All are at the picture's full size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The label map as a 16-bit grey PNG.
    Labels,
    /// The label map as a NumPy array of `uint32`.
    Npy,
    /// Each segment in its mean colour, as a PNG.
    Mean,
    /// The picture with the segments' borders drawn on it, as a PNG.
    Outlines,
    /// One SVG path for each segment.
    Svg,
    /// One GeoJSON feature for each segment, in pixel coordinates.
    GeoJson,
    /// One COCO annotation for each segment.
    Coco,
    /// The selection in white on black, as a PNG.
    Mask,
    /// The selected part of the picture on a transparent ground, as a PNG.
    Cutout,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 9] = [
        Self::Labels,
        Self::Npy,
        Self::Mean,
        Self::Outlines,
        Self::Svg,
        Self::GeoJson,
        Self::Coco,
        Self::Mask,
        Self::Cutout,
    ];

    /// Its name on the command line and in the package.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// What follows the picture's stem and a dot in the name of such a file.
    pub fn suffix(self) -> &'static str {
        self.facts().1
    }

    /// Its media type.
    pub fn media_type(self) -> &'static str {
        self.facts().2
    }

    /// Whether it shows a selection, not the whole segmentation.
    pub fn needs_selection(self) -> bool {
        matches!(self, Self::Mask | Self::Cutout)
    }

    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Labels => ("labels", "labels.png", "image/png"),
            Self::Npy => ("npy", "labels.npy", "application/octet-stream"),
            Self::Mean => ("mean", "mean.png", "image/png"),
            Self::Outlines => ("outlines", "outlines.png", "image/png"),
            Self::Svg => ("svg", "outlines.svg", "image/svg+xml"),
            Self::GeoJson => ("geojson", "outlines.geojson", "application/geo+json"),
            Self::Coco => ("coco", "coco.json", "application/json"),
            Self::Mask => ("mask", "mask.png", "image/png"),
            Self::Cutout => ("cutout", "cutout.png", "image/png"),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let Some(format) = Self::ALL.into_iter().find(|format| format.name() == name) else {
            let names = Self::ALL.map(Self::name).join(", ");
            bail!(BadOption, "unknown format \"{name}\": the formats are {names}");
        };
        Ok(format)
    }
}
