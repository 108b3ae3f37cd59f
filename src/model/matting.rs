//! The matting network, as `model/matte_network.py` defines it. It is small, and always built in.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::area::Area;
use super::file::{LayerDescription, WeightsFile};
use super::layers::{Layers, Shape};
use super::tensor::{BufferPool, Tensor};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::Plane;

/// Is given a row and some of its columns, and hands over the features of each pixel in turn.
type Describe<'a> = dyn Fn(usize, Range<usize>, &mut dyn FnMut(Features)) + Sync + 'a;

/// What the network is told of one pixel.
pub type Features = [f32; 16];

/// What 1 is in the integers of the features, and in those of their weights.
const FEATURE_ONE: f32 = 4096.0;
const TERM_ONE: f32 = 2048.0;

#[derive(Deserialize)]
struct Description {
    layers: Vec<LayerDescription>,
    /// The output of each pass.
    terms: [usize; 2],
}

struct Network {
    layers: Layers,
    terms: [usize; 2],
    /// The tensors of the first pass that the second reads.
    passed_on: Vec<usize>,
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let read = || -> Result<Network> {
        let file = WeightsFile::open(include_bytes!("../../model/matting.safetensors"))?;
        let Description { layers, terms } = file.description()?;
        let inputs = [2, 1].map(|stride| Shape { channels: 16, stride });
        let layers = Layers::read(&file, &layers, &inputs)?;
        Ok(Network { passed_on: layers.read_from_outside(&layers.dependants(&[1])), layers, terms })
    };
    read().expect("the built-in weights are sound")
});

/// The network's two passes over one picture: first at half size, and then at full size.
#[derive(Default)]
pub struct Passes {
    done: usize,
    known: Vec<(usize, Cow<'static, Tensor>)>,
}

impl Passes {
    /// Runs the next pass on the features that `describe` gives, and gives what it adds to
    /// the alpha so far: a weighted sum of each pixel's first eight features. The second pass,
    /// which looks six pixels around, may be kept to an `area`, and adds nothing outside it.
    pub fn next(
        &mut self,
        (width, height): (usize, usize),
        area: Option<&Area>,
        describe: &Describe<'_>,
    ) -> Result<Plane<f32>> {
        let (Network { layers, terms, passed_on }, input) = (&*NETWORK, self.done);
        let mut pool = BufferPool::default();
        let columns_in = |y| match area {
            Some(area) => area.columns(y, 1, width).collect(),
            None => Vec::from_iter(std::iter::once(0..width)),
        };
        let features = pool.tensor(width, height, 16, |y, row| {
            for columns in columns_in(y) {
                let mut cells = row.as_chunks_mut().0[columns.clone()].iter_mut();
                describe(y, columns, &mut |features| {
                    if let Some(cell) = cells.next() {
                        *cell =
                            features.map(|feature| rounded(feature.clamp(-4.0, 4.0) * FEATURE_ONE));
                    }
                });
            }
        });
        let mut known = std::mem::take(&mut self.known);
        known.push((input, Cow::Owned(features)));
        let wanted = [&[input, terms[input]][..], passed_on].concat();
        let mut tensors = layers.run(known, &wanted, area, pool, Progress::default())?;
        self.known = passed_on.iter().map(|&at| (at, std::mem::take(&mut tensors[at]))).collect();
        self.known.retain(|(_, tensor)| !tensor.pairs.is_empty());
        self.done += 1;

        Ok(Plane::par_rows(width, height, |y, row| {
            let features = tensors[input].row(y).as_chunks::<16>().0;
            let weights = tensors[terms[input]].row(y).as_chunks::<8>().0;
            for x in columns_in(y).into_iter().flatten() {
                let (features, weights) = (&features[x], &weights[x]);
                // Each product is shifted, so that the sum cannot overflow.
                let term = |c: usize| (i32::from(features[c]) * i32::from(weights[c])) >> 3;
                row[x] = (0..8).map(term).sum::<i32>() as f32 * (8.0 / FEATURE_ONE / TERM_ONE);
            }
        }))
    }
}

fn rounded(value: f32) -> i16 {
    (value + super::convolution::SHIFTER).to_bits() as i16
}
