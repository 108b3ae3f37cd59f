//! The network, as `model/network.py` defines it and `model/export.py` writes it.
//!
//! One backbone serves two decoders. The first gives contours and an embedding. The second reads
//! a user's prompts too, and says how surely each pixel belongs to the object that they mean.

use std::borrow::Cow;

use super::contrast::stretch_table;
use super::convolution::BLOCK;
use super::file::{Description, Output, Outputs, WeightsFile, damaged};
use super::layers::{Layers, Shape};
use super::prompts::{KEY_LENGTH, KEY_STRIDE, PromptMaps, Prompts};
use super::tensor::{BufferPool, Tensor};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Picture, Plane};
use crate::regions::{Embedding, MOST_DIMENSIONS};

/// Logits are clamped to this many units either way, to look up their logistic in a table.
const LOGIT_LIMIT: i16 = 4096;

/// The numbers of the input tensors.
const PICTURE: usize = 0;
const MARKS: usize = 1;
const LIKENESS: usize = 2;

/// Logits of pixels: a cell's first four channels are its 2×2 pixels.
const PIXEL_LOGITS: Shape = Shape { channels: BLOCK, stride: 2 };

pub struct Network {
    most_gain: f32,
    mean: [u8; 3],
    layers: Layers,
    outputs: Outputs,
    logistic: Vec<f32>,
    prompt_maps: PromptMaps,
    /// The tensors that the second decoder reads of the picture.
    features: Vec<usize>,
}

/// What the network has made of one picture, for any number of prompts.
pub struct Encoded {
    size: (usize, usize),
    tensors: Vec<Cow<'static, Tensor>>,
}

/// The network's answer to some prompts, as logits: positive on the object.
pub struct Answer {
    /// For each pixel.
    pub object: Plane<f32>,
    /// For each cell of `KEY_STRIDE`: the next smaller object under the first click, and the next
    /// larger one.
    pub relatives: [Plane<f32>; 2],
}

impl Network {
    pub(super) fn read(file: &WeightsFile, description: &Description) -> Result<Self> {
        let prompt_maps = PromptMaps::new(description.mark_radius, description.reaches.clone());
        let [marks, likeness] = prompt_maps.shapes();
        let inputs = [Shape { channels: 4, stride: 1 }, marks, likeness];
        let layers = Layers::read(file, &description.layers, &inputs)?;

        let outputs @ Outputs { contours, embedding, keys, mask, relatives } = description.outputs;
        let prompted = layers.dependants(&[MARKS, LIKENESS]);
        let check = |name: &str, output: Output, is_prompted, fits: &dyn Fn(Shape) -> bool| {
            let shape = layers.shapes.get(output.tensor).filter(|_| output.tensor > LIKENESS);
            match shape.is_some_and(|&s| fits(s) && prompted[output.tensor] == is_prompted) {
                true => Ok(()),
                false => Err(damaged(format_args!("`{name}` has the wrong shape or inputs"))),
            }
        };
        let key_channels = KEY_LENGTH * description.reaches.len();
        check("contours", contours, false, &|shape| shape == PIXEL_LOGITS)?;
        check("embedding", embedding, false, &|shape| shape.channels <= MOST_DIMENSIONS)?;
        check("keys", keys, false, &|s| (s.channels, s.stride) == (key_channels, KEY_STRIDE))?;
        check("mask", mask, true, &|shape| shape == PIXEL_LOGITS)?;
        check("relatives", relatives, true, &|shape| shape.stride == KEY_STRIDE)?;

        let logistic = |logit: i16| 1.0 / (1.0 + libm::expf(-f32::from(logit) * contours.unit));
        Ok(Self {
            most_gain: description.most_gain.max(1.0),
            mean: description.mean,
            logistic: (-LOGIT_LIMIT..=LOGIT_LIMIT).map(logistic).collect(),
            features: [layers.read_from_outside(&prompted), vec![keys.tensor]].concat(),
            layers,
            outputs,
            prompt_maps,
        })
    }

    /// The strength of contour at each pixel, from 0 to 1, and the embedding.
    pub fn run(&self, picture: &Picture, progress: Progress) -> Result<(Plane<f32>, Embedding)> {
        Ok(self.contours(&self.encoded(picture, &[], progress)?))
    }

    /// Prepares to answer prompts on a picture.
    pub fn encode(&self, picture: &Picture, progress: Progress) -> Result<Encoded> {
        self.encoded(picture, &self.features, progress)
    }

    /// What [`run`](Self::run) gives for a picture that was encoded.
    pub fn contours(&self, encoded: &Encoded) -> (Plane<f32>, Embedding) {
        let Outputs { contours, embedding, .. } = self.outputs;
        let logistic = &self.logistic[..];
        let strength = pixels(&encoded.tensors[contours.tensor], encoded.size, |logit| {
            logistic[(logit.clamp(-LOGIT_LIMIT, LOGIT_LIMIT) + LOGIT_LIMIT) as usize]
        });
        let points = encoded.tensors[embedding.tensor].map(|values| {
            std::array::from_fn(|c| values.get(c).map_or(0.0, |&v| f32::from(v) * embedding.unit))
        });
        (strength, Embedding::new(points, self.layers.shapes[embedding.tensor].stride))
    }

