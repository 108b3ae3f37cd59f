//! sRGB to CIE Lab (D65), by tables, so that every platform gives the same bits.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::raster::{Colour, Picture, Plane};

const STEPS: usize = 1 << 14;

/// Linear sRGB to XYZ over the white point. Each row sums to `STEPS`, so a grey has no chroma.
const TO_XYZ: [[u32; 3]; 3] = [[7110, 6164, 3110], [3484, 11717, 1183], [291, 1794, 14299]];

/// A stretch past this would turn the noise in a nearly grey picture into colour.
const MOST_STRETCH: f32 = 8.0;

static LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
    from_fn(|level| {
        let v = level as f64 / 255.0;
        let linear = if v <= 0.04045 { v / 12.92 } else { libm::pow((v + 0.055) / 1.055, 2.4) };
        (linear * 65535.0).round() as u32
    })
});

static CUBE_ROOT: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let f = |t: f32| {
        if t > 216.0 / 24389.0 { libm::cbrtf(t) } else { (841.0 / 108.0) * t + 4.0 / 29.0 }
    };
    (0..STEPS).map(|step| f(step as f32 / (STEPS - 1) as f32)).collect()
});

/// Lab as 2.55 L, a + 128 and b + 128, which puts all three on about 0–255.
pub fn to_lab(picture: &Picture) -> Plane<Colour> {
    let (linear, cube_root) = (&*LINEAR, &CUBE_ROOT[..STEPS]);
    Plane::par_rows(picture.width(), picture.height(), |y, row| {
        for (lab, pixel) in row.iter_mut().zip(picture.row(y)) {
            let [r, g, b] = from_fn(|c| linear[usize::from(pixel[c])]);
            let [x, y, z] = TO_XYZ
                .map(|m| cube_root[((m[0] * r + m[1] * g + m[2] * b) >> 16) as usize % STEPS]);
            *lab =
                [2.55 * (116.0 * y - 16.0), 500.0 * (x - y) + 128.0, 200.0 * (y - z) + 128.0, 0.0];
        }
    })
}

/// Weighs chroma three times, since shading changes lightness inside an object far more.
pub fn stress_chroma([lightness, a, b, _]: Colour) -> Colour {
    [lightness, 3.0 * a, 3.0 * b, 0.0]
}

/// Stretches each channel to 0–255, or as far as [`MOST_STRETCH`] allows.
pub fn stretched(mut colours: Plane<Colour>) -> Plane<Colour> {
    let (mut low, mut high) = (colours[0], colours[0]);
    for colour in colours.iter() {
        low = from_fn(|c| if colour[c] < low[c] { colour[c] } else { low[c] });
        high = from_fn(|c| if colour[c] > high[c] { colour[c] } else { high[c] });
    }
    let gain: Colour = from_fn(|c| (255.0 / (high[c] - low[c])).min(MOST_STRETCH));
    for colour in colours.values_mut() {
        *colour = from_fn(|c| (colour[c] - low[c]) * gain[c]);
    }
    colours
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_published_values() {
        let known = [
            ([255, 0, 0], [53.24, 80.09, 67.20]),
            ([0, 255, 0], [87.73, -86.18, 83.18]),
            ([0, 0, 255], [32.30, 79.19, -107.86]),
            ([119, 119, 119], [50.03, 0.0, 0.0]),
            ([255, 255, 255], [100.0, 0.0, 0.0]),
        ];
        for ([r, g, b], expected) in known {
            let [l, a, b, _] = to_lab(&Picture::from_rgba(1, 1, vec![r, g, b, 255]).unwrap())[0];
            let lab = [l / 2.55, a - 128.0, b - 128.0];
            assert!(
                (0..3).all(|c| (lab[c] - expected[c]).abs() < 0.1),
                "{lab:?} is not {expected:?}"
            );
        }
    }

    #[test]
    fn stretching_gives_a_grey_picture_no_colour() {
        let greys =
            Picture::from_rgba(100, 1, (50..150).flat_map(|g| [g, g, g, 255]).collect()).unwrap();
        let colours = stretched(to_lab(&greys));
        assert!(colours.iter().all(|c| c[1] == 0.0 && c[2] == 0.0));
        assert!(colours[0][0] == 0.0 && (colours[99][0] - 255.0).abs() < 1e-3);
    }
}
