//! Samples of any depth and layout to 8-bit RGBA.

use image::ColorType;

use super::zeroed;
use crate::error::Result;
use crate::parallel::for_each_chunk;

/// Pixels that a thread converts at a time.
const BATCH: usize = 1 << 14;

/// A decoder's output: interleaved samples in the machine's byte order.
pub(super) struct Samples {
    pub colour: ColorType,
    pub bytes: Vec<u8>,
}

impl Samples {
    pub fn into_rgba(self) -> Result<Vec<[u8; 4]>> {
        let channels = usize::from(self.colour.channel_count());
        let bytes = match usize::from(self.colour.bytes_per_pixel()) / channels {
            1 => self.bytes,
            2 => {
                self.narrow(|bytes| f32::from(u16::from_ne_bytes(bytes)), 65535.0, integer_white)?
            }
            _ => self.narrow(f32::from_ne_bytes, 1.0, |brightest| brightest.max(1.0))?,
        };
        match channels {
            1 => expand(&bytes, |[grey]| [grey, grey, grey, 255]),
            2 => expand(&bytes, |[grey, alpha]| [grey, grey, grey, alpha]),
            3 => expand(&bytes, |[red, green, blue]| [red, green, blue, 255]),
            _ => Ok(bytemuck::allocation::cast_slice_box(bytes.into_boxed_slice()).into_vec()),
        }
    }

    /// Deep samples as bytes. `white` gives the full scale from the brightest visible sample.
    fn narrow<const N: usize>(
        &self,
        value: impl Fn([u8; N]) -> f32 + Sync,
        opaque: f32,
        white: fn(f32) -> f32,
    ) -> Result<Vec<u8>> {
        let channels = usize::from(self.colour.channel_count());
        let colours = channels - usize::from(self.colour.has_alpha());
        let samples = self.bytes.as_chunks::<N>().0;
        let brightest = samples
            .chunks_exact(channels)
            .filter(|pixel| pixel.get(colours).is_none_or(|&alpha| value(alpha) > 0.0))
            .flat_map(|pixel| &pixel[..colours])
            .map(|&sample| value(sample))
            .filter(|sample| sample.is_finite())
            .fold(0.0, f32::max);
        let mut scales = vec![255.0 / white(brightest); colours];
        scales.resize(channels, 255.0 / opaque);

        let mut bytes = zeroed(samples.len())?;
        let batch = BATCH * channels;
        for_each_chunk(&mut bytes, batch, 1, &|index, bytes| {
            let samples = &samples[index * batch..];
            for ((byte, &sample), scale) in bytes.iter_mut().zip(samples).zip(scales.iter().cycle())
            {
                *byte = (value(sample) * scale + 0.5) as u8;
            }
        });
        Ok(bytes)
    }
}

/// The full scale of the shallowest sensor that could have given `brightest`.
///
/// Cameras put 10, 12 or 14 bits into 16-bit files unscaled, which would read as nearly black.
fn integer_white(brightest: f32) -> f32 {
    [255.0, 1023.0, 4095.0, 16383.0]
        .into_iter()
        .find(|&white| brightest <= white)
        .unwrap_or(65535.0)
}

fn expand<const N: usize>(
    bytes: &[u8],
    rgba: impl Fn([u8; N]) -> [u8; 4] + Sync,
) -> Result<Vec<[u8; 4]>> {
    let sources = bytes.as_chunks::<N>().0;
    let mut pixels = zeroed(sources.len())?;
    for_each_chunk(&mut pixels, BATCH, 1, &|index, pixels| {
        for (pixel, &source) in pixels.iter_mut().zip(&sources[index * BATCH..]) {
            *pixel = rgba(source);
        }
    });
    Ok(pixels)
}
