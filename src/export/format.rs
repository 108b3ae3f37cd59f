//! The kinds of file that can be exported. Each is declared here and nowhere else.

use super::cutout::{cutout_png, mask_png_like};
use super::{Export, coco, label_npy, label_png, labels, objects, pictures, segments, vector};
use crate::declare::choices;
use crate::editing::{Annotations, Mask, Workspace};
use crate::error::Result;
use crate::raster::{Metadata, Picture};

choices! {
    /// A kind of exported file. All are at the picture's full size.
    Format {
        /// The label map as a 16-bit grey PNG.
        Labels = "labels",
        /// The label map as a NumPy array of `uint32`.
        Npy = "npy",
        /// Each segment in its mean colour, as a PNG.
        Mean = "mean",
        /// The picture with the segments' borders drawn on it, as a PNG.
        Outlines = "outlines",
        /// One SVG path for each segment.
        Svg = "svg",
        /// One GeoJSON feature for each segment, in pixel coordinates.
        GeoJson = "geojson",
        /// One COCO annotation for each segment.
        Coco = "coco",
        /// The selection in white on black, as a PNG.
        Mask = "mask",
        /// The selected part of the picture on a transparent ground, as a PNG.
        Cutout = "cutout",
    }
}

/// How a format is named, and how it is written.
pub(crate) struct Declaration {
    /// What the page's menus call it, and the type of file that they show beside that.
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "only the page has menus"))]
    pub menu: [&'static str; 2],
    pub suffix: &'static str,
    pub media_type: &'static str,
    pub encoder: Encoder,
}

type Bytes = Result<Vec<u8>>;

/// What a format shows, and the function that writes it.
pub(crate) enum Encoder {
    /// A segmentation.
    Segments(fn(&Export) -> Bytes),
    /// A segmentation, or one picture's objects.
    SegmentsOrObjects(fn(&Export) -> Bytes, fn(&Workspace, &Annotations) -> Bytes),
    /// The shape of a selection, cropped or not.
    Shape(fn(&Metadata, &Mask, bool) -> Bytes),
    /// The pixels of a selection, cropped or not.
    Pixels(fn(&Picture, &Mask, bool) -> Bytes),
}

impl Format {
    pub(crate) fn declaration(self) -> Declaration {
        const PNG: &str = "image/png";
        match self {
            Self::Labels => Declaration {
                menu: ["Label map", "16-bit PNG"],
                suffix: "labels.png",
                media_type: PNG,
                encoder: Encoder::SegmentsOrObjects(
                    |export| label_png(export.labels),
                    |_, annotations| labels::object_png(annotations),
                ),
            },
            Self::Npy => Declaration {
                menu: ["Label map", "NumPy"],
                suffix: "labels.npy",
                media_type: "application/octet-stream",
                encoder: Encoder::SegmentsOrObjects(
                    |export| label_npy(export.labels),
                    |_, annotations| label_npy(&annotations.object_map()),
                ),
            },
            Self::Mean => Declaration {
                menu: ["Mean colours", "PNG"],
                suffix: "mean.png",
                media_type: PNG,
                encoder: Encoder::Segments(|export| {
                    pictures::mean_png(export.picture, export.labels)
                }),
            },
            Self::Outlines => Declaration {
                menu: ["Outlined photograph", "PNG"],
                suffix: "outlines.png",
                media_type: PNG,
                encoder: Encoder::Segments(|export| {
                    pictures::outline_png(export.picture, export.labels)
                }),
            },
            Self::Svg => Declaration {
                menu: ["Outlines", "SVG"],
                suffix: "outlines.svg",
                media_type: "image/svg+xml",
                encoder: Encoder::SegmentsOrObjects(
                    |e| Ok(vector::segments_svg(e.labels, &segments(e.picture, e.labels)?)),
                    objects::svg,
                ),
            },
            Self::GeoJson => Declaration {
                menu: ["Outlines", "GeoJSON"],
                suffix: "outlines.geojson",
                media_type: "application/geo+json",
                encoder: Encoder::SegmentsOrObjects(
                    |e| vector::segments_geojson(e.labels, &segments(e.picture, e.labels)?),
                    objects::geojson,
                ),
            },
            Self::Coco => Declaration {
                menu: ["Annotations", "COCO JSON"],
                suffix: "coco.json",
                media_type: "application/json",
                encoder: Encoder::SegmentsOrObjects(coco::of_segments, objects::coco),
            },
            Self::Mask => Declaration {
                menu: ["mask", "PNG"],
                suffix: "mask.png",
                media_type: PNG,
                encoder: Encoder::Shape(mask_png_like),
            },
            Self::Cutout => Declaration {
                menu: ["cut-out", "PNG"],
                suffix: "cutout.png",
                media_type: PNG,
                encoder: Encoder::Pixels(cutout_png),
            },
        }
    }

    /// What follows the picture's stem and a dot in the name of such a file.
    pub fn suffix(self) -> &'static str {
        self.declaration().suffix
    }

    /// Its media type.
    pub fn media_type(self) -> &'static str {
        self.declaration().media_type
    }

    /// Whether it shows a selection, not the whole segmentation.
    pub fn needs_selection(self) -> bool {
        matches!(self.declaration().encoder, Encoder::Shape(_) | Encoder::Pixels(_))
    }

    /// Whether it can show a picture's objects.
    pub fn takes_objects(self) -> bool {
        matches!(self.declaration().encoder, Encoder::SegmentsOrObjects(..))
    }

    /// The names of the formats that are `wanted`, as a list for a message.
    pub(crate) fn list(wanted: fn(Self) -> bool) -> String {
        Vec::from_iter(Self::ALL.iter().filter(|&&format| wanted(format)).map(|f| f.name()))
            .join(", ")
    }
}
