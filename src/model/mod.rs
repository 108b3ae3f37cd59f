//! Everything that was trained, and the code that runs it.

mod area;
mod contrast;
mod convolution;
mod feature_names;
mod file;
mod layers;
mod matting;
mod network;
mod perceptron;
mod prompts;
mod tensor;

use std::sync::Arc;

use crate::error::Result;
pub(crate) use area::{Area, SQUARE};
pub(crate) use feature_names::{AtomFeatures, COST_FEATURES, SegmentFeatures, cost_feature_names};
use file::WeightsFile;
pub(crate) use matting::{Features, Passes};
use network::Network;
pub(crate) use network::{Answer, Encoded};
use perceptron::Perceptron;
pub(crate) use prompts::{KEY_STRIDE, Prompts, Spot};

/// The trained parts: the network that finds contours and clicked objects, and the learned cost of a segment.
///
/// A [`Session`](crate::Session) has the built-in model until it is given another, such as one that
/// you trained with the scripts in `model/`. Any number of models can be in use at once.
///
/// ```no_run
/// use cmmh::{Model, Options, Picture, Progress, Session};
///
/// let model = Model::from_bytes(&std::fs::read("mine.safetensors")?)?;
/// let mut session = Session::new(Picture::decode(&std::fs::read("photo.jpg")?)?);
/// session.set_model(model.into());
/// let labels = session.run(&Options::default(), Progress::default()).labels()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Model {
    pub(crate) network: Network,
    pub(crate) cost: Perceptron,
}

impl Model {
    /// Reads a weights file. One of another version, or whose outputs or features are not those
    /// that this release works with, is an error that names the difference.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = WeightsFile::open(bytes)?;
        let description = file.description()?;
        let network = Network::read(&file, &description)?;
        Ok(Self { network, cost: Perceptron::read(&file, &description)? })
    }

    /// The model in `model/weights.safetensors`. A build without the feature `weights` has none.
    pub fn built_in() -> Option<Arc<Self>> {
        #[cfg(feature = "weights")]
        {
            static PARSED: std::sync::LazyLock<Arc<Model>> = std::sync::LazyLock::new(|| {
                let bytes = include_bytes!("../../model/weights.safetensors");
                Model::from_bytes(bytes).expect("the built-in weights are sound").into()
            });
            Some(PARSED.clone())
        }
        #[cfg(not(feature = "weights"))]
        None
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}
