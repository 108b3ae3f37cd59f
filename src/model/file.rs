//! The weights file: safetensors, with a description of the model in its metadata.
//!
//! `model/export.py` writes it, and `model/README.md` describes it.

use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorCode, Result, bail};

/// The version of the file that this release reads.
const VERSION: u32 = 2;
/// The key in the file's metadata under which the [`Description`] stands, as JSON.
const KEY: &str = "cmmh";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Description {
    /// The most by which the picture's contrast is stretched before the network sees it.
    pub most_gain: f32,
    /// What is then taken from its red, green and blue.
    pub mean: [u8; 3],
    pub layers: Vec<LayerDescription>,
    pub outputs: Outputs,
    /// How clicks are drawn for the network: see `prompts.rs`.
    pub mark_radius: f32,
    pub reaches: Vec<f32>,
    /// The names of the learned cost's inputs, in order.
    pub cost_features: Vec<String>,
}

/// Tensors are known by number: first the inputs, and then each layer's output.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDescription {
    pub source: usize,
    pub stride: usize,
    pub relu: bool,
    pub addend: Option<usize>,
    /// What turns the addend into the output's units.
    pub addend_scale: f32,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Outputs {
    pub contours: Output,
    pub embedding: Output,
    pub keys: Output,
    pub mask: Output,
    pub relatives: Output,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Output {
    pub tensor: usize,
    /// What one step of the tensor's integers stands for.
    pub unit: f32,
}

pub(super) struct WeightsFile<'a> {
    json: String,
    tensors: SafeTensors<'a>,
}

impl<'a> WeightsFile<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let text = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let json = text.map_or("{}", String::as_str).to_owned();
        let file = Self { json, tensors: SafeTensors::deserialize(bytes).map_err(damaged)? };
        let version = file.description::<serde_json::Value>()?["version"].take();
        if version != VERSION {
            bail!(
                Weights,
                "the weights file's version is {version}, and this release reads {VERSION}"
            );
        }
        Ok(file)
    }

    pub fn description<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.json.as_bytes()).map_err(damaged)
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.tensor(name).is_ok()
    }

    /// A tensor's shape and values.
    pub fn read<T: bytemuck::Pod, const RANK: usize>(
        &self,
        name: &str,
        dtype: Dtype,
    ) -> Result<([usize; RANK], Vec<T>)> {
        let tensor =
            self.tensors.tensor(name).map_err(|_| damaged(format_args!("`{name}` is missing")))?;
        match <[usize; RANK]>::try_from(tensor.shape()) {
            Ok(shape) if tensor.dtype() == dtype && !shape.contains(&0) => {
                Ok((shape, bytemuck::pod_collect_to_vec(tensor.data())))
            }
            _ => Err(damaged(format_args!("`{name}` has the wrong type or shape"))),
        }
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Weights, format!("the weights file is damaged: {cause}"))
}

#[cfg(test)]
mod tests {
    use crate::model::Model;

    const WEIGHTS: &[u8] = include_bytes!("../../model/weights.safetensors");

    /// Why the weights are refused once the first `from` in them has become `to`.
    fn refusal(from: &str, to: &str) -> String {
        let mut bytes = WEIGHTS.to_vec();
        let at = bytes.windows(from.len()).position(|found| found == from.as_bytes()).unwrap();
        bytes[at..][..from.len()].copy_from_slice(to.as_bytes());
        Model::from_bytes(&bytes).unwrap_err().to_string()
    }

    #[test]
    fn a_file_that_does_not_match_this_release_is_refused_with_the_reason() {
        assert!(Model::from_bytes(WEIGHTS).is_ok());
        assert!(Model::from_bytes(b"garbage").unwrap_err().to_string().contains("damaged"));
        for (from, to, reason) in [
            (r#"version\":2"#, r#"version\":7"#, "version is 7"),
            (r#""cmmh""#, r#""xxxx""#, "version is null"),
            (r#"\"embedding\""#, r#"\"embeddinx\""#, "`embedding`"),
            ("log_share", "log_shape", "`log_share`"),
            ("cost.0", "cast.0", "`cost.0`"),
            (r#"stride\":2"#, r#"stride\":3"#, "layer 0"),
        ] {
            assert!(refusal(from, to).contains(reason), "{}", refusal(from, to));
        }
    }
}
