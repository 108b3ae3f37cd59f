//! Picture files to pixels.

mod common;
mod directory;
mod faults;
mod jpeg;
mod levels;
mod orient;
mod samples;
#[cfg(test)]
mod tests;
mod tiff;

use bytemuck::Zeroable;
use image::ImageFormat;
use image::metadata::Orientation;

use super::{Metadata, Picture, Plane};
use crate::error::{Error, ErrorCode, Result};
use samples::Samples;

impl Picture {
    /// Decodes a JPEG, PNG, WebP, GIF, TIFF or BMP file; its content decides which.
    ///
    /// The picture is turned upright as its EXIF data says, and an animation gives its first
    /// frame. A file that is cut short is an error, never a picture with a blank end. A size past
    /// the limit is refused from the header.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let File { size, orientation, mut metadata, read } = open(bytes)?;
        let (rgba, levels) = read()?.into_rgba()?;
        metadata.stretch = levels.map(|levels| [levels.black, levels.white].map(f32::to_bits));
        let stored = Plane::new(size.0, size.1, rgba)?;
        Ok(Self::new(orient::upright(stored, orientation)?, metadata))
    }

    /// The width and height that [`decode`](Self::decode) would give, from the header alone.
    pub fn dimensions(bytes: &[u8]) -> Result<(usize, usize)> {
        open(bytes).map(|file| orient::upright_pair(file.size, file.orientation))
    }

    /// Whether [`decode`](Self::decode) would have to turn or mirror the file's pixels.
    pub(crate) fn is_stored_turned(bytes: &[u8]) -> bool {
        open(bytes).is_ok_and(|file| file.orientation != Orientation::NoTransforms)
    }
}

impl Metadata {
    /// Reads it from a picture file's header.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        open(bytes).map(|file| file.metadata)
    }
}

impl Plane<f32> {
    /// Decodes a picture file as upright grey levels, from 0 for black to 1 for the most that its
    /// depth can hold. Unlike [`Picture::decode`] it keeps every bit, and stretches nothing.
    pub fn decode_levels(bytes: &[u8]) -> Result<Self> {
        let File { size, orientation, read, .. } = open(bytes)?;
        orient::upright(Plane::new(size.0, size.1, read()?.into_levels()?)?, orientation)
    }
}

/// A file whose header has been read.
struct File<'a> {
    /// As stored, not yet upright.
    size: (usize, usize),
    orientation: Orientation,
    metadata: Metadata,
    /// Decodes the pixels.
    read: Box<dyn FnOnce() -> Result<Samples> + 'a>,
}

fn open(bytes: &[u8]) -> Result<File<'_>> {
    let mut file = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => jpeg::open(bytes)?,
        Ok(
            format @ (ImageFormat::Png | ImageFormat::WebP | ImageFormat::Gif | ImageFormat::Bmp),
        ) => common::open(bytes, format)?,
        // `image` does not know BigTIFF by its signature.
        #[cfg(lean)]
        _ if directory::has_signature(bytes) => return Err(Error::new(ErrorCode::NeedsTools, "")),
        #[cfg(not(lean))]
        _ if directory::has_signature(bytes) => tiff::open(bytes)?,
        _ => return Err(faults::unknown_format(bytes)),
    };
    Picture::check_size(file.size.0, file.size.1)?;
    let Metadata { profile, resolution, .. } = &mut file.metadata;
    // A grey or CMYK profile says nothing about the RGB that we turn those pixels into.
    profile.take_if(|profile| profile.get(16..20) != Some(b"RGB "));
    *resolution = resolution.map(|pair| orient::upright_pair(pair.into(), file.orientation).into());
    Ok(file)
}

/// Allocates without aborting when memory runs out.
fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| {
        let megabytes = length.saturating_mul(size_of::<T>()) / 1_000_000;
        Error::new(ErrorCode::OutOfMemory, format!("no memory for a picture of {megabytes} MB"))
    })
}
