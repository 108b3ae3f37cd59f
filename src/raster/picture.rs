//! An upright picture in memory.

use std::ops::Deref;

use super::{Metadata, Plane};
use crate::error::{Result, bail};

/// The most pixels that a picture may have.
pub const MAX_PICTURE_PIXELS: u64 = 120_000_000;

/// An upright picture with straight alpha. It derefs to its [`Plane`] of RGBA pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pixels: Plane<[u8; 4]>,
    metadata: Metadata,
}

impl Picture {
    /// Wraps `width × height × 4` bytes of RGBA.
    pub fn from_rgba(width: usize, height: usize, rgba: Vec<u8>) -> Result<Self> {
        Self::check_size(width, height)?;
        if rgba.len() != width * height * 4 {
            bail!(BadInput, "{} bytes are not the RGBA of {width}×{height} pixels", rgba.len());
        }
        let pixels = bytemuck::allocation::cast_slice_box(rgba.into_boxed_slice());
        Ok(Self::new(Plane::new(width, height, pixels.into_vec())?, Metadata::default()))
    }

    pub(crate) fn new(pixels: Plane<[u8; 4]>, metadata: Metadata) -> Self {
        Self { pixels, metadata }
    }

    /// What the picture's file said besides its pixels.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The ICC profile that the file came with: see [`Metadata::profile`].
    pub fn profile(&self) -> Option<&[u8]> {
        self.metadata.profile.as_deref()
    }

    /// Refuses a size that is empty or past [`MAX_PICTURE_PIXELS`].
    pub fn check_size(width: usize, height: usize) -> Result<()> {
        match (width as u64).saturating_mul(height as u64) {
            0 => bail!(BadInput, "the picture is empty: {width}×{height} pixels"),
            1..=MAX_PICTURE_PIXELS => Ok(()),
            _ => bail!(
                TooLarge,
                "{width}×{height} pixels is past the limit of {} MP",
                MAX_PICTURE_PIXELS / 1_000_000
            ),
        }
    }

    /// The pixels as RGBA bytes.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }
}

impl Deref for Picture {
    type Target = Plane<[u8; 4]>;

    fn deref(&self) -> &Self::Target {
        &self.pixels
    }
}
