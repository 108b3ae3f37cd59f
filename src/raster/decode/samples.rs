//! Samples of any depth and layout to 8-bit RGBA.

use super::levels::Levels;
use super::zeroed;
use crate::error::Result;
use crate::parallel::for_each_chunk;

/// Pixels that a thread converts at a time.
const BATCH: usize = 1 << 14;

/// The type of one sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    U8,
    U16,
    U32,
    I8,
    I16,
    I32,
    F32,
    F64,
}

/// What a pixel's first channels mean.
#[derive(PartialEq, Eq)]
pub(super) enum Colours {
    Grey,
    /// Grey in which 0 is white.
    InvertedGrey,
    /// Shown in magenta and green, as microscopists do.
    TwoBands,
    Rgb,
    YCbCr,
    Cmyk,
    Palette(Box<[[u8; 3]; 256]>),
}

/// What the channel after the colours means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alpha {
    None,
    Straight,
    /// The colours have been multiplied by it.
    Premultiplied,
}

/// A decoder's output: interleaved samples in the machine's byte order.
pub(super) struct Samples {
    pub width: usize,
    pub channels: usize,
    pub depth: Depth,
    pub colours: Colours,
    pub alpha: Alpha,
    pub bytes: Vec<u8>,
}

impl Depth {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The sample that the file's format means for white.
    pub fn full_scale(self) -> f32 {
        match self {
            Self::U8 => u8::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX as f32,
            Self::I8 => i8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::I32 => i32::MAX as f32,
            Self::F32 | Self::F64 => 1.0,
        }
    }

    fn floats(self, bytes: &[u8]) -> Vec<f32> {
        fn each<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().copied().map(value).collect()
        }
        match self {
            Self::U8 => each(bytes, |b| u8::from_ne_bytes(b).into()),
            Self::U16 => each(bytes, |b| u16::from_ne_bytes(b).into()),
            Self::U32 => each(bytes, |b| u32::from_ne_bytes(b) as f32),
            Self::I8 => each(bytes, |b| i8::from_ne_bytes(b).into()),
            Self::I16 => each(bytes, |b| i16::from_ne_bytes(b).into()),
            Self::I32 => each(bytes, |b| i32::from_ne_bytes(b) as f32),
            Self::F32 => each(bytes, f32::from_ne_bytes),
            Self::F64 => each(bytes, |b| f64::from_ne_bytes(b) as f32),
        }
    }
}

impl Colours {
    fn channels(&self) -> usize {
        match self {
            Self::Grey | Self::InvertedGrey | Self::Palette(_) => 1,
            Self::TwoBands => 2,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }

    /// A pixel's red, green and blue, in the units of its samples.
    #[inline]
    fn rgb(&self, pixel: &[f32], full_scale: f32) -> [f32; 3] {
        match self {
            Self::Grey => [pixel[0]; 3],
            Self::InvertedGrey => [full_scale - pixel[0]; 3],
            Self::TwoBands => [pixel[0], pixel[1], pixel[0]],
            Self::Rgb => [pixel[0], pixel[1], pixel[2]],
            Self::YCbCr => {
                let [blue, red] = [1, 2].map(|c| pixel[c] - (full_scale + 1.0) / 2.0);
                [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
                    .map(|difference| pixel[0] + difference)
            }
            Self::Cmyk => {
                [0, 1, 2].map(|c| (full_scale - pixel[c]) * (1.0 - pixel[3] / full_scale))
            }
            Self::Palette(colours) => colours[usize::from(pixel[0] as u8)].map(f32::from),
        }
    }
}

impl Samples {
    /// How many of a pixel's first channels give its colour and alpha.
    pub fn used_channels(&self) -> usize {
        self.colours.channels() + usize::from(self.alpha != Alpha::None)
    }

    pub fn height(&self) -> usize {
        self.bytes.len() / self.row_bytes()
    }

    fn row_bytes(&self) -> usize {
        self.width * self.channels * self.depth.bytes()
    }

    /// A row's red, green, blue and alpha, in the units of its samples.
    pub fn row(&self, y: usize) -> Vec<[f32; 4]> {
        let floats = self.depth.floats(&self.bytes[y * self.row_bytes()..][..self.row_bytes()]);
        let (full_scale, alpha_at) = (self.depth.full_scale(), self.colours.channels());
        let rgba = |pixel: &[f32]| {
            let [red, green, blue] = self.colours.rgb(pixel, full_scale);
            [red, green, blue, pixel.get(alpha_at).copied().unwrap_or(full_scale)]
        };
        floats.chunks_exact(self.channels).map(rgba).collect()
    }

    /// The pixels, and which samples became black and white if they had more than 8 bits.
    pub fn into_rgba(self) -> Result<(Vec<[u8; 4]>, Option<Levels>)> {
        let levels = Levels::of(&self);
        let deep = (self.depth != Depth::U8).then_some(levels);
        let pixels = match (self.depth, &self.colours, self.alpha) {
            (Depth::U8, Colours::Grey, Alpha::None) => expand(&self.bytes, |[g]| [g, g, g, 255])?,
            (Depth::U8, Colours::Rgb, Alpha::None) => {
                expand(&self.bytes, |[red, green, blue]| [red, green, blue, 255])?
            }
            (Depth::U8, Colours::Rgb, Alpha::Straight) => {
                bytemuck::allocation::cast_slice_box(self.bytes.into_boxed_slice()).into_vec()
            }
            _ => self.narrowed(levels)?,
        };
        Ok((pixels, deep))
    }

    fn narrowed(&self, Levels { black, white, opaque }: Levels) -> Result<Vec<[u8; 4]>> {
        let mut pixels = zeroed::<[u8; 4]>(self.width * self.height())?;
        let (gain, is_premultiplied) =
            (255.0 / (white - black), self.alpha == Alpha::Premultiplied);
        for_each_chunk(&mut pixels, self.width, BATCH.div_ceil(self.width), &|y, row| {
            for (pixel, [red, green, blue, alpha]) in row.iter_mut().zip(self.row(y)) {
                let cover = alpha / opaque;
                let gain = if is_premultiplied { gain / cover } else { gain };
                let [red, green, blue] = [red, green, blue].map(|level| (level - black) * gain);
                *pixel = [red, green, blue, 255.0 * cover].map(|level| (level + 0.5) as u8);
            }
        });
        Ok(pixels)
    }

    /// Each pixel's luma, as a share of the full scale.
    pub fn into_levels(self) -> Result<Vec<f32>> {
        let mut levels = zeroed(self.width * self.height())?;
        for (y, row) in levels.chunks_exact_mut(self.width).enumerate() {
            for (level, [red, green, blue, _]) in row.iter_mut().zip(self.row(y)) {
                // Written around green, so that a grey keeps its value exactly.
                let luma = green + 0.2126 * (red - green) + 0.0722 * (blue - green);
                *level = luma / self.depth.full_scale();
            }
        }
        Ok(levels)
    }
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
