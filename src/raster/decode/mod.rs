//! Picture files to pixels.

mod faults;
mod jpeg;
mod orient;
mod samples;
#[cfg(test)]
mod tests;

use std::io::Cursor;

use bytemuck::Zeroable;
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{Picture, Plane};
use crate::error::{Error, ErrorCode, Result};

/// What a decoder may allocate for tables and metadata, beyond its copies of the pixels.
const OVERHEAD_BYTES: u64 = 64 << 20;

impl Picture {
    /// Decodes a JPEG, PNG, WebP, GIF, TIFF or BMP file; its content decides which.
    ///
    /// The picture is turned upright as its EXIF data says, and an animation gives its first
    /// frame. A file that is cut short is an error, never a picture with a blank end. A size past
    /// the limit is refused from the header.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (header, decoder) = open(bytes)?;
        let samples = decoder.read(&header)?;
        let stored = Plane::new(header.width, header.height, samples.into_rgba()?)?;
        let profile = header.profile.filter(|profile| describes_rgb(profile));
        Ok(Self::with_profile(orient::upright(stored, header.orientation)?, profile))
    }

    /// The width and height that [`decode`](Self::decode) would give, from the header alone.
    pub fn dimensions(bytes: &[u8]) -> Result<(usize, usize)> {
        let (header, _) = open(bytes)?;
        Ok(orient::upright_size((header.width, header.height), header.orientation))
    }
}

/// What a file says of itself before its pixels. The size is as stored, not yet upright.
struct Header {
    width: usize,
    height: usize,
    colour: ColorType,
    orientation: Orientation,
    profile: Option<Vec<u8>>,
}

enum Decoder<'a> {
    Jpeg(Box<jpeg::Decoder>),
    Other(ImageFormat, Box<dyn ImageDecoder + 'a>),
}

fn open(bytes: &[u8]) -> Result<(Header, Decoder<'_>)> {
    let (header, decoder) = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => jpeg::open(bytes)?,
        Ok(format) if format.reading_enabled() => open_other(bytes, format)?,
        _ => return Err(faults::unknown_format(bytes)),
    };
    Picture::check_size(header.width, header.height)?;
    Ok((header, decoder))
}

fn open_other(bytes: &[u8], format: ImageFormat) -> Result<(Header, Decoder<'_>)> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format)
        .into_decoder()
        .map_err(|error| faults::from_image(format, &error))?;
    let (width, height) = decoder.dimensions();
    // Damaged metadata is no reason to refuse sound pixels.
    let header = Header {
        width: width as usize,
        height: height as usize,
        colour: decoder.color_type(),
        orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
        profile: decoder.icc_profile().ok().flatten(),
    };
    Ok((header, Decoder::Other(format, Box::new(decoder))))
}

impl Decoder<'_> {
    fn read(self, header: &Header) -> Result<samples::Samples> {
        let length = header.width * header.height * usize::from(header.colour.bytes_per_pixel());
        let mut bytes = zeroed(length)?;
        match self {
            Self::Jpeg(mut decoder) => jpeg::read(&mut decoder, &mut bytes)?,
            Self::Other(format, mut decoder) => {
                if matches!(format, ImageFormat::Tiff | ImageFormat::WebP) {
                    // These decoders make a copy of their own, and abort if there is no room.
                    drop(zeroed::<u8>(length)?);
                }
                let mut limits = Limits::no_limits();
                limits.max_alloc = Some(3 * length as u64 + OVERHEAD_BYTES);
                decoder
                    .set_limits(limits)
                    .and_then(|()| decoder.read_image_boxed(&mut bytes))
                    .map_err(|error| faults::from_image(format, &error))?;
            }
        }
        Ok(samples::Samples { colour: header.colour, bytes })
    }
}

/// A grey or CMYK profile says nothing about the RGB that we turn those pixels into.
fn describes_rgb(profile: &[u8]) -> bool {
    profile.get(16..20) == Some(b"RGB ")
}

/// Allocates without aborting when memory runs out.
fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| {
        let megabytes = length.saturating_mul(size_of::<T>()) / 1_000_000;
        Error::new(ErrorCode::OutOfMemory, format!("no memory for a picture of {megabytes} MB"))
    })
}
