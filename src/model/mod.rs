//! Everything that was trained, and the code that runs it.

mod convolution;
mod network;
mod perceptron;
mod tensor;

use std::sync::OnceLock;

use safetensors::{Dtype, SafeTensors};

use crate::error::{Error, ErrorCode, Result, bail};
use network::Network;
use perceptron::Perceptron;

static MODEL: OnceLock<Model> = OnceLock::new();

/// The contents of `model/weights.safetensors`.
pub struct Model {
    pub contours: Network,
    pub cost: Perceptron,
}

/// Loads `model/weights.safetensors` for the whole process. Once it is loaded, this does nothing.
///
/// Only a build without the feature `weights` needs it, and only for options whose
/// [`needs_weights`](crate::Options::needs_weights) is true.
pub fn load_weights(bytes: &[u8]) -> Result<()> {
    if MODEL.get().is_none() {
        let file = WeightsFile(SafeTensors::deserialize(bytes).map_err(damaged)?);
        let model =
            Model { contours: Network::read(&file)?, cost: Perceptron::read(&file, "cost")? };
        MODEL.get_or_init(|| model);
    }
    Ok(())
}

impl Model {
    pub fn shared() -> Result<&'static Self> {
        #[cfg(feature = "weights")]
        load_weights(include_bytes!("../../model/weights.safetensors"))?;
        match MODEL.get() {
            Some(model) => Ok(model),
            None => bail!(
                Weights,
                "these options need the trained weights: load them, or use the preset `untrained`"
            ),
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::Weights,
        format!("the weights file is damaged or of another version: {cause}"),
    )
}

struct WeightsFile<'a>(SafeTensors<'a>);

impl WeightsFile<'_> {
    fn has(&self, name: &str) -> bool {
        self.0.tensor(name).is_ok()
    }

    /// A tensor's shape and values.
    fn read<T: bytemuck::Pod, const RANK: usize>(
        &self,
        name: &str,
        dtype: Dtype,
    ) -> Result<([usize; RANK], Vec<T>)> {
        let tensor = self.0.tensor(name).map_err(damaged)?;
        match <[usize; RANK]>::try_from(tensor.shape()) {
            Ok(shape) if tensor.dtype() == dtype && !shape.contains(&0) => {
                Ok((shape, bytemuck::pod_collect_to_vec(tensor.data())))
            }
            _ => Err(damaged(format_args!("`{name}` has the wrong type or shape"))),
        }
    }
}
