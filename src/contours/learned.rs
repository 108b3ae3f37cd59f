//! Contours from the trained network, in the role that the paper gives to Structured Edges.

use super::Contours;
use crate::error::Result;
use crate::model::Model;
use crate::progress::Progress;
use crate::raster::Picture;

impl Contours {
    pub(crate) fn learned(picture: &Picture, model: &Model, progress: Progress) -> Result<Self> {
        let (strength, embedding) = model.network.run(picture, progress)?;
        Ok(Self { strength, embedding: Some(embedding) })
    }
}

#[cfg(all(test, feature = "weights"))]
mod tests {
    use super::*;

    #[test]
    fn the_integer_network_matches_pytorch() {
        let picture =
            Picture::decode(include_bytes!("../../tests/fixtures/network-input.png")).unwrap();
        let expected =
            Picture::decode(include_bytes!("../../tests/fixtures/network-output.png")).unwrap();
        let model = Model::built_in().unwrap();
        let strength = Contours::learned(&picture, &model, Progress::default()).unwrap().strength;
        let errors: Vec<f32> = strength
            .iter()
            .zip(expected.iter())
            .map(|(s, e)| (s - f32::from(e[0]) / 255.0).abs())
            .collect();
        let (mean, worst) = (
            errors.iter().sum::<f32>() / errors.len() as f32,
            errors.iter().copied().fold(0.0, f32::max),
        );
        assert!(expected.iter().any(|pixel| pixel[0] > 200), "the fixture has contours");
        // PyTorch ran on float weights, and ours are rounded to 8 bits.
        assert!(mean < 0.006 && worst < 0.1, "mean error {mean}, worst {worst}");
    }
}
