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
