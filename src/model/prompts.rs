//! What the network is told of a user's prompts, drawn as `model/prompts.py` draws it.

use std::array::from_fn;

use super::layers::Shape;
use super::tensor::{BufferPool, Tensor};
use crate::raster::Plane;

/// The network gives each cell of this stride some *keys*: short vectors that are alike within one
/// object. A cell's likeness to a click is the nearness of their keys.
pub const KEY_STRIDE: usize = 8;
pub const KEY_LENGTH: usize = 8;

/// What 1 is in the maps' integers.
const ONE: f32 = 4096.0;

type Key = [f32; KEY_LENGTH];

/// A click, in pixels from the middle of the first pixel.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: [f32; 2],
    pub is_positive: bool,
    /// Whether the mask has yet to follow it.
    pub is_new: bool,
}

/// Prompts on a picture as the network sees it.
pub struct Prompts {
    pub spots: Vec<Spot>,
    /// The left, top, right and bottom of a box around the object. An empty one is none.
    pub bounds: [f32; 4],
    /// The object so far, at every second pixel of every second row.
    pub mask: Plane<bool>,
}

pub struct PromptMaps {
    mark_radius: f32,
    /// For each of a cell's keys, the distance in pixels at which its likeness to a click halves.
    reaches: Vec<f32>,
}

impl Spot {
    fn squared_distance(&self, x: usize, y: usize) -> f32 {
        (x as f32 - self.at[0]).powi(2) + (y as f32 - self.at[1]).powi(2)
    }
}

impl PromptMaps {
    pub fn new(mark_radius: f32, reaches: Vec<f32>) -> Self {
        Self { mark_radius, reaches }
    }

    /// The shapes of the marks and of the likeness.
    pub fn shapes(&self) -> [Shape; 2] {
        let likeness = Shape { channels: 4 * self.reaches.len(), stride: KEY_STRIDE };
        [Shape { channels: 4, stride: 2 }, likeness]
    }

    /// The mask, a spot on each positive click, one on each negative click, and the box.
    pub fn marks(&self, prompts: &Prompts, pool: &mut BufferPool) -> Tensor {
        let Prompts { spots, bounds: [left, top, right, bottom], mask } = prompts;
        pool.tensor(mask.width(), mask.height(), 4, |y, row| {
            let (cells, down) = (row.as_chunks_mut().0, 2.0 * y as f32);
            for (x, (cell, &inside)) in cells.iter_mut().zip(mask.row(y)).enumerate() {
                let in_box =
                    (*top..*bottom).contains(&down) && (*left..*right).contains(&(2.0 * x as f32));
                *cell = [inside, false, false, in_box].map(|on| i16::from(on) * ONE as i16);
            }
            for spot in spots.iter().filter(|spot| (spot.at[1] - down).abs() < self.mark_radius) {
                for (x, cell) in cells.iter_mut().enumerate() {
                    let height =
                        1.0 - spot.squared_distance(2 * x, 2 * y) / self.mark_radius.powi(2);
                    let channel = &mut cell[if spot.is_positive { 1 } else { 2 }];
                    *channel = (*channel).max((height * ONE) as i16);
                }
            }
        })
    }

    /// For each key: how like a cell is to the positive clicks, to the negative ones, to the new
    /// one (with its sign), and to the mask's mean.
    pub fn likeness(
        &self,
        Prompts { spots, mask, .. }: &Prompts,
        (keys, unit): (&Tensor, f32),
        pool: &mut BufferPool,
    ) -> Tensor {
        let key = |x: usize, y: usize, group: usize| -> Key {
            let values = &keys.row(y)[x * keys.channels + group * KEY_LENGTH..][..KEY_LENGTH];
            from_fn(|c| f32::from(values[c]) * unit)
        };
        let cell = |at: f32, cells: usize| ((at / KEY_STRIDE as f32 + 0.5) as usize).min(cells - 1);
        let cells = (0..keys.height).flat_map(|y| (0..keys.width).map(move |x| (x, y)));
        let masked =
            Vec::from_iter(cells.filter(|(x, y)| mask.row(y * KEY_STRIDE / 2)[x * KEY_STRIDE / 2]));
        let queries = Vec::from_iter((0..self.reaches.len()).map(|group| {
            let clicked = |spot: &Spot| {
                key(cell(spot.at[0], keys.width), cell(spot.at[1], keys.height), group)
            };
            let mut sum = Key::default();
            masked.iter().for_each(|&(x, y)| crate::regions::add(&mut sum, key(x, y, group)));
            let mean = (!masked.is_empty()).then(|| sum.map(|sum| sum / masked.len() as f32));
            (Vec::from_iter(spots.iter().map(clicked)), mean)
        }));

        pool.tensor(keys.width, keys.height, 4 * self.reaches.len(), |y, row| {
            let places = (0..keys.width).flat_map(|x| (0..queries.len()).map(move |g| (x, g)));
            for ((x, group), out) in places.zip(row.as_chunks_mut().0) {
                let (own, (clicked, mean)) = (key(x, y, group), &queries[group]);
                let alike = |other: &Key, away: f32| {
                    let apart: f32 = own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum();
                    (ONE / (1.0 + apart + away / self.reaches[group].powi(2))) as i16
                };
                *out = [0, 0, 0, mean.as_ref().map_or(0, |mean| alike(mean, 0.0))];
                for (spot, other) in spots.iter().zip(clicked) {
                    let value = alike(other, spot.squared_distance(x * KEY_STRIDE, y * KEY_STRIDE));
                    let channel = usize::from(!spot.is_positive);
                    out[channel] = out[channel].max(value);
                    if spot.is_new && value > out[2].abs() {
                        out[2] = if spot.is_positive { value } else { -value };
                    }
                }
            }
        })
    }
}
