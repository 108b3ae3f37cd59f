//! Pictures of more than 8 bits.

use image::{ImageBuffer, Luma, LumaA};

use super::*;

#[test]
fn camera_data_in_a_16_bit_file_fills_the_range() {
    for bits in [8, 10, 12, 14, 16] {
        let white = (1_u32 << bits) - 1;
        let ramp = ImageBuffer::from_fn(4, 1, |x, _| Luma([(x * white / 3) as u16]));
        for format in [ImageFormat::Png, ImageFormat::Tiff] {
            let picture = Picture::decode(&file(ramp.clone(), format)).unwrap();
            assert_eq!(*picture.map(|pixel| pixel[0]), [0, 85, 170, 255], "{bits} bits");
        }
    }
}

#[test]
fn alpha_and_hidden_colour_do_not_set_the_range() {
    let pixels: Vec<u16> = vec![4095, 65535, 60000, 0];
    let image = ImageBuffer::<LumaA<u16>, _>::from_raw(2, 1, pixels).unwrap();
    let picture = Picture::decode(&file(image, ImageFormat::Png)).unwrap();
    assert_eq!((picture[0], picture[1][3]), ([255; 4], 0));
}

#[test]
fn floats_are_scaled_by_the_brightest_finite_one() {
    let pixels = vec![0.0, 2.0, 10.0, f32::NAN, f32::INFINITY, -0.1];
    let image = ImageBuffer::<Rgb<f32>, _>::from_raw(2, 1, pixels).unwrap();
    let picture = Picture::decode(&file(image, ImageFormat::Tiff)).unwrap();
    assert_eq!(picture.rgba(), [0, 51, 255, 255, 0, 255, 0, 255]);
}

/// The grey of the ground and of a square on it, with one pixel of the ground at `lone`.
fn ground_and_square(ground: u16, square: u16, lone: u16) -> [u8; 2] {
    let level = |x, y| match (x, y) {
        (30, 30) => lone,
        (8..16, 8..16) => square,
        _ => ground,
    };
    let image = ImageBuffer::from_fn(40, 40, |x, y| Luma([level(x, y)]));
    let picture = Picture::decode(&file(image, ImageFormat::Png)).unwrap();
    [picture.row(0)[0][0], picture.row(10)[10][0]]
}

#[test]
fn a_signal_that_is_dim_or_on_an_offset_is_stretched() {
    for (ground, square) in [(100, 130), (33_000, 33_600), (7400, 7700)] {
        for lone in [ground, 0, u16::MAX] {
            assert_eq!(ground_and_square(ground, square, lone), [0, 255], "{ground}, {lone}");
        }
    }
}

#[test]
fn a_hot_pixel_does_not_darken_the_rest() {
    assert_eq!(ground_and_square(100, 900, u16::MAX), ground_and_square(100, 900, 100));
    assert_eq!(ground_and_square(100, 900, 100), [25, 224]);
}

#[test]
fn the_alpha_of_12_bit_data_is_opaque_at_4095() {
    let image = ImageBuffer::<Rgba<u16>, _>::from_raw(1, 1, vec![4095, 0, 2048, 4095]).unwrap();
    assert_eq!(Picture::decode(&file(image, ImageFormat::Tiff)).unwrap()[0], [255, 0, 128, 255]);
}

#[test]
fn levels_keep_every_bit_and_are_not_stretched() {
    let image = ImageBuffer::<Luma<u16>, _>::from_raw(2, 1, vec![1, 300]).unwrap();
    let levels = Plane::decode_levels(&file(image, ImageFormat::Png)).unwrap();
    assert_eq!(*levels, [1.0 / 65535.0, 300.0 / 65535.0]);
}
