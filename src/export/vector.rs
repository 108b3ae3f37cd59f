//! Outlines as SVG and GeoJSON.
//!
//! They follow the edges of pixels, so neighbours share their border exactly: no gaps, no overlaps.

use serde::Serialize;

use super::{Segment, json};
use crate::editing::{Mask, Polygon, Ring};
use crate::error::Result;
use crate::raster::LabelMap;

/// A segment or an object, as a vector file shows it.
#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    pub id: u32,
    pub class: Option<&'a str>,
    pub colour: [u8; 3],
    pub mask: &'a Mask,
}

pub(super) fn figures(segments: &[Segment]) -> Vec<Figure<'_>> {
    let figure = |segment| {
        let &Segment { label: id, colour, ref mask, .. } = segment;
        Figure { id, class: None, colour, mask }
    };
    segments.iter().map(figure).collect()
}

pub(super) fn segments_svg(labels: &LabelMap, segments: &[Segment]) -> Vec<u8> {
    svg(labels.size(), "segment", &figures(segments))
}

pub(super) fn segments_geojson(labels: &LabelMap, segments: &[Segment]) -> Result<Vec<u8>> {
    geojson(&figures(segments), &|ring| with_junctions(ring, labels))
}

/// One path for each figure, whose `id` starts with `kind`.
pub(super) fn svg((width, height): (usize, usize), kind: &str, figures: &[Figure<'_>]) -> Vec<u8> {
    // Without `crispEdges`, anti-aliasing lets the background through along each shared border.
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\">\n"
    );
    for Figure { id, class, colour, mask } in figures {
        text +=
            &format!("<path id=\"{kind}-{id}\" fill=\"{}\" d=\"{}\"", hex(*colour), mask.path());
        text += &match class {
            Some(class) => format!("><title>{}</title></path>\n", escaped(class)),
            None => "/>\n".to_owned(),
        };
    }
    (text + "</svg>\n").into_bytes()
}

pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct FeatureCollection<'a> {
    features: Vec<Feature<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature<'a> {
    id: u32,
    properties: Properties<'a>,
    geometry: Geometry,
}

#[derive(Serialize)]
struct Properties<'a> {
    label: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<&'a str>,
    area: u32,
    colour: String,
    /// This and `classification` are for QuPath.
    #[serde(rename = "objectType")]
    object_type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    classification: Option<Classification<'a>>,
}

#[derive(Serialize)]
struct Classification<'a> {
    name: &'a str,
    color: [u8; 3],
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Polygon(Polygon),
    MultiPolygon(Vec<Polygon>),
}

/// One feature for each figure. `refine` may add corners to each ring.
pub(super) fn geojson(figures: &[Figure<'_>], refine: &dyn Fn(Ring) -> Ring) -> Result<Vec<u8>> {
    let feature = |&Figure { id, class, colour, mask }| {
        let mut polygons = mask.polygons();
        for ring in polygons.iter_mut().flatten() {
            ring.push(ring[0]);
            *ring = refine(std::mem::take(ring));
        }
        let geometry = match <[Polygon; 1]>::try_from(polygons) {
            Ok([polygon]) => Geometry::Polygon(polygon),
            Err(polygons) => Geometry::MultiPolygon(polygons),
        };
        let properties = Properties {
            label: id,
            class,
            area: mask.area(),
            colour: hex(colour),
            object_type: "annotation",
            classification: class.map(|name| Classification { name, color: colour }),
        };
        Feature { id, properties, geometry }
    };
    json(&FeatureCollection { features: figures.iter().map(feature).collect() })
}

/// Adds a corner to a closed ring wherever the segment on its far side changes.
///
/// Neighbours then have the same corners along their border, which GIS tools need in order to
/// simplify all outlines together without opening gaps.
fn with_junctions(closed: Ring, labels: &LabelMap) -> Ring {
    let (width, height) = labels.size();
    let label = |x: u32, y: u32| {
        let (x, y) = (x as usize, y as usize);
        if x < width && y < height { labels[y * width + x] } else { 0 }
    };
    let mut corners = vec![closed[0]];
    for (from, &to) in closed.iter().zip(&closed[1..]) {
        let [dx, dy] = [0, 1].map(|axis| to[axis].cmp(&from[axis]) as i32);
        let step =
            |&[x, y]: &[u32; 2]| Some([x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)]);
        for [x, y] in std::iter::successors(step(from), step).take_while(|&point| point != to) {
            let (left, top) = (x.wrapping_sub(1), y.wrapping_sub(1));
            let around = [label(left, top), label(x, top), label(x, y), label(left, y)];
            if (0..4).filter(|&i| around[i] != around[(i + 1) % 4]).count() > 2 {
                corners.push([x, y]);
            }
        }
        corners.push(to);
    }
    corners
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::editing::testing::{drawn, numbered};
    use crate::export::segments;
    use crate::raster::Picture;

    #[test]
    fn a_straight_border_has_a_corner_where_three_segments_meet() {
        let labels = numbered(&["11", "23"]);
        let picture = Picture::from_rgba(2, 2, vec![16; 16]).unwrap();
        let file = segments_geojson(&labels, &segments(&picture, &labels).unwrap()).unwrap();
        let collection: Value = serde_json::from_slice(&file).unwrap();
        let ring = [[0, 0], [2, 0], [2, 1], [1, 1], [0, 1], [0, 0]];
        let expected = json!({
            "type": "Feature",
            "id": 1,
            "properties": { "label": 1, "area": 2, "colour": "#101010", "objectType": "annotation" },
            "geometry": { "type": "Polygon", "coordinates": [ring] },
        });
        assert_eq!(collection["features"][0], expected);
    }

    #[test]
    fn a_class_name_stays_text_in_an_svg() {
        let class = Some("<script>a & b</script>");
        let figure = Figure { id: 1, class, colour: [0; 3], mask: &drawn(&["#"]) };
        let text = String::from_utf8(svg((1, 1), "object", &[figure])).unwrap();
        assert!(text.contains("<title>&lt;script&gt;a &amp; b&lt;/script&gt;</title>"));
    }
}
