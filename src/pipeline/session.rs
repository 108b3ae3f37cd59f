//! One picture, and the results of its stages under the last options.

use std::sync::Arc;

use super::{Options, Run};
use crate::contours::{Contours, Detector, checked};
use crate::costs::{DataTerm, Term};
use crate::error::{Result, bail};
use crate::fusion::Fusion;
use crate::hypotheses::{Graph, Volume};
use crate::model::Model;
use crate::postprocess::Regions;
use crate::preprocess::Working;
use crate::progress::{Progress, Stage};
use crate::raster::{Colour, LabelMap, Picture, Plane};

#[derive(Clone, Default)]
pub(super) struct Cache {
    pub working: Option<Arc<Working>>,
    pub colours: Option<Arc<Plane<Colour>>>,
    pub contours: Option<Arc<Contours>>,
    pub thin_contours: Option<Arc<Plane<bool>>>,
    pub graph: Option<Arc<Graph>>,
    pub volume: Option<Arc<Volume>>,
    pub terms: [Option<Arc<Term>>; 3],
    pub data_term: Option<Arc<DataTerm>>,
    pub fusion: Option<Arc<Fusion>>,
    pub regions: Option<Arc<Regions>>,
    pub labels: Option<Arc<LabelMap>>,
}

impl Cache {
    /// Forgets a stage and all that depend on it.
    fn forget(&mut self, stage: Stage) {
        fn clear<T: Default>(stale: bool, slot: &mut T) {
            if stale {
                *slot = T::default();
            }
        }
        // Colours and contours are each made from the working picture, not from one another.
        let contours = matches!(stage, Stage::Resize | Stage::Contours);
        clear(stage <= Stage::Resize, &mut self.working);
        clear(stage <= Stage::Colours, &mut self.colours);
        clear(contours, &mut self.contours);
        clear(contours, &mut self.thin_contours);
        clear(stage <= Stage::Graph, &mut self.graph);
        clear(stage <= Stage::Hypotheses, &mut self.volume);
        clear(stage <= Stage::Costs, &mut self.terms);
        clear(stage <= Stage::Weighting, &mut self.data_term);
        clear(stage <= Stage::Fusion, &mut self.fusion);
        clear(stage <= Stage::Merging, &mut self.regions);
        self.labels = None;
    }
}

/// One picture, open for segmenting. It keeps each stage's result until an option changes it.
///
/// A clone shares what has been computed so far, and costs next to nothing.
#[derive(Clone)]
pub struct Session {
    pub(super) picture: Arc<Picture>,
    pub(super) model: Option<Arc<Model>>,
    pub(super) supplied: Option<Arc<Plane<f32>>>,
    /// The labels of a video's previous frame, at the working size.
    pub(super) previous: Option<Arc<Plane<u32>>>,
    pub(super) options: Options,
    pub(super) cache: Cache,
}

impl Session {
    /// Opens a picture, with the [built-in](Model::built_in) model. Nothing is computed yet.
    pub fn new(picture: impl Into<Arc<Picture>>) -> Self {
        Self {
            picture: picture.into(),
            model: Model::built_in(),
            supplied: None,
            previous: None,
            options: Options::default(),
            cache: Cache::default(),
        }
    }

    /// The picture, at full size.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    /// Uses this model from now on. A stage asks for it only if the options need it.
    pub fn set_model(&mut self, model: Arc<Model>) {
        let old = self.model.replace(model.clone());
        if old.is_some_and(|old| !Arc::ptr_eq(&old, &model)) {
            self.cache.forget(Stage::Contours);
        }
    }

    /// The model that a stage asks for.
    pub(super) fn model(&self) -> Result<&Model> {
        match &self.model {
            Some(model) => Ok(model),
            None => bail!(
                Weights,
                "these options need a model: give the session one, or use the preset `untrained`"
            ),
        }
    }

    /// Gives the map that the option `contours: "supplied"` uses: of the picture's size, from 0 to 1.
    pub fn supply_contours(&mut self, map: Plane<f32>) -> Result<()> {
        self.supplied = Some(Arc::new(checked(map, self.picture.size())?));
        if self.options.contours() == Detector::Supplied {
            self.cache.forget(Stage::Contours);
        }
        Ok(())
    }

    /// Has the result agree with these labels where it can, for as long as the options stay.
    pub(crate) fn agree_with(&mut self, previous: Option<Arc<Plane<u32>>>) {
        if self.previous != previous {
            self.cache.forget(Stage::Graph);
            self.previous = previous;
        }
    }

    /// Takes new options, and gives access to every stage's result under them.
    pub fn run<'a>(&'a mut self, options: &Options, progress: Progress<'a>) -> Run<'a> {
        if self.options != *options {
            self.agree_with(None);
        }
        for stage in self.options.changed_stages(options) {
            self.cache.forget(stage);
        }
        // Another kernel may need another kind of graph.
        if self.options.graph_for_kernel() != options.graph_for_kernel() {
            self.cache.forget(Stage::Graph);
        }
        self.options = options.clone();
        Run { session: self, progress }
    }
}
