//! Which samples of a deep picture are black, white and opaque.
//!
//! Instruments rarely fill the range of their file's type. A camera puts 12 bits into 16 unscaled,
//! a microscope's signal is dim or sits on a large offset, and one hot pixel may outshine it all.

use super::samples::{Alpha, Depth, Samples};
use crate::parallel::for_each_chunk;

/// Samples that span less than this share of their sensor's range are stretched to fill it.
const LEAST_SPAN: f32 = 0.25;
/// A lone sample counts if it lies within this share of the span of the others.
const TOLERANCE: f32 = 0.25;
/// How far away a sample's supporters lie, so that a clump of 2×2 hot pixels still has none.
const REACH: usize = 2;
/// Floats of this size or more stand for missing data, as in GeoTIFF.
const NO_DATA: f32 = 1e30;

#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub black: f32,
    pub white: f32,
    pub opaque: f32,
}

impl Levels {
    pub fn of(samples: &Samples) -> Self {
        let (depth, full_scale) = (samples.depth, samples.depth.full_scale());
        if depth == Depth::U8 {
            return Self { black: 0.0, white: full_scale, opaque: full_scale };
        }
        let Extremes { supported, all, alpha } = Extremes::of(samples);
        let trusted = if supported.low < supported.high { supported } else { all };
        let margin = TOLERANCE * (trusted.high - trusted.low);
        let low = if all.low >= trusted.low - margin { all.low } else { trusted.low };
        let high = if all.high <= trusted.high + margin { all.high } else { trusted.high };

        let white = sensor_white(depth, high);
        let opaque = match (samples.alpha, depth) {
            (Alpha::None, _) | (_, Depth::F32 | Depth::F64) => full_scale,
            _ => sensor_white(depth, alpha).max(white),
        };
        let is_hidden = high - low < LEAST_SPAN * white || low < -0.02 * white;
        // Premultiplied colours are dim wherever they are faint, which is no reason to stretch them.
        if is_hidden && low < high && samples.alpha != Alpha::Premultiplied {
            Self { black: low, white: high, opaque }
        } else {
            Self { black: 0.0, white, opaque }
        }
    }
}

/// The full scale of the shallowest sensor that could have given `brightest`.
fn sensor_white(depth: Depth, brightest: f32) -> f32 {
    let scales: &[f32] = match depth {
        Depth::F32 | Depth::F64 => &[1.0],
        _ => &[255.0, 1023.0, 4095.0, 16_383.0, 65_535.0],
    };
    scales.iter().copied().find(|&white| brightest <= white).unwrap_or(brightest)
}

/// A range of samples. It is empty if `low` is above `high`.
#[derive(Clone, Copy)]
struct Span {
    low: f32,
    high: f32,
}

impl Span {
    const EMPTY: Self = Self { low: f32::MAX, high: f32::MIN };

    /// Empty for a pixel that is transparent or has no data.
    fn of_pixel([red, green, blue, alpha]: [f32; 4]) -> Self {
        let counts = |sample: &f32| alpha > 0.0 && sample.abs() < NO_DATA;
        let samples = [red, green, blue].into_iter().filter(counts);
        samples.fold(Self::EMPTY, |span, sample| span.union(Self { low: sample, high: sample }))
    }

    fn union(self, other: Self) -> Self {
        let (low, high) = (other.low < self.low, other.high > self.high);
        Self {
            low: if low { other.low } else { self.low },
            high: if high { other.high } else { self.high },
        }
    }

    fn intersection(self, other: Self) -> Self {
        let (low, high) = (other.low > self.low, other.high < self.high);
        Self {
            low: if low { other.low } else { self.low },
            high: if high { other.high } else { self.high },
        }
    }
}

#[derive(Clone, Copy)]
struct Extremes {
    /// The darkest and the brightest level that a pixel reaches along with two others near it.
    supported: Span,
    all: Span,
    /// The greatest alpha.
    alpha: f32,
}

impl Extremes {
    const NONE: Self = Self { supported: Span::EMPTY, all: Span::EMPTY, alpha: 0.0 };
    /// Rows that a thread takes at a time.
    const BAND: usize = 64;

    fn of(samples: &Samples) -> Self {
        let mut bands = vec![Self::NONE; samples.height().div_ceil(Self::BAND)];
        for_each_chunk(&mut bands, 1, 1, &|band, found| found[0] = Self::of_band(samples, band));
        bands.into_iter().fold(Self::NONE, |a, b| Self {
            supported: a.supported.union(b.supported),
            all: a.all.union(b.all),
            alpha: a.alpha.max(b.alpha),
        })
    }

    fn of_band(samples: &Samples, band: usize) -> Self {
        let (mut found, first) = (Self::NONE, band * Self::BAND);
        let mut earlier_rows: [Vec<Span>; REACH] = Default::default();
        for y in first.saturating_sub(REACH)..samples.height().min(first + Self::BAND) {
            let row = samples.row(y);
            let spans: Vec<_> = row.iter().copied().map(Span::of_pixel).collect();
            found.alpha = row.iter().map(|pixel| pixel[3]).fold(found.alpha, f32::max);
            found.all = spans.iter().copied().fold(found.all, Span::union);
            let above = &mut earlier_rows[y % REACH];
            for (run, &above) in spans.windows(REACH + 1).zip(&*above) {
                let shared = run[0].intersection(run[REACH]).intersection(above);
                found.supported = found.supported.union(shared);
            }
            *above = spans;
        }
        found
    }
}
