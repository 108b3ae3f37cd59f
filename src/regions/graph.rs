//! What is known of each region and of each border between two.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::embedding::{Embedding, EmbeddingPoint, MOST_DIMENSIONS};
use super::{Partition, Vote, runs};
use crate::raster::{Colour, Plane};

/// The maps that regions are measured on.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub colours: &'a Plane<Colour>,
    pub contours: &'a Plane<f32>,
    pub embedding: Option<&'a Embedding>,
    /// In a video, the labels of the previous frame, moved to where they now lie.
    pub previous: Option<&'a Plane<u32>>,
}

/// Sums over a region's pixels, so that two regions merge by adding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Region {
    pub size: u32,
    /// Length of border with the picture's frame.
    pub frame: u32,
    pub contour: f32,
    pub colour: Colour,
    pub colour_squares: Colour,
    pub place: [f32; 2],
    pub embedding: EmbeddingPoint,
    pub embedding_squares: f32,
    /// Among its pixels' labels in the previous frame.
    pub previous: Vote,
}

/// Adds lane by lane.
pub fn add<const N: usize>(sums: &mut [f32; N], values: [f32; N]) {
    *sums = from_fn(|i| sums[i] + values[i]);
}

/// The Euclidean distance.
pub fn distance<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}

impl Region {
    pub fn absorb(&mut self, other: &Self) {
        self.size += other.size;
        self.frame += other.frame;
        self.contour += other.contour;
        self.embedding_squares += other.embedding_squares;
        self.previous.add(other.previous);
        add(&mut self.colour, other.colour);
        add(&mut self.colour_squares, other.colour_squares);
        add(&mut self.place, other.place);
        add(&mut self.embedding, other.embedding);
    }

    /// One of this region's sums, divided by its area.
    pub fn mean<const N: usize>(&self, sums: [f32; N]) -> [f32; N] {
        let share = 1.0 / self.size as f32;
        sums.map(|sum| sum * share)
    }

    pub fn mean_colour(&self) -> Colour {
        self.mean(self.colour)
    }

    /// The standard deviation of each channel.
    pub fn colour_spread(&self) -> Colour {
        let (mean, squares) = (self.mean_colour(), self.mean(self.colour_squares));
        from_fn(|c| (squares[c] - mean[c] * mean[c]).max(0.0).sqrt())
    }

    pub fn has_embedding(&self) -> bool {
        self.embedding_squares > 0.0
    }

    pub fn mean_embedding(&self) -> EmbeddingPoint {
        self.mean(self.embedding)
    }
}

/// Where two regions touch.
#[derive(Clone, Copy, Debug)]
pub struct Border {
    /// The regions, lower first.
    pub ends: [u32; 2],
    /// Pairs of 4-neighbours that lie across it.
    pub length: u32,
    /// The greater contour strength in each of those pairs, summed.
    pub contour: f32,
}

impl Border {
    pub fn mean_contour(&self) -> f32 {
        self.contour / self.length as f32
    }
}

/// Borders in order of first appearance, one for each pair of regions.
#[derive(Default)]
struct Borders {
    list: Vec<Border>,
    places: FxHashMap<u64, u32>,
}

impl Borders {
    fn add(&mut self, a: u32, b: u32, length: u32, contour: f32) {
        let ends = [a.min(b), a.max(b)];
        let key = u64::from(ends[0]) << 32 | u64::from(ends[1]);
        let place = *self.places.entry(key).or_insert_with(|| {
            self.list.push(Border { ends, length: 0, contour: 0.0 });
            self.list.len() as u32 - 1
        });
        let border = &mut self.list[place as usize];
        border.length += length;
        border.contour += contour;
    }
}

/// Regions and their borders.
#[derive(Clone, Debug)]
pub struct RegionGraph {
    pub regions: Vec<Region>,
    pub borders: Vec<Border>,
}

impl RegionGraph {
    /// Measures the regions 0…count − 1 of a map.
    pub fn measure(map: &Plane<u32>, count: usize, evidence: Evidence) -> Self {
        let (regions, borders) = rayon::join(
            || measure_regions(map, count, evidence),
            || measure_borders(map, count, evidence.contours),
        );
        Self { regions, borders }
    }

    /// The graph in which each part has become one region.
    pub fn contract(&self, partition: &Partition) -> Self {
        let mut borders = Borders::default();
        for border in &self.borders {
            let [a, b] = border.ends.map(|end| partition.parts[end as usize]);
            if a != b {
                borders.add(a, b, border.length, border.contour);
            }
        }
        Self { regions: self.sum_regions(partition), borders: borders.list }
    }

    /// The regions that [`contract`](Self::contract) would give, without their borders.
    pub fn sum_regions(&self, partition: &Partition) -> Vec<Region> {
        let mut regions = vec![Region::default(); partition.count];
        for (region, &part) in self.regions.iter().zip(&partition.parts) {
            regions[part as usize].absorb(region);
        }
        regions
    }
}

