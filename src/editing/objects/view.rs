//! A part of the picture at the size that the network works at.

use std::sync::OnceLock;

use fast_image_resize::{FilterType, ResizeAlg};

use super::framing::view_size;
use super::prompt::Click;
use crate::editing::Mask;
use crate::error::Result;
use crate::hypotheses::{Graph, GraphOptions, HypothesisOptions, Volume, hypothesise};
use crate::model::{Answer, Encoded, Model, Prompts, Spot};
use crate::preprocess::{ColourSpace, convert, resized_over_grey};
use crate::progress::Progress;
use crate::raster::{Picture, Plane, Rect};
use crate::regions::Evidence;

/// A large part is sampled at no more than this many points across each pixel of its view, so that
/// a view takes the same time in a picture of any size.
const SAMPLES: u8 = 3;

/// A view has a few hypotheses, from the borders of this strength to those four times as strong.
const HYPOTHESES: u32 = 6;
const FINEST: f64 = 0.1;

/// The weight of a segment's mean logit beside a pixel's own.
const SEGMENT_WEIGHT: f32 = 0.6;

/// No pixel's logit counts for more than this in its segment's mean.
const SUREST: f32 = 3.0;

pub struct View {
    pub part: Rect,
    /// The size of the whole picture.
    pub full_size: (usize, usize),
    pub picture: Picture,
    encoded: Encoded,
    /// The view's own hypotheses, made when they are first needed.
    volume: OnceLock<Volume>,
}

impl View {
    pub fn new(full: &Picture, part: Rect, is_opaque: bool, model: &Model) -> Result<Self> {
        let size = view_size(part, part.size() == full.size());
        let algorithm = ResizeAlg::SuperSampling(FilterType::CatmullRom, SAMPLES);
        let picture = resized_over_grey(full, part, size, algorithm, is_opaque)?;
        let encoded = model.network.encode(&picture, Progress::default())?;
        Ok(Self { part, full_size: full.size(), picture, encoded, volume: OnceLock::new() })
    }

    /// How many of the picture's pixels one of the view's spans, across and down.
    pub fn scale(&self) -> [f32; 2] {
        let (width, height) = self.picture.size();
        [self.part.width as f32 / width as f32, self.part.height as f32 / height as f32]
    }

    /// A place in the picture, in the view's pixels from the middle of its first.
    pub fn place(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [across, down] = self.scale();
        [(x - self.part.x as f32) / across - 0.5, (y - self.part.y as f32) / down - 0.5]
    }

    /// The view's pixel under a click, if the view shows it.
    pub fn under(&self, click: &Click) -> Option<(usize, usize)> {
        let ([x, y], (width, height)) = (self.place(click.middle()), self.picture.size());
        let nearest = |at: f32, length: usize| ((at + 0.5) as usize).min(length - 1);
        self.part.holds(click.x, click.y).then(|| (nearest(x, width), nearest(y, height)))
    }

    /// A mask at every `step`th pixel of every `step`th row of the view.
    pub fn sample(&self, mask: &Mask, step: usize) -> Plane<bool> {
        mask.sample(self.part, self.picture.size(), step)
    }

    fn volume(&self, model: &Model) -> Result<&Volume> {
        if let Some(volume) = self.volume.get() {
            return Ok(volume);
        }
        let (contours, embedding) = model.network.contours(&self.encoded);
        let colours = convert(&self.picture, ColourSpace::Lab);
        let evidence = Evidence {
            colours: &colours,
            contours: &contours,
            embedding: Some(&embedding),
            previous: None,
        };
        let graph = Graph::of_cells(evidence, GraphOptions::default(), Progress::default())?;
        let (hypotheses, threshold, spread) = (HYPOTHESES, FINEST, 4.0);
        let options = HypothesisOptions { hypotheses, threshold, spread, ..Default::default() };
        let volume = hypothesise(&graph, evidence, options, Progress::default())?;
        Ok(self.volume.get_or_init(|| volume))
    }

    /// Adds to each logit the mean of those of its segment, averaged over the hypotheses. Cells
    /// that the hypotheses keep together then tend to go in or out together.
    pub fn spread(&self, model: &Model, logits: &mut Plane<f32>) -> Result<()> {
        let volume = self.volume(model)?;
        let mut sums = vec![0.0; volume.atom_count()];
        for (&logit, &atom) in logits.iter().zip(volume.atoms.iter()) {
            sums[atom as usize] += logit.clamp(-SUREST, SUREST);
        }
        let mut support = vec![0.0; sums.len()];
        for layer in &volume.layers {
            let (segments, mut totals) = (&layer.segments.parts, vec![0.0; layer.segments.count]);
            segments.iter().zip(&sums).for_each(|(&segment, sum)| totals[segment as usize] += sum);
            for (atom, support) in support.iter_mut().enumerate() {
                *support += totals[segments[atom] as usize] / layer.size_at(atom) as f32;
            }
        }
        let weight = SEGMENT_WEIGHT / HYPOTHESES as f32;
        for (logit, &atom) in logits.values_mut().iter_mut().zip(volume.atoms.iter()) {
            *logit += weight * support[atom as usize];
        }
        Ok(())
    }

    /// The network's answer, given the mask so far. The last `new` clicks came after that mask.
    pub fn ask(
        &self,
        model: &Model,
        mask: &Mask,
        (clicks, new): (&[Click], usize),
        bounds: Option<Rect>,
    ) -> Result<Answer> {
        let shown = clicks.iter().enumerate().filter(|(_, click)| self.under(click).is_some());
        let spots = shown.map(|(index, click)| Spot {
            at: self.place(click.middle()),
            is_positive: click.is_positive,
            is_new: index + new >= clicks.len(),
        });
        let corners = |Rect { x, y, width, height }| {
            let [[left, top], [right, bottom]] =
                [[x, y], [x + width, y + height]].map(|at| self.place(at.map(|c| c as f32)));
            [left, top, right, bottom]
        };
        let bounds = bounds.map_or([0.0; 4], corners);
        let prompts = Prompts { spots: spots.collect(), bounds, mask: self.sample(mask, 2) };
        model.network.answer(&self.encoded, &prompts)
    }
}
