//! One picture, and the results of its stages under the last options.

use std::sync::Arc;

use super::{Options, Run};
use crate::contours::{Contours, Detector, checked};
use crate::costs::{DataTerm, Term};
use crate::error::Result;
use crate::fusion::Fusion;
use crate::hypotheses::{Graph, Volume};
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

/// Keeps glibc from giving a picture's working memory back to the system, only to fault it in again
/// for the next: that takes a third of the time. It holds on to twice the largest block that it
/// has seen freed (see `M_MMAP_THRESHOLD` in mallopt(3)), so we show it one. No page is touched.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_freed_memory() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(24 << 20))));
}

/// One picture, open for segmenting. It keeps each stage's result until an option changes it.
///
/// A clone shares what has been computed so far, and costs next to nothing.
#[derive(Clone)]
pub struct Session {
    pub(super) picture: Arc<Picture>,
    pub(super) supplied: Option<Arc<Plane<f32>>>,
    pub(super) options: Options,
    pub(super) cache: Cache,
}

impl Session {
    /// Opens a picture. Nothing is computed yet.
    pub fn new(picture: impl Into<Arc<Picture>>) -> Self {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        keep_freed_memory();
        Self {
            picture: picture.into(),
            supplied: None,
            options: Options::default(),
            cache: Cache::default(),
        }
    }

    /// The picture, at full size.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    /// Gives the map that the option `contours: "supplied"` uses: of the picture's size, from 0 to 1.
    pub fn supply_contours(&mut self, map: Plane<f32>) -> Result<()> {
        self.supplied = Some(Arc::new(checked(map, self.picture.size())?));
        if self.options.contours.detector == Detector::Supplied {
            self.cache.forget(Stage::Contours);
        }
        Ok(())
    }

    /// Takes new options, and gives access to every stage's result under them.
    pub fn run<'a>(&'a mut self, options: &Options, progress: Progress<'a>) -> Run<'a> {
        let old = &self.options;
        let changes = [
            (Stage::Resize, old.working != options.working),
            (Stage::Colours, old.colours != options.colours),
            (Stage::Contours, old.contours != options.contours),
            (Stage::Graph, old.graph_for_kernel() != options.graph_for_kernel()),
            (Stage::Hypotheses, old.hypotheses != options.hypotheses),
            (Stage::Costs, old.costs != options.costs),
            (Stage::Weighting, old.weighting != options.weighting),
            (Stage::Fusion, old.fusion != options.fusion),
            (Stage::Merging, old.merging != options.merging),
            (Stage::Labels, old.fit != options.fit),
        ];
        changes
            .into_iter()
            .filter(|change| change.1)
            .for_each(|change| self.cache.forget(change.0));
        self.options = options.clone();
        Run { session: self, progress }
    }
}
