//! From a picture to smoothed colours at the working size.

mod gaussian;
mod lab;
mod smoother;
mod working;

pub use gaussian::blur_octave;
pub use lab::{stress_chroma, to_lab};
pub use working::{Working, WorkingOptions, over, over_grey, resized_over_grey, working_picture};

use crate::declare::{choices, options};
use crate::error::Result;
use crate::progress::Progress;
use crate::raster::{Colour, Picture, Plane};

choices! {
    /// The channels in which colours are compared.
    ColourSpace {
        /// CIE Lab, as 2.55 L, a + 128 and b + 128.
        Lab = "lab",
        /// Lab with each channel stretched to 0–255, as in the authors' program.
        StretchedLab = "stretched-lab",
        /// The picture's own channels.
        Rgb = "rgb",
    }
}

options! {
    ColourOptions for Colours {
        /// The channels in which colours are compared.
        colour_space "Colour space": ColourSpace = ColourSpace::Lab;
        /// Gaussian blur before segmenting, in pixels: Felzenszwalb's σ.
        sigma "Blur σ": f64 = 0.0, linear(0, 4);
        /// Strength of the edge-preserving smoother: Min's λ. 0 turns it off.
        smoothing "Smoothing": f64 = 0.0, linear(0, 5000);
    }
}

/// The picture's colours before any smoothing.
pub fn convert(picture: &Picture, space: ColourSpace) -> Plane<Colour> {
    match space {
        ColourSpace::Lab => to_lab(picture),
        ColourSpace::StretchedLab => lab::stretched(to_lab(picture)),
        ColourSpace::Rgb => picture.map(|&[r, g, b, _]| [r, g, b, 0].map(f32::from)),
    }
}

/// The colours that the kernels and costs see.
pub fn colours(
    picture: &Picture,
    options: ColourOptions,
    progress: Progress,
) -> Result<Plane<Colour>> {
    let mut colours = convert(picture, options.colour_space);
    if options.sigma > 0.0 {
        colours = gaussian::blur(&colours, options.sigma as f32);
    }
    if options.smoothing > 0.0 {
        colours = smoother::smooth(colours, picture, options.smoothing as f32, progress)?;
    }
    Ok(colours)
}