fn measure_regions(map: &Plane<u32>, count: usize, evidence: Evidence) -> Vec<Region> {
    let (width, height) = map.size();
    let mut regions = vec![Region::default(); count];
    for (y, row) in map.rows().enumerate() {
        let (colours, contours) = (evidence.colours.row(y), evidence.contours.row(y));
        // Every second point is enough for a mean.
        let points = evidence.embedding.map(|map| (map.along(y), 2 * map.stride()));
        let frame_sides = u32::from(y == 0) + u32::from(y == height - 1);
        for (span, label) in runs(row) {
            let (size, middle) = (span.len() as u32, (span.start + span.end - 1) as f32 / 2.0);
            let mut run = Region {
                size,
                frame: size * frame_sides
                    + u32::from(span.start == 0)
                    + u32::from(span.end == width),
                place: [middle * size as f32, y as f32 * size as f32],
                ..Region::default()
            };
            for (&colour, contour) in colours[span.clone()].iter().zip(&contours[span.clone()]) {
                add(&mut run.colour, colour);
                add(&mut run.colour_squares, colour.map(|c| c * c));
                run.contour += contour;
            }
            if let Some((point_at, step)) = &points {
                for start in span.clone().step_by(*step) {
                    let length = (span.end - start).min(*step);
                    let point = point_at(start + length / 2);
                    add(&mut run.embedding, point.map(|v| v * length as f32));
                    let squares: [f32; 4] = from_fn(|i| {
                        (0..MOST_DIMENSIONS / 4).map(|j| point[4 * j + i].powi(2)).sum()
                    });
                    run.embedding_squares += squares.iter().sum::<f32>() * length as f32;
                }
            }
            if let Some(previous) = evidence.previous {
                for (part, label) in runs(&previous.row(y)[span]) {
                    run.previous.add(Vote { label, lead: part.len() as u32 });
                }
            }
            regions[label as usize].absorb(&run);
        }
    }
    regions
}

fn measure_borders(map: &Plane<u32>, count: usize, contours: &Plane<f32>) -> Vec<Border> {
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let mut borders = Borders::default();
    borders.places.reserve(3 * count);
    for (y, (row, strengths)) in map.rows().zip(contours.rows()).enumerate() {
        // The last row is compared with itself, which finds no borders and needs no special case.
        let next = (y + 1).min(map.height() - 1);
        let (below, strengths_below) = (map.row(next), contours.row(next));
        for (span, label) in runs(row) {
            if let Some(&right) = row.get(span.end) {
                borders.add(label, right, 1, greater(strengths[span.end - 1], strengths[span.end]));
            }
            for (part, other) in runs(&below[span.clone()]).filter(|run| run.1 != label) {
                let columns = span.start + part.start..span.start + part.end;
                let sum: f32 = columns.map(|x| greater(strengths[x], strengths_below[x])).sum();
                borders.add(label, other, part.len() as u32, sum);
            }
        }
    }
    borders.list
}

#[cfg(test)]
impl RegionGraph {
    /// The graph of a map whose pixels are the given greys and contour strengths.
    pub fn of_greys(width: usize, map: &[u32], greys: &[f32], contours: &[f32]) -> Self {
        let colours = Plane::from_rows(width, greys.iter().map(|&g| [g, 0.0, 0.0, 0.0]).collect());
        let contours = Plane::from_rows(width, contours.to_vec());
        let count = *map.iter().max().unwrap() as usize + 1;
        let evidence =
            Evidence { colours: &colours, contours: &contours, embedding: None, previous: None };
        Self::measure(&Plane::from_rows(width, map.to_vec()), count, evidence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn borders_count_pairs_of_neighbours_and_survive_contraction() {
        #[rustfmt::skip]
        let map = [0, 0, 1,
                   2, 2, 1];
        let graph =
            RegionGraph::of_greys(3, &map, &[1., 3., 5., 7., 7., 9.], &[0., 1., 0., 0., 0., 1.]);
        let summary = |g: &RegionGraph| {
            g.borders.iter().map(|b| (b.ends, b.length, b.contour)).collect::<Vec<_>>()
        };
        assert_eq!(summary(&graph), [([0, 1], 1, 1.0), ([0, 2], 2, 1.0), ([1, 2], 1, 1.0)]);
        assert_eq!(
            (graph.regions[0].mean_colour()[0], graph.regions[0].colour_spread()[0]),
            (2.0, 1.0)
        );

        let joined = graph.contract(&Partition { parts: vec![0, 1, 0], count: 2 });
        assert_eq!(summary(&joined), [([0, 1], 2, 2.0)]);
        assert_eq!((joined.regions[0].size, joined.regions[0].frame), (4, 6));
    }
}