    pub fn answer(&self, encoded: &Encoded, prompts: &Prompts) -> Result<Answer> {
        let Outputs { keys, mask, relatives, .. } = self.outputs;
        let mut pool = BufferPool::default();
        let marks = self.prompt_maps.marks(prompts, &mut pool);
        let keys = (&*encoded.tensors[keys.tensor], keys.unit);
        let likeness = self.prompt_maps.likeness(prompts, keys, &mut pool);
        let mut known = vec![(MARKS, Cow::Owned(marks)), (LIKENESS, Cow::Owned(likeness))];
        known.extend(self.features.iter().map(|&at| (at, Cow::Borrowed(&*encoded.tensors[at]))));
        let wanted = [mask.tensor, relatives.tensor];
        let tensors = self.layers.run(known, &wanted, None, pool, Progress::default())?;
        let relative =
            |c: usize| tensors[relatives.tensor].map(|cell| f32::from(cell[c]) * relatives.unit);
        Ok(Answer {
            object: pixels(&tensors[mask.tensor], encoded.size, |v| f32::from(v) * mask.unit),
            relatives: [0, 1].map(relative),
        })
    }

    /// The contours' and the embedding's tensors, and some more.
    fn encoded(&self, picture: &Picture, more: &[usize], progress: Progress) -> Result<Encoded> {
        let wanted =
            [more, &[self.outputs.contours.tensor, self.outputs.embedding.tensor]].concat();
        let mut pool = BufferPool::default();
        let known = vec![(PICTURE, Cow::Owned(self.input(picture, &mut pool)))];
        let tensors = self.layers.run(known, &wanted, None, pool, progress)?;
        Ok(Encoded { size: picture.size(), tensors })
    }

    /// The picture's stretched colours less their mean. Alpha is a fourth channel of no weight.
    fn input(&self, picture: &Picture, pool: &mut BufferPool) -> Tensor {
        let stretched = stretch_table(picture, self.most_gain);
        let levels =
            self.mean.map(|mean| stretched.map(|level| i16::from(level) - i16::from(mean)));
        pool.tensor(picture.width(), picture.height(), 4, |y, row| {
            for (values, pixel) in row.as_chunks_mut().0.iter_mut().zip(picture.row(y)) {
                let [red, green, blue] = [0, 1, 2].map(|c| levels[c][usize::from(pixel[c])]);
                *values = [red, green, blue, 0];
            }
        })
    }
}

/// Spreads a tensor of [`PIXEL_LOGITS`] over the pixels.
fn pixels(
    logits: &Tensor,
    (width, height): (usize, usize),
    value: impl Fn(i16) -> f32 + Sync,
) -> Plane<f32> {
    Plane::par_rows(width, height, |y, row| {
        for (pair, cell) in row.chunks_mut(2).zip(logits.row(y / 2).as_chunks::<BLOCK>().0) {
            for (pixel, &logit) in pair.iter_mut().zip(&cell[y % 2 * 2..]) {
                *pixel = value(logit);
            }
        }
    })
}

#[cfg(all(test, feature = "weights"))]
mod tests {
    use super::*;
    use crate::model::{Model, Spot};

    #[track_caller]
    fn assert_near(probabilities: &[f32], file: &[u8]) {
        let expected = Picture::decode(file).unwrap();
        let error = |(p, e): (&f32, &[u8; 4])| (p - f32::from(e[0]) / 255.0).abs();
        let errors = Vec::from_iter(probabilities.iter().zip(expected.iter()).map(error));
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        let worst = errors.iter().copied().fold(0.0, f32::max);
        assert!(expected.iter().any(|pixel| pixel[0] > 200), "the fixture is not blank");
        // PyTorch's activations are floats, and ours are rounded to 16 bits.
        assert!(mean < 0.003 && worst < 0.05, "mean error {mean}, worst {worst}");
    }

    #[test]
    fn both_decoders_match_pytorch() {
        let picture =
            Picture::decode(include_bytes!("../../tests/fixtures/network-input.png")).unwrap();
        let network = &Model::built_in().unwrap().network;
        let (strength, _) = network.run(&picture, Progress::default()).unwrap();
        assert_near(&strength, include_bytes!("../../tests/fixtures/network-output.png"));

        // As in model/fixtures.py.
        let spots =
            [([40.0, 30.0], true, false), ([12.5, 60.0], false, false), ([75.0, 50.0], true, true)];
        let (columns, rows) = (picture.width().div_ceil(2), picture.height().div_ceil(2));
        let prompts = Prompts {
            spots: spots.map(|(at, is_positive, is_new)| Spot { at, is_positive, is_new }).into(),
            bounds: [8.0, 6.0, 90.0, 70.0],
            mask: Plane::from_fn(columns, rows, |x, y| {
                (15..35).contains(&x) && (10..30).contains(&y)
            }),
        };
        let encoded = network.encode(&picture, Progress::default()).unwrap();
        let object = network.answer(&encoded, &prompts).unwrap().object;
        let answer = include_bytes!("../../tests/fixtures/network-answer.png");
        assert_near(&object.map(|logit| 1.0 / (1.0 + (-logit).exp())), answer);
    }
}
