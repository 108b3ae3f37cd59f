//! The kinds of file that can be exported. Each is declared here and nowhere else.

use super::coco::{self, Masks};
use super::cutout::{Framing, mask_png_like};
use super::objects::Kept;
use super::{Export, label_npy, label_png, labels, pictures, segments, table, vector, yolo};
use crate::declare::choices;
use crate::editing::Mask;
use crate::error::{Result, bail};
use crate::matting::Cutout;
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
        /// One COCO annotation for each segment: polygons, or run-length code if it has holes.
        Coco = "coco",
        /// The same, all in run-length code.
        CocoRle = "coco-rle",
        /// YOLO's labels: a class and a polygon for each object.
        Yolo = "yolo",
        /// Each pixel's class, as a PNG.
        Classes = "classes",
        /// The area, centroid, box and mean intensity of each segment, as CSV.
        Csv = "csv",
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
    /// The functions that write what it can show: a segmentation, a picture's objects, a selection.
    pub segments: Option<fn(&Export) -> Bytes>,
    pub objects: Option<fn(&Kept) -> Bytes>,
    pub selection: Option<OfSelection>,
    /// Whether it needs the picture's pixels to show objects or a selection.
    #[cfg_attr(
        not(target_arch = "wasm32"),
        expect(dead_code, reason = "a caller has them anyway")
    )]
    pub needs_pixels: bool,
}

type Bytes = Result<Vec<u8>>;

pub(crate) enum OfSelection {
    /// Its shape, cropped or not.
    Shape(fn(&Metadata, &Mask, bool) -> Bytes),
    /// Its pixels.
    Pixels(fn(&Cutout, &Picture, Framing) -> Bytes),
}

impl Format {
    pub(crate) fn declaration(self) -> Declaration {
        const PNG: &str = "image/png";
        const JSON: &str = "application/json";
        let named = |menu, suffix, media_type| {
            let (segments, objects, selection, needs_pixels) = (None, None, None, false);
            Declaration { menu, suffix, media_type, segments, objects, selection, needs_pixels }
        };
        match self {
            Self::Labels => Declaration {
                segments: Some(|export| label_png(export.labels)),
                objects: Some(|kept| labels::object_png(kept.numbering, kept.annotations)),
                ..named(["Label map", "16-bit PNG"], "labels.png", PNG)
            },
            Self::Npy => Declaration {
                segments: Some(|export| label_npy(export.labels)),
                objects: Some(|kept| label_npy(&kept.annotations.object_map())),
                ..named(["Label map", "NumPy"], "labels.npy", "application/octet-stream")
            },
            Self::Mean => Declaration {
                segments: Some(|export| pictures::mean_png(export.picture, export.labels)),
                ..named(["Mean colours", "PNG"], "mean.png", PNG)
            },
            Self::Outlines => Declaration {
                segments: Some(|export| pictures::outline_png(export.picture, export.labels)),
                ..named(["Outlined photograph", "PNG"], "outlines.png", PNG)
            },
            Self::Svg => Declaration {
                segments: Some(|e| {
                    Ok(vector::segments_svg(e.labels, &segments(e.picture, e.labels)?))
                }),
                objects: Some(|kept| {
                    Ok(vector::svg(kept.annotations.size(), "object", &kept.figures()))
                }),
                ..named(["Outlines", "SVG"], "outlines.svg", "image/svg+xml")
            },
            Self::GeoJson => Declaration {
                segments: Some(|e| {
                    vector::segments_geojson(e.labels, &segments(e.picture, e.labels)?)
                }),
                objects: Some(|kept| vector::geojson(&kept.figures(), &|ring| ring)),
                ..named(["Outlines", "GeoJSON"], "outlines.geojson", "application/geo+json")
            },
            Self::Coco => Declaration {
                segments: Some(|export| coco::of_segments(export, Masks::Polygons)),
                objects: Some(|kept| kept.coco(Masks::Polygons)),
                ..named(["Annotations", "COCO JSON"], "coco.json", JSON)
            },
            Self::CocoRle => Declaration {
                segments: Some(|export| coco::of_segments(export, Masks::RunLengths)),
                objects: Some(|kept| kept.coco(Masks::RunLengths)),
                ..named(["Annotations", "COCO run-length"], "rle.coco.json", JSON)
            },
            Self::Yolo => Declaration {
                objects: Some(|kept| Ok(yolo::labels(kept.numbering, kept.annotations))),
                ..named(["Annotations", "YOLO"], "txt", "text/plain")
            },
            Self::Classes => Declaration {
                objects: Some(|kept| labels::class_png(kept.numbering, kept.annotations)),
                ..named(["Class map", "PNG"], "classes.png", PNG)
            },
            Self::Csv => Declaration {
                segments: Some(|Export { picture, labels, .. }| {
                    Ok(table::csv(picture, &vector::figures(&segments(picture, labels)?)))
                }),
                objects: Some(|kept| Ok(table::csv(kept.pixels()?, &kept.figures()))),
                needs_pixels: true,
                ..named(["Measurements", "CSV"], "measurements.csv", "text/csv")
            },
            Self::Mask => Declaration {
                selection: Some(OfSelection::Shape(mask_png_like)),
                ..named(["mask", "PNG"], "mask.png", PNG)
            },
            Self::Cutout => Declaration {
                selection: Some(OfSelection::Pixels(Cutout::png)),
                needs_pixels: true,
                ..named(["cut-out", "PNG"], "cutout.png", PNG)
            },
        }
    }

    /// The name of such a file of the objects in a picture. YOLO's has nothing but the picture's
    /// stem, by which its tools pair the two.
    pub fn objects_name(self, stem: &str) -> String {
        format!("{stem}.{}{}", if self == Self::Yolo { "" } else { "objects." }, self.suffix())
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
        self.declaration().selection.is_some()
    }

    /// Whether it can show a picture's objects.
    pub fn takes_objects(self) -> bool {
        self.declaration().objects.is_some()
    }

    /// Whether it can show a whole segmentation.
    pub fn takes_segments(self) -> bool {
        self.declaration().segments.is_some()
    }

    pub(crate) fn selection_encoder(self) -> Result<OfSelection> {
        let Some(encoder) = self.declaration().selection else {
            let known = Self::list(Self::needs_selection);
            bail!(BadOption, "a selection has no format {self}: use {known}");
        };
        Ok(encoder)
    }

    /// The names of the formats that are `wanted`, as a list for a message.
    pub(crate) fn list(wanted: fn(Self) -> bool) -> String {
        Vec::from_iter(Self::ALL.iter().filter(|&&format| wanted(format)).map(|f| f.name()))
            .join(", ")
    }
}
