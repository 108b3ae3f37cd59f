//! The stages in order: the paper's Figure 1.

use std::sync::Arc;

use super::Session;
use super::session::Cache;
use crate::contours::{self, Contours, Detector};
use crate::costs::{self, Agreement, Cost, DataTerm, Features, Histogram, Term};
use crate::error::{Result, bail};
use crate::fusion::{self, Fusion};
use crate::hypotheses::{self, Graph, Kernel, Nodes, Replay, Volume};
use crate::model::Model;
use crate::parallel;
use crate::postprocess::{self, Regions};
use crate::preprocess::{self, Working};
use crate::progress::{Progress, Stage};
use crate::raster::{Colour, LabelMap, Picture, Plane};
use crate::regions::Evidence;

/// A session under one set of options. Each method computes what it needs and is not yet cached.
///
/// Everything but a [`LabelMap`] is at the working size.
pub struct Run<'a> {
    pub(super) session: &'a mut Session,
    pub(super) progress: Progress<'a>,
}

/// Returns from the method with what the cache holds, if it holds anything.
macro_rules! return_cached {
    ($slot:expr) => {
        if let Some(cached) = &$slot {
            return Ok(cached.clone());
        }
    };
}

impl Run<'_> {
    fn evidence<'a>(&'a self, colours: &'a Plane<Colour>, contours: &'a Contours) -> Evidence<'a> {
        let (embedding, previous) = (contours.embedding.as_ref(), self.session.previous.as_deref());
        Evidence { colours, contours: &contours.strength, embedding, previous }
    }

    /// Announces a stage and runs it inside the pool.
    fn stage<T: Send>(&self, stage: Stage, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.progress.begin(stage)?;
        parallel::on_pool(work)
    }

    fn keep<T>(
        &mut self,
        value: impl Into<Arc<T>>,
        slot: impl FnOnce(&mut Cache) -> &mut Option<Arc<T>>,
    ) -> Arc<T> {
        slot(&mut self.session.cache).insert(value.into()).clone()
    }

    /// The full-size picture, and the session's model if it has one.
    pub(crate) fn sources(&self) -> (Arc<Picture>, Option<Arc<Model>>) {
        (self.session.picture.clone(), self.session.model.clone())
    }

    /// The picture at the working size, laid over grey where it is not opaque.
    pub fn working(&mut self) -> Result<Arc<Working>> {
        return_cached!(self.session.cache.working);
        let Session { picture, options, .. } = &*self.session;
        let working =
            self.stage(Stage::Resize, || preprocess::working_picture(picture, options.working))?;
        Ok(self.keep(working, |cache| &mut cache.working))
    }

    /// The colours before smoothing, in the space that `colourSpace` names.
    pub fn plain_colours(&mut self) -> Result<Plane<Colour>> {
        Ok(preprocess::convert(&self.working()?.picture, self.session.options.colour_space()))
    }

    /// The colours after smoothing.
    pub fn colours(&mut self) -> Result<Arc<Plane<Colour>>> {
        return_cached!(self.session.cache.colours);
        let (working, options) = (self.working()?, self.session.options.colours);
        let colours = self.stage(Stage::Colours, || {
            preprocess::colours(&working.picture, options, self.progress)
        })?;
        Ok(self.keep(colours, |cache| &mut cache.colours))
    }

    /// The contour map.
    pub fn contours(&mut self) -> Result<Arc<Contours>> {
        return_cached!(self.session.cache.contours);
        let (working, session) = (self.working()?, &*self.session);
        let contours = self.stage(Stage::Contours, || match session.options.contours() {
            Detector::Learned => {
                Contours::learned(&working.picture, session.model()?, self.progress)
            }
            Detector::Gradient => Ok(Contours::of_gradient(&working.picture)),
            Detector::Supplied => Contours::supplied(session.supplied.as_deref(), &working),
            Detector::None => Ok(Contours::none(&working.picture)),
        })?;
        Ok(self.keep(contours, |cache| &mut cache.contours))
    }

    /// The binary contour map: E_R of eq. 2.
    pub fn thin_contours(&mut self) -> Result<Arc<Plane<bool>>> {
        return_cached!(self.session.cache.thin_contours);
        let thin = contours::thin(&self.contours()?.strength);
        Ok(self.keep(thin, |cache| &mut cache.thin_contours))
    }

    fn graph(&mut self) -> Result<Arc<Graph>> {
        return_cached!(self.session.cache.graph);
        let (colours, contours, options) =
            (self.colours()?, self.contours()?, self.session.options.graph_for_kernel());
        let steered =
            options.contour_weight > 0.0 && self.session.options.contours() != Detector::None;
        let thin = (steered && options.nodes == Nodes::Pixels)
            .then(|| self.thin_contours())
            .transpose()?;
        let graph = self.stage(Stage::Graph, || match options.nodes {
            Nodes::Pixels => Graph::of_pixels(&colours, thin.as_deref(), options, self.progress),
            Nodes::Cells => {
                Graph::of_cells(self.evidence(&colours, &contours), options, self.progress)
            }
        })?;
        Ok(self.keep(graph, |cache| &mut cache.graph))
    }

    /// Every hypothesis.
    pub fn volume(&mut self) -> Result<Arc<Volume>> {
        return_cached!(self.session.cache.volume);
        let (graph, colours, contours) = (self.graph()?, self.colours()?, self.contours()?);
        let (evidence, options) =
            (self.evidence(&colours, &contours), self.session.options.hypotheses);
        let volume = self.stage(Stage::Hypotheses, || {
            hypotheses::hypothesise(&graph, evidence, options, self.progress)
        })?;
        Ok(self.keep(volume, |cache| &mut cache.volume))
    }

    /// One cost, whether or not it has any weight.
    pub fn cost(&mut self, cost: Cost) -> Result<Arc<Term>> {
        return_cached!(self.session.cache.terms[cost as usize]);
        let (volume, options) = (self.volume()?, self.session.options.costs);
        let term = match cost {
            Cost::Edge => {
                let thin = self.thin_contours()?;
                self.stage(Stage::Costs, || {
                    costs::edge_cost(&volume, &thin, options, self.progress)
                })
            }
            Cost::Stability => {
                self.stage(Stage::Costs, || Ok(costs::stability_cost(&volume, options)))
            }
            Cost::Learned => {
                self.stage(Stage::Costs, || costs::learned_cost(&volume, self.session.model()?))
            }
        }?;
        Ok(self.keep(term, |cache| &mut cache.terms[cost as usize]))
    }

    /// The costs' weights and their weighted sum.
    pub fn data_term(&mut self) -> Result<Arc<DataTerm>> {
        return_cached!(self.session.cache.data_term);
        let (volume, costs, weighting) =
            (self.volume()?, self.session.options.costs, self.session.options.weighting);
        let terms = Cost::ALL
            .iter()
            .map(|&cost| weighting.weighs(cost).then(|| self.cost(cost)).transpose());
        let terms: Vec<_> = terms.collect::<Result<_>>()?;
        let data = self.stage(Stage::Weighting, || {
            costs::data_term(&volume, &terms, costs, weighting, self.progress)
        })?;
        Ok(self.keep(data, |cache| &mut cache.data_term))
    }

    /// Belief propagation.
    pub fn fusion(&mut self) -> Result<Arc<Fusion>> {
        return_cached!(self.session.cache.fusion);
        let (volume, data, options) =
            (self.volume()?, self.data_term()?, self.session.options.fusion);
        let fusion = self.stage(Stage::Fusion, || {
            fusion::fuse(&volume.graph, &data.combined, options, self.progress)
        })?;
        Ok(self.keep(fusion, |cache| &mut cache.fusion))
    }

    /// The atoms' regions after choosing, joining and merging.
    pub fn regions(&mut self) -> Result<Arc<Regions>> {
        return_cached!(self.session.cache.regions);
        let volume = self.volume()?;
        // With one hypothesis there is nothing to choose, so nothing is costed.
        let layers = if volume.layers.len() == 1 {
            vec![0; volume.atom_count()]
        } else {
            self.fusion()?.chosen().to_vec()
        };
        let regions = self.regions_of(&layers)?;
        Ok(self.keep(regions, |cache| &mut cache.regions))
    }

    /// The regions that would follow if each atom took the given layer.
    pub fn regions_of(&mut self, layers: &[u8]) -> Result<Regions> {
        let volume = self.volume()?;
        check_atoms(&volume, layers.len())?;
        check_layer(&volume, layers.iter().copied().max().unwrap_or(0).into())?;
        let options = &self.session.options;
        let (min_size, detail) = (options.hypotheses.min_size, options.weighting.detail);
        self.stage(Stage::Merging, || {
            Ok(postprocess::regions(&volume, layers, min_size, detail, options.merging))
        })
    }

    /// The result, at the picture's full size.
    pub fn labels(&mut self) -> Result<Arc<LabelMap>> {
        return_cached!(self.session.cache.labels);
        let regions = self.regions()?;
        let labels = self.fit(&regions.merged.parts)?;
        Ok(self.keep(labels, |cache| &mut cache.labels))
    }

    /// Fits any labelling of the atoms to the full-size picture, and numbers its connected regions.
    pub fn fit(&mut self, label_of_atom: &[u32]) -> Result<LabelMap> {
        let (volume, working) = (self.volume()?, self.working()?);
        check_atoms(&volume, label_of_atom.len())?;
        let Session { picture, options, .. } = &*self.session;
        self.stage(Stage::Labels, || {
            let labels = volume.atoms.map(|&atom| label_of_atom[atom as usize].saturating_add(1));
            postprocess::fit(&labels, &working, picture, options.fit, self.progress)
        })
    }

    /// Each full-size pixel's atom plus 1, or 0 if it is fully transparent. It is not cached.
    pub fn full_atoms(&mut self) -> Result<Plane<u32>> {
        let (atoms, working) = (self.volume()?.atoms.map(|atom| atom + 1), self.working()?);
        let Session { picture, options, .. } = &*self.session;
        self.stage(Stage::Labels, || {
            postprocess::enlarged(&atoms, &working, picture, options.fit, self.progress)
        })
    }

    /// One hypothesis at the picture's full size, with its small pieces merged as in the result.
    pub fn hypothesis(&mut self, layer: usize) -> Result<LabelMap> {
        let volume = self.volume()?;
        check_layer(&volume, layer)?;
        let options = &self.session.options;
        self.fit(
            &postprocess::tidied(&volume, layer, options.hypotheses.min_size, options.merging)
                .parts,
        )
    }

    /// For each layer, the histogram of a penalty from which eq. 5 takes its entropy.
    pub fn histograms(&mut self, cost: Cost) -> Result<Vec<Histogram>> {
        Ok(Histogram::of_layers(
            &self.cost(cost)?.penalty,
            &*self.volume()?,
            self.session.options.costs.literal,
        ))
    }

    /// Where one hypothesis's borders and the contours agree, as eq. 2 counts it.
    pub fn agreement(&mut self, layer: usize) -> Result<Plane<Agreement>> {
        let volume = self.volume()?;
        check_layer(&volume, layer)?;
        Ok(costs::agreement(&volume, &*self.thin_contours()?, layer, self.session.options.costs))
    }

    /// The Felzenszwalb run of one layer, stopped after `edges` edges.
    pub fn replay(&mut self, layer: usize, edges: usize) -> Result<Replay> {
        let options = self.session.options.hypotheses;
        let kappa = options.parameters().get(layer).copied();
        let (Kernel::Felzenszwalb, Some(kappa)) = (options.kernel, kappa) else {
            bail!(BadInput, "hypothesis {layer} was not made by the Felzenszwalb kernel");
        };
        Ok(hypotheses::replay(&*self.graph()?, self.working()?.picture.width(), kappa, edges))
    }

    /// What the learned cost sees. It is for fitting that cost.
    pub fn features(&mut self) -> Result<Features> {
        costs::features(&*self.volume()?)
    }
}

fn check_layer(volume: &Volume, layer: usize) -> Result<()> {
    if layer >= volume.layers.len() {
        bail!(
            BadInput,
            "there is no hypothesis {layer}: they run from 0 to {}",
            volume.layers.len() - 1
        );
    }
    Ok(())
}

fn check_atoms(volume: &Volume, count: usize) -> Result<()> {
    if count != volume.atom_count() {
        bail!(BadInput, "{count} values were given for {} atoms", volume.atom_count());
    }
    Ok(())
}
