//! Generated pictures whose labels are exact, to try tuning on.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use libm::{cos, sin};

use super::space::{gaussian, index};
use crate::declare::choices;
use crate::error::Result;
use crate::raster::{LabelMap, Picture, Plane};

const WIDTH: usize = 240;
const HEIGHT: usize = 180;

choices! {
    /// A kind of generated picture.
    Scene {
        /// Stained cells with dark nuclei, on a slide that is unevenly lit and speckled with debris.
        Cells = "cells",
        /// Farmland from above, each field with its own furrows.
        Fields = "fields",
    }
}

/// A pixel's label, and its colour before noise.
type Sample = (u32, [f64; 3]);

impl Scene {
    /// A 240×180 picture and its labels. Each seed gives another.
    pub fn generate(self, seed: u32) -> Result<(Picture, LabelMap)> {
        let mut random = Rng::with_seed(seed.into());
        let samples = match self {
            Self::Cells => cells(&mut random),
            Self::Fields => fields(&mut random),
        };
        let mut rgba = Vec::with_capacity(4 * samples.len());
        for (_, colour) in samples.iter() {
            let grain = 7.0 * gaussian(&mut random);
            rgba.extend(colour.map(|channel| (channel + grain + 6.0 * random.f64()) as u8));
            rgba.push(u8::MAX);
        }
        Ok((Picture::from_rgba(WIDTH, HEIGHT, rgba)?, samples.map(|sample| sample.0).into()))
    }
}

/// A place and a direction in the picture.
#[derive(Clone, Copy)]
struct Pose {
    centre: [f64; 2],
    direction: [f64; 2],
}

impl Pose {
    fn random(random: &mut Rng) -> Self {
        let centre = [WIDTH, HEIGHT].map(|side| side as f64 * random.f64());
        let angle = PI * random.f64();
        Self { centre, direction: [cos(angle), sin(angle)] }
    }

    /// Up to `count` poses, no two of them closer than `gap`.
    fn scattered(count: usize, gap: f64, random: &mut Rng) -> Vec<Self> {
        let mut poses: Vec<Self> = Vec::new();
        for pose in (0..20 * count).map(|_| Self::random(random)) {
            let is_clear = poses.iter().all(|other| length(other.locate(pose.centre)) > gap);
            if is_clear && poses.len() < count {
                poses.push(pose);
            }
        }
        poses
    }

    /// How far a point lies along and across the direction.
    fn locate(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let ([dx, dy], [c, s]) = ([x - self.centre[0], y - self.centre[1]], self.direction);
        [dx * c + dy * s, dy * c - dx * s]
    }
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

fn cells(random: &mut Rng) -> Plane<Sample> {
    let light = Pose::random(random);
    let debris = Pose::scattered(22, 12.0, random);
    let cells: Vec<_> = Pose::scattered(9, 52.0, random)
        .into_iter()
        .map(|pose| (pose, 20.0 + 5.0 * random.f64(), 14.0 + 5.0 * random.f64(), random.f64()))
        .collect();
    Plane::from_fn(WIDTH, HEIGHT, |x, y| {
        let point = [x as f64, y as f64];
        for (label, (pose, long, short, stain)) in (2..).zip(&cells) {
            let [along, across] = pose.locate(point);
            if length([along / long, across / short]) < 1.0 {
                let nucleus = if length([along - 3.0, across]) < 5.5 { 55.0 } else { 0.0 };
                return (label, [190.0, 115.0, 175.0].map(|c| c - 35.0 * stain - nucleus));
            }
        }
        let is_debris = debris.iter().any(|speck| length(speck.locate(point)) < 3.5);
        let shade = 0.12 * length(light.locate(point)) + if is_debris { 45.0 } else { 0.0 };
        (1, [238.0, 226.0, 230.0].map(|channel| channel - shade))
    })
}

fn fields(random: &mut Rng) -> Plane<Sample> {
    const CROPS: [[f64; 3]; 5] = [
        [84.0, 122.0, 58.0],
        [196.0, 174.0, 98.0],
        [128.0, 94.0, 66.0],
        [138.0, 160.0, 78.0],
        [52.0, 88.0, 60.0],
    ];
    let first_crop = index(CROPS.len(), random);
    let fields: Vec<_> = Pose::scattered(9, 48.0, random)
        .into_iter()
        .map(|pose| (pose, 5.0 + 3.0 * random.f64(), 0.85 + 0.3 * random.f64()))
        .collect();
    Plane::from_fn(WIDTH, HEIGHT, |x, y| {
        let place = |field: usize| fields[field].0.locate([x as f64, y as f64]);
        let nearer = |a, b| if length(place(b)) < length(place(a)) { b } else { a };
        let field = (0..fields.len()).fold(0, nearer);
        let (_, spacing, ripeness) = fields[field];
        let furrow = 16.0 * sin(TAU * place(field)[1] / spacing);
        let crop = CROPS[(first_crop + field) % CROPS.len()];
        (field as u32 + 1, crop.map(|channel| channel * ripeness + furrow))
    })
}
